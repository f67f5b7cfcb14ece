//! `noalias` on a parameter of a function that waits at a barrier.
//!
//! ```cpp
//! tile[i] = 1;  umlaut::barrier();  tile[i + 1] = 2;  umlaut::barrier();  return tile[i];  // 2, from a neighbour
//! ```
//!
//! Kernels say `restrict` of a buffer that all work-items reach by the same parameter. To LLVM each work-item has a
//! pointer of its own, so no barrier could change what it points to. The attribute stays only on what is never written.

use crate::ir::{CalleeSearch, Opcode, Slot, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::LeftOff;
use std::collections::HashSet;

const INTRINSICS: &[&str] = &["llvm.nvvm.barrier.", "llvm.nvvm.bar.", "llvm.amdgcn.s.barrier"];

/// Parts of the names of the bundled headers' barriers that are no intrinsics.
const FUNCTIONS: &[&str] =
    &["6umlaut7barrierE", "6umlaut5spirv18work_group_barrierE", "6umlaut5spirv17sub_group_barrierE"];

/// Whether a function only ever loads through a parameter.
fn is_only_read(parameter: Value) -> bool {
    let (mut pending, mut seen) = (vec![parameter], HashSet::new());
    while let Some(value) = pending.pop() {
        let addresses = pointer::derived([value]);
        for user in addresses.iter().flat_map(|address| address.each_user()) {
            let slot = user.is(Opcode::LLVMStore).then(|| pointer::plain(user.operand(1)));
            match slot {
                Some(slot) if pointer::sole_value(slot).is_some() => {
                    pending.extend(if seen.insert(slot) { pointer::loaded([slot]) } else { Vec::new() });
                }
                _ if user.is(Opcode::LLVMLoad) || user.is(Opcode::LLVMICmp) || addresses.contains(&user) => {}
                _ => return false,
            }
        }
    }
    true
}

/// Takes `noalias` off the parameters that other work-items may write through while this one waits, whoever put it on.
pub fn share_parameters<'c>(analysis: &Analysis<'_, 'c>, ledger: &mut Ledger<'c>, tasks: &[Task<'c>]) {
    let functions = analysis.module.functions();
    let is_ours = |function: Value| FUNCTIONS.iter().any(|part| function.name().contains(part));
    let is_intrinsic = |function: Value| INTRINSICS.iter().any(|start| function.name().starts_with(start));
    let barriers: HashSet<_> = functions.iter().copied().filter(|&one| is_ours(one) || is_intrinsic(one)).collect();
    if barriers.is_empty() {
        return;
    }
    // Clang's own built-ins, such as `__syncthreads`, stay as clang has them.
    let waits = |call: Value<'c>| {
        call.is_call()
            && barriers.contains(&call.callee())
            && (analysis.written.expansions.contains(&call) || is_ours(call.callee()))
    };
    let (search, mut shared) = (CalleeSearch::default(), HashSet::new());
    for function in functions.into_iter().filter(|&function| search.finds(function, waits)) {
        for (index, parameter) in (0..).zip(function.parameters()) {
            let is_own =
                ["sret", "byval"].iter().any(|name| function.attribute(Slot::Parameter(index), name).is_some());
            if parameter.ty().is_pointer() && !is_own && !is_only_read(parameter) {
                function.remove_attribute(Slot::Parameter(index), "noalias");
                shared.insert((function, index));
            }
        }
    }
    for task in tasks.iter().filter(|task| matches!(task.known_name(), "noalias" | "restrict")) {
        if let IrSubject::Parameter { function, index: Ok(index), .. } = task.subject
            && shared.contains(&(function, index))
        {
            ledger.leave_off(task, function, LeftOff::Barrier);
        }
    }
}
