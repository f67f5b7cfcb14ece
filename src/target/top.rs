//! The functions that `--top` names.

use super::Machine;
use crate::diagnostic::{nearest, suggestion};
use crate::ir::{Module, Value};
use crate::lower::demangled;

/// A name may be the symbol, or the name in the source with or without its scopes and its template's arguments.
fn spellings(function: Value) -> Vec<String> {
    let Some(whole) = demangled(&function.name()) else { return vec![function.name()] };
    let qualified = whole.split('<').next().unwrap_or_default().to_owned();
    let last = qualified.rsplit("::").next().unwrap_or_default().to_owned();
    // A lambda in a template has that template's name before its first `<`.
    if whole.len() > qualified.len() && !whole.ends_with('>') {
        return vec![function.name(), whole];
    }
    vec![function.name(), whole, qualified, last]
}

/// The error is for a name that no function has, or more than one.
pub fn mark_tops(machine: &Machine, module: &Module, names: &[String]) -> Result<(), String> {
    let defined = module.functions().into_iter().filter(|function| !function.is_declaration());
    let all: Vec<_> = defined.map(|function| (function, spellings(function))).collect();
    for name in names {
        // The closest spelling wins, so that `f` is not also `n::f`.
        let with = |index: usize| all.iter().filter(|(_, own)| own.get(index) == Some(name)).collect::<Vec<_>>();
        match (0..4).map(with).find(|found| !found.is_empty()).as_deref() {
            Some([(function, own)]) => machine.target.mark_top(module, *function, &own[own.len() - 1]),
            Some(several) => {
                let symbols: Vec<_> = several.iter().map(|(function, _)| function.name()).collect();
                return Err(format!(
                    "'--top {name}' names several functions; give one of the symbols {}",
                    symbols.join(", ")
                ));
            }
            None => {
                let hint = suggestion(nearest(name, all.iter().flat_map(|(_, own)| own).map(String::as_str), 2));
                return Err(format!("'--top {name}' names no function that the source defines and emits{hint}"));
            }
        }
    }
    Ok(())
}
