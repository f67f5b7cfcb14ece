//! The branches that only carriers have brought.

use super::NeverTaken;
use crate::ir::{Opcode, Value, pointer};
use crate::lower::read::Mark;
use std::collections::HashMap;

/// The branch of a guard, which follows its mark.
pub fn guard_after(mark: Value) -> Option<Value> {
    Some(mark.block().terminator())
        .filter(|branch| branch.is(Opcode::LLVMBr) && branch.condition().is_some_and(Value::is_null))
}

/// For each function, the ways that are there only because of marks.
pub fn ways_of_marks<'c>(marks: &[Mark<'c>]) -> HashMap<Value<'c>, NeverTaken<'c>> {
    let mut ways: HashMap<_, NeverTaken> = HashMap::new();
    for mark in marks {
        if let Some(guard) = mark.call.filter(|_| mark.is_guard()).and_then(guard_after) {
            ways.entry(guard.function()).or_default().0.push((guard, 0));
        }
        // `-fsanitize=builtin` tests what is assumed.
        for test in pointer::with_users(mark.comparison().filter(|test| test.is_instruction()))
            .into_iter()
            .flat_map(Value::each_user)
        {
            if test.is(Opcode::LLVMBr) {
                ways.entry(test.function()).or_default().0.push((test, 1));
            }
        }
    }
    ways
}
