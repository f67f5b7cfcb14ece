//! Thread-local variables, which no device has. The rewriter makes ordinary statics of them, so that host code parses.

use super::effects::{reachable, roots};
use crate::carrier::THREAD_LOCAL;
use crate::diagnostic::{Diagnostic, Location};
use crate::ir::{Module, Value};
use indexmap::IndexMap;
use std::cell::LazyCell;

/// Where the source declares a variable, if it is one of those.
fn declaration(variable: Value) -> Option<Location> {
    let section = variable.section()?.to_string_lossy().into_owned();
    let (line, file) = section.strip_prefix(THREAD_LOCAL)?.split_once(':')?;
    Some(Location { file: file.into(), line: line.parse().ok()?, column: 1 })
}

/// Takes the marks off those statics, and gives an error for each that the device uses. With one thread, one is all
/// that there would be.
pub fn settle(module: &Module, has_one_thread: bool) -> Vec<Diagnostic> {
    let marked: IndexMap<_, _> =
        module.variables().into_iter().filter_map(|one| Some((one, declaration(one)?))).collect();
    // To export one is no use of it. A unit that imports it has an error of its own.
    let used =
        LazyCell::new(|| reachable(roots(module).into_iter().filter(|root| !marked.contains_key(root)).collect()));
    let mut errors = Vec::new();
    for (&variable, location) in &marked {
        variable.set_section(c"");
        if !has_one_thread && used.contains(&variable) {
            errors.push(Diagnostic::error(
                location,
                "a device has no thread-local storage, and its code uses this variable",
            ));
        }
    }
    errors
}
