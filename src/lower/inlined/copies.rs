//! Gives the calls that directives follow their own copies of the inline functions, so that other callers are untouched.
//!
//! ```cpp
//! [[umlaut::region::inlined, umlaut::reassociate]] return std::accumulate(first, last, 0.f);
//! // calls `accumulate.inlined`, whose additions are `reassoc`, and which calls `operator++.inlined`
//! ```

use super::seeds::{self, CLOSED, Seeds};
use crate::catalog::Operation;
use crate::ir::{Module, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::Ledger;
use crate::lower::task::{Extent, IrSubject, Task};
use crate::lower::written::LeftOff;
use indexmap::IndexSet;
use std::collections::{HashMap, VecDeque};

/// Directives at many depths could ask for a copy for each set of them. A copy counts once for each of its directives.
const MAX_COPIES: usize = 20_000;

/// Gives the tasks for the copies. In each, the directive that stands nearest comes first.
pub fn make<'c>(module: &Module<'c>, seeds: &Seeds<'c>, ledger: &mut Ledger<'c>) -> Vec<Task<'c>> {
    let calls = module.instructions().filter(|one| one.is_call());
    let mut pending: VecDeque<_> =
        calls.map(|call| (call, seeds::followed(call))).filter(|one| !one.1.is_empty()).collect();
    let (mut copies, mut redirected, mut tasks) = (HashMap::new(), Vec::new(), Vec::new());
    let analysis = Analysis::new(module);
    while let Some((call, numbers)) = pending.pop_front() {
        let Some(callee) = pointer::inline_callee(call) else { continue };
        let why = match () {
            _ if callee.metadata(CLOSED).is_some() => Some(LeftOff::HasRemoval),
            _ if callee.is_coroutine() => Some(LeftOff::Coroutine),
            _ if callee.has_block_address() => Some(LeftOff::BlockAddress),
            _ => None,
        };
        if let Some(why) = why {
            numbers.iter().for_each(|&number| ledger.leave_off(seeds.task(number), call, why));
            continue;
        }
        if tasks.len() >= MAX_COPIES {
            ledger.refuse(seeds.task(numbers[0]), format!("needs more than {MAX_COPIES} copies of inline functions"));
            return Vec::new();
        }
        let copy = *copies.entry((callee, numbers.clone())).or_insert_with(|| {
            let copy = module.duplicate(callee, &format!("{}.inlined", callee.name()));
            let region = analysis.region(&IrSubject::Function(copy));
            for inner in region.into_iter().filter(|&one| pointer::inline_callee(one).is_some()) {
                let follows =
                    |number: &usize| !seeds.task(*number).is_about_code() || analysis.written.call(inner).is_ok();
                let nearer = seeds::followed(inner);
                let is_new =
                    |&number: &usize| !nearer.iter().any(|&own| says_the_same(seeds.task(own), seeds.task(number)));
                let all: IndexSet<_> =
                    nearer.iter().copied().chain(numbers.iter().copied().filter(follows).filter(is_new)).collect();
                pending.extend((!all.is_empty()).then(|| (inner, Vec::from_iter(all))));
            }
            tasks.extend(numbers.iter().map(|&number| on_copy(seeds.task(number), copy)));
            copy
        });
        redirected.push((call, copy));
    }
    // Only now, so that each copy is made of a function that still calls the originals.
    redirected.into_iter().for_each(|(call, copy)| call.set_callee(copy));
    tasks
}

fn says_the_same<'c>(one: &Task<'c>, other: &Task<'c>) -> bool {
    one.directive.path == other.directive.path && one.arguments == other.arguments
}

/// An attribute is for the calls in the copy, as on a statement.
fn on_copy<'c>(task: &Task<'c>, copy: Value<'c>) -> Task<'c> {
    let code = copy.instructions();
    let subject = match task.operation() {
        Some(Operation::Attribute(..)) => {
            IrSubject::Statement(Extent::new(code[0], Vec::from_iter(Some(0..code.len()))))
        }
        _ => IrSubject::Function(copy),
    };
    Task { subject, ..task.clone() }
}
