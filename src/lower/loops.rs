//! Loop properties.

use super::job::{Job, Subject};
use super::ledger::Fact;
use super::{Lowering, Outcome, Place};
use crate::catalog::{self, Kind};
use crate::ir::{Metadata, Slot, Value};
use indexmap::IndexSet;

const LOOP: &str = "llvm.loop";

impl<'c> Lowering<'_, 'c> {
    /// A loop itself, or every loop in another subject's code, as functions and indices.
    pub(super) fn loops(&mut self, subject: &Subject<'c>) -> Vec<(Value<'c>, usize)> {
        let mut loops = Vec::new();
        match subject {
            Subject::Loop(function, index) => loops.push((*function, *index)),
            _ => {
                for code in self.code(subject) {
                    let function = code[0].function();
                    loops.extend(self.shapes.flow(function).loops_in(&code).into_iter().map(|index| (function, index)));
                }
            }
        }
        loops.retain(|&(function, index)| !self.shapes.flow(function).loops[index].latches.is_empty());
        loops
    }

    /// Adds a property to those of a loop, less the ones with the names in `replaced`.
    pub(super) fn add_loop_property(&mut self, latches: &[Value<'c>], property: Metadata<'c>, replaced: &[&str]) {
        let old =
            latches.iter().filter_map(|latch| latch.metadata(LOOP)).flat_map(|id| id.operands().into_iter().skip(1));
        let kept =
            old.filter(|old| *old == property || old.name().is_none_or(|name| !replaced.contains(&name.as_str())));
        let all: Vec<_> = kept.chain([property]).collect::<IndexSet<_>>().into_iter().collect();
        let id = self.module.identity(&all);
        latches.iter().for_each(|latch| latch.set_metadata(LOOP, Some(id)));
    }

    pub(super) fn leave_traces(&mut self) {
        for (trace, (instruction, is_latch)) in self.ledger.traced() {
            let flow = is_latch.then(|| self.shapes.flow(instruction.function()));
            match flow.iter().flat_map(|flow| &flow.loops).find(|one| one.latches.contains(&instruction)) {
                Some(found) => {
                    let number = self.module.integer(32).constant(trace.into()).to_metadata();
                    self.add_loop_property(
                        &found.latches,
                        self.module.node(&[self.module.string(super::TRACE), number]),
                        &[],
                    );
                }
                None => instruction.set_line(trace),
            }
        }
    }

    pub(super) fn loop_property(&mut self, job: &Job<'c>) -> Outcome {
        let (module, (name, arguments)) = (self.module, job.name());
        match job.subject {
            Subject::Loop(..) => self.ledger.miss(job, "this loop never repeats"),
            _ => self.miss(job, "loop"),
        }
        for (function, index) in self.loops(&job.subject) {
            let flow = self.shapes.flow(function);
            let (header, latches) = (flow.loops[index].header, &flow.loops[index].latches);
            let mut operands = self.operands(job, Some(function));
            if job.spec.and_then(|spec| spec.parameter(0)).is_some_and(|first| first.kind == Kind::Bool) {
                let on = arguments.first().and_then(|on| on.integer()).unwrap_or(1);
                let is_number = matches!(name.as_str(), "llvm.loop.isvectorized" | "llvm.loop.isdistributed");
                operands = vec![module.integer(if is_number { 32 } else { 1 }).constant(on).to_metadata()];
            }
            let is_known_list = name == "llvm.loop.parallel_accesses";
            if is_known_list {
                // LLVM reads only the first such property.
                let properties = latches.iter().filter_map(|latch| latch.metadata(LOOP)).flat_map(Metadata::operands);
                let old = properties
                    .filter(|old| old.name().as_ref() == Some(&name))
                    .flat_map(|old| old.operands().split_off(1));
                operands = old.chain(operands).collect::<IndexSet<_>>().into_iter().collect();
            }
            let property = module.node(&[&[module.string(&name)], &operands[..]].concat());
            // Properties that name groups add up.
            let names_group =
                arguments.iter().any(|argument| matches!(argument, super::argument::Argument::Distinct(_)));
            if names_group && !is_known_list {
                self.add_loop_property(latches, property, &[]);
            } else if is_known_list
                || self.ledger.claim(job, Some(header.as_value()), Slot::Function, &name, Fact::Metadata(property))
            {
                self.add_loop_property(
                    latches,
                    property,
                    &catalog::rivals(&name).chain([name.as_str()]).collect::<Vec<_>>(),
                );
            } else {
                continue;
            }
            self.ledger.land(job, Some(latches[0]), Place::Loop, &name);
        }
        Ok(())
    }
}
