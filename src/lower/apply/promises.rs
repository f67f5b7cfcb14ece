//! Where each attribute and each kind of metadata that is a promise may land.
//!
//! A directive speaks of the source. What LLVM's reference makes the IR promise must follow from that, or it is left off.

use crate::catalog::Spec;
use crate::ir::{Opcode, Slot, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::{LeftOff, Verdict, abi, mangling};
use std::collections::{HashMap, HashSet};

/// The bits of `memory(…)` for reading and writing through arguments, and those for writing any kind of memory.
const ARGUMENT_MEMORY: u64 = 0b11;
const WRITES: u64 = 0xAAAA_AAAA;

/// The directive's row, if it is a promise that needs a look. One on a pseudo-intrinsic speaks of the IR itself.
fn promise(task: &Task) -> Option<&'static Spec> {
    task.spec.filter(|spec| spec.is_promise() && !matches!(task.subject, IrSubject::Expansion { .. }))
}

/// For an attribute of a function or a call.
pub fn attribute<'c>(analysis: &Analysis<'_, 'c>, task: &Task<'c>, owner: Value<'c>, slot: Slot) -> Verdict {
    let Some(spec) = promise(task) else { return Ok(()) };
    if owner.is_call() {
        analysis.written.call(owner)?;
    } else {
        let name = owner.name();
        if mangling::is_deleting_destructor(&name) {
            return Err(LeftOff::DeletingDestructor);
        }
        // A thunk moves `this` and the result.
        let is_moved = !matches!(slot, Slot::Parameter(_)) && !spec.holds_for_wrappers();
        if is_moved && mangling::thunk_target(&name).is_some() {
            return Err(LeftOff::Wrapper);
        }
        if owner.is_coroutine() && !spec.is_about_value() {
            return Err(LeftOff::Coroutine);
        }
    }
    match slot {
        // `if (p) f(*p)` may pass `p` itself, which is not there to be read before the test.
        Slot::Function if spec.name == "speculatable" && abi::has_hidden_accesses(owner) => {
            Err(LeftOff::HiddenArguments)
        }
        Slot::Function => Ok(()),
        Slot::Result => abi::result(owner),
        Slot::Parameter(_) if spec.name == "writeonly" && analysis.written.reads_to_store(owner) => {
            Err(LeftOff::ReadsToStore)
        }
        Slot::Parameter(index) if spec.name == "noundef" && abi::has_no_padding(analysis.module, owner, index) => {
            Ok(())
        }
        Slot::Parameter(index) => abi::parameter(owner, index),
    }
}

/// The effects that a directive allows, with those that clang's code has besides.
pub fn widen_memory<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    task: &Task<'c>,
    owner: Value<'c>,
    mut effects: u64,
) -> u64 {
    if promise(task).is_none() {
        return effects;
    }
    let function = if owner.is_call() { pointer::plain(owner.callee()) } else { owner };
    let with_reads = effects | (effects & WRITES) >> 1;
    if with_reads != effects && function.is_function() && analysis.written.reads_to_store(function) {
        ledger.leave_off(task, owner, LeftOff::ReadsToStore);
        effects = with_reads;
    }
    if effects & ARGUMENT_MEMORY != ARGUMENT_MEMORY && abi::has_hidden_accesses(owner) {
        ledger.leave_off(task, owner, LeftOff::HiddenArguments);
        effects |= ARGUMENT_MEMORY;
    }
    effects
}

/// For metadata on an instruction that can carry it.
pub fn metadata<'c>(analysis: &Analysis<'_, 'c>, task: &Task<'c>, instruction: Value<'c>) -> Verdict {
    let (Some(spec), written) = (promise(task), &analysis.written) else { return Ok(()) };
    match spec.name {
        "callees" => written.call_through_pointer(instruction),
        "nofree" if instruction.name().is_empty() => Ok(()),
        "nofree" => Err(LeftOff::Invented),
        // A loop is parallel only if all that it does is in its group, constructors and intrinsics too.
        "llvm.access.group" if instruction.is_call() => {
            let is_implied = instruction.calls("llvm.") || mangling::is_structor(&instruction.callee().name());
            if is_implied { Ok(()) } else { written.call(instruction) }
        }
        _ if instruction.is_call() && spec.is_about_value() => written.call_result(instruction),
        _ if instruction.is_call() => written.call_accesses(instruction),
        _ if spec.is_about_value() || spec.name == "captures" => written.access(instruction).value(),
        _ => written.access(instruction).location(),
    }
}

/// The locals that a subject declares inside loops, or that the loop around it declares. One `alloca` serves all
/// iterations, which so depend on each other.
pub struct ReusedLocals<'c> {
    code: HashSet<Value<'c>>,
    /// Where each local comes to be.
    starts: HashMap<Value<'c>, Option<Value<'c>>>,
}

impl<'c> ReusedLocals<'c> {
    pub fn new(analysis: &Analysis<'_, 'c>, subject: &IrSubject<'c>) -> Self {
        let code = analysis.code(subject).iter().flat_map(|part| part.iter().copied()).collect();
        Self { code, starts: HashMap::new() }
    }

    /// For putting an instruction of the subject in an access group.
    pub fn verdict(&mut self, analysis: &Analysis<'_, 'c>, instruction: Value<'c>) -> Verdict {
        let flow = analysis.flow(instruction.function());
        for slot in instruction.operands().into_iter().map(pointer::base).filter(|one| one.is(Opcode::LLVMAlloca)) {
            let find = || slot.each_user().find(|user| user.calls("llvm.lifetime.start"));
            let Some(start) = *self.starts.entry(slot).or_insert_with(find) else { continue };
            let around = flow.loop_around(start);
            if around.is_some() && (self.code.contains(&start) || around == flow.loop_around(instruction)) {
                return Err(LeftOff::Reused);
            }
        }
        Ok(())
    }
}
