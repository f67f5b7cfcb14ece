//! What a function reaches, and whether calling it does anything.

use crate::ir::sweep::globals_used_by;
use crate::ir::{Linkage, Module, Opcode, Value, pointer};
use crate::lower::is_kernel;
use std::collections::HashSet;

/// What a device may run: the kernels, or else all that a library exports.
pub(super) fn roots<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let kernels: Vec<_> = module.functions().into_iter().filter(|&function| is_kernel(function)).collect();
    if !kernels.is_empty() {
        return kernels;
    }
    let is_exported = |global: &Value| global.linkage() == Linkage::LLVMExternalLinkage && !global.is_declaration();
    [module.functions(), module.variables()].concat().into_iter().filter(is_exported).collect()
}

/// The globals that these use, directly or not, with themselves.
pub fn reachable<'c>(mut pending: Vec<Value<'c>>) -> HashSet<Value<'c>> {
    let mut seen = HashSet::new();
    while let Some(global) = pending.pop() {
        if seen.insert(global) {
            globals_used_by(global, &mut pending);
        }
    }
    seen
}

/// Whether calling a function may write to anything but the locals of that call.
pub(super) fn has_effects(function: Value) -> bool {
    let is_local = |address: Value| pointer::base(address).is(Opcode::LLVMAlloca);
    let writes = |one: Value| match one.address() {
        Some(address) => !one.is_plain_load() && !is_local(address),
        None if !one.is_call() || pointer::is_bookkeeping(one) => false,
        None if one.calls("llvm.mem") => !is_local(one.operand(0)),
        None => !pointer::plain(one.callee()).is_global() || pointer::plain(one.callee()).is_declaration(),
    };
    let mut functions = reachable(vec![function]).into_iter().filter(|global| global.is_function());
    !function.is_global()
        || function.is_declaration()
        || functions.any(|one| one.instructions().into_iter().any(writes))
}
