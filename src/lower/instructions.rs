//! Flags, operand bundles and direct calls for `!callees`: the directives that change or replace instructions.

use super::job::Job;
use super::{Lowering, Outcome, Place};
use crate::catalog::Flag;
use crate::ir::{Builder, Opcode, Value, edit, pointer};
use indexmap::{IndexMap, IndexSet};

type Bundle<'c> = (Vec<u8>, Vec<Value<'c>>);

/// The instructions that must be made anew.
#[derive(Default)]
pub struct Rewrites<'c> {
    decrements: IndexSet<Value<'c>>,
    bundles: IndexMap<Value<'c>, Vec<Bundle<'c>>>,
}

/// Clang writes `i--` as `i + -1`, which wraps as unsigned for every `i` but zero.
pub fn is_decrement(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMAdd) && instruction.operand(1).integer(true) == Some(-1)
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn flag(&mut self, job: &Job<'c>, flag: Flag) -> Outcome {
        self.miss(job, "instruction that takes this flag");
        for instruction in self.written(&job.subject).into_iter().filter(|one| one.takes(flag)) {
            self.ledger.land(job, Some(instruction), Place::Instruction, &job.name().0);
            match self.check_flag(job, instruction, flag) {
                Some(Flag::NoUnsignedWrap) if is_decrement(instruction) => {
                    _ = self.rewrites.decrements.insert(instruction)
                }
                Some(flag) => instruction.set(flag),
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn bundle(&mut self, job: &Job<'c>) -> Outcome {
        let values =
            job.arguments[1..].iter().map(|argument| argument.value().ok_or("takes no tuples or nodes, only values"));
        let bundle = (job.arguments[0].text().unwrap_or_default(), values.collect::<Result<Vec<_>, _>>()?);
        self.miss(job, "call");
        for call in self.written(&job.subject).into_iter().filter(|&one| job.counts_as_call(one)) {
            self.add_bundle(call, bundle.clone());
            self.ledger.land(job, Some(call), Place::Instruction, &job.arguments[0].string());
        }
        Ok(())
    }

    pub(super) fn add_bundle(&mut self, call: Value<'c>, bundle: Bundle<'c>) {
        let bundles = self.rewrites.bundles.entry(call).or_default();
        if !bundles.contains(&bundle) {
            bundles.push(bundle);
        }
    }

    pub(super) fn rewrite_instructions(&mut self) {
        let Rewrites { decrements, bundles } = std::mem::take(&mut self.rewrites);
        // A call that is replaced may be a value in another's bundle, so all are made before any is replaced.
        let with_bundles = |(call, bundles): (Value<'c>, Vec<Bundle<'c>>)| {
            let edges =
                call.is(Opcode::LLVMInvoke).then(|| call.block().successors()).map(|edges| [edges[0], edges[1]]);
            (call, Builder::before(call).call_like(call, &bundles, edges))
        };
        for (old, new) in bundles.into_iter().map(with_bundles).collect::<Vec<_>>() {
            edit::replace(old, new);
        }
        for old in decrements {
            let new = Builder::before(old).binary(Opcode::LLVMSub, old.operand(0), old.ty().constant(1));
            let flags = [Flag::NoUnsignedWrap, Flag::NoSignedWrap].into_iter().filter(|&flag| new.takes(flag));
            flags.filter(|&flag| flag == Flag::NoUnsignedWrap || old.has(flag)).for_each(|flag| new.set(flag));
            edit::replace(old, new);
        }
    }

    /// LLVM's default pipeline leaves a call with `!callees` indirect.
    pub(super) fn promote_calls(&mut self) {
        let code = self.module.instructions();
        for call in code.filter(|one| one.is_indirect_call()).collect::<Vec<_>>() {
            let listed = call.metadata("callees").map_or_else(Vec::new, |node| node.operands());
            let targets: IndexSet<_> =
                listed.into_iter().filter_map(|target| target.constant()).map(pointer::plain).collect();
            // C lets a function be called through another type, which a direct call could not inline anyway.
            if !targets.is_empty()
                && targets.iter().all(|target| target.is_global() && target.value_type() == call.call_type())
            {
                edit::promote(call, &targets.into_iter().collect::<Vec<_>>());
            }
        }
    }
}
