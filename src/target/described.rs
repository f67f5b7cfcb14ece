//! The source compiled a second time, with debug information.
//!
//! It gives what the module itself lacks: the types of a kernel's parameters as the source has them, and the lines of
//! code that bears no directive. Symbols are the same in both modules. Most builds never ask, and so never compile it.

use crate::diagnostic::Location;
use crate::ir::{Module, Value, pointer};
use indexmap::IndexSet;
use std::cell::LazyCell;

/// How the paths of the bundled headers and of the system's start.
const NOT_THE_USERS: [&str; 2] = ["/umlaut/include/", "/usr/"];

type Compile<'d, 'c> = Box<dyn FnOnce() -> Option<Module<'c>> + 'd>;

pub struct Described<'d, 'c> {
    module: LazyCell<Option<Module<'c>>, Compile<'d, 'c>>,
    /// The start of the source, for what has no line of its own.
    start: Location,
}

impl<'d, 'c> Described<'d, 'c> {
    pub fn new(file: String, compile: impl FnOnce() -> Option<Module<'c>> + 'd) -> Self {
        Self { module: LazyCell::new(Box::new(compile)), start: Location { file, line: 1, column: 1 } }
    }

    /// The counterpart of a function, if it has a body.
    pub(super) fn function(&self, function: Value) -> Option<Value<'c>> {
        self.module.as_ref()?.function(&function.name()).filter(|found| !found.is_declaration())
    }

    /// The counterpart of a global variable.
    pub(super) fn variable(&self, name: &str) -> Option<Value<'c>> {
        self.module.as_ref()?.variable(name)
    }

    /// Where a function's code starts.
    pub(super) fn start_of(&self, function: Value) -> Location {
        let code = self.function(function).map_or_else(Vec::new, Value::instructions);
        code.into_iter().find_map(location).unwrap_or_else(|| self.start.clone())
    }

    /// The user's lines for those instructions of a function that are `wanted`. It gives at least one.
    ///
    /// An instruction in a header stands for the calls that lead to it.
    pub(super) fn lines(&self, function: Value, wanted: impl Fn(Value) -> bool) -> Vec<Location> {
        let code = self.function(function).map_or_else(Vec::new, Value::instructions);
        let mut instructions: IndexSet<_> = code.into_iter().filter(|&one| wanted(one)).collect();
        let mut lines = Vec::new();
        let mut next = 0;
        while let Some(&instruction) = instructions.get_index(next) {
            next += 1;
            let calls = pointer::calls(instruction.function());
            let is_users = |at: &Location| !NOT_THE_USERS.iter().any(|start| at.file.starts_with(start));
            match location(instruction) {
                Some(at) if is_users(&at) || calls.is_empty() => lines.push(at),
                _ => instructions.extend(calls),
            }
        }
        if lines.is_empty() {
            lines.push(self.start_of(function));
        }
        lines
    }
}

pub(super) fn location(instruction: Value) -> Option<Location> {
    let (_, file, line, column) = instruction.source_position()?;
    Some(Location { file, line, column: column.max(1) })
}
