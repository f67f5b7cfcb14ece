//! Constants, read and made.

use super::{Type, TypeKind, Value, borrowed};
use inkwell::llvm_sys::core::*;

impl<'c> Value<'c> {
    /// An integer constant's bits, extended as signed or as unsigned. `None` if that does not fit.
    pub fn integer(self, signed: bool) -> Option<i128> {
        let bits = self.ty().bits().filter(|_| self.is_integer())?;
        if bits <= 64 {
            let (with, without) = (ffi!(LLVMConstIntGetSExtValue(self.0)), ffi!(LLVMConstIntGetZExtValue(self.0)));
            return Some(if signed { with.into() } else { without.into() });
        }
        let printed: i128 = self.to_string().rsplit(' ').next()?.parse().ok()?;
        if signed || printed >= 0 { Some(printed) } else { (bits < 127).then(|| printed + (1 << bits)) }
    }

    pub fn real(self) -> Option<f64> {
        self.is_real().then(|| ffi!(LLVMConstRealGetDouble(self.0, &mut 0)))
    }

    pub fn is_null(self) -> bool {
        ffi!(LLVMIsNull(self.0)) != 0
    }

    /// The members of a constant struct or array.
    pub fn elements(self) -> Vec<Self> {
        let is_aggregate = matches!(self.ty().kind(), TypeKind::LLVMStructTypeKind | TypeKind::LLVMArrayTypeKind);
        let element = |index| Self::maybe(ffi!(LLVMGetAggregateElement(self.0, index)));
        if is_aggregate && self.is_constant() { (0..).map_while(element).collect() } else { Vec::new() }
    }

    /// The bytes of a constant array of `i8`, or of the struct that clang makes of one that is partly filled.
    pub fn bytes(self) -> Option<Vec<u8>> {
        if !ffi!(LLVMIsAConstantDataArray(self.0)).is_null() {
            let mut length = 0;
            let start = (ffi!(LLVMIsConstantString(self.0)) != 0).then(|| ffi!(LLVMGetAsString(self.0, &mut length)));
            return start.map(|start| borrowed(start, length));
        }
        let is_bytes = |ty: Type| ty.innermost().bits() == Some(8);
        match self.ty().kind() {
            TypeKind::LLVMIntegerTypeKind if is_bytes(self.ty()) => Some(vec![self.integer(false)? as u8]),
            TypeKind::LLVMArrayTypeKind if !is_bytes(self.ty()) => None,
            TypeKind::LLVMArrayTypeKind | TypeKind::LLVMStructTypeKind if self.is_constant() => {
                self.elements().into_iter().map(Self::bytes).collect::<Option<Vec<_>>>().map(|parts| parts.concat())
            }
            _ => None,
        }
    }

    pub fn constant_gep(self, ty: Type<'c>, indices: &[Self]) -> Self {
        let is_valid = ty.is_sized() && self.is_constant() && indices.iter().all(|index| index.is_constant());
        Self::new(ffi!(is_valid => LLVMConstGEP2(ty.0, self.0, Self::raw_list(indices), indices.len() as u32)))
    }

    /// A constant pointer in another address space, or itself.
    pub fn cast_pointer(self, ty: Type<'c>) -> Self {
        let is_valid = self.is_constant() && self.ty().is_pointer() && ty.is_pointer();
        Self::new(ffi!(is_valid => LLVMConstPointerCast(self.0, ty.0)))
    }
}

impl<'c> Type<'c> {
    /// Wraps what does not fit.
    pub fn constant(self, value: i128) -> Value<'c> {
        let sign = (value >> 127) as u64;
        let extra = self.bits().unwrap_or(0) as usize / 64;
        let words: Vec<_> = [value as u64, (value >> 64) as u64].into_iter().chain(vec![sign; extra]).collect();
        Value::new(
            ffi!(self.bits().is_some() => LLVMConstIntOfArbitraryPrecision(self.0, words.len() as u32, words.as_ptr())),
        )
    }

    /// An integer 1, or a vector of those.
    pub fn one(self) -> Value<'c> {
        Value::new(ffi!(self.scalar().bits().is_some() => LLVMConstNeg(LLVMConstAllOnes(self.0))))
    }

    pub fn constant_real(self, value: f64) -> Value<'c> {
        Value::new(ffi!(self.is_real() => LLVMConstReal(self.0, value)))
    }

    pub fn null(self) -> Value<'c> {
        Value::new(ffi!(self.is_sized() => LLVMConstNull(self.0)))
    }

    pub fn poison(self) -> Value<'c> {
        Value::new(ffi!(LLVMGetPoison(self.0)))
    }

    pub fn undefined(self) -> Value<'c> {
        Value::new(ffi!(LLVMGetUndef(self.0)))
    }

    pub fn constant_array(self, elements: &[Value<'c>]) -> Value<'c> {
        let fit = elements.iter().all(|element| element.is_constant() && element.ty() == self);
        Value::new(ffi!(fit => LLVMConstArray2(self.0, Value::raw_list(elements), elements.len() as u64)))
    }

    pub fn constant_struct(self, fields: &[Value<'c>]) -> Value<'c> {
        let fit =
            fields.iter().all(|field| field.is_constant()) && fields.iter().map(|field| field.ty()).eq(self.fields());
        Value::new(ffi!(fit => LLVMConstNamedStruct(self.0, Value::raw_list(fields), fields.len() as u32)))
    }
}
