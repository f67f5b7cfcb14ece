//! What a function reaches, and whether calling it does anything.

use crate::ir::sweep::globals_used_by;
use crate::ir::{Opcode, Value, pointer};
use std::collections::HashSet;

/// The globals that these use, directly or not, with themselves.
pub(super) fn reachable<'c>(mut pending: Vec<Value<'c>>) -> HashSet<Value<'c>> {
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
