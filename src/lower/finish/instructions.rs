//! The instructions that must be made anew.

use crate::catalog::Flag;
use crate::catalog::promises::CONTRACT;
use crate::ir::{Builder, Module, Opcode, Value, edit, pointer};
use crate::lower::apply::Bundle;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

/// Gives the new call for each old one.
pub fn add_bundles<'c>(bundles: IndexMap<Value<'c>, Vec<Bundle<'c>>>) -> HashMap<Value<'c>, Value<'c>> {
    // A call that is replaced may be a value in another's bundle, so all are made before any is replaced.
    let mut made = Vec::new();
    for (call, bundles) in bundles {
        let edges = call.is(Opcode::LLVMInvoke).then(|| call.block().successors()).map(|edges| [edges[0], edges[1]]);
        made.push((call, Builder::before(call).call_like(call, &bundles, edges)));
    }
    for &(old, new) in &made {
        edit::replace(old, new);
    }
    made.into_iter().collect()
}

/// Makes `sub nuw %i, 1` of each `add %i, -1`.
pub fn rewrite_decrements(decrements: IndexSet<Value>) {
    for old in decrements {
        let new = Builder::before(old).binary(Opcode::LLVMSub, old.operand(0), old.ty().one());
        if new.is_instruction() {
            new.set(Flag::NoUnsignedWrap);
            if old.has(Flag::NoSignedWrap) {
                new.set(Flag::NoSignedWrap);
            }
        }
        edit::replace(old, new);
    }
}

/// Takes fast-math flags off instructions, some of which have been `replaced`. Without `contract`, an `llvm.fmuladd`
/// becomes a product and a sum. Gives the new instruction for each.
pub fn clear_fast_math<'c>(
    cleared: IndexMap<Value<'c>, u32>,
    replaced: &HashMap<Value<'c>, Value<'c>>,
) -> HashMap<Value<'c>, Value<'c>> {
    let mut renewed = HashMap::new();
    for (first, bits) in cleared {
        let old = replaced.get(&first).copied().unwrap_or(first);
        let builder = Builder::before(old);
        let made = if bits & CONTRACT != 0 && old.calls("llvm.fmuladd.") {
            let product = builder.binary(Opcode::LLVMFMul, old.operand(0), old.operand(1));
            vec![builder.binary(Opcode::LLVMFAdd, product, old.operand(2)), product]
        } else {
            vec![builder.without_fast_math(old)]
        };
        for new in made.iter().filter(|new| new.is_instruction()) {
            new.take_metadata(old);
            Flag::FastMath(!bits).parts().filter(|&part| old.has(part)).for_each(|part| new.set(part));
        }
        edit::replace(old, made[0]);
        renewed.insert(first, made[0]);
    }
    renewed
}

/// LLVM's default pipeline leaves a call with `!callees` indirect.
pub fn promote_calls(module: &Module) {
    let calls: Vec<_> = module.instructions().filter(|one| one.is_indirect_call()).collect();
    // Each takes the rest of its block with it, so the last goes first.
    for call in calls.into_iter().rev() {
        let listed = call.metadata("callees").map_or_else(Vec::new, |node| node.operands());
        let targets: IndexSet<_> = listed.into_iter().filter_map(|one| one.constant()).map(pointer::plain).collect();
        // C lets a function be called through another type, which a direct call could not inline anyway.
        let fits = |target: &Value| target.is_global() && target.value_type() == call.call_type();
        if !targets.is_empty() && targets.iter().all(fits) {
            edit::promote(call, &targets.into_iter().collect::<Vec<_>>());
        }
    }
}
