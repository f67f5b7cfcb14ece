//! Local pointers that stay in one array: they are set in one place, and otherwise only read or advanced.

use crate::ir::{Opcode, Value, pointer};
use std::collections::HashMap;

/// The store that sets such a local.
pub fn sole_setting(slot: Value) -> Option<Value> {
    if !slot.is(Opcode::LLVMAlloca) || !slot.allocated_type().is_pointer() {
        return None;
    }
    let is_slot = |address: Value| pointer::plain(address) == slot;
    let advances = |store: Value| {
        let old = pointer::base(store.operand(0));
        old.is(Opcode::LLVMLoad) && is_slot(old.operand(0))
    };
    let mut setting = None;
    for address in pointer::derived([slot]) {
        for user in address.each_user() {
            if user.is(Opcode::LLVMLoad) || pointer::is_bookkeeping(user) || is_slot(user) {
                continue;
            }
            let sets = user.is(Opcode::LLVMStore) && user.operand(0) != address && user.operand(0).ty().is_pointer();
            if !sets || !advances(user) && setting.replace(user).is_some() {
                return None;
            }
        }
    }
    setting
}

/// For each of `reads`, and each load of a local that is set from one, which of `reads` it comes from.
///
/// ```cpp
/// const float *row = image->pixels + y * width;  // each load of `row` comes from this load of `pixels`
/// ```
pub fn sources<'c>(code: &[Value<'c>], reads: impl Iterator<Item = Value<'c>>) -> HashMap<Value<'c>, Value<'c>> {
    let mut sources: HashMap<_, _> = reads.map(|read| (read, read)).collect();
    let mut settings = HashMap::new();
    for &store in code.iter().filter(|one| one.is(Opcode::LLVMStore)) {
        let Some(&read) = pointer::path(store.operand(0)).find_map(|part| sources.get(&part)) else { continue };
        let slot = pointer::plain(store.operand(1));
        if *settings.entry(slot).or_insert_with(|| sole_setting(slot)) == Some(store) {
            for copy in pointer::loaded([slot]) {
                sources.entry(copy).or_insert(read);
            }
        }
    }
    sources
}
