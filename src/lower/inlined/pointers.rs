//! What a pointer is based on, in a function whose locals are in registers.

use super::seeds;
use crate::ir::{Module, Opcode, Value, pointer};
use indexmap::IndexSet;
use std::collections::HashSet;

/// An address as a pointer and a constant number of bytes.
pub type Place<'c> = (Value<'c>, i128);

/// It does not look behind a seed.
pub fn place<'c>(module: &Module<'c>, address: Value<'c>) -> Place<'c> {
    let mut offset = 0;
    for part in pointer::path(address) {
        match part.is(Opcode::LLVMGetElementPtr).then(|| module.offset_of(part)) {
            Some(Some(more)) => offset += more,
            None if seeds::number(part).is_none() && pointer::plain(part) != part => {}
            _ => return (part, offset),
        }
    }
    unreachable!("a path ends in what is no step")
}

/// The values that a phi or a select chooses among.
pub fn choices(value: Value) -> Option<Vec<Value>> {
    match value.opcode()? {
        Opcode::LLVMPHI => Some(value.operands()),
        Opcode::LLVMSelect => Some(value.operands().split_off(1)),
        _ => None,
    }
}

/// The pointers that are computed from `roots` whichever way control goes, with those. It does not pass `is_end`.
pub fn surely_based<'c>(roots: &[Value<'c>], is_end: impl Fn(Value<'c>) -> bool) -> IndexSet<Value<'c>> {
    let sources = |value: Value<'c>| choices(value).unwrap_or_else(|| Vec::from_iter(pointer::path(value).nth(1)));
    let (mut found, mut next) = (IndexSet::from_iter(roots.iter().copied()), 0);
    let own = found.len();
    while let Some(&value) = found.get_index(next) {
        next += 1;
        found.extend(value.users().into_iter().filter(|&user| sources(user).contains(&value) && !is_end(user)));
    }
    // Nothing is accessed through null, which is what an empty view holds.
    let is_other = |source: &Value<'c>| !(found.contains(source) || source.is_constant() && source.is_null());
    let mut doubted: Vec<_> =
        found.iter().skip(own).copied().filter(|&one| sources(one).iter().any(is_other)).collect();
    let mut gone = HashSet::new();
    while let Some(value) = doubted.pop() {
        if found.get_index_of(&value).is_some_and(|index| index >= own) && gone.insert(value) {
            doubted.extend(value.users().into_iter().filter(|&user| sources(user).contains(&value)));
        }
    }
    found.retain(|value| !gone.contains(value));
    found
}

/// The values of `code` that may be based on `roots`, by a way that does not pass `is_end`. Once one has escaped, so may
/// all that is loaded or returned, by any way.
pub fn maybe_based<'c>(
    code: &[Value<'c>],
    roots: &[Value<'c>],
    is_end: impl Fn(Value<'c>) -> bool,
) -> HashSet<Value<'c>> {
    let (mut found, has_escaped) = computed_from(code[0].function(), roots.to_vec(), &is_end);
    if has_escaped {
        found.extend(inputs(code));
    }
    found
}

/// The values of `code` that may be based on a pointer which is in memory, or which other code knows.
pub fn inputs<'c>(code: &[Value<'c>]) -> HashSet<Value<'c>> {
    let is_input =
        |one: &Value| one.address().is_some() || one.is_pad() || one.is_call() && !pointer::is_bookkeeping(*one);
    computed_from(code[0].function(), code.iter().copied().filter(is_input).collect(), &|_| false).0
}

/// Also gives whether any of them escapes.
fn computed_from<'c>(
    function: Value<'c>,
    mut pending: Vec<Value<'c>>,
    is_end: &dyn Fn(Value<'c>) -> bool,
) -> (HashSet<Value<'c>>, bool) {
    let (mut found, mut escapes) = (HashSet::new(), false);
    while let Some(value) = pending.pop() {
        if !found.insert(value) {
            continue;
        }
        for user in value
            .each_user()
            .filter(|user| user.is_expression() || user.is_instruction() && user.function() == function)
        {
            match use_of(user, value) {
                Use::Computes if !is_end(user) => pending.push(user),
                Use::Escapes => escapes = true,
                _ => {}
            }
        }
    }
    (found, escapes)
}

enum Use {
    Computes,
    Escapes,
    /// It accesses or compares through the value, and gives nothing that is based on it.
    Reads,
}

fn use_of<'c>(user: Value<'c>, value: Value<'c>) -> Use {
    use Opcode::*;
    let is_stored = |first: usize| if user.operands()[first..].contains(&value) { Use::Escapes } else { Use::Reads };
    match user.opcode() {
        Some(LLVMStore) if user.operand(0) == value => Use::Escapes,
        Some(LLVMStore | LLVMLoad | LLVMICmp | LLVMFCmp | LLVMBr | LLVMSwitch | LLVMRet | LLVMAlloca) => Use::Reads,
        Some(LLVMAtomicRMW | LLVMAtomicCmpXchg) => is_stored(1),
        _ if pointer::path(user).nth(1) == Some(value) => Use::Computes,
        _ if !user.is_call() => Use::Computes,
        _ if pointer::is_bookkeeping(user)
            || ["llvm.mem", "llvm.assume", "llvm.prefetch"].iter().any(|name| user.calls(name)) =>
        {
            Use::Reads
        }
        _ if user.calls("llvm.") && user.memory_effects() == 0 => Use::Computes,
        _ => Use::Escapes,
    }
}
