//! Warns of a promise that its function's own body plainly breaks.
//!
//! ```cpp
//! void set([[llvm::parameter::attribute::readonly]] int *p) { *p = 1; }                    // a warning
//! void set([[llvm::parameter::attribute::readonly]] int *p, bool on) { if (on) *p = 1; }   // none: `on` may be false
//! ```

use crate::diagnostic::Warning;
use crate::ir::flow::Flow;
use crate::ir::{Attribute, Block, Opcode, Slot, Value, pointer, reach};
use crate::lower::analysis::Analysis;
use crate::lower::argument::bounds;
use crate::lower::effects::{self, Region, Regions};
use crate::lower::ledger::Ledger;
use crate::lower::task::Task;
use crate::lower::trace::location_of;
use crate::lower::written::Access;
use indexmap::IndexMap;
use std::collections::HashMap;

/// How many blocks are tested for one promise. Each test walks the function.
const MAX_BLOCKS: usize = 8;

#[rustfmt::skip]
const JUDGED: &[&str] = &[
    "memory", "readonly", "writeonly", "readnone", "captures", "nocapture", "nonnull", "range", "nounwind", "noreturn",
    "willreturn", "nofree",
];

pub fn warn<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    task: &Task<'c>,
    (function, slot): (Value<'c>, Slot),
    attribute: Attribute<'c>,
) {
    let has_body = function.is_function() && !function.is_declaration();
    let Some(&name) = JUDGED.iter().find(|name| has_body && !task.is_copy && attribute.is(name)) else { return };
    let flow = analysis.flow(function);
    let code: Vec<_> = flow
        .instructions
        .iter()
        .copied()
        .filter(|one| flow.is_written(one.block()) && !analysis.vanishing.contains(one))
        .collect();
    let regions = Regions::new(&code);
    let is_through = |address: Value<'c>| matches!(slot, Slot::Parameter(index) if function.parameter(index).map(Region::Argument) == Some(regions.of(address)));
    let returned = |one: Value<'c>| {
        one.is(Opcode::LLVMRet).then(|| one.operands().pop()).flatten().filter(|_| slot == Slot::Result)
    };
    let is_users_call = |one: Value| one.is_call() && !pointer::is_bookkeeping(one);
    let is_users =
        |one: &&Value<'c>| one.address().is_none() || !matches!(analysis.written.access(**one), Access::Other(_));
    let touches = code.iter().filter(is_users).flat_map(|&one| effects::touches(analysis.module, one));
    let touches = touches.filter(|touch| touch.size.integer(false).is_some_and(|size| size > 0));
    let forbidden = match name {
        "memory" => effects::forbidden(&code, &Vec::from_iter(touches), |touch| {
            regions.allowed(attribute.number().unwrap_or(u64::MAX), touch.address)
        }),
        "readonly" | "writeonly" | "readnone" => {
            let own = Vec::from_iter(touches.filter(|touch| is_through(touch.address)));
            effects::forbidden(&code, &own, |_| effects::allowed_by(name))
        }
        _ => Vec::new(),
    };
    let forbidden: HashMap<_, _> = forbidden.into_iter().map(|touch| (touch.instruction, touch.writes)).collect();
    let fault = |one: Value<'c>| {
        let calls = |names: &[&str]| one.is_call() && names.contains(&one.callee().name().as_str());
        match name {
            "memory" | "readonly" | "writeonly" | "readnone" => forbidden.get(&one).map(|&writes| {
                if writes { "writes to memory that it rules out" } else { "reads memory that it rules out" }
            }),
            "captures" | "nocapture" => {
                let is_kept = one.is(Opcode::LLVMStore)
                    && pointer::base(one.operand(1)).is_variable()
                    && is_through(one.operand(0));
                (is_kept && attribute.number().unwrap_or(0) == 0).then_some("stores the pointer in a global")
            }
            "nonnull" => returned(one).filter(|value| value.is_constant() && value.is_null()).map(|_| "returns null"),
            "range" => {
                returned(one).filter(|&value| is_out_of_range(task, value)).map(|_| "returns a constant outside it")
            }
            "nounwind" => (one.is(Opcode::LLVMCall) && calls(&["__cxa_throw"])).then_some("throws"),
            "willreturn" => calls(&["abort", "exit", "_Exit", "llvm.trap"]).then_some("ends the program"),
            "noreturn" => (one.is(Opcode::LLVMRet) && !code.iter().copied().any(is_users_call)).then_some("returns"),
            _ => (calls(&["free"])
                && (is_through(one.operand(0))
                    || slot == Slot::Function && matches!(regions.of(one.operand(0)), Region::Argument(_))))
            .then_some("frees an argument"),
        }
    };
    let mut faults = IndexMap::new();
    for (instruction, what) in code.iter().filter_map(|&one| Some((one, fault(one)?))) {
        faults.entry(instruction.block()).or_insert((instruction, what));
    }
    let Some((instruction, what)) = faults.into_values().take(MAX_BLOCKS).find(|fault| is_unavoidable(&flow, fault.0))
    else {
        return;
    };
    let (location, message) =
        (location_of(instruction), format!("'{}' does not hold: the function {what}", task.directive.text));
    let warning = task.origin.warning(Warning::Contradicted, message).with_note(location.as_ref(), "it does so here");
    ledger.report(&Task { is_misplaced: location.is_none(), ..task.clone() }, warning);
}

fn is_out_of_range(task: &Task, value: Value) -> bool {
    let Some(Ok(Some(pairs))) = value.ty().bits().map(|bits| bounds(&task.arguments, bits)) else { return false };
    let is_inside = |number: i128| {
        pairs
            .iter()
            .any(|&(low, high)| if low < high { (low..high).contains(&number) } else { !(high..low).contains(&number) })
    };
    value.integer(true).is_some_and(|number| !is_inside(number))
}

/// Whether each call comes to an instruction, if it enters the loops around that.
fn is_unavoidable<'c>(flow: &Flow<'c>, instruction: Value<'c>) -> bool {
    let avoiding = |block: Block<'c>, start: Block<'c>| {
        let onwards = |from: Block<'c>| if from == block { Vec::new() } else { flow.live_successors(from) };
        let mut reached = reach::reachable(vec![start], onwards);
        reached.remove(&block);
        reached
    };
    let mut block = instruction.block();
    for around in flow.loops.iter().rev().filter(|one| one.blocks.contains(&instruction.block())) {
        let reached = avoiding(block, around.header);
        if around.latches.iter().any(|latch| reached.contains(&latch.block())) {
            return false;
        }
        block = around.header;
    }
    let is_end = |one: &Block| one.terminator().is(Opcode::LLVMRet);
    let reached = avoiding(block, block.function().entry());
    let returns = reached.iter().any(is_end);
    // What ends a call is avoided also by a way that ends it otherwise, or never.
    let ends = block.terminator().is(Opcode::LLVMUnreachable) || is_end(&block);
    !(returns || ends && reached.iter().any(|&other| flow.live_successors(other).len() > 1))
}
