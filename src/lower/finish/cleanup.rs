//! Takes the carriers out again, so that they cost nothing at run time.

use super::coverage;
use crate::carrier::{MARK, PARAMETER, Payload, TRACEABLE_INTEGER};
use crate::ir::reach::{self, Edges};
use crate::ir::sweep::Sweep;
use crate::ir::{Block, Module, Opcode, Value, edit, pointer};
use crate::lower::analysis::NeverTaken;
use crate::lower::analysis::guards::guard_after;
use crate::lower::read::{Mark, Marks, code_of_mark};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// Erases instructions, and what was computed only for them.
fn erase_with_operands(instructions: IndexSet<Value>) {
    let mut pending = instructions;
    while let Some(instruction) = pending.pop() {
        let operands = instruction.operands();
        instruction.erase();
        let is_dead = |one: &Value| {
            let is_pure = one.is_cast()
                || one.is(Opcode::LLVMGetElementPtr)
                || one.is_plain_load()
                || one.calls("llvm.threadlocal.address");
            one.is_instruction() && is_pure && one.each_user().next().is_none()
        };
        pending.extend(operands.into_iter().filter(is_dead));
    }
}

/// Takes out the branches that marks have brought, and the code that clang emitted only because of those.
fn remove_edges<'c>(function: Value<'c>, never: &Edges<'c>) {
    let dead = reach::dead_edges(function, never);
    let ends: HashSet<_> = never.iter().flat_map(|edge| edge.1.successors()).collect();
    let mut seams: HashSet<_> = dead.iter().map(|edge| edge.1).collect();
    seams.extend(never.iter().flat_map(|edge| edge.0.successors()));

    // Clang emits the increment of a `for`, and the test of a `do`, also where the body never comes to it.
    let onwards = |from: Block<'c>| from.successors().into_iter().filter(|&to| !dead.contains(&(from, to))).collect();
    let live = reach::reachable(vec![function.entry()], onwards);
    let (mut earlier, mut increments) = (HashSet::new(), HashSet::new());
    for block in function.blocks() {
        if live.contains(&block) {
            earlier.insert(block);
        } else if !ends.contains(&block) && block.normal_successors().iter().any(|to| earlier.contains(to)) {
            increments.extend(Some(block).filter(|block| block.terminator().is(Opcode::LLVMBr)));
        }
    }
    reach::prune(function, never, |block| increments.contains(&block));
    function.blocks().into_iter().filter(|block| seams.contains(block)).for_each(edit::join_to_predecessor);
}

/// Makes a `switch` on a constant a jump. Clang does that itself, unless a guard stands around the case's `break`.
fn constant_switches(function: Value) -> Edges {
    let mut never = Edges::new();
    for block in function.blocks() {
        let switch = block.terminator();
        if switch.is(Opcode::LLVMSwitch) && switch.operand(0).is_integer() {
            let taken = switch.case_for(switch.operand(0)).unwrap_or(block.successors()[0]);
            never.extend(block.successors().into_iter().filter(|&to| to != taken).map(|to| (block, to)));
        }
    }
    never
}

/// Takes away the names that the rewriter gave to parameters without one.
fn unname_parameters(function: Value) {
    let is_ours = |value: &Value| value.name().starts_with(PARAMETER);
    if function.is_declaration() {
        return;
    }
    let slots = function.entry().instructions().into_iter().take_while(|one| one.is(Opcode::LLVMAlloca));
    let named: Vec<_> = function.parameters().into_iter().chain(slots).filter(is_ours).collect();
    if !named.is_empty() {
        function.unname_variables(PARAMETER);
    }
    for value in named {
        value.set_name(value.name()[PARAMETER.len()..].trim_start_matches(|digit: char| digit.is_ascii_digit()));
    }
}

/// Returns whether there were any.
pub fn reset_source_cookies(module: &Module) -> bool {
    let start = module.node(&[module.integer(64).constant(1).to_metadata()]);
    let calls = module.instructions().filter(|one| one.metadata("srcloc").is_some());
    calls.inspect(|call| call.set_metadata("srcloc", Some(start))).count() > 0
}

/// `vanishing` are further instructions that go with them.
pub fn remove_carriers<'c>(
    module: &Module<'c>,
    found: &Marks<'c>,
    mut vanishing: IndexSet<Value<'c>>,
    sweep: &mut Sweep<'c>,
) {
    let marks = &found.all;
    let guards = marks.iter().filter(|mark| mark.is_guard()).filter_map(|mark| guard_after(mark.call?));
    coverage::hide_guards(module, guards);
    marks.iter().filter_map(Mark::function).collect::<IndexSet<_>>().into_iter().for_each(unname_parameters);
    let mut doomed: IndexSet<_> = marks.iter().flat_map(code_of_mark).collect();
    let hosts: IndexSet<_> = doomed.iter().map(|one| one.function()).collect();
    for call in marks.iter().filter_map(|mark| mark.call) {
        if call.ty().is_void() {
            doomed.insert(call);
        } else {
            call.replace_uses(call.operand(0));
            doomed.swap_remove(&call);
            vanishing.swap_remove(&call);
            call.erase();
        }
    }
    for one in vanishing {
        if doomed.contains(&one) {
            continue;
        }
        if one.is_call() {
            let call = edit::without_unwinding(one);
            if call.ty().is_sized() {
                call.replace_uses(call.ty().null());
            }
            doomed.insert(call);
        } else if one.each_user().next().is_none() {
            doomed.insert(one);
        }
    }
    // For a mark that control never reaches, clang still makes the slot.
    let is_slot = |one: &Value| {
        one.is(Opcode::LLVMAlloca) && one.allocated_type().bits() == Some(8) && one.each_user().next().is_none()
    };
    let slots = hosts.into_iter().flat_map(|function| function.entry().instructions()).filter(is_slot);
    doomed.extend(slots.filter(|slot| slot.name().is_empty() || slot.name().starts_with(MARK)));
    module.forget_retained_integer(TRACEABLE_INTEGER);
    erase_with_operands(doomed);

    let mut entries = module.list(Module::ANNOTATIONS);
    let count = entries.len();
    entries.retain(|entry| !found.is_tag(entry.elements()[1]));
    if entries.len() < count {
        module.set_list(Module::ANNOTATIONS, &entries);
    }
    remove_companions(module, marks, sweep);
}

/// The last change to the code, since it erases blocks.
pub fn remove_guards<'c>(never_taken: HashMap<Value<'c>, NeverTaken<'c>>) {
    for (function, ways) in never_taken {
        let mut never = ways.edges();
        never.extend(constant_switches(function));
        remove_edges(function, &never);
    }
}

fn remove_companions<'c>(module: &Module<'c>, marks: &[Mark<'c>], sweep: &mut Sweep<'c>) {
    let forced: IndexSet<_> =
        marks.iter().filter(|mark| matches!(mark.tag.payload, Payload::Forced)).map(|mark| mark.object).collect();
    let is_ours =
        |function: &Value| ["__umlaut_companion", "__umlaut_key"].iter().any(|name| function.name().contains(name));
    module.release(|global| is_ours(&global) || forced.contains(&global));
    module.functions().into_iter().filter(is_ours).for_each(|function| sweep.offer(function));
}

/// Clang 18 marks a constant of SYCL's as invariant through a pointer in the wrong address space, which the verifier
/// would blame on a directive.
pub fn remove_mistyped_invariants(module: &Module) {
    let Some(start) = module.function("llvm.invariant.start.p0") else { return };
    let is_mistyped = |call: &Value| call.arguments()[1].ty() != module.pointer(0) && !call.is_used();
    pointer::calls(start).into_iter().filter(is_mistyped).for_each(Value::erase);
}
