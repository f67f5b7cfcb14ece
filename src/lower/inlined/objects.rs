//! Metadata on the accesses that an object's pointer reaches in and behind inline functions.

use super::flatten::Was;
use super::pointers::surely_based;
use super::seeds::{self, Role, Seeds};
use crate::catalog;
use crate::ir::{Opcode, Value, pointer};
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::{LeftOff, Verdict};
use indexmap::{IndexMap, IndexSet};

/// For each directive that has seeds in a function, a task whose subject is those accesses.
pub fn tasks<'c>(function: Value<'c>, seeds: &Seeds<'c>, ledger: &mut Ledger<'c>) -> Vec<Task<'c>> {
    let mut by_number: IndexMap<_, Vec<_>> = IndexMap::new();
    for seed in function.instructions() {
        let pointers = match seeds.role(seed) {
            Some(Role::Accesses) => vec![seed],
            Some(Role::Holder) => {
                pointer::loaded([seed]).into_iter().filter(|&load| Was::of(load) == Some(Was::Value)).collect()
            }
            _ => continue,
        };
        by_number.entry(seeds::number(seed).unwrap_or_default()).or_default().extend(pointers);
    }
    let mut tasks = Vec::new();
    for (number, own) in by_number {
        let task = seeds.task(number);
        let at = |address: Value<'c>| address.each_user().filter(move |user| user.address() == Some(address));
        let mut accesses: IndexSet<_> = surely_based(&own, |_| false).into_iter().flat_map(at).collect();
        accesses.retain(|&access| ledger.allows(task, access, verdict(task, access)));
        if task.known_name() == "callees" {
            let calls =
                |callee: Value<'c>| callee.each_user().filter(move |user| user.is_call() && user.callee() == callee);
            accesses = accesses.into_iter().flat_map(calls).collect();
        }
        if !accesses.is_empty() {
            let spec = catalog::find(&task.directive.path.replace("::pointee::", "::"));
            let subject = IrSubject::Expansion { code: accesses.into_iter().collect(), operand: None };
            tasks.push(Task { spec, subject, ..task.clone() });
        }
    }
    tasks
}

fn verdict(task: &Task, access: Value) -> Verdict {
    let Some(spec) = task.spec.filter(|spec| spec.is_about_code()) else { return Ok(()) };
    let is_local = access.address().is_some_and(|address| pointer::base(address).is(Opcode::LLVMAlloca));
    match Was::of(access) {
        Some(Was::Invented) => Err(LeftOff::Invented),
        None if spec.is_about_value() || spec.name == "captures" => Err(LeftOff::Packed),
        _ if is_local && spec.name.starts_with("invariant.") => Err(LeftOff::OnStack),
        _ if is_local && spec.name == "llvm.access.group" => Err(LeftOff::Reused),
        _ => Ok(()),
    }
}
