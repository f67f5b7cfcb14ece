//! What all values have: a type, a name, operands and users.

use super::{Type, borrowed, owned};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::values::{AsValueRef, BasicValueEnum, PointerValue};
use std::fmt;
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'c>(pub(super) LLVMValueRef, PhantomData<&'c ()>);

macro_rules! kinds {
    ($($name:ident = $test:ident),* $(,)?) => {
        $(pub fn $name(self) -> bool {
            !ffi!($test(self.0)).is_null()
        })*
    };
}

impl<'c> Value<'c> {
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        Self::maybe(raw).expect("this function of the C API always gives a value")
    }

    pub(super) fn maybe(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    /// The values of a list that LLVM links.
    pub(super) fn list(first: LLVMValueRef, next: impl Fn(Self) -> LLVMValueRef) -> Vec<Self> {
        std::iter::successors(Self::maybe(first), |&value| Self::maybe(next(value))).collect()
    }

    pub(super) fn raw_list(values: &[Self]) -> *mut LLVMValueRef {
        values.as_ptr().cast_mut().cast()
    }

    pub fn from_inkwell(value: impl AsValueRef + 'c) -> Self {
        Self::new(value.as_value_ref())
    }

    /// `None` for what is no operand, such as a store.
    pub fn to_inkwell(self) -> Option<BasicValueEnum<'c>> {
        self.ty().to_inkwell().map(|_| ffi!(BasicValueEnum::new(self.0)))
    }

    pub fn to_pointer(self) -> PointerValue<'c> {
        ffi!(self.ty().is_pointer() => PointerValue::new(self.0))
    }

    kinds! {
        is_argument = LLVMIsAArgument,
        is_instruction = LLVMIsAInstruction,
        is_user = LLVMIsAUser,
        is_constant = LLVMIsAConstant,
        is_integer = LLVMIsAConstantInt,
        is_real = LLVMIsAConstantFP,
        is_expression = LLVMIsAConstantExpr,
        is_global = LLVMIsAGlobalValue,
        is_global_object = LLVMIsAGlobalObject,
        is_variable = LLVMIsAGlobalVariable,
        is_function = LLVMIsAFunction,
        is_alias = LLVMIsAGlobalAlias,
        is_inline_assembly = LLVMIsAInlineAsm,
        is_cast = LLVMIsACastInst,
        is_terminator = LLVMIsATerminatorInst,
    }

    pub fn ty(self) -> Type<'c> {
        Type::new(ffi!(LLVMTypeOf(self.0)))
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let start = ffi!(LLVMGetValueName2(self.0, &mut length));
        String::from_utf8_lossy(&borrowed(start, length)).into()
    }

    pub fn set_name(self, name: &str) {
        ffi!(LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()));
    }

    fn operand_count(self) -> u32 {
        if self.is_user() { ffi!(LLVMGetNumOperands(self.0)) as u32 } else { 0 }
    }

    pub fn operand(self, index: u32) -> Self {
        Self::new(ffi!(index < self.operand_count() => LLVMGetOperand(self.0, index)))
    }

    pub fn operands(self) -> Vec<Self> {
        (0..self.operand_count()).filter_map(|index| Self::maybe(ffi!(LLVMGetOperand(self.0, index)))).collect()
    }

    pub fn set_operand(self, index: u32, value: Self) {
        ffi!(self.is_instruction() && index < self.operand_count() => LLVMSetOperand(self.0, index, value.0));
    }

    /// One for each use. The module must not change while they are read.
    pub fn each_user(self) -> impl Iterator<Item = Self> {
        let first = Some(ffi!(LLVMGetFirstUse(self.0))).filter(|first| !first.is_null());
        std::iter::successors(first, |&one| Some(ffi!(LLVMGetNextUse(one))).filter(|next| !next.is_null()))
            .map(|one| Self::new(ffi!(LLVMGetUser(one))))
    }

    pub fn users(self) -> Vec<Self> {
        self.each_user().collect()
    }

    /// A constant that nothing refers to stays on the use lists of its operands, and does not count.
    pub fn is_used(self) -> bool {
        self.each_user().any(|user| user.is_instruction() || user.is_global() || user.is_used())
    }

    pub fn replace_uses(self, new: Self) {
        ffi!(self.ty() == new.ty() && self != new => LLVMReplaceAllUsesWith(self.0, new.0));
    }
}

impl fmt::Display for Value<'_> {
    /// Takes time in proportion to the module, except for a constant.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(owned(ffi!(LLVMPrintValueToString(self.0))).trim())
    }
}
