//! Loop properties.

use super::nodes::Nodes;
use crate::catalog::{self, Kind, Spec};
use crate::ir::{Metadata, Module, Value};
use crate::lower::analysis::Analysis;
use crate::lower::argument::Argument;
use crate::lower::ledger::{Fact, Key, Ledger};
use crate::lower::task::{IrSubject, Task};
use crate::lower::{Outcome, Place};
use indexmap::IndexSet;

const LOOP: &str = "llvm.loop";

fn properties<'c>(latches: &[Value<'c>]) -> IndexSet<Metadata<'c>> {
    latches.iter().filter_map(|latch| latch.metadata(LOOP)).flat_map(|id| id.operands().into_iter().skip(1)).collect()
}

/// Adds a property to those of a loop, less the ones with the names in `replaced`.
pub fn add<'c>(module: &Module<'c>, latches: &[Value<'c>], replaced: &[&str], new: Metadata<'c>) {
    let mut all = properties(latches);
    all.retain(|&old| old == new || old.name().is_none_or(|name| !replaced.contains(&name.as_str())));
    all.insert(new);
    let id = module.identity(&all.into_iter().collect::<Vec<_>>());
    for latch in latches {
        latch.set_metadata(LOOP, Some(id));
    }
}

pub fn property<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    nodes: &mut Nodes<'c>,
    task: &Task<'c>,
) -> Outcome {
    let (module, (name, arguments)) = (analysis.module, task.name());
    if task.is_switched_off() && task.spec.is_some_and(Spec::is_read_by_name) {
        return Err("cannot be false: LLVM reads only the name of this property, so leave it out".into());
    }
    match task.subject {
        IrSubject::Loop(..) => ledger.miss(task, "this loop never repeats"),
        _ => super::miss(analysis, ledger, task, "loop"),
    }
    let is_switch = task.spec.and_then(|spec| spec.parameter(0)).is_some_and(|first| first.kind == Kind::Bool);
    let names_group = arguments.iter().any(|argument| matches!(argument, Argument::Distinct(_)));
    let replaced: Vec<_> = catalog::rivals(&name).chain([name.as_str()]).collect();
    let node = |operands: &[Metadata<'c>]| module.node(&[&[module.string(&name)], operands].concat());
    for (function, index) in analysis.loops(&task.subject) {
        let flow = analysis.flow(function);
        let (header, latches) = (flow.loops[index].header.as_value(), &flow.loops[index].latches);
        let mut operands = nodes.operands(module, task, Some(function));
        if is_switch {
            let bits =
                if matches!(name.as_str(), "llvm.loop.isvectorized" | "llvm.loop.isdistributed") { 32 } else { 1 };
            operands = vec![module.integer(bits).constant((!task.is_switched_off()).into()).to_metadata()];
        }
        if name == "llvm.loop.parallel_accesses" {
            // LLVM reads only the first such property.
            let old = properties(latches).into_iter().filter(|old| old.name().as_ref() == Some(&name));
            let groups: IndexSet<_> = old.flat_map(|old| old.operands().split_off(1)).chain(operands).collect();
            add(module, latches, &replaced, node(&groups.into_iter().collect::<Vec<_>>()));
        } else if names_group {
            // Properties that name groups add up.
            add(module, latches, &[], node(&operands));
        } else if ledger.is_yielding
            && properties(latches).iter().filter_map(|old| old.name()).any(|old| replaced.contains(&&*old))
        {
            ledger.reach(task);
            continue;
        } else if !ledger.claim(task, Some(header), &Key::LoopProperty(name.clone()), Fact::Metadata(node(&operands))) {
            continue;
        } else {
            add(module, latches, &replaced, node(&operands));
        }
        ledger.land(task, Some(latches[0]), Place::Loop, &name);
    }
    Ok(())
}
