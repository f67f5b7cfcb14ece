//! Types.

use super::TypeKind;
use super::strings::given;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use std::fmt;
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'c>(LLVMTypeRef, PhantomData<&'c ()>);

impl<'c> Type<'c> {
    pub(super) fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0
    }

    /// The address of a type that must be of some kind.
    #[track_caller]
    pub(super) fn raw_if(self, is_of_kind: impl FnOnce(Self) -> bool) -> LLVMTypeRef {
        assert!(is_of_kind(self), "this type is of the wrong kind");
        self.0
    }

    pub(super) fn raw_list(types: &[Self]) -> Vec<LLVMTypeRef> {
        types.iter().map(|ty| ty.0).collect()
    }

    pub(super) fn context(self) -> LLVMContextRef {
        // SAFETY: every type has one.
        unsafe { LLVMGetTypeContext(self.0) }
    }

    /// `None` for what no value in memory has, such as `void`.
    pub fn to_inkwell(self) -> Option<inkwell::types::BasicTypeEnum<'c>> {
        let is_basic = self.is_sized() && self.kind() != TypeKind::LLVMTargetExtTypeKind;
        // SAFETY: inkwell has a variant for each such kind.
        is_basic.then(|| unsafe { inkwell::types::BasicTypeEnum::new(self.0) })
    }

    fn is_function(self) -> bool {
        self.kind() == TypeKind::LLVMFunctionTypeKind
    }

    /// Whether it is the type of a function that can be called with so many arguments.
    pub(super) fn takes(self, arguments: usize) -> bool {
        // SAFETY: only a function's type is asked.
        let parameters = self.is_function().then(|| unsafe { LLVMCountParamTypes(self.0) } as usize);
        parameters.is_some_and(|count| count == arguments || count < arguments && self.is_variadic())
    }

    pub fn is_variadic(self) -> bool {
        // SAFETY: it is a function's type.
        unsafe { LLVMIsFunctionVarArg(self.raw_if(Self::is_function)) != 0 }
    }

    pub fn kind(self) -> TypeKind {
        // SAFETY: any type can be asked, and the adapter checks the answer.
        unsafe { LLVMGetTypeKind(self.0) }
    }

    /// Whether it is or holds a scalable vector, or a target's own type.
    pub fn may_be_scalable(self) -> bool {
        let inner = self.innermost();
        matches!(inner.kind(), TypeKind::LLVMScalableVectorTypeKind | TypeKind::LLVMTargetExtTypeKind)
            || inner.fields().into_iter().any(Self::may_be_scalable)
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
        // SAFETY: any type can be asked.
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    /// The width of an integer type.
    pub fn bits(self) -> Option<u32> {
        // SAFETY: only an integer type is asked.
        (self.kind() == TypeKind::LLVMIntegerTypeKind).then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    /// The length of a vector type of fixed length.
    pub fn lanes(self) -> Option<u32> {
        // SAFETY: only a vector type is asked.
        (self.kind() == TypeKind::LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    pub fn address_space(self) -> u32 {
        // SAFETY: it is a pointer type.
        unsafe { LLVMGetPointerAddressSpace(self.raw_if(Self::is_pointer)) }
    }

    /// The element type of an array or a vector.
    pub fn element(self) -> Option<Self> {
        let has = self.is_array() || self.lanes().is_some() || self.kind() == TypeKind::LLVMScalableVectorTypeKind;
        // SAFETY: only an array or a vector is asked.
        has.then(|| Self::new(unsafe { LLVMGetElementType(self.0) }))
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
        (0..).map_while(|index| self.field(index)).collect()
    }

    pub fn field(self, index: usize) -> Option<Self> {
        // SAFETY: only a struct is asked, and only for a field that it has.
        unsafe {
            let exists = self.is_struct() && index < LLVMCountStructElementTypes(self.0) as usize;
            exists.then(|| Self::new(LLVMStructGetTypeAtIndex(self.0, index as u32)))
        }
    }

    /// A struct's fields without the bytes that clang pads a packed one with.
    pub fn members(self) -> Vec<Self> {
        let mut fields = self.fields();
        fields.pop_if(|last| self.is_packed() && last.is_array() && last.innermost().bits() == Some(8));
        fields
    }

    pub fn is_packed(self) -> bool {
        // SAFETY: only a struct is asked.
        self.is_struct() && unsafe { LLVMIsPackedStruct(self.0) } != 0
    }

    /// The name of a struct that has one.
    pub fn name(self) -> Option<String> {
        // SAFETY: only a struct is asked. It gives null, or a name that ends in a NUL.
        unsafe {
            let start = self.is_struct().then(|| LLVMGetStructName(self.0)).filter(|start| !start.is_null())?;
            Some(std::ffi::CStr::from_ptr(start).to_string_lossy().into())
        }
    }

    /// A function type's result.
    pub fn result(self) -> Self {
        // SAFETY: it is a function's type.
        Self::new(unsafe { LLVMGetReturnType(self.raw_if(Self::is_function)) })
    }

    pub fn array(self, length: u64) -> Self {
        // SAFETY: an array can hold any type with a size.
        Self::new(unsafe { LLVMArrayType2(self.raw_if(Self::is_sized), length) })
    }

    pub fn vector(self, lanes: u32) -> Self {
        assert!(lanes > 0 && (self.bits().is_some() || self.is_real() || self.is_pointer()));
        // SAFETY: a vector can hold so many of these.
        Self::new(unsafe { LLVMVectorType(self.0, lanes) })
    }

    /// The function type with this result.
    pub fn function(self, parameters: &[Self]) -> Self {
        self.function_with(parameters, false)
    }

    /// The same, with `...` after the parameters.
    pub fn variadic_function(self, parameters: &[Self]) -> Self {
        self.function_with(parameters, true)
    }

    fn function_with(self, parameters: &[Self], is_variadic: bool) -> Self {
        let mut list = Self::raw_list(parameters);
        // SAFETY: there are that many types, which are only stored.
        Self::new(unsafe { LLVMFunctionType(self.0, list.as_mut_ptr(), list.len() as u32, is_variadic.into()) })
    }

    /// A struct without a name, which is packed if this one is.
    pub fn with_fields(self, fields: &[Self]) -> Self {
        let (mut list, is_packed) = (Self::raw_list(fields), self.is_packed().into());
        // SAFETY: there are that many types, which are only stored.
        Self::new(unsafe { LLVMStructTypeInContext(self.context(), list.as_mut_ptr(), list.len() as u32, is_packed) })
    }

    /// The same layout without named structs, so that its text means the same in any module.
    pub fn unnamed(self) -> Self {
        match self.element() {
            // SAFETY: only an array is asked for its length.
            Some(element) if self.is_array() => element.unnamed().array(unsafe { LLVMGetArrayLength2(self.0) }),
            _ if self.is_struct() => {
                self.with_fields(&self.fields().into_iter().map(Self::unnamed).collect::<Vec<_>>())
            }
            _ => self,
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: any type can be printed, and the text is a new message.
        out.write_str(&unsafe { given(LLVMPrintTypeToString(self.unnamed().0)) })
    }
}
