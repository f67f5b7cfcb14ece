//! Where each attribute and each kind of metadata that is a promise may land.
//!
//! A directive speaks of the source. What LLVM's reference makes the IR promise must follow from that, or it is left off.

use crate::catalog::{Operation, Spec};
use crate::ir::{CalleeSearch, Opcode, Slot, Type, Value, pointer};
use crate::llvm;
use crate::lower::analysis::Analysis;
use crate::lower::architecture;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::{LeftOff, Verdict, abi, mangling};
use std::collections::{HashMap, HashSet};

/// The bits of `memory(…)` for reading and writing through arguments, and those for writing any kind of memory.
const ARGUMENT_MEMORY: u64 = 0b11;
const WRITES: u64 = 0xAAAA_AAAA;
/// The bit of each pair that is for reading.
const READ: u64 = 0b01;

/// The directive's row, if it is a promise that needs a look. One on a pseudo-intrinsic speaks of the IR itself.
fn promise(task: &Task) -> Option<&'static Spec> {
    task.spec.filter(|spec| spec.is_about_code() && !matches!(task.subject, IrSubject::Expansion { .. }))
}

/// The region of a directive, as far as a promise may land in it at all.
pub struct Region<'c> {
    pub instructions: Vec<Value<'c>>,
    openmp: HashSet<Value<'c>>,
}

impl<'c> Region<'c> {
    pub fn new(analysis: &Analysis<'_, 'c>, task: &Task<'c>) -> Self {
        let mut openmp = HashSet::new();
        if promise(task).is_some() {
            for part in analysis.code(&task.subject) {
                openmp.extend(analysis.written.openmp_clauses(&part));
            }
        }
        Self { instructions: analysis.region(&task.subject), openmp }
    }

    pub fn verdict(&self, instruction: Value<'c>) -> Verdict {
        if self.openmp.contains(&instruction) { Err(LeftOff::OpenMp) } else { Ok(()) }
    }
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
        let is_moved = (!matches!(slot, Slot::Parameter(_)) || spec.name == "returned") && !spec.holds_for_wrappers();
        if is_moved && (mangling::thunk_target(&name).is_some() || abi::moves_result(owner)) {
            return Err(LeftOff::Wrapper);
        }
    }
    let function = if owner.is_call() { pointer::plain(owner.callee()) } else { owner };
    if function.is_function() && function.is_coroutine() && !spec.is_about_value() {
        return Err(LeftOff::Coroutine);
    }
    for &call in analysis.possible_calls(owner) {
        match slot {
            Slot::Function => {}
            Slot::Result => abi::result(call)?,
            Slot::Parameter(index) => abi::argument(call, index)?,
        }
    }
    match slot {
        // `if (p) f(*p)` may pass `p` itself, which is not there to be read before the test.
        Slot::Function if spec.name == "speculatable" && in_any_call(analysis, owner, abi::has_hidden_accesses) => {
            Err(LeftOff::HiddenArguments)
        }
        Slot::Function if spec.name == "speculatable" && takes_object(owner) => Err(LeftOff::ValidArguments),
        Slot::Function => Ok(()),
        Slot::Result => abi::result(owner),
        Slot::Parameter(_)
            if matches!(spec.name, "readnone" | "writeonly") && analysis.written.has_hidden_reads(owner) =>
        {
            Err(LeftOff::HiddenReads)
        }
        Slot::Parameter(_)
            if matches!(spec.name, "writeonly" | "initializes") && analysis.written.reads_to_store(owner) =>
        {
            Err(LeftOff::ReadsToStore)
        }
        Slot::Parameter(index) if spec.name == "noundef" && abi::has_no_padding(analysis.module, owner, index) => {
            Ok(())
        }
        Slot::Parameter(index) => abi::parameter(owner, index),
    }
}

/// Whether `test` holds of a function or a call, or of a call through a pointer that may go to that function.
fn in_any_call<'c>(analysis: &Analysis<'_, 'c>, owner: Value<'c>, test: fn(Value) -> bool) -> bool {
    test(owner) || analysis.possible_calls(owner).iter().any(|&call| test(call))
}

/// Whether a function or a call takes `this` or a reference.
fn takes_object(owner: Value) -> bool {
    let count = if owner.is_call() { owner.arguments().len() } else { owner.parameters().len() };
    let has = |index: u32, name: &str| owner.attribute(Slot::Parameter(index), name).is_some();
    (0..count as u32)
        .any(|index| has(index, "noundef") && (has(index, "dereferenceable") || has(index, "dereferenceable_or_null")))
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
    let mut widen = |effects: &mut u64, more: u64, why: LeftOff, applies: &dyn Fn() -> bool| {
        if *effects | more != *effects && applies() {
            ledger.leave_off(task, owner, why);
            *effects |= more;
        }
    };
    let (written, of_arguments, of_others) =
        (&analysis.written, effects & ARGUMENT_MEMORY, effects >> llvm::other_memory() & 0b11);
    let is_function = function.is_function();
    // What the source calls an argument's memory may be other memory to the IR, and the other way round.
    widen(&mut effects, of_arguments << llvm::other_memory(), LeftOff::HiddenArguments, &|| {
        is_function && written.may_capture_this(function)
    });
    widen(&mut effects, of_others, LeftOff::HiddenArguments, &|| {
        in_any_call(analysis, owner, abi::passes_member_pointer)
    });
    widen(&mut effects, READ | READ << llvm::other_memory(), LeftOff::HiddenReads, &|| {
        is_function && written.has_hidden_reads(function)
    });
    let with_reads = effects | (effects & WRITES) >> 1;
    widen(&mut effects, with_reads, LeftOff::ReadsToStore, &|| is_function && written.reads_to_store(function));
    widen(&mut effects, ARGUMENT_MEMORY, LeftOff::HiddenArguments, &|| {
        in_any_call(analysis, owner, abi::has_hidden_accesses)
    });
    effects
}

/// For metadata on an instruction that can carry it.
pub fn metadata<'c>(analysis: &Analysis<'_, 'c>, task: &Task<'c>, instruction: Value<'c>) -> Verdict {
    if task.known_name() == "nontemporal" && !architecture::can_stream(analysis.module, instruction) {
        return Err(LeftOff::CannotStream);
    }
    let (Some(spec), written) = (promise(task), &analysis.written) else { return Ok(()) };
    let is_in_region = matches!(task.subject, IrSubject::Function(_) | IrSubject::Statement(_));
    let is_own_value = matches!(spec.operation, Operation::Metadata(_))
        && task
            .subject
            .object()
            .is_some_and(|object| instruction.address().map(pointer::plain) == Some(pointer::plain(object.address)));
    let may_be_reference = || {
        instruction.is(Opcode::LLVMLoad)
            && instruction.ty().is_pointer()
            && pointer::may_be_field(pointer::plain(instruction.operand(0)))
            && instruction.function().attribute(Slot::Function, "null_pointer_is_valid").is_some()
    };
    match spec.name {
        "range" if is_in_region && instruction.is_call() && abi::gives_class(instruction) => Err(LeftOff::Packed),
        _ if is_in_region && spec.is_about_value() && may_be_reference() => Err(LeftOff::MayBeReference),
        _ if !is_own_value && spec.is_about_value() && written.may_hide_reference(instruction) => {
            Err(LeftOff::MayBeReference)
        }
        "invariant.load" | "invariant.group" if instruction.address().is_some_and(|at| written.is_on_stack(at)) => {
            Err(LeftOff::OnStack)
        }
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

fn has_array(ty: Type) -> bool {
    ty.innermost() != ty || ty.is_struct() && ty.fields().into_iter().any(has_array)
}

/// The locals that a subject declares inside loops, or that the loop around it declares. One `alloca` serves all
/// iterations, which so depend on each other.
pub struct ReusedLocals<'c> {
    code: HashSet<Value<'c>>,
    /// Where each local comes to be.
    starts: HashMap<Value<'c>, Option<Value<'c>>>,
    /// Whether a function, or one that it calls, has a local array.
    callees: CalleeSearch<'c>,
}

impl<'c> ReusedLocals<'c> {
    pub fn new(analysis: &Analysis<'_, 'c>, subject: &IrSubject<'c>) -> Self {
        let code = analysis.code(subject).iter().flat_map(|part| part.iter().copied()).collect();
        Self { code, starts: HashMap::new(), callees: CalleeSearch::default() }
    }

    /// Inlining puts the callee's accesses in the call's group, and its locals in the caller's entry block.
    fn brings_array(&self, callee: Value<'c>) -> bool {
        self.callees.finds(callee, |one| {
            one.is(Opcode::LLVMAlloca) && (has_array(one.allocated_type()) || !one.operand(0).is_constant())
        })
    }

    /// For putting an instruction of the subject in an access group.
    pub fn verdict(&mut self, analysis: &Analysis<'_, 'c>, instruction: Value<'c>) -> Verdict {
        if instruction.is_call() && self.brings_array(pointer::plain(instruction.callee())) {
            return Err(LeftOff::Reused);
        }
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
