//! Alias scopes, and the lists that an instruction keeps them and its groups in.

use crate::ir::{Builder, Metadata, Module, Value};
use indexmap::IndexSet;

/// A new alias scope, which holds from `start` on until control comes there again.
pub fn declare<'c>(module: &Module<'c>, domain: Metadata<'c>, name: &[u8], start: Value<'c>) -> Metadata<'c> {
    let scope = module.identity(&[domain, module.string(name)]);
    let declaration = module.intrinsic("llvm.experimental.noalias.scope.decl", &[]);
    Builder::before(start).call(declaration, &[module.node(&[scope]).to_value()]);
    scope
}

/// Adds to a list that an instruction or a global may already have.
pub fn extend_list<'c>(module: &Module<'c>, owner: Value<'c>, kind: &str, items: &[Metadata<'c>]) {
    if items.is_empty() {
        return;
    }
    // A lone access group or tag stands for the list of itself.
    let is_item = |node: &Metadata| match kind {
        "llvm.access.group" => node.operands().is_empty(),
        _ => kind == "mmra" && node.name().is_some(),
    };
    let old = match owner.metadata(kind) {
        Some(old) if is_item(&old) => vec![old],
        Some(old) => old.operands(),
        None => Vec::new(),
    };
    let all: Vec<_> = old.into_iter().chain(items.iter().copied()).collect::<IndexSet<_>>().into_iter().collect();
    let node = if all.len() == 1 && is_item(&all[0]) { all[0] } else { module.node(&all) };
    owner.set_metadata(kind, Some(node));
}
