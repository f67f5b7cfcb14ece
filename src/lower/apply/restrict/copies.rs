//! Local pointers that stay in one array: they are set in one place, and otherwise only read or advanced.

use crate::ir::{Opcode, Value, pointer};
use std::collections::HashMap;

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
        if *settings.entry(slot).or_insert_with(|| pointer::sole_setting(slot)) == Some(store) {
            for copy in pointer::loaded([slot]) {
                sources.entry(copy).or_insert(read);
            }
        }
    }
    sources
}
