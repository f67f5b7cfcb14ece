//! Basic blocks.

use super::{Opcode, Value};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

/// A weak handle, like a [`Value`]. Each block is in a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'c>(Value<'c>);

impl<'c> Block<'c> {
    /// Takes what LLVM has just given.
    pub(super) fn new(raw: LLVMBasicBlockRef) -> Self {
        Self::maybe(raw).expect("this function of the C API always gives a block")
    }

    pub(super) fn maybe(raw: LLVMBasicBlockRef) -> Option<Self> {
        // SAFETY: this is only a cast to the base class.
        (!raw.is_null()).then(|| Self(Value::new(unsafe { LLVMBasicBlockAsValue(raw) })))
    }

    pub(super) fn raw(self) -> LLVMBasicBlockRef {
        // SAFETY: the value is a block.
        unsafe { LLVMValueAsBasicBlock(self.0.raw_if(Value::is_block)) }
    }

    pub fn as_value(self) -> Value<'c> {
        self.0
    }

    pub fn function(self) -> Value<'c> {
        // SAFETY: any block can be asked.
        Value::new(unsafe { LLVMGetBasicBlockParent(self.raw()) })
    }

    pub fn instructions(self) -> Vec<Value<'c>> {
        // SAFETY: both walk the list of instructions.
        unsafe { Value::list(LLVMGetFirstInstruction(self.raw()), LLVMGetNextInstruction) }
    }

    pub fn first(self) -> Option<Value<'c>> {
        // SAFETY: an empty block gives null.
        Value::maybe(unsafe { LLVMGetFirstInstruction(self.raw()) })
    }

    /// The first instruction that others may stand before.
    pub fn start(self) -> Value<'c> {
        let mut all = std::iter::successors(self.first(), |one| one.next());
        all.find(|one| one.is_terminator() || !(one.is(Opcode::LLVMPHI) || one.is_pad()))
            .expect("a block ends in a terminator")
    }

    pub fn has_phi(self) -> bool {
        self.first().is_some_and(|first| first.is(Opcode::LLVMPHI))
    }

    pub fn terminator(self) -> Value<'c> {
        // SAFETY: an empty block gives null.
        let last = Value::maybe(unsafe { LLVMGetLastInstruction(self.raw()) });
        last.filter(|last| last.is_terminator()).expect("a block ends in a terminator")
    }

    pub fn successors(self) -> Vec<Self> {
        let last = self.terminator().raw();
        // SAFETY: it is a terminator, and each index is less than its count.
        unsafe { (0..LLVMGetNumSuccessors(last)).map(|index| Self::new(LLVMGetSuccessor(last, index))).collect() }
    }

    /// The successors that are reached without unwinding.
    pub fn normal_successors(self) -> Vec<Self> {
        let count = if self.terminator().is(Opcode::LLVMInvoke) { 1 } else { usize::MAX };
        self.successors().into_iter().take(count).collect()
    }

    pub fn predecessors(self) -> Vec<Self> {
        self.as_value().each_user().filter(|user| user.is_instruction()).map(Value::block).collect()
    }

    /// A new, empty block that follows this one.
    pub fn add_after(self) -> Self {
        let new = self.function().add_block();
        // SAFETY: both are blocks of one function.
        unsafe { LLVMMoveBasicBlockAfter(new.raw(), self.raw()) };
        new
    }

    /// Moves it to the end of another function.
    pub(super) fn move_to(self, function: Value<'c>) {
        let function = function.raw_if(Value::is_function);
        // SAFETY: it is without a function only between the two calls.
        unsafe {
            LLVMRemoveBasicBlockFromParent(self.raw());
            LLVMAppendExistingBasicBlock(function, self.raw());
        }
    }
}
