//! The last stage: makes the edits that replace or erase something, takes the carriers out, and verifies the module.
//!
//! It takes the [`Analysis`] by value, since from its first edit on that no longer describes the code.

mod address_spaces;
mod annotations;
mod checks;
mod cleanup;
mod coverage;
mod instructions;
mod output;
mod runtime;
mod tail_calls;
mod work_groups;

pub use cleanup::reset_source_cookies;
pub use coverage::Records;

use super::analysis::Analysis;
use super::apply::{Edits, loops};
use super::ledger::Ledger;
use super::read::Marks;
use super::{Options, TRACE};
use crate::ir::sweep::Sweep;
use crate::ir::text::quote;
use crate::ir::{Module, names};
use std::collections::HashMap;

/// Leaves a module with no carrier, and gives the edits that are made to its text. The error is for checks that cannot be linked.
pub fn clean<'c>(
    analysis: Analysis<'_, 'c>,
    marks: &Marks<'c>,
    mut edits: Edits<'c>,
    options: &Options,
    ledger: &mut Ledger<'c>,
    mut sweep: Sweep<'c>,
    records: Records<'c>,
) -> Result<Edits<'c>, String> {
    let module = analysis.module;
    // These add to the code, and need the marks in their places.
    add_to_code(&analysis, &edits, ledger, &mut sweep)?;
    let annotated = annotations::place(&analysis, &edits.variables, marks.string_space);

    let Analysis { mut vanishing, never_taken, stand_ins, .. } = analysis;
    stand_ins.iter().for_each(|stand_in| stand_in.replace_uses(stand_in.operand(0)));
    vanishing.extend(stand_ins);
    vanishing.extend(edits.replaced_calls.drain(..));
    replace_instructions(&mut edits);
    cleanup::remove_carriers(module, marks, vanishing, &mut sweep);
    cleanup::remove_guards(never_taken);
    for (task, call) in std::mem::take(&mut edits.tail_calls) {
        ledger.settle(&task, tail_calls::guarantee(call));
    }
    module.keep_for_compiler(edits.kept.iter().copied());

    let mut moved = HashMap::new();
    for (old, (space, task)) in std::mem::take(&mut edits.variables.moves) {
        if let Some(new) = ledger.settle(&task, address_spaces::move_variable(module, &mut sweep, old, space)) {
            moved.insert(old, new);
        }
    }
    annotations::list(module, &annotated, &moved);

    promote_calls(module, &edits, options);
    cleanup::remove_mistyped_invariants(module);
    sweep.finish(module);
    records.remove_orphans(module);
    work_groups::narrow_bounds(module);
    Ok(edits)
}

/// Gives the bitcode, or what the verifier says.
pub fn write(module: &Module, edits: Edits, options: &Options) -> Result<Vec<u8>, String> {
    if options.discard_names {
        names::discard_value_names(module);
    }
    if options.discard_debug_information {
        module.discard_debug_information();
    }
    module.verify()?;
    let deferred: Vec<_> = edits.deferred_attributes.into_values().collect();
    output::write(module, &edits.variables.texts, &deferred, &edits.were_bound_locally)
}

pub fn add_to_code<'c>(
    analysis: &Analysis<'_, 'c>,
    edits: &Edits<'c>,
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
) -> Result<(), String> {
    checks::insert(analysis.module, &edits.checks, sweep)?;
    leave_traces(analysis, ledger);
    Ok(())
}

pub fn replace_instructions(edits: &mut Edits) {
    let replaced = instructions::add_bundles(std::mem::take(&mut edits.bundles));
    let renewed = instructions::clear_fast_math(std::mem::take(&mut edits.cleared), &replaced);
    for (_, call) in &mut edits.tail_calls {
        *call = renewed.get(call).or(replaced.get(call)).copied().unwrap_or(*call);
    }
    instructions::rewrite_decrements(std::mem::take(&mut edits.decrements));
}

pub fn promote_calls(module: &Module, edits: &Edits, options: &Options) {
    if options.optimising && edits.has_callees {
        instructions::promote_calls(module);
    }
}

/// The definition of a string, in the IR's text.
fn text_constant(name: &str, text: &str) -> String {
    format!("@{name} = private constant [{} x i8] c{}\n", text.len(), quote(text.as_bytes()))
}

/// Gives each loop that a directive landed on a property, and each instruction a line, by which `explain` finds it.
fn leave_traces<'c>(analysis: &Analysis<'_, 'c>, ledger: &mut Ledger<'c>) {
    let module = analysis.module;
    let mut loop_of = HashMap::new();
    for (trace, (instruction, is_latch)) in ledger.take_traces() {
        if !is_latch {
            instruction.set_line(trace);
            continue;
        }
        let flow = analysis.flow(instruction.function());
        let loops = loop_of.entry(instruction.function()).or_insert_with(|| {
            let firsts = flow.loops.iter().enumerate().filter_map(|(index, one)| Some((*one.latches.first()?, index)));
            firsts.collect::<HashMap<_, _>>()
        });
        if let Some(&index) = loops.get(&instruction) {
            let number = module.integer(32).constant(trace.into()).to_metadata();
            loops::add(module, &flow.loops[index].latches, &[], module.node(&[module.string(TRACE), number]));
            instruction.set_loop_line(trace);
        }
    }
}
