//! Warns of directives that landed, but that the optimiser can do nothing with alone.

use crate::catalog::{Operation, Position};
use crate::ir::{Opcode, Slot, Value};
use crate::lower::argument::Argument;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use std::collections::HashSet;

fn is_metadata(task: &Task) -> bool {
    matches!(task.operation(), Some(Operation::Metadata(_) | Operation::PointeeMetadata(_)))
}

/// The scopes or groups that a directive names.
fn names(task: &Task) -> Vec<Vec<u8>> {
    let name = |one: &Argument| if let Argument::Distinct(name) = one { Some(name.clone()) } else { one.text() };
    task.arguments.iter().filter_map(name).collect()
}

/// Whether clang has aligned what a directive describes.
fn has_alignment(task: &Task) -> bool {
    let (function, slot) = match (&task.subject, task.operation()) {
        (IrSubject::Parameter { function, index: Ok(index), .. }, _) => (function, Slot::Parameter(*index)),
        (IrSubject::Function(function), Some(Operation::Attribute(Position::Result, _))) => (function, Slot::Result),
        _ => return false,
    };
    function.attribute(slot, "align").is_some()
}

fn has_unconstrained_arithmetic(task: &Task) -> bool {
    use Opcode::*;
    let IrSubject::Function(function) = task.subject else { return false };
    let rounds = |one: Value| {
        matches!(one.opcode(), Some(LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv)) || one.calls("llvm.fmuladd.")
    };
    function.instructions().into_iter().any(rounds)
}

/// A directive is not to blame for a partner that is among the `disabled`.
pub fn warn<'c>(ledger: &mut Ledger<'c>, tasks: &[Task<'c>], disabled: &[Task<'c>]) {
    let all = || tasks.iter().chain(disabled);
    let members = |kind: &str| -> HashSet<_> {
        all().filter(|task| is_metadata(task) && task.name().0 == kind).flat_map(names).collect()
    };
    let (scopes, groups) = (members("alias.scope"), members("llvm.access.group"));
    let aligned: HashSet<_> =
        all().filter(|task| task.known_name() == "align").map(|task| task.subject.identity()).collect();
    for task in tasks {
        let names_none = |of: &HashSet<_>| !names(task).iter().any(|name| of.contains(name));
        // The partner of a field or a type may be one that this unit never touches.
        let is_shared = task.from_type || matches!(task.subject, IrSubject::Field(_));
        let why = match task.known_name() {
            _ if !ledger.has_landed(task) => continue,
            "dereferenceable" | "dereferenceable_or_null"
                if task.arguments[0].integer() != Some(1)
                    && !aligned.contains(&task.subject.identity())
                    && !has_alignment(task) =>
            {
                "does not let a load be hoisted without 'align' beside it"
            }
            "noalias" if is_metadata(task) && !is_shared && names_none(&scopes) => {
                "does nothing, as no access is in such an 'alias::scope'"
            }
            "strictfp" if has_unconstrained_arithmetic(task) => {
                "does not constrain the arithmetic that clang has written; put '#pragma STDC FENV_ACCESS ON' in the body"
            }
            "llvm.loop.parallel_accesses" if names_none(&groups) => {
                "does nothing, as no access is in such an 'access::group'"
            }
            _ => continue,
        };
        ledger.inert(task, why);
    }
}
