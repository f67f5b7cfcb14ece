//! A module: reading, writing, verifying, and its globals.

use super::strings::given;
use super::{Context, Linkage, Opcode, Type, TypeKind, Value, text};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::{bit_writer, ir_reader, target};
use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

pub struct Module<'c> {
    /// The context frees it, since the handles of its values live as long as that.
    inner: ManuallyDrop<inkwell::module::Module<'c>>,
    context: &'c Context,
}

impl<'c> Module<'c> {
    /// Reads bitcode or text.
    pub fn parse(context: &'c Context, bytes: &[u8]) -> Result<Self, String> {
        let (mut module, mut message) = (null_mut(), null_mut());
        // SAFETY: the buffer is a copy, which the parser only borrows. It gives either a module or a new message.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c"ir".as_ptr());
            context.catching(|| ir_reader::LLVMParseIRInContext2(context.raw(), buffer, &mut module, &mut message));
            LLVMDisposeMemoryBuffer(buffer);
            if module.is_null() {
                return Err(given(message));
            }
            Ok(Self { inner: ManuallyDrop::new(inkwell::module::Module::new(module)), context })
        }
    }

    /// Text for the same target. Its lines are one further down.
    pub fn text_beside(&self, source: &str) -> String {
        // SAFETY: the string ends in a NUL, and is used before the layout can change.
        let layout = text::quote(unsafe { CStr::from_ptr(LLVMGetDataLayoutStr(self.raw())) }.to_bytes());
        let source = text::with_overloads_apart(source);
        format!("target datalayout = {layout} target triple = {} \n{source}", text::quote(self.triple().as_bytes()))
    }

    /// Reads text as another module for the same target, whose types and metadata this one can use.
    pub fn parse_beside(&self, source: &str) -> Result<Self, String> {
        Self::parse(self.context, self.text_beside(source).as_bytes())
    }

    pub fn inkwell(&self) -> &inkwell::module::Module<'c> {
        &self.inner
    }

    pub fn inkwell_context(&self) -> &'c inkwell::context::Context {
        &self.context.inner
    }

    pub fn owner(&self) -> &'c Context {
        self.context
    }

    pub(super) fn raw(&self) -> LLVMModuleRef {
        self.inner.as_mut_ptr()
    }

    pub(super) fn context(&self) -> LLVMContextRef {
        self.context.raw()
    }

    /// Keeps the order of use lists, on which the optimiser's choices depend.
    pub fn bitcode(&self) -> Vec<u8> {
        // SAFETY: the buffer is new, and its bytes are copied before it is freed.
        unsafe {
            let buffer = bit_writer::LLVMWriteBitcodeToMemoryBuffer(self.raw());
            let bytes = std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer)).into();
            LLVMDisposeMemoryBuffer(buffer);
            bytes
        }
    }

    pub fn text(&self) -> String {
        // SAFETY: the text is a new message.
        unsafe { given(LLVMPrintModuleToString(self.raw())) }
    }

    pub fn verify(&self) -> Result<(), String> {
        self.inner.verify().map_err(|message| message.to_string_lossy().into())
    }

    pub fn triple(&self) -> String {
        // SAFETY: the string ends in a NUL, and is copied at once.
        unsafe { CStr::from_ptr(LLVMGetTarget(self.raw())) }.to_string_lossy().into()
    }

    /// The bytes that an object of this type takes.
    pub fn size_of(&self, ty: Type<'c>) -> u64 {
        // SAFETY: the type has a size, and the layout is the module's own.
        unsafe { target::LLVMABISizeOfType(target::LLVMGetModuleDataLayout(self.raw()), ty.raw_if(Type::is_sized)) }
    }

    /// The same, unless only the machine knows.
    pub fn fixed_size_of(&self, ty: Type<'c>) -> Option<u64> {
        (ty.is_sized() && !ty.may_be_scalable()).then(|| self.size_of(ty))
    }

    /// The offset and the type of the pointer in a class that has exactly one, and no union.
    pub fn sole_pointer(&self, class: Type<'c>) -> Option<(u64, Type<'c>)> {
        let (mut pending, mut found) = (vec![(0, class)], Vec::new());
        while let Some((offset, ty)) = pending.pop() {
            if ty.is_array() && !ty.innermost().is_real() && ty.innermost().bits().is_none()
                || ty.name().is_some_and(|name| name.starts_with("union."))
            {
                return None;
            }
            found.extend(ty.is_pointer().then_some((offset, ty)));
            pending.extend((0..).zip(ty.fields()).map(|(index, field)| (offset + self.field_offset(ty, index), field)));
        }
        found.pop().filter(|_| found.is_empty())
    }

    /// In bytes.
    pub fn alignment_of(&self, ty: Type<'c>) -> u64 {
        // SAFETY: the type has a size, and the layout is the module's own.
        unsafe {
            target::LLVMABIAlignmentOfType(target::LLVMGetModuleDataLayout(self.raw()), ty.raw_if(Type::is_sized))
        }
        .into()
    }

    pub fn field_offset(&self, ty: Type<'c>, index: u32) -> u64 {
        let raw = ty.raw_if(|ty| ty.is_sized() && ty.field(index as usize).is_some());
        // SAFETY: it is a struct with a size, and has that field.
        unsafe { target::LLVMOffsetOfElement(target::LLVMGetModuleDataLayout(self.raw()), raw, index) }
    }

    /// The bytes that a `getelementptr` adds, if its indices are constant.
    pub fn offset_of(&self, gep: Value<'c>) -> Option<i128> {
        let indices = &gep.is(Opcode::LLVMGetElementPtr).then(|| gep.operands())?[1..];
        let (mut ty, mut offset) = (Some(gep.source_type()).filter(|ty| !ty.may_be_scalable())?, 0);
        for (depth, index) in indices.iter().enumerate() {
            let index = index.integer(true)?;
            if depth > 0 && ty.is_struct() {
                offset += i128::from(self.field_offset(ty, index as u32));
                ty = ty.field(index as usize)?;
            } else {
                ty = if depth == 0 { ty } else { ty.element()? };
                offset += index * i128::from(self.size_of(ty));
            }
        }
        Some(offset)
    }

    pub fn integer(&self, bits: u32) -> Type<'c> {
        assert!((1..=1 << 23).contains(&bits));
        // SAFETY: LLVM has integers of that width.
        Type::new(unsafe { LLVMIntTypeInContext(self.context(), bits) })
    }

    pub fn float(&self) -> Type<'c> {
        // SAFETY: every context has this type.
        Type::new(unsafe { LLVMFloatTypeInContext(self.context()) })
    }

    pub fn void(&self) -> Type<'c> {
        // SAFETY: every context has this type.
        Type::new(unsafe { LLVMVoidTypeInContext(self.context()) })
    }

    pub fn pointer(&self, space: u32) -> Type<'c> {
        // SAFETY: any number makes a type. LLVM keeps 24 bits of it.
        Type::new(unsafe { LLVMPointerTypeInContext(self.context(), space) })
    }

    pub fn functions(&self) -> Vec<Value<'c>> {
        // SAFETY: both walk the list of functions.
        unsafe { Value::list(LLVMGetFirstFunction(self.raw()), LLVMGetNextFunction) }
    }

    /// The code of all its functions.
    pub fn instructions(&self) -> impl Iterator<Item = Value<'c>> + use<'c> {
        self.functions().into_iter().flat_map(Value::instructions)
    }

    pub fn variables(&self) -> Vec<Value<'c>> {
        // SAFETY: both walk the list of variables.
        unsafe { Value::list(LLVMGetFirstGlobal(self.raw()), LLVMGetNextGlobal) }
    }

    /// Those that are neither functions nor variables.
    fn indirect_globals(&self) -> Vec<Value<'c>> {
        // SAFETY: each pair walks one list.
        unsafe {
            let aliases = Value::list(LLVMGetFirstGlobalAlias(self.raw()), LLVMGetNextGlobalAlias);
            [aliases, Value::list(LLVMGetFirstGlobalIFunc(self.raw()), LLVMGetNextGlobalIFunc)].concat()
        }
    }

    pub(super) fn globals(&self) -> Vec<Value<'c>> {
        [self.functions(), self.variables(), self.indirect_globals()].concat()
    }

    pub fn function(&self, name: &str) -> Option<Value<'c>> {
        // SAFETY: the name has that many bytes.
        Value::maybe(unsafe { LLVMGetNamedFunctionWithLength(self.raw(), name.as_ptr().cast(), name.len()) })
    }

    pub fn variable(&self, name: &str) -> Option<Value<'c>> {
        // SAFETY: the name has that many bytes.
        Value::maybe(unsafe { LLVMGetNamedGlobalWithLength(self.raw(), name.as_ptr().cast(), name.len()) })
    }

    /// The function, the variable or the alias of this name.
    pub(super) fn global(&self, name: &str) -> Option<Value<'c>> {
        let (start, length) = (name.as_ptr().cast(), name.len());
        // SAFETY: the name has that many bytes.
        let indirect = || unsafe {
            let alias = Value::maybe(LLVMGetNamedGlobalAlias(self.raw(), start, length));
            alias.or(Value::maybe(LLVMGetNamedGlobalIFunc(self.raw(), start, length)))
        };
        self.function(name).or_else(|| self.variable(name)).or_else(indirect)
    }

    /// The function of this name, which is declared if there is none.
    pub fn declare(&self, name: &str, ty: Type<'c>) -> Value<'c> {
        let ty = ty.raw_if(|ty| ty.kind() == TypeKind::LLVMFunctionTypeKind);
        // SAFETY: the type is a function's, and the name has that many bytes.
        Value::new(unsafe { LLVMGetOrInsertFunction(self.raw(), name.as_ptr().cast(), name.len(), ty) })
    }

    /// Declares one of LLVM's intrinsics. `types` must be those that it is overloaded on.
    pub fn intrinsic(&self, name: &str, types: &[Type<'c>]) -> Value<'c> {
        let (id, mut list) = (text::intrinsic_id(name), Type::raw_list(types));
        assert!(id != 0, "LLVM has no '{name}'");
        // SAFETY: there is such an intrinsic. Its overloads are fixed at each caller, where no user can choose them.
        Value::new(unsafe { LLVMGetIntrinsicDeclaration(self.raw(), id, list.as_mut_ptr(), list.len()) })
    }

    /// The names of all intrinsics, without overloads.
    pub fn intrinsic_names(&self) -> Vec<String> {
        // SAFETY: each number is an intrinsic's, and with no types its name is a copy of the plain one.
        let name = |id| unsafe { given(LLVMIntrinsicCopyOverloadedName2(self.raw(), id, null_mut(), 0, &mut 0)) };
        // The C API gives no count. Targets are numbered in the alphabet's order, and this is the last of the last.
        let all = (1..=text::intrinsic_id("llvm.xcore.zext")).map(name);
        // LLVM 18 cannot look up a few of its own.
        all.filter(|name| text::intrinsic_id(name) != 0).collect()
    }

    /// The name gets a number if it is taken.
    pub fn add_variable(&self, name: &str, ty: Type<'c>, space: u32) -> Value<'c> {
        let ty = ty.raw_if(|ty| ty.is_sized() || ty.is_struct());
        // SAFETY: a variable can have that type.
        let variable = Value::new(unsafe { LLVMAddGlobalInAddressSpace(self.raw(), ty, c"".as_ptr(), space) });
        variable.set_name(name);
        variable
    }

    /// The struct of this name if it has these fields, or else a new one, whose name LLVM may give a number.
    pub fn named_struct(&self, name: &str, fields: &[Type<'c>]) -> Type<'c> {
        let wanted = self.void().with_fields(fields).unnamed();
        let context = self.inkwell_context();
        let own = |ty: inkwell::types::StructType<'c>| Value::from_inkwell(ty.get_undef()).ty();
        if let Some(known) = context.get_struct_type(name).map(own).filter(|known| known.unnamed() == wanted) {
            return known;
        }
        let new = context.opaque_struct_type(name);
        new.set_body(&fields.iter().filter_map(|field| field.to_inkwell()).collect::<Vec<_>>(), false);
        own(new)
    }

    /// A private constant that holds `text` and a NUL.
    pub fn add_string(&self, text: &[u8], space: u32) -> Value<'c> {
        // SAFETY: the text has that many bytes.
        let array =
            Value::new(unsafe { LLVMConstStringInContext2(self.context(), text.as_ptr().cast(), text.len(), 0) });
        let variable = self.add_variable(".str", array.ty(), space);
        variable.set_initialiser(array);
        variable.set_linkage(Linkage::LLVMPrivateLinkage);
        variable.set_read_only(true);
        variable.set_unnamed_address();
        variable
    }
}
