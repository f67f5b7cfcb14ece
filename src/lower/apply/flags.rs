//! Flags and operand bundles.

use super::Edits;
use crate::catalog::Flag;
use crate::ir::{Opcode, Value};
use crate::lower::analysis::Analysis;
use crate::lower::job::{Job, Subject};
use crate::lower::ledger::Ledger;
use crate::lower::{Outcome, Place};

/// Clang writes `i--` as `i + -1`, which wraps as unsigned for every `i` but zero.
pub fn is_decrement(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMAdd) && instruction.name().starts_with("dec") && instruction.operand(1).is_constant()
}

pub fn flag<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    job: &Job<'c>,
    flag: Flag,
) -> Outcome {
    super::miss(ledger, job, "instruction that takes this flag");
    for instruction in analysis.region(&job.subject) {
        let verdict = match job.subject {
            Subject::Expansion { .. } => instruction.takes(flag).then_some(Ok(())),
            _ => analysis.written.flag(instruction, flag),
        };
        if !verdict.is_some_and(|verdict| ledger.allows(job, instruction, verdict)) {
            continue;
        }
        ledger.land(job, Some(instruction), Place::Instruction, job.known_name());
        match edits.checks.replace_flag(job, instruction, flag) {
            Some(Flag::NoUnsignedWrap) if is_decrement(instruction) => _ = edits.decrements.insert(instruction),
            Some(flag) => instruction.set(flag),
            None => {}
        }
    }
    Ok(())
}

pub fn bundle<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    job: &Job<'c>,
) -> Outcome {
    let values: Option<Vec<_>> = job.arguments[1..].iter().map(|argument| argument.value()).collect();
    let bundle = (job.arguments[0].text().unwrap_or_default(), values.ok_or("takes no tuples or nodes, only values")?);
    super::miss(ledger, job, "call");
    for call in analysis.region(&job.subject).into_iter().filter(|&one| job.counts_as_call(one)) {
        let bundles = edits.bundles.entry(call).or_default();
        if !bundles.contains(&bundle) {
            bundles.push(bundle.clone());
        }
        ledger.land(job, Some(call), Place::Instruction, &job.arguments[0].string());
    }
    Ok(())
}
