//! The argument `false`, which takes an attribute, a flag or a kind of metadata off.
//!
//! ```cpp
//! [[llvm::instruction::flag::nnan(false)]] return x != x;  // stays a test, also under -ffast-math
//! ```
//!
//! These are applied before all other directives, which then ask the ledger whether a nearer one has said `false`.

use super::Edits;
use super::attributes::{direct_calls, place_of};
use crate::catalog::promises::{CONTRACT, NO_INFINITIES, NO_NANS};
use crate::catalog::{Flag, Form, Operation, Position};
use crate::ir::{CalleeSearch, Module, Slot, Value, codegen, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::{Key, Ledger, REMEDY};
use crate::lower::task::{IrSubject, Task};
use crate::lower::{Options, Outcome};

/// The attributes by which a back end assumes fast-math flags of a whole function, each with those flags.
#[rustfmt::skip]
const OF_FUNCTIONS: &[(&str, u32)] = &[
    ("no-nans-fp-math", NO_NANS), ("no-infs-fp-math", NO_INFINITIES), ("no-signed-zeros-fp-math", 8),
    ("approx-func-fp-math", 64), ("unsafe-fp-math", 127),
];

pub fn apply<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    options: &Options,
    task: &Task<'c>,
) -> Outcome {
    // What clang adds depends on its options and its target, so to find nothing is no fault.
    ledger.consume(task);
    match task.operation() {
        Some(Operation::Attribute(position, form)) => return attribute(analysis, ledger, task, position, form),
        Some(Operation::Flag(flag)) => {
            if !task.follows && !task.is_copy && is_only_in_callees(analysis, task, flag) {
                ledger.inert(task, &format!("does nothing, as only inline functions have the flag here; {REMEDY}"));
            }
            remove_flag(analysis, ledger, edits, options, task, flag);
        }
        _ => {
            let accesses = task.subject.object().map_or_else(Vec::new, |object| analysis.own_accesses(object));
            for instruction in analysis.region(&task.subject).into_iter().chain(accesses) {
                ledger.remove(task, instruction, Key::Metadata(task.known_name().into()));
                instruction.set_metadata(task.known_name(), None);
            }
        }
    }
    Ok(())
}

/// As for `nnan(false)` on `return std::isnan(x);`.
fn is_only_in_callees<'c>(analysis: &Analysis<'_, 'c>, task: &Task<'c>, flag: Flag) -> bool {
    let has =
        |one: Value| pointer::inline_callee(one).is_none() && one.takes(flag) && flag.parts().any(|part| one.has(part));
    // Under `nnan`, a test for NaN has no flag of its own, and is folded for that of its operand.
    let is_affected = |one: Value| {
        has(one) || flag == Flag::FastMath(NO_NANS) && one.calls("llvm.is.fpclass") && assumes_no_nans(one)
    };
    let (region, search) = (analysis.region(&task.subject), CalleeSearch::default());
    !region.iter().any(|&one| is_affected(one))
        && region.into_iter().filter_map(pointer::inline_callee).any(|callee| search.finds(callee, is_affected))
}

fn assumes_no_nans(instruction: Value) -> bool {
    let function = instruction.function();
    (0..function.parameters().len() as u32)
        .any(|index| function.attribute(Slot::Parameter(index), "nofpclass").is_some())
}

fn attribute<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    task: &Task<'c>,
    position: Position,
    form: Form,
) -> Outcome {
    let (function, slot) = place_of(task, position)?;
    let keywords = match task.known_name() {
        _ if form == Form::RetiredMemory => vec!["memory"],
        "nocapture" => vec!["nocapture", "captures"],
        // LLVM allows the second only beside the first.
        "noinline" => vec!["noinline", "optnone"],
        name => vec![name],
    };
    let owners = match function {
        Some(function) if form == Form::Abi => [vec![function], direct_calls(function)?].concat(),
        // Clang repeats a function's attributes at each call.
        Some(function) => [&[function], &analysis.calls(function)[..]].concat(),
        None => analysis.region(&task.subject).into_iter().filter(|&one| task.counts_as_call(one)).collect(),
    };
    if owners.is_empty() {
        ledger.inert(task, "does nothing, as there is no call in its region");
    }
    for owner in owners {
        if function.is_none_or(|function| function == owner) {
            ledger.remove(task, owner, Key::Keyword(slot, keywords[0].into()));
        }
        keywords.iter().for_each(|keyword| owner.remove_attribute(slot, keyword));
        let callee = function.is_none().then(|| owner.callee()).filter(|callee| callee.is_function());
        if callee.is_some_and(|callee| callee.attribute(slot, keywords[0]).is_some()) {
            ledger.inert(task, "does nothing here, as the function that is called has the attribute; put it on that");
        }
    }
    Ok(())
}

fn remove_flag<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    edits: &mut Edits<'c>,
    options: &Options,
    task: &Task<'c>,
    flag: Flag,
) {
    let module = analysis.module;
    let bits = if let Flag::FastMath(bits) = flag { bits } else { 0 };
    for instruction in analysis.region(&task.subject) {
        if instruction.is_call() && bits != 0 {
            allow_classes(module, instruction, bits);
        }
        if !instruction.takes(flag) {
            continue;
        }
        flag.parts().for_each(|part| ledger.remove(task, instruction, Key::Flag(part)));
        match bits {
            0 => instruction.clear(flag),
            _ => *edits.cleared.entry(instruction).or_default() |= bits,
        }
        if bits & CONTRACT != 0 && options.makes_machine_code {
            instruction.set_metadata(codegen::UNFUSED, Some(module.node(&[])));
        }
    }
    let functions = analysis.code(&task.subject).into_iter().map(|part| part[0].function());
    for function in functions {
        for (key, _) in OF_FUNCTIONS.iter().filter(|row| row.1 & bits != 0) {
            function.remove_text_attribute(Slot::Function, key);
        }
    }
    if let (IrSubject::Function(function), 1..) = (&task.subject, bits) {
        analysis.calls(*function).iter().chain([function]).for_each(|&owner| allow_classes(module, owner, bits));
    }
}

/// Lets the parameters and the result of a function or a call be what the flags in `bits` would rule out.
fn allow_classes<'c>(module: &Module<'c>, owner: Value<'c>, bits: u32) {
    let count = if owner.is_call() { owner.arguments().len() } else { owner.parameters().len() };
    for slot in (0..count as u32).map(Slot::Parameter).chain([Slot::Result]) {
        let Some(old) = owner.attribute(slot, "nofpclass").and_then(|classes| classes.number()) else { continue };
        owner.remove_attribute(slot, "nofpclass");
        let rest = old & !u64::from(Flag::excluded_classes(bits));
        if rest != 0 {
            owner.add_attribute(slot, module.keyword("nofpclass", rest));
        }
    }
}
