//! The instructions that a directive reaches from its subject.

use super::Analysis;
use crate::ir::reach::is_selector;
use crate::ir::{Opcode, Value, pointer};
use crate::lower::task::{Code, IrSubject};
use crate::lower::written::openmp;
use indexmap::IndexSet;

/// What clang calls at the start and the end of a handler.
const HANDLER_CALLS: [&str; 4] = ["__cxa_begin_catch", "__cxa_end_catch", "objc_begin_catch", "objc_end_catch"];

/// Whether a branch is a guard of ours, a sanitizer's, or clang's way of going on after a clean-up that several paths share.
fn is_dispatch(instruction: Value) -> bool {
    let Some(condition) = instruction.condition() else { return false };
    condition.is_constant()
        || (condition.is_instruction() && condition.metadata("nosanitize").is_some())
        || (instruction.is(Opcode::LLVMSwitch) && condition.is(Opcode::LLVMLoad) && is_selector(condition.operand(0)))
}

/// The functions that clang made of parts of some code: OpenMP's regions, and each `__finally` of Windows.
fn outlined<'c>(code: &[Value<'c>]) -> Vec<Value<'c>> {
    let operands = code.iter().filter(|one| one.is_call()).flat_map(|call| call.operands());
    // A device's compile has the body of a `target` without what surrounds it, and the host's copy is only a fallback.
    let offloads = code.iter().copied().any(openmp::offloads);
    let is_part = |function: Value| {
        let name = function.name();
        let is_body = openmp::is_outlined(function) && !(offloads && openmp::is_target(function));
        is_body || name.starts_with("?fin$") || name.contains(".omp_task_entry.")
    };
    let parts = operands.filter(|&one| one.is_function() && !one.is_declaration() && is_part(one));
    parts.collect::<IndexSet<_>>().into_iter().collect()
}

impl<'c> Analysis<'_, 'c> {
    /// The code of a subject, in parts that each lie in one function. For a local, that is its initialiser.
    pub fn code(&self, subject: &IrSubject<'c>) -> Vec<Code<'c>> {
        let own: Code<'c> = match subject {
            IrSubject::Function(function) if !function.is_declaration() => self.flow(*function).instructions[..].into(),
            IrSubject::Statement(extent) => {
                let flow = self.flow(extent.start.function());
                extent.ranges.iter().flat_map(|range| &flow.instructions[range.clone()]).copied().collect()
            }
            IrSubject::Expansion { code, .. } => code.clone(),
            IrSubject::Variable(object) => object.initialiser.clone(),
            IrSubject::Loop(function, index) => {
                let flow = self.flow(*function);
                flow.instructions_in(&flow.loops[*index].blocks).into()
            }
            _ => Code::default(),
        };
        let inner: Vec<_> =
            outlined(&own).into_iter().flat_map(|function| self.code(&IrSubject::Function(function))).collect();
        std::iter::once(own).filter(|own| !own.is_empty()).chain(inner).collect()
    }

    /// The instructions of a subject's code that stand for the source. [`crate::lower::written`] tells which of them a
    /// promise may land on.
    pub fn region(&self, subject: &IrSubject<'c>) -> Vec<Value<'c>> {
        let mut region = Vec::new();
        for code in self.code(subject) {
            let flow = self.flow(code[0].function());
            let is_users = |one: &Value<'c>| {
                flow.is_written(one.block())
                    && !self.vanishing.contains(one)
                    && !one.is(Opcode::LLVMAlloca)
                    && !one.is_pad()
                    && !pointer::is_bookkeeping(*one)
                    && !HANDLER_CALLS.iter().any(|name| one.calls(name))
                    && !is_dispatch(*one)
            };
            let is_expansion = matches!(subject, IrSubject::Expansion { .. });
            region.extend(
                code.iter()
                    .copied()
                    .filter(is_users)
                    .filter(|one| is_expansion || !one.address().is_some_and(pointer::is_own_slot)),
            );
        }
        region
    }

    /// A loop itself, or every loop in another subject's code, as functions and indices.
    pub fn loops(&self, subject: &IrSubject<'c>) -> Vec<(Value<'c>, usize)> {
        let mut loops = Vec::new();
        if let IrSubject::Loop(function, index) = subject {
            loops.push((*function, *index));
        } else {
            for code in self.code(subject) {
                let function = code[0].function();
                loops.extend(self.flow(function).loops_in(&code).into_iter().map(|index| (function, index)));
            }
        }
        loops.retain(|&(function, index)| !self.flow(function).loops[index].latches.is_empty());
        loops
    }
}
