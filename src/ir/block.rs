//! Basic blocks.

use super::{Opcode, Value};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'c>(pub(super) LLVMBasicBlockRef, PhantomData<&'c ()>);

impl<'c> Block<'c> {
    pub(super) fn maybe(raw: LLVMBasicBlockRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    pub(super) fn new(raw: LLVMBasicBlockRef) -> Self {
        Self::maybe(raw).expect("this function of the C API always gives a block")
    }

    pub fn as_value(self) -> Value<'c> {
        Value::new(ffi!(LLVMBasicBlockAsValue(self.0)))
    }

    pub fn function(self) -> Value<'c> {
        Value::new(ffi!(LLVMGetBasicBlockParent(self.0)))
    }

    pub fn instructions(self) -> Vec<Value<'c>> {
        Value::list(ffi!(LLVMGetFirstInstruction(self.0)), |instruction| ffi!(LLVMGetNextInstruction(instruction.0)))
    }

    pub fn first(self) -> Option<Value<'c>> {
        Value::maybe(ffi!(LLVMGetFirstInstruction(self.0)))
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
        Value::new(ffi!(LLVMGetBasicBlockTerminator(self.0)))
    }

    pub fn successors(self) -> Vec<Self> {
        let last = self.terminator().0;
        (0..ffi!(LLVMGetNumSuccessors(last))).map(|index| Self::new(ffi!(LLVMGetSuccessor(last, index)))).collect()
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
        let new = ffi!(LLVMAppendBasicBlockInContext(self.as_value().ty().context(), self.function().0, c"".as_ptr()));
        ffi!(LLVMMoveBasicBlockAfter(new, self.0));
        Self::new(new)
    }

    pub fn erase(self) {
        ffi!(self.as_value().each_user().next().is_none() => LLVMDeleteBasicBlock(self.0));
    }
}
