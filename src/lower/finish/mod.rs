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
mod work_groups;

pub use cleanup::reset_source_cookies;
pub use coverage::Records;

use super::analysis::Analysis;
use super::apply::{Edits, loops};
use super::ledger::Ledger;
use super::read::Marks;
use super::{Options, TRACE};
use crate::ir::names;
use crate::ir::sweep::Sweep;
use std::collections::HashMap;

/// Gives the bitcode, or what the verifier says.
pub fn finish<'c>(
    analysis: Analysis<'_, 'c>,
    marks: &Marks<'c>,
    edits: Edits<'c>,
    options: &Options,
    ledger: &mut Ledger<'c>,
    mut sweep: Sweep<'c>,
    records: Records<'c>,
) -> Result<Vec<u8>, String> {
    let module = analysis.module;
    // These add to the code, and need the marks in their places.
    checks::insert(module, &edits.checks.all, &mut sweep)?;
    leave_traces(&analysis, ledger);
    let annotated = annotations::place(&analysis, &edits.variables, marks.string_space);

    let Analysis { mut vanishing, never_taken, stand_ins, .. } = analysis;
    stand_ins.iter().for_each(|stand_in| stand_in.replace_uses(stand_in.operand(0)));
    vanishing.extend(stand_ins);
    vanishing.extend(edits.replaced_calls);
    let replaced = instructions::add_bundles(edits.bundles);
    instructions::clear_fast_math(edits.cleared, &replaced);
    instructions::rewrite_decrements(edits.decrements);
    cleanup::remove_carriers(module, marks, vanishing, &mut sweep);
    cleanup::remove_guards(never_taken);
    if options.discard_names {
        names::discard_value_names(module);
    }

    let mut moved = HashMap::new();
    for (old, (space, task)) in edits.variables.moves {
        if let Some(new) = ledger.settle(&task, address_spaces::move_variable(module, &mut sweep, old, space)) {
            moved.insert(old, new);
        }
    }
    annotations::list(module, &annotated, &moved);

    if options.optimising && edits.has_callees {
        instructions::promote_calls(module);
    }
    cleanup::remove_mistyped_invariants(module);
    sweep.finish(module);
    records.remove_orphans(module);
    work_groups::narrow_bounds(module);
    if options.discard_debug_information {
        module.discard_debug_information();
    }
    module.verify()?;
    let deferred: Vec<_> = edits.deferred_attributes.into_values().collect();
    output::write(module, &edits.variables.texts, &deferred, &edits.were_bound_locally)
}

/// Gives each loop that a directive landed on a property, and each instruction a line, by which `explain` finds it.
fn leave_traces<'c>(analysis: &Analysis<'_, 'c>, ledger: &Ledger<'c>) {
    let module = analysis.module;
    let mut loop_of = HashMap::new();
    for (trace, (instruction, is_latch)) in ledger.traced() {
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
        }
    }
}
