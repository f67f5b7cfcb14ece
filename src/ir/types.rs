//! Types.

use super::{TypeKind, owned};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use std::fmt;
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'c>(pub(super) LLVMTypeRef, PhantomData<&'c ()>);

impl<'c> Type<'c> {
    pub(super) fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn context(self) -> LLVMContextRef {
        ffi!(LLVMGetTypeContext(self.0))
    }

    /// `None` for what no value in memory has, such as `void`.
    pub fn to_inkwell(self) -> Option<inkwell::types::BasicTypeEnum<'c>> {
        let is_basic = self.is_sized() && self.kind() != TypeKind::LLVMTargetExtTypeKind;
        is_basic.then(|| ffi!(inkwell::types::BasicTypeEnum::new(self.0)))
    }

    pub fn is_variadic(self) -> bool {
        ffi!(self.kind() == TypeKind::LLVMFunctionTypeKind => LLVMIsFunctionVarArg(self.0)) != 0
    }

    pub fn kind(self) -> TypeKind {
        ffi!(LLVMGetTypeKind(self.0))
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::LLVMVoidTypeKind
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::LLVMPointerTypeKind
    }

    pub fn is_struct(self) -> bool {
        self.kind() == TypeKind::LLVMStructTypeKind
    }

    pub fn is_array(self) -> bool {
        self.kind() == TypeKind::LLVMArrayTypeKind
    }

    pub fn is_real(self) -> bool {
        use TypeKind::*;
        let is_ordinary = matches!(self.kind(), LLVMHalfTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind);
        is_ordinary
            || matches!(
                self.kind(),
                LLVMBFloatTypeKind | LLVMX86_FP80TypeKind | LLVMFP128TypeKind | LLVMPPC_FP128TypeKind
            )
    }

    pub fn is_sized(self) -> bool {
        ffi!(LLVMTypeIsSized(self.0)) != 0
    }

    /// The width of an integer type.
    pub fn bits(self) -> Option<u32> {
        (self.kind() == TypeKind::LLVMIntegerTypeKind).then(|| ffi!(LLVMGetIntTypeWidth(self.0)))
    }

    /// The length of a vector type of fixed length.
    pub fn lanes(self) -> Option<u32> {
        (self.kind() == TypeKind::LLVMVectorTypeKind).then(|| ffi!(LLVMGetVectorSize(self.0)))
    }

    pub fn address_space(self) -> u32 {
        ffi!(self.is_pointer() => LLVMGetPointerAddressSpace(self.0))
    }

    /// The element type of an array or a vector.
    pub fn element(self) -> Option<Self> {
        let has = self.is_array() || self.lanes().is_some() || self.kind() == TypeKind::LLVMScalableVectorTypeKind;
        has.then(|| Self::new(ffi!(LLVMGetElementType(self.0))))
    }

    /// A vector's element type, or else the type itself.
    pub fn scalar(self) -> Self {
        self.element().filter(|_| !self.is_array()).unwrap_or(self)
    }

    /// What an array of any rank holds, or else the type itself.
    pub fn innermost(self) -> Self {
        self.element().filter(|_| self.is_array()).map_or(self, Self::innermost)
    }

    /// Empty for anything but a struct.
    pub fn fields(self) -> Vec<Self> {
        let count = if self.is_struct() { ffi!(LLVMCountStructElementTypes(self.0)) } else { 0 };
        (0..count).map(|index| Self::new(ffi!(LLVMStructGetTypeAtIndex(self.0, index)))).collect()
    }

    pub fn field(self, index: usize) -> Option<Self> {
        let exists = self.is_struct() && index < ffi!(LLVMCountStructElementTypes(self.0)) as usize;
        exists.then(|| Self::new(ffi!(LLVMStructGetTypeAtIndex(self.0, index as u32))))
    }

    /// A struct's fields without the bytes that clang pads a packed one with.
    pub fn members(self) -> Vec<Self> {
        let mut fields = self.fields();
        fields.pop_if(|last| self.is_packed() && last.is_array() && last.innermost().bits() == Some(8));
        fields
    }

    pub fn is_packed(self) -> bool {
        self.is_struct() && ffi!(LLVMIsPackedStruct(self.0)) != 0
    }

    /// The name of a struct that has one.
    pub fn name(self) -> Option<String> {
        let start = self.is_struct().then(|| ffi!(LLVMGetStructName(self.0))).filter(|start| !start.is_null())?;
        Some(ffi!(std::ffi::CStr::from_ptr(start)).to_string_lossy().into())
    }

    /// A function type's result.
    pub fn result(self) -> Self {
        Self::new(ffi!(self.kind() == TypeKind::LLVMFunctionTypeKind => LLVMGetReturnType(self.0)))
    }

    pub fn vector(self, lanes: u32) -> Self {
        Self::new(ffi!(lanes > 0 => LLVMVectorType(self.0, lanes)))
    }

    /// The function type with this result.
    pub fn function(self, parameters: &[Self]) -> Self {
        Self::new(ffi!(LLVMFunctionType(self.0, parameters.as_ptr().cast_mut().cast(), parameters.len() as u32, 0)))
    }

    /// A struct without a name, which is packed if this one is.
    pub fn with_fields(self, fields: &[Self]) -> Self {
        let (list, count) = (fields.as_ptr().cast_mut().cast(), fields.len() as u32);
        Self::new(ffi!(LLVMStructTypeInContext(self.context(), list, count, self.is_packed().into())))
    }

    /// The same layout without named structs, so that its text means the same in any module.
    pub fn unnamed(self) -> Self {
        match self.element() {
            Some(element) if self.is_array() => {
                Self::new(ffi!(LLVMArrayType2(element.unnamed().0, LLVMGetArrayLength2(self.0))))
            }
            _ if self.is_struct() => {
                self.with_fields(&self.fields().into_iter().map(Self::unnamed).collect::<Vec<_>>())
            }
            _ => self,
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&owned(ffi!(LLVMPrintTypeToString(self.unnamed().0))))
    }
}
