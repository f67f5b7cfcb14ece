//! Which IR parameter carries a parameter of the source, where no carrier in a prologue says so.

use crate::carrier::Prototype;
use crate::catalog::{self, Operation, Spec};
use crate::ir::{Module, Opcode, Slot, Value};
use crate::lower::analysis::Analysis;
use crate::lower::argument::{Argument, Constant};
use crate::lower::ledger::Ledger;
use crate::lower::read::Mark;
use crate::lower::task::{IrSubject, NoParameter, Task};
use crate::lower::written::mangling;
use indexmap::IndexMap;

pub fn prototype_index<'c>(
    analysis: &Analysis<'_, 'c>,
    function: Value<'c>,
    prototype: &Prototype,
    twins: &[&Mark<'c>],
) -> Result<u32, NoParameter> {
    let (count, hidden) = (
        function.parameters().len() as u32,
        u32::from(function.result_slot().is_some()) + u32::from(prototype.has_this),
    );
    // All that is not in a register shares this one, in no order that a type shows.
    if let Some(shared) = (0..count).find(|&index| function.attribute(Slot::Parameter(index), "inalloca").is_some()) {
        return Ok(shared);
    }
    // A class template has a twin for each instantiation. A constructor may have a parameter more: at the front, or on
    // Microsoft's ABI at the end.
    let grows_at_end = mangling::microsoft_code(&function.name()) == Some('0') && !function.value_type().is_variadic();
    let types = |function: Value<'c>| {
        function.parameters().into_iter().skip(hidden as usize).map(Value::ty).collect::<Vec<_>>()
    };
    let fits = |call: &Value<'c>| match grows_at_end {
        true => types(function).starts_with(&types(call.function())),
        false => types(function).ends_with(&types(call.function())),
    };
    let twin =
        twins.iter().filter_map(|twin| twin.call).filter(fits).max_by_key(|call| call.function().parameters().len());
    let (index, all) = (prototype.index as u32, prototype.count as u32);
    let position = match twin {
        _ if prototype.plain => Some(hidden + index),
        _ if prototype.plain_to_end && !grows_at_end => (count + index).checked_sub(all),
        Some(call) if grows_at_end => Some(analysis.parameter_index(call)?),
        Some(call) => {
            let moved = |index| index + count - call.function().parameters().len() as u32;
            match analysis.parameter_index(call) {
                Err(NoParameter::Split(piece)) => return Err(NoParameter::Split(piece.map(moved))),
                index => Some(moved(index?)),
            }
        }
        // One parameter that is split and one that is dropped would give the same count.
        None if count == hidden + all && split_pairs(function, hidden).is_empty() => Some(hidden + index),
        None if count == hidden + all + 1 && split_pairs(function, hidden) == [hidden + index] => {
            return Err(NoParameter::split(function, [hidden + index, hidden + index + 1]));
        }
        None => return Err(NoParameter::Unknown),
    };
    position.filter(|&position| position < count).ok_or(NoParameter::Dropped)
}

/// Gives the promises about pointers to the one pointer among the pieces of a parameter, as of a `std::span`.
pub fn choose_pointer_pieces(tasks: &mut [Task]) {
    for task in tasks {
        let is_of_pointer = task.spec.is_some_and(Spec::is_about_pointer);
        if let IrSubject::Parameter { index, .. } = &mut task.subject
            && let (Err(NoParameter::Split(Some(piece))), true) = (*index, is_of_pointer)
        {
            *index = Ok(piece);
        }
    }
}

/// The first of each two neighbours among a function's parameters that may be the pieces of a class, which are never `noundef`.
fn split_pairs(function: Value, hidden: u32) -> Vec<u32> {
    let is_defined = |index: u32| function.attribute(Slot::Parameter(index), "noundef").is_some();
    (hidden..function.parameters().len().saturating_sub(1) as u32)
        .filter(|&index| !is_defined(index) && !is_defined(index + 1))
        .collect()
}

/// The IR parameter at a position of a lambda, whose parameters have no carriers. All must be passed as they are.
fn plain_index(function: Value, position: i128) -> Option<Result<u32, NoParameter>> {
    let count = function.parameters().len() as u32;
    let position = u32::try_from(position).ok().filter(|&position| position < count)?;
    let is_plain = |index| function.attribute(Slot::Parameter(index), "noundef").is_some();
    // An empty class has a slot, and nothing to put in it.
    let slots = function.entry().instructions().into_iter().filter(|one| one.is(Opcode::LLVMAlloca));
    let may_drop = slots.take_while(|slot| slot.name() != "this.addr").any(|slot| slot.allocated_type().is_struct());
    Some(if (0..count).all(is_plain) && !may_drop { Ok(position) } else { Err(NoParameter::Unknown) })
}

/// Makes LLVM's `allocsize` of each `umlaut::function::allocsize`. That comes once for each parameter that it may name,
/// with that parameter's index and whether the function is known to have a `this`.
pub fn translate_allocation_sizes<'c>(module: &Module<'c>, tasks: &mut Vec<Task<'c>>, ledger: &mut Ledger<'c>) {
    let mut found: IndexMap<_, (Task, Option<_>)> = IndexMap::new();
    for task in tasks.extract_if(.., |task| task.operation() == Some(Operation::AllocationSize)) {
        let Some(function) = task.subject.function() else { continue };
        let positions: Vec<_> = task.arguments.iter().map(Argument::integer).collect();
        let index = match (&task.subject, &positions[..]) {
            (IrSubject::Parameter { index, .. }, &[Some(wanted), Some(own), Some(known_this)]) => {
                let has_this = known_this == 1 || function.parameters().iter().any(|one| one.name() == "this");
                (wanted == own + i128::from(has_this)).then_some(*index)
            }
            (IrSubject::Function(_), &[Some(wanted)]) => plain_index(function, wanted),
            _ => None,
        };
        let known = &mut found.entry((task.directive.id.clone(), function)).or_insert((task, None)).1;
        *known = known.or(index);
    }
    for ((_, function), (task, index)) in found {
        match index {
            Some(Ok(index)) => tasks.push(Task {
                spec: catalog::find("llvm::function::attribute::allocsize"),
                arguments: vec![Argument::Value(Constant {
                    value: module.integer(32).constant(index.into()),
                    sign: 0,
                })],
                subject: IrSubject::Function(function),
                ..task
            }),
            Some(Err(why)) => ledger.refuse(&task, format!("cannot be honoured: {why}")),
            None => ledger.refuse(&task, "names no parameter of this function, in which any 'this' is number 0"),
        }
    }
}
