//! What all values have: a type, a name, operands and users.

use super::strings::{given, lent_text};
use super::{Type, liveness};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::values::{AsValueRef, BasicValueEnum, PointerValue};
use std::fmt;
use std::marker::PhantomData;

/// A weak handle. It can be compared and hashed after its value has been erased, and any other use then panics.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'c>(LLVMValueRef, PhantomData<&'c ()>);

macro_rules! kinds {
    ($($name:ident = $test:ident),* $(,)?) => {
        $(pub fn $name(self) -> bool {
            // SAFETY: each `LLVMIsA…` is a checked cast, and takes any value.
            !unsafe { $test(self.raw()) }.is_null()
        })*
    };
}

impl<'c> Value<'c> {
    /// Takes what LLVM has just given.
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        Self::maybe(raw).expect("this function of the C API always gives a value")
    }

    pub(super) fn maybe(raw: LLVMValueRef) -> Option<Self> {
        liveness::renew(raw);
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    /// The same, for what may be metadata or a constant array. Those can be freed although they name nothing that is.
    pub(super) fn maybe_loose(raw: LLVMValueRef) -> Option<Self> {
        let value = Self::maybe(raw)?;
        if value.wraps_value() {
            liveness::expire_with_any(raw);
        } else if value.is_array() {
            liveness::note_array(value.ty().context(), raw);
        }
        Some(value)
    }

    /// The address of a value that is alive.
    pub(super) fn raw(self) -> LLVMValueRef {
        assert!(liveness::is_alive(self.0), "this value has been erased");
        self.0
    }

    /// The same, of a value that must be of some kind.
    #[track_caller]
    pub(super) fn raw_if(self, is_of_kind: impl FnOnce(Self) -> bool) -> LLVMValueRef {
        assert!(is_of_kind(self), "this value is of the wrong kind");
        self.raw()
    }

    pub(super) fn raw_list(values: &[Self]) -> Vec<LLVMValueRef> {
        values.iter().map(|value| value.raw()).collect()
    }

    /// The values of a list that LLVM links.
    ///
    /// # Safety
    ///
    /// `first` must be null or a value, and `next` must take each value of its list.
    pub(super) unsafe fn list(
        first: LLVMValueRef,
        next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
    ) -> Vec<Self> {
        // SAFETY: the caller answers for the kind, and the list does not change meanwhile.
        std::iter::successors(Self::maybe(first), |value| Self::maybe(unsafe { next(value.0) })).collect()
    }

    pub fn from_inkwell(value: impl AsValueRef + 'c) -> Self {
        Self::new(value.as_value_ref())
    }

    /// `None` for what is no operand, such as a store.
    pub fn to_inkwell(self) -> Option<BasicValueEnum<'c>> {
        // SAFETY: its type is a basic one.
        self.ty().to_inkwell().map(|_| unsafe { BasicValueEnum::new(self.raw()) })
    }

    pub fn to_pointer(self) -> PointerValue<'c> {
        // SAFETY: it is a pointer.
        unsafe { PointerValue::new(self.raw_if(|value| value.ty().is_pointer())) }
    }

    kinds! {
        is_argument = LLVMIsAArgument,
        is_block = LLVMIsABasicBlock,
        is_instruction = LLVMIsAInstruction,
        is_user = LLVMIsAUser,
        is_constant = LLVMIsAConstant,
        is_integer = LLVMIsAConstantInt,
        is_real = LLVMIsAConstantFP,
        is_array = LLVMIsAConstantArray,
        is_data_array = LLVMIsAConstantDataArray,
        is_expression = LLVMIsAConstantExpr,
        is_global = LLVMIsAGlobalValue,
        is_global_object = LLVMIsAGlobalObject,
        is_variable = LLVMIsAGlobalVariable,
        is_function = LLVMIsAFunction,
        is_alias = LLVMIsAGlobalAlias,
        is_inline_assembly = LLVMIsAInlineAsm,
        is_cast = LLVMIsACastInst,
        is_terminator = LLVMIsATerminatorInst,
        wraps_value = LLVMIsAValueAsMetadata,
    }

    pub fn ty(self) -> Type<'c> {
        // SAFETY: every value has a type.
        Type::new(unsafe { LLVMTypeOf(self.raw()) })
    }

    pub fn name(self) -> String {
        // SAFETY: any value can be asked, and gives the length with the start.
        unsafe { lent_text(|length| LLVMGetValueName2(self.raw(), length)) }
    }

    pub fn name_starts_with(self, prefix: &str) -> bool {
        let mut length = 0;
        // SAFETY: the name has that many bytes, and does not change while they are compared.
        unsafe {
            let start = LLVMGetValueName2(self.raw(), &mut length);
            length >= prefix.len()
                && (prefix.is_empty()
                    || std::slice::from_raw_parts(start.cast::<u8>(), prefix.len()) == prefix.as_bytes())
        }
    }

    pub fn set_name(self, name: &str) {
        // SAFETY: LLVM copies the bytes, and ignores a name for a constant.
        unsafe { LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()) }
    }

    pub(super) fn operand_count(self) -> u32 {
        // SAFETY: only a user is asked.
        if self.is_user() { unsafe { LLVMGetNumOperands(self.raw()) as u32 } } else { 0 }
    }

    pub fn operand(self, index: u32) -> Self {
        // SAFETY: it has that operand.
        let operand = unsafe { LLVMGetOperand(self.raw_if(|user| index < user.operand_count()), index) };
        Self::maybe_loose(operand).expect("the operand is set")
    }

    pub fn operands(self) -> Vec<Self> {
        // SAFETY: each index is less than the count.
        let operand = |index| Self::maybe_loose(unsafe { LLVMGetOperand(self.0, index) });
        (0..self.operand_count()).filter_map(operand).collect()
    }

    pub fn set_operand(self, index: u32, value: Self) {
        assert!(self.is_instruction() && self.operand(index).is_block() == value.is_block());
        // SAFETY: an instruction can be changed in place, and a block is only replaced by a block.
        unsafe { LLVMSetOperand(self.raw(), index, value.raw()) }
    }

    /// One for each use. After a value has been erased, it goes on from the same position in the list. The operands of the
    /// users must not be set meanwhile.
    pub fn each_user(self) -> impl Iterator<Item = Self> {
        let (mut last, mut count, mut generation) = (std::ptr::null_mut(), 0, liveness::generation());
        std::iter::from_fn(move || {
            let mut steps = 1;
            if count == 0 || generation != liveness::generation() {
                // SAFETY: any value can be asked.
                (last, steps, generation) = (unsafe { LLVMGetFirstUse(self.raw()) }, count, liveness::generation());
            }
            count += 1;
            // SAFETY: no use has been freed since this one was read.
            unsafe {
                for _ in 0..steps {
                    last = if last.is_null() { last } else { LLVMGetNextUse(last) };
                }
                (!last.is_null()).then(|| Self::new(LLVMGetUser(last)))
            }
        })
    }

    pub fn users(self) -> Vec<Self> {
        self.each_user().collect()
    }

    /// A constant that nothing refers to stays on the use lists of its operands, and does not count.
    pub fn is_used(self) -> bool {
        self.each_user().any(|user| user.is_instruction() || user.is_global() || user.is_used())
    }
}

impl fmt::Display for Value<'_> {
    /// Takes time in proportion to the module, except for a constant.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: any value can be printed, and the text is a new message.
        out.write_str(unsafe { given(LLVMPrintValueToString(self.raw())) }.trim())
    }
}
