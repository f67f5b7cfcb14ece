//! Which IR parameter carries a parameter of the source.

use super::Lowering;
use super::marks::Mark;
use crate::carrier::Prototype;
use crate::ir::{Opcode, Slot, Value, pointer};
use std::collections::{BTreeSet, HashMap};

/// The IR parameters that a function's prologue puts in each value and each slot.
pub struct Prologue<'c>(HashMap<Value<'c>, BTreeSet<u32>>);

impl<'c> Prologue<'c> {
    pub fn first_source(&self, value: Value<'c>) -> Option<u32> {
        self.0.get(&value)?.first().copied()
    }

    pub fn new(function: Value<'c>) -> Self {
        let mut sources: HashMap<_, _> =
            function.parameters().into_iter().zip(0..).map(|(one, index)| (one, BTreeSet::from([index]))).collect();
        // The slots that the prologue has annotated. The body may assign one parameter to another.
        let mut filled = HashMap::new();
        for step in function.entry().instructions() {
            let (to, from) = match step.opcode() {
                Some(Opcode::LLVMStore) => (pointer::base(step.operand(1)), step.operand(0)),
                Some(Opcode::LLVMLoad | Opcode::LLVMExtractValue | Opcode::LLVMShuffleVector) => {
                    (step, step.operand(0))
                }
                _ if step.is_cast() => (step, step.operand(0)),
                _ if step.calls("llvm.memcpy.") => (pointer::base(step.operand(0)), step.operand(1)),
                _ if step.calls("llvm.var.annotation.") => {
                    filled.insert(step, sources.get(&pointer::base(step.operand(0))).cloned().unwrap_or_default());
                    continue;
                }
                _ => continue,
            };
            let known = sources.get(&from).or_else(|| sources.get(&pointer::base(from))).cloned();
            if let Some(known) = known.filter(|_| to.is_instruction()) {
                filled.entry(from).or_insert_with(|| known.clone());
                sources.entry(to).or_default().extend(known);
            }
        }
        sources.extend(filled);
        Self(sources)
    }
}

impl<'c> Lowering<'_, 'c> {
    /// For the parameter that this call annotates.
    pub(super) fn parameter_index(&mut self, annotation: Value<'c>) -> Result<u32, &'static str> {
        self.index_in(annotation.function(), annotation)
    }

    /// For the parameter that a slot holds, or that a call annotates.
    pub(super) fn index_in(&mut self, function: Value<'c>, value: Value<'c>) -> Result<u32, &'static str> {
        match self.shapes.prologue(function).0.get(&value).into_iter().flatten().collect::<Vec<_>>()[..] {
            [&index] => Ok(index),
            [] => Err("the ABI drops this parameter"),
            _ => Err("the ABI splits this parameter into several"),
        }
    }

    pub(super) fn prototype_index(
        &mut self,
        function: Value<'c>,
        prototype: &Prototype,
        twins: &[&Mark<'c>],
    ) -> Result<u32, &'static str> {
        let (count, hidden) = (
            function.parameters().len() as u32,
            u32::from(function.result_slot().is_some()) + u32::from(prototype.has_this),
        );
        // A class template has a twin for each instantiation. A constructor may have a parameter more, at the front.
        let types = |function: Value<'c>| {
            function.parameters().into_iter().skip(hidden as usize).map(Value::ty).collect::<Vec<_>>()
        };
        let fits = |call: &Value<'c>| types(function).ends_with(&types(call.function()));
        let twin = twins
            .iter()
            .filter_map(|twin| twin.call)
            .filter(fits)
            .max_by_key(|call| call.function().parameters().len());
        let (index, all) = (prototype.index as u32, prototype.count as u32);
        let position = match twin {
            _ if prototype.plain => Some(hidden + index),
            _ if prototype.plain_to_end => (count + index).checked_sub(all),
            Some(call) => Some(self.parameter_index(call)? + count - call.function().parameters().len() as u32),
            // One parameter that is split and one that is dropped would give the same count.
            None if count == hidden + all && !may_have_split(function, hidden) => Some(hidden + index),
            None => return Err(UNKNOWN_POSITION),
        };
        position.filter(|&position| position < count).ok_or("the ABI drops this parameter")
    }
}

const UNKNOWN_POSITION: &str =
    "the ABI splits or drops a parameter, and this prototype does not show which; put it on the definition";

/// Whether two neighbours among a function's parameters may be the pieces of a class, which are never `noundef`.
fn may_have_split(function: Value, hidden: u32) -> bool {
    let is_defined = |index: u32| function.attribute(Slot::Parameter(index), "noundef").is_some();
    (hidden + 1..function.parameters().len() as u32).any(|index| !is_defined(index - 1) && !is_defined(index))
}
