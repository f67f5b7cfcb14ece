//! `noalias` on a parameter of a function that waits at a barrier.
//!
//! ```cpp
//! tile[i] = 1;  umlaut::barrier();  tile[i + 1] = 2;  umlaut::barrier();  return tile[i];  // 2, from a neighbour
//! ```
//!
//! Kernels say `restrict` of a buffer that all work-items reach by the same parameter. To LLVM each work-item has a
//! pointer of its own, so no barrier could change what it points to. The attribute stays only on a kernel's own parameter
//! that is never written through. A helper's may point to what its caller wrote, in another work-item.

use crate::ir::{CalleeSearch, Linkage, Opcode, Slot, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::architecture::{self, KERNEL, is_kernel};
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::LeftOff;
use std::collections::{HashMap, HashSet};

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

/// Whether a call goes to code that the unit does not show, and that may wait.
fn is_unseen(call: Value) -> bool {
    let callee = pointer::callee(call);
    let is_seen = callee.is_function()
        && !callee.is_declaration()
        && !matches!(callee.linkage(), Linkage::LLVMWeakAnyLinkage | Linkage::LLVMLinkOnceAnyLinkage);
    let is_nosync = |owner: Value| owner.attribute(Slot::Function, "nosync").is_some();
    let name = if callee.is_function() { callee.name() } else { String::new() };
    let is_built_in = name.starts_with("llvm.") || name.contains("__spirv_") && !name.contains("Barrier");
    let is_alone = call.memory_effects() == 0 || is_nosync(call) || callee.is_function() && is_nosync(callee);
    !is_seen && !is_built_in && !is_alone
}

/// Takes `noalias` off the parameters that other work-items may write through while this one waits.
///
/// At a barrier of the bundled headers, and in a kernel of theirs, that goes for `__restrict` too. Any other code stays
/// as clang has it, but for what directives have put on.
pub fn share_parameters<'c>(analysis: &Analysis<'_, 'c>, ledger: &mut Ledger<'c>, tasks: &[Task<'c>]) {
    let functions = analysis.module.functions();
    let is_ours = |function: Value| FUNCTIONS.iter().any(|part| function.name().contains(part));
    let is_intrinsic = |function: Value| INTRINSICS.iter().any(|start| function.name().starts_with(start));
    let barriers: HashSet<_> = functions.iter().copied().filter(|&one| is_ours(one) || is_intrinsic(one)).collect();
    if barriers.is_empty() && !architecture::is_device(analysis.module) && !functions.iter().copied().any(is_kernel) {
        return;
    }
    let mut promised: HashMap<_, Vec<_>> = HashMap::new();
    for task in tasks.iter().filter(|task| matches!(task.known_name(), "noalias" | "restrict")) {
        if let IrSubject::Parameter { function, index: Ok(index), .. } = task.subject {
            promised.entry((function, index)).or_default().push(task);
        }
    }
    let is_barrier = |call: Value<'c>| call.is_call() && barriers.contains(&call.callee());
    let is_bundled =
        |call: Value<'c>| is_barrier(call) && (analysis.written.expansions.contains(&call) || is_ours(call.callee()));
    let may_be_barrier = |call: Value<'c>| call.is_call() && !analysis.vanishing.contains(&call) && is_unseen(call);
    let [bundled, seen, unseen]: [CalleeSearch; 3] = Default::default();
    for function in functions.into_iter().filter(|function| !function.is_declaration()) {
        for (index, parameter) in (0..).zip(function.parameters()) {
            let has = |name: &str| function.attribute(Slot::Parameter(index), name).is_some();
            if !has("noalias") || has("sret") || has("byval") || is_kernel(function) && is_only_read(parameter) {
                continue;
            }
            let tasks = promised.get(&(function, index)).map_or(&[][..], Vec::as_slice);
            let has_directive = !tasks.is_empty() || function.text_attribute(Slot::Function, KERNEL).is_some();
            let why = match () {
                _ if bundled.finds(function, is_bundled) => LeftOff::Barrier,
                _ if has_directive && seen.finds(function, is_barrier) => LeftOff::Barrier,
                _ if has_directive && unseen.finds(function, may_be_barrier) => LeftOff::UnseenBarrier,
                _ => continue,
            };
            function.remove_attribute(Slot::Parameter(index), "noalias");
            tasks.iter().for_each(|task| ledger.leave_off(task, function, why));
        }
    }
}
