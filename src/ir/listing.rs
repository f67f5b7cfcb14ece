//! The text of each instruction and global of a module.

use super::{Module, Value};
use std::collections::HashMap;

/// To print only one value, LLVM would number all those of the module.
pub struct Listing<'c>(HashMap<Value<'c>, String>);

impl<'c> Listing<'c> {
    pub fn new(module: &Module<'c>) -> Self {
        let (mut symbol_at, mut instructions) = (symbols_by_line(module), module.instructions());
        let (mut lines, mut last) = (HashMap::<_, String>::new(), None);
        for line in module.text().lines() {
            let text = line.trim();
            // An `invoke`, a `switch` and a `landingpad` go on, further indented.
            if line.starts_with("   ") || line.starts_with("  ]") {
                if let Some(start) = last.and_then(|last| lines.get_mut(&last)).filter(|_| !text.starts_with("#dbg_")) {
                    start.extend([" ", text]);
                }
                continue;
            }
            last = if line.starts_with("  ") { instructions.next() } else { symbol_at(line) };
            lines.extend(last.map(|value| (value, text.trim_end_matches(" {").into())));
        }
        Self(lines)
    }

    /// On one line. For a function, that is its head.
    pub fn line(&self, value: Value<'c>) -> &str {
        self.0.get(&value).map_or("", String::as_str)
    }
}

/// The string attributes of each global variable that has any. The C API cannot read them.
pub fn variable_attributes<'c>(module: &Module<'c>) -> Vec<(Value<'c>, Vec<(String, String)>)> {
    let (text, mut symbol_at) = (module.text(), symbols_by_line(module));
    let groups: HashMap<_, _> =
        text.lines().filter_map(|line| line.strip_prefix("attributes ")?.split_once(" = ")).collect();
    let attributes = |line: &str| {
        let variable = symbol_at(line).filter(|symbol| symbol.is_variable())?;
        // Between the quotes, which LLVM escapes in a string: `{ `, key, `=`, value, ` `, key, and so on.
        let pieces: Vec<_> = groups.get(line.rsplit(' ').next()?)?.split('"').collect();
        let is_key = |&at: &usize| pieces[at - 1] != "=";
        let value = |at: usize| if pieces.get(at + 1) == Some(&"=") { pieces[at + 2] } else { "" };
        let keys = (1..pieces.len()).step_by(2).filter(is_key);
        Some((variable, keys.map(|at| (pieces[at].into(), value(at).into())).collect()))
    };
    text.lines().filter_map(attributes).collect()
}

/// Given the lines of the module's text in order, it tells the function or variable that each starts, if any.
pub(super) fn symbols_by_line<'c>(module: &Module<'c>) -> impl FnMut(&str) -> Option<Value<'c>> {
    let (mut variables, mut functions) = (module.variables().into_iter(), module.functions().into_iter());
    move |line| match line.split(' ').next() {
        Some("define" | "declare") => functions.next(),
        _ if line.starts_with('@') => variables.next(),
        _ => None,
    }
}
