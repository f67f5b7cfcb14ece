//! Constants, read and made.

use super::strings::lent;
use super::{Type, TypeKind, Value};
use inkwell::llvm_sys::core::*;

impl<'c> Value<'c> {
    /// An integer constant's bits, extended as signed or as unsigned. `None` if that does not fit.
    pub fn integer(self, signed: bool) -> Option<i128> {
        let bits = self.ty().bits().filter(|_| self.is_integer())?;
        if bits <= 64 {
            // SAFETY: it is an integer of at most 64 bits.
            let (with, without) =
                unsafe { (LLVMConstIntGetSExtValue(self.raw()), LLVMConstIntGetZExtValue(self.raw())) };
            return Some(if signed { with.into() } else { without.into() });
        }
        let printed: i128 = self.to_string().rsplit(' ').next()?.parse().ok()?;
        if signed || printed >= 0 { Some(printed) } else { (bits < 127).then(|| printed + (1 << bits)) }
    }

    pub fn real(self) -> Option<f64> {
        // SAFETY: only a floating-point constant is asked.
        self.is_real().then(|| unsafe { LLVMConstRealGetDouble(self.raw(), &mut 0) })
    }

    pub fn is_null(self) -> bool {
        // SAFETY: any value can be asked.
        unsafe { LLVMIsNull(self.raw()) != 0 }
    }

    /// The members of a constant struct or array.
    pub fn elements(self) -> Vec<Self> {
        let is_aggregate = matches!(self.ty().kind(), TypeKind::LLVMStructTypeKind | TypeKind::LLVMArrayTypeKind);
        // SAFETY: only a constant aggregate is asked, and it gives null past its end.
        let element = |index| Self::maybe_loose(unsafe { LLVMGetAggregateElement(self.raw(), index) });
        if is_aggregate && self.is_constant() { (0..).map_while(element).collect() } else { Vec::new() }
    }

    /// The bytes of a constant array of `i8`, or of the struct that clang makes of one that is partly filled.
    pub fn bytes(self) -> Option<Vec<u8>> {
        if self.is_data_array() {
            // SAFETY: an array of data can be asked whether it holds bytes, and then gives their number with the start.
            return unsafe {
                (LLVMIsConstantString(self.raw()) != 0)
                    .then(|| lent(|length: &mut usize| LLVMGetAsString(self.raw(), length)))?
            };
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
        assert!(
            self.ty().is_pointer() && ty.can_be_indexed(indices) && indices.iter().all(|index| index.is_constant())
        );
        let mut list = Self::raw_list(indices);
        // SAFETY: all are constants, and each index selects something in the type.
        Self::new(unsafe {
            LLVMConstGEP2(ty.raw(), self.raw_if(Self::is_constant), list.as_mut_ptr(), list.len() as u32)
        })
    }

    /// A constant pointer in another address space, or itself.
    pub fn cast_pointer(self, ty: Type<'c>) -> Self {
        assert!(self.ty().is_pointer() && ty.is_pointer());
        // SAFETY: it is a constant, and both types are pointers.
        Self::new(unsafe { LLVMConstPointerCast(self.raw_if(Self::is_constant), ty.raw()) })
    }
}

impl<'c> Type<'c> {
    /// Whether a `getelementptr` of this type can have these indices.
    pub(super) fn can_be_indexed(self, indices: &[Value<'c>]) -> bool {
        let select = |ty: Self, index: &Value| ty.element().or_else(|| ty.field(index.integer(false)? as usize));
        self.is_sized()
            && indices.iter().all(|index| index.ty().bits().is_some())
            && indices.iter().skip(1).try_fold(self, select).is_some()
    }

    /// Wraps what does not fit.
    pub fn constant(self, value: i128) -> Value<'c> {
        let sign = (value >> 127) as u64;
        let extra = self.bits().expect("the type is an integer") as usize / 64;
        let words: Vec<_> = [value as u64, (value >> 64) as u64].into_iter().chain(vec![sign; extra]).collect();
        // SAFETY: the type is an integer, and there are that many words.
        Value::new(unsafe { LLVMConstIntOfArbitraryPrecision(self.raw(), words.len() as u32, words.as_ptr()) })
    }

    /// An integer 1, or a vector of those.
    pub fn one(self) -> Value<'c> {
        // SAFETY: the type holds integers, for which both are defined.
        Value::new(unsafe { LLVMConstNeg(LLVMConstAllOnes(self.raw_if(|ty| ty.scalar().bits().is_some()))) })
    }

    pub fn constant_real(self, value: f64) -> Value<'c> {
        // SAFETY: it is a floating-point type.
        Value::new(unsafe { LLVMConstReal(self.raw_if(Self::is_real), value) })
    }

    pub fn null(self) -> Value<'c> {
        // SAFETY: each type with a size has a zero.
        Value::new(unsafe { LLVMConstNull(self.raw_if(Self::is_sized)) })
    }

    pub fn poison(self) -> Value<'c> {
        // SAFETY: the type is only stored.
        Value::new(unsafe { LLVMGetPoison(self.raw()) })
    }

    pub fn undefined(self) -> Value<'c> {
        // SAFETY: the type is only stored.
        Value::new(unsafe { LLVMGetUndef(self.raw()) })
    }

    pub fn constant_array(self, elements: &[Value<'c>]) -> Value<'c> {
        assert!(elements.iter().all(|element| element.is_constant() && element.ty() == self));
        let mut list = Value::raw_list(elements);
        // SAFETY: there are that many constants of this type.
        let array = unsafe { LLVMConstArray2(self.raw(), list.as_mut_ptr(), list.len() as u64) };
        Value::maybe_loose(array).expect("it is never null")
    }

    pub fn constant_struct(self, fields: &[Value<'c>]) -> Value<'c> {
        assert!(
            fields.iter().all(|field| field.is_constant()) && fields.iter().map(|field| field.ty()).eq(self.fields())
        );
        let mut list = Value::raw_list(fields);
        // SAFETY: it is a struct, and there is a constant of the right type for each field.
        Value::new(unsafe { LLVMConstNamedStruct(self.raw_if(Self::is_struct), list.as_mut_ptr(), list.len() as u32) })
    }
}
