//! The module as the back end reads it.

use crate::ir::{Context, Module, Slot, Value, patch};
use crate::lower::apply::DEFERRED;
use crate::lower::apply::variables::Texts;
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};

/// Bitcode, or text for the one attribute that LLVM 22 writes to bitcode and cannot read back. Its readers take both.
fn readable(module: &Module) -> Vec<u8> {
    let has_it = |one: Value| one.attribute(Slot::Function, "hybrid_patchable").is_some();
    if module.functions().into_iter().any(has_it) { module.text().into() } else { module.bitcode() }
}

/// Of the symbols that were local or hidden, those that another library may now supply.
fn preemptible<'c>(module: &Module<'c>, names: &HashSet<String>) -> HashSet<Value<'c>> {
    let flags: Vec<_> =
        module.named_metadata("llvm.module.flags").iter().filter_map(|flag| flag.operands()[1].text()).collect();
    let has = |name: &str| flags.iter().any(|flag| flag == name);
    let is_for_library = has("PIC Level") && !has("PIE Level");
    let symbols = names.iter().filter_map(|name| module.function(name).or_else(|| module.variable(name)));
    symbols.filter(|symbol| !symbol.binds_locally() && (is_for_library || symbol.is_declaration())).collect()
}

/// The module's bitcode. The C API cannot give a global attributes or take `dso_local` off, so that goes through text.
pub fn write(
    module: &Module,
    of_globals: &HashMap<String, Texts>,
    deferred: &[IndexMap<Vec<u8>, Vec<u8>>],
    were_bound_locally: &HashSet<String>,
) -> Result<Vec<u8>, String> {
    let preemptible = preemptible(module, were_bound_locally);
    if of_globals.is_empty() && deferred.is_empty() && preemptible.is_empty() {
        return Ok(readable(module));
    }
    let text = patch::edit_lines(module, |line, symbol| {
        let Some(symbol) = symbol else { return patch::with_list(line, DEFERRED, deferred) };
        let edited =
            of_globals.get(&symbol.name()).map(|own| patch::with_attributes(line, &own.keywords, &own.strings));
        if preemptible.contains(&symbol) {
            Some(patch::without_dso_local(edited.as_deref().unwrap_or(line)))
        } else {
            edited
        }
    });
    let context = Context::create();
    let module = Module::parse(&context, text.as_bytes())?;
    module.verify().map(|()| readable(&module))
}
