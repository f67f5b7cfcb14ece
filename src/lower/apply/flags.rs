//! Flags, operand bundles and tail calls.

use super::Edits;
use super::promises::Region;
use crate::catalog::Flag;
use crate::catalog::promises::FINITE;
use crate::ir::{Opcode, Value};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::{Key, Ledger};
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::mangling;
use crate::lower::{Outcome, Place};

/// Clang writes `i--` as `i + -1`, which wraps as unsigned for every `i` but zero.
pub fn is_decrement(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMAdd) && instruction.name().starts_with("dec") && instruction.operand(1).is_constant()
}

pub fn flag<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    task: &Task<'c>,
    flag: Flag,
) -> Outcome {
    super::miss(analysis, ledger, task, "instruction that takes this flag");
    let region = Region::new(analysis, task);
    for &instruction in &region.instructions {
        let verdict = match task.subject {
            IrSubject::Expansion { .. } => instruction.takes(flag).then_some(Ok(())),
            _ => analysis.written.flag(instruction, flag),
        };
        let Some(verdict) = verdict else { continue };
        let verdict = region.verdict(instruction).and(verdict);
        let flag = match flag {
            _ if ledger.allows(task, instruction, verdict) => flag,
            // The rest of `fast` promises nothing.
            Flag::FastMath(bits) if bits & !FINITE != 0 => Flag::FastMath(bits & !FINITE),
            _ => continue,
        };
        let parts = flag.parts().filter(|&part| !ledger.is_removed(task, instruction, &Key::Flag(part)));
        let Some(flag) = parts.reduce(Flag::with) else { continue };
        ledger.land(task, Some(instruction), Place::Instruction, task.known_name());
        match edits.checks.replace_flag(task, instruction, flag) {
            Some(Flag::NoUnsignedWrap) if is_decrement(instruction) => _ = edits.decrements.insert(instruction),
            Some(flag) => {
                instruction.set(flag);
                if let (Flag::FastMath(bits), Some(cleared)) = (flag, edits.cleared.get_mut(&instruction)) {
                    *cleared &= !bits;
                }
            }
            None => {}
        }
    }
    Ok(())
}

pub fn bundle<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    task: &Task<'c>,
) -> Outcome {
    let values: Option<Vec<_>> = task.arguments[1..].iter().map(|argument| argument.value()).collect();
    let bundle = (task.arguments[0].text().unwrap_or_default(), values.ok_or("takes no tuples or nodes, only values")?);
    super::miss(analysis, ledger, task, "call");
    for call in analysis.region(&task.subject).into_iter().filter(|&one| task.counts_as_call(one)) {
        let bundles = edits.bundles.entry(call).or_default();
        if !bundles.contains(&bundle) {
            bundles.push(bundle.clone());
        }
        ledger.land(task, Some(call), Place::Instruction, &task.arguments[0].string());
    }
    Ok(())
}

/// The subject is one `return f(…);`.
pub fn tail_call<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    task: &Task<'c>,
) -> Outcome {
    let is_returned = |&one: &Value<'c>| task.counts_as_call(one) && !mangling::is_destructor(&one.callee().name());
    let call = analysis.region(&task.subject).into_iter().rfind(is_returned).filter(|call| !call.calls("llvm."));
    edits.tail_calls.push((task.clone(), call.ok_or("needs a call of a function, and clang has emitted none")?));
    ledger.consume(task);
    Ok(())
}
