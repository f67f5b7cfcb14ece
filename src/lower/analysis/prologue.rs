//! What a function's prologue does with its parameters.

use crate::ir::{Opcode, Value, pointer};
use crate::lower::task::NoParameter;
use std::collections::{BTreeSet, HashMap};

/// The IR parameters that a function's prologue puts in each value and each slot.
pub struct Prologue<'c>(HashMap<Value<'c>, BTreeSet<u32>>);

impl<'c> Prologue<'c> {
    pub fn first_source(&self, value: Value<'c>) -> Option<u32> {
        self.0.get(&value)?.first().copied()
    }

    /// For the parameter that a slot holds, or that a call annotates.
    pub fn index_of(&self, value: Value<'c>) -> Result<u32, NoParameter> {
        match self.0.get(&value).into_iter().flatten().collect::<Vec<_>>()[..] {
            [&index] => Ok(index),
            [] => Err(NoParameter::Dropped),
            ref pieces => Err(NoParameter::split(value.function(), pieces.iter().map(|&&index| index))),
        }
    }

    pub fn new(function: Value<'c>) -> Self {
        let mut sources: HashMap<_, _> =
            function.parameters().into_iter().zip(0..).map(|(one, index)| (one, BTreeSet::from([index]))).collect();
        // The slots that the prologue has annotated. The body may assign one parameter to another.
        let mut filled = HashMap::new();
        for instruction in function.entry().instructions() {
            let (to, from) = match instruction.opcode() {
                Some(Opcode::LLVMStore) => (pointer::base(instruction.operand(1)), instruction.operand(0)),
                Some(Opcode::LLVMLoad | Opcode::LLVMExtractValue | Opcode::LLVMShuffleVector) => {
                    (instruction, instruction.operand(0))
                }
                _ if instruction.is_cast() => (instruction, instruction.operand(0)),
                _ if instruction.calls("llvm.memcpy.") => {
                    (pointer::base(instruction.operand(0)), instruction.operand(1))
                }
                _ if instruction.calls("llvm.var.annotation.") => {
                    filled.insert(
                        instruction,
                        sources.get(&pointer::base(instruction.operand(0))).cloned().unwrap_or_default(),
                    );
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
