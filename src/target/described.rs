//! The source compiled a second time, with debug information.
//!
//! It gives what the module itself lacks: the types of a kernel's parameters as the source has them, and the lines of
//! code that bears no directive. Symbols are the same in both modules. Most builds never ask, and so never compile it.

use crate::diagnostic::Location;
use crate::ir::{Module, Value, pointer};
use indexmap::IndexSet;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};

/// How the paths of the bundled headers and of the system's start.
const NOT_THE_USERS: [&str; 2] = ["/umlaut/include/", "/usr/"];

type Compile<'d, 'c> = Box<dyn FnOnce() -> Option<Module<'c>> + 'd>;

pub struct Described<'d, 'c> {
    module: LazyCell<Option<Module<'c>>, Compile<'d, 'c>>,
    /// The start of the source, for what has no line of its own.
    start: Location,
    /// The folder of a library's headers, which are not the user's either.
    library: Option<PathBuf>,
}

impl<'d, 'c> Described<'d, 'c> {
    pub fn new(file: String, library: Option<PathBuf>, compile: impl FnOnce() -> Option<Module<'c>> + 'd) -> Self {
        Self { module: LazyCell::new(Box::new(compile)), start: Location { file, line: 1, column: 1 }, library }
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
        let lines = self.lines_of(code.into_iter().filter(|&one| wanted(one)).collect());
        if lines.is_empty() { vec![self.start_of(function)] } else { lines }
    }

    /// The same for all functions.
    pub fn lines_anywhere(&self, wanted: impl Fn(Value) -> bool) -> Vec<Location> {
        let code = self.module.iter().flat_map(Module::instructions);
        let lines = self.lines_of(code.filter(|&one| wanted(one)).collect());
        if lines.is_empty() { vec![self.start.clone()] } else { lines }
    }

    fn is_users(&self, file: &str) -> bool {
        let is_librarys = self.library.as_ref().is_some_and(|folder| Path::new(file).starts_with(folder));
        !is_librarys && !NOT_THE_USERS.iter().any(|start| file.starts_with(start))
    }

    fn lines_of(&self, mut instructions: IndexSet<Value<'c>>) -> Vec<Location> {
        let mut lines = Vec::new();
        let mut next = 0;
        while let Some(&instruction) = instructions.get_index(next) {
            next += 1;
            let calls = pointer::calls(instruction.function());
            match location(instruction) {
                Some(at) if self.is_users(&at.file) || calls.is_empty() => lines.push(at),
                _ => instructions.extend(calls),
            }
        }
        lines
    }
}

pub(super) fn location(instruction: Value) -> Option<Location> {
    let (_, file, line, column) = instruction.source_position()?;
    Some(Location { file, line, column: column.max(1) })
}
