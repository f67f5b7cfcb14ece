//! Metadata on instructions, functions and variables.

use super::nodes::Nodes;
use super::promises::{self, Region};
use super::{Edits, assumptions, scopes};
use crate::catalog::{Instructions, Operation};
use crate::ir::{Metadata, Module, Opcode, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::argument::bounds;
use crate::lower::ledger::{Fact, Key, Ledger};
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::branches;
use crate::lower::{Outcome, Place};

fn takes(instruction: Value, takers: Instructions) -> bool {
    use Opcode::*;
    let Some(opcode) = instruction.opcode() else { return false };
    let touches_memory = instruction.address().is_some() || instruction.is_call();
    match takers {
        Instructions::Loads => opcode == LLVMLoad,
        Instructions::PointerLoads => opcode == LLVMLoad && instruction.ty().is_pointer(),
        Instructions::PointerStores => opcode == LLVMStore && instruction.operand(0).ty().is_pointer(),
        Instructions::FloatLoads => opcode == LLVMLoad && instruction.ty().scalar().is_real(),
        Instructions::Accesses => instruction.address().is_some(),
        Instructions::Integers => {
            (opcode == LLVMLoad || instruction.is_call()) && instruction.ty().scalar().bits().is_some()
        }
        Instructions::LoadsAndStores => matches!(opcode, LLVMLoad | LLVMStore),
        Instructions::Memory => touches_memory,
        Instructions::MemoryAndFences => touches_memory || opcode == LLVMFence,
        Instructions::Choices => instruction.condition().is_some(),
        Instructions::Branches => opcode == LLVMBr && instruction.condition().is_some(),
        Instructions::Calls => instruction.is_call(),
        Instructions::IndirectCalls => instruction.is_indirect_call(),
        Instructions::FloatOperations => {
            instruction.ty().scalar().is_real()
                && matches!(opcode, LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem | LLVMCall)
        }
        Instructions::IntegerToPointer => opcode == LLVMIntToPtr,
        Instructions::All => true,
    }
}

fn ways(choice: Value) -> usize {
    if choice.is_terminator() { choice.block().successors().len() } else { 2 }
}

/// The instructions that a directive reaches, and that LLVM lets carry its kind.
fn candidates<'c>(
    analysis: &Analysis<'_, 'c>,
    task: &Task<'c>,
    region: &Region<'c>,
    takers: Instructions,
) -> Vec<Value<'c>> {
    let is_pointee = matches!(task.operation(), Some(Operation::PointeeMetadata(_)));
    let mut found = if is_pointee { Vec::new() } else { region.instructions.clone() };
    let is_expansion = matches!(task.subject, IrSubject::Expansion { .. });
    if task.is_about_code() && task.known_name() != "llvm.access.group" && !is_expansion {
        // The region leaves out the slots of locals, however the IR comes to them.
        found.retain(|one| !one.address().is_some_and(|address| analysis.written.is_indirect_local(address)));
    }
    if let Some(object) = task.subject.object() {
        let accesses = match is_pointee {
            true => pointer::accesses(analysis.pointers(object)),
            false => analysis.own_accesses(object),
        };
        if takers == Instructions::IndirectCalls {
            for callee in accesses {
                found.extend(callee.each_user().filter(|user| user.is_call() && user.callee() == callee));
            }
        } else {
            found.extend(accesses);
        }
    }
    let name = task.known_name();
    // Every access of a parallel loop must be in its group, and an operator's result can have a bound on its error.
    let takes_any = matches!(name, "llvm.access.group" | "fpmath");
    let suits =
        |call: Value<'c>| (takes_any || task.counts_as_call(call)) && (name != "mmra" || call.memory_effects() != 0);
    found.retain(|&one| takes(one, takers) && (!one.is_call() || suits(one)));
    found
}

pub fn on_instructions<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    nodes: &mut Nodes<'c>,
    edits: &mut Edits<'c>,
    task: &Task<'c>,
    takers: Instructions,
) -> Outcome {
    let (module, (kind, arguments), known) = (analysis.module, task.name(), task.known_name());
    refuse_debug_information(&kind)?;
    super::miss(analysis, ledger, task, takers.describe());
    let region = Region::new(analysis, task);
    let mut candidates = candidates(analysis, task, &region, takers);
    let count = candidates.len();
    candidates
        .retain(|&one| ledger.allows(task, one, region.verdict(one).and(promises::metadata(analysis, task, one))));
    match known {
        "prof" => return branch_weights(module, ledger, nodes, task, candidates),
        "range" => return range(module, ledger, edits, task, &candidates, candidates.len() < count),
        "llvm.access.group" => {
            let mut reused = promises::ReusedLocals::new(analysis, &task.subject);
            candidates.retain(|&one| ledger.allows(task, one, reused.verdict(analysis, one)));
        }
        _ => {}
    }
    for instruction in candidates {
        let function = instruction.function();
        let items = match known {
            "alias.scope" | "noalias" => {
                arguments.iter().map(|name| nodes.scope(analysis, function, name.text().unwrap_or_default())).collect()
            }
            "llvm.access.group" | "annotation" => nodes.operands(module, task, Some(function)),
            "mmra" => vec![nodes.node(module, task, Some(function))],
            _ => {
                let mut node = nodes.node(module, task, Some(function));
                if known == "mem.cache_hint" {
                    let address_index = module.integer(32).constant(instruction.is(Opcode::LLVMStore).into());
                    node = module.node(&[address_index.to_metadata(), node]);
                }
                attach(module, ledger, edits, task, instruction, node);
                continue;
            }
        };
        scopes::extend_list(module, instruction, known, &items);
        ledger.land(task, Some(instruction), Place::Instruction, known);
    }
    Ok(())
}

/// Gives an instruction a node, or a check in its place.
fn attach<'c>(
    module: &Module<'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    task: &Task<'c>,
    instruction: Value<'c>,
    node: Metadata<'c>,
) {
    let name = task.known_name();
    if !claim(ledger, task, instruction, node)
        || name == "invariant.load" && edits.checks.replace_invariant(module, task, instruction)
        || edits.checks.replace_metadata(task, instruction)
    {
        return;
    }
    instruction.set_metadata(&task.name().0, Some(node));
    if name == "nontemporal" {
        edits.streams.add(task, instruction);
    }
    // A parameter that is never set has the attribute. An object with an aligned field may be a local once it is inlined.
    let is_lost = |address: Value<'c>| match &task.subject {
        IrSubject::Parameter { slot: Some(slot), .. } if task.from_type => pointer::sole_value(slot.address).is_none(),
        IrSubject::Field(_) if name == "align" => true,
        subject => subject.object().is_some() && pointer::base(address).is(Opcode::LLVMAlloca),
    };
    if edits.wants_hints && assumptions::can_assume(name) && instruction.address().is_some_and(is_lost) {
        assumptions::assume_beside(module, task, instruction);
    }
}

/// Whether a directive gets to give an instruction its one node of a kind.
fn claim<'c>(ledger: &mut Ledger<'c>, task: &Task<'c>, instruction: Value<'c>, node: Metadata<'c>) -> bool {
    let key = Key::Metadata(task.name().0);
    let is_free = ledger.claim(task, Some(instruction), &key, Fact::Metadata(node));
    if is_free {
        ledger.land(task, Some(instruction), Place::Instruction, key.name());
    }
    is_free
}

/// The first weight is for the way that a condition of the source takes when it is true.
fn branch_weights<'c>(
    module: &Module<'c>,
    ledger: &mut Ledger<'c>,
    nodes: &mut Nodes<'c>,
    task: &Task<'c>,
    choices: Vec<Value<'c>>,
) -> Outcome {
    let (mut has_own, mut has_fit) = (false, false);
    for choice in choices {
        let is_swapped = match task.subject {
            IrSubject::Expansion { .. } => Ok(false),
            _ => branches::is_swapped(choice),
        };
        let Ok(is_swapped) = is_swapped.map_err(|why| ledger.leave_off(task, choice, why)) else { continue };
        has_own = true;
        let mut operands = nodes.operands(module, task, None);
        if ways(choice) != operands.len() - 1 {
            continue;
        }
        has_fit = true;
        if is_swapped {
            operands.swap(1, 2);
        }
        let node = module.node(&operands);
        if claim(ledger, task, choice, node) {
            choice.set_metadata("prof", Some(node));
        }
    }
    if has_own && !has_fit { Err("needs one weight for each way that the branch can go".into()) } else { Ok(()) }
}

/// A region may hold integers of several widths. Those that the range does not suit are passed over.
fn range<'c>(
    module: &Module<'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    task: &Task<'c>,
    candidates: &[Value<'c>],
    was_left_off: bool,
) -> Outcome {
    bounds(&task.arguments, 127)?;
    let (mut has_suited, mut last) = (false, None);
    for &instruction in candidates {
        let ty = instruction.ty().scalar();
        let pairs = bounds(&task.arguments, ty.bits().unwrap_or_default());
        if let Ok(Some(pairs)) = &pairs {
            has_suited = true;
            let numbers = pairs.iter().flat_map(|&(low, high)| [low, high]);
            let node = module.node(&numbers.map(|number| ty.constant(number).to_metadata()).collect::<Vec<_>>());
            attach(module, ledger, edits, task, instruction, node);
        }
        last = Some(pairs);
    }
    if let Some(last) = last.filter(|_| !has_suited && !was_left_off && !task.from_type) {
        last?;
        ledger.inert(task, "says nothing: every value of the type is in that range");
    }
    Ok(())
}

pub fn on_object<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, nodes: &mut Nodes<'c>, task: &Task<'c>) -> Outcome {
    let (target, place) = match &task.subject {
        IrSubject::Function(function) => (*function, Place::Function),
        IrSubject::Variable(object) if object.address.is_variable() => (object.address, Place::Global),
        IrSubject::Variable(object) if object.address.is(Opcode::LLVMAlloca) => (object.address, Place::Local),
        _ if task.from_type => return Ok(()),
        IrSubject::Expansion { .. } => {
            return Err("cannot stand on a pseudo-intrinsic, which leaves no function".into());
        }
        _ => {
            ledger.miss(task, "the object lives in its caller's memory, so it has no 'alloca'");
            return Ok(());
        }
    };
    let kind = task.name().0;
    refuse_debug_information(&kind)?;
    let node = nodes.node(module, task, task.subject.function());
    if kind == "type" && place != Place::Local {
        if nodes.is_new(Some(target), &kind, node) {
            target.add_metadata(&kind, node);
        }
    } else if task.known_name() == "annotation" {
        scopes::extend_list(module, target, &kind, &node.operands());
    } else if ledger.claim(task, Some(target), &Key::Metadata(kind.clone()), Fact::Metadata(node)) {
        target.set_metadata(&kind, Some(node));
    } else {
        return Ok(());
    }
    ledger.land(task, Some(target), place, &kind);
    Ok(())
}

/// LLVM casts these nodes before its verifier can look at them.
fn refuse_debug_information(kind: &str) -> Outcome {
    if matches!(kind, "dbg" | "DIAssignID") { Err("cannot write debug information".into()) } else { Ok(()) }
}
