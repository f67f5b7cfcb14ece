//! Thread-local variables, which no device has. The rewriter makes ordinary statics of them, so that host code parses.

use super::effects::{reachable, roots};
use crate::carrier::THREAD_LOCAL;
use crate::diagnostic::{Diagnostic, Location};
use crate::ir::{Module, Value, pointer};

fn text(string: Value) -> String {
    let bytes = pointer::plain(string).initialiser().and_then(Value::bytes).unwrap_or_default();
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').into()
}

/// Takes the marks off those statics, and gives an error for each that the device uses. With one thread, one is all
/// that there would be.
pub fn settle(module: &Module, has_one_thread: bool) -> Vec<Diagnostic> {
    let (marked, others): (Vec<_>, Vec<_>) =
        module.list(Module::ANNOTATIONS).into_iter().partition(|entry| text(entry.operand(1)) == THREAD_LOCAL);
    if marked.is_empty() {
        return Vec::new();
    }
    let used = reachable(roots(module));
    let error = |entry: &Value| {
        let line = entry.operand(3).integer(false).unwrap_or(1) as u32;
        let location = Location { file: text(entry.operand(2)), line, column: 1 };
        Diagnostic::error(&location, "a device has no thread-local storage, and its code uses this variable")
    };
    let is_refused = |entry: &&Value| !has_one_thread && used.contains(&pointer::plain(entry.operand(0)));
    let errors = marked.iter().filter(is_refused).map(error).collect();
    module.set_list(Module::ANNOTATIONS, &others);
    errors
}
