//! A module: reading, writing, verifying, and its lists of globals.

use super::{Linkage, Opcode, Type, Value, borrowed, owned, text};
use inkwell::context::Context;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::transforms::pass_builder::*;
use inkwell::llvm_sys::{bit_writer, error, ir_reader, linker, target};
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

pub struct Module<'c> {
    inner: inkwell::module::Module<'c>,
    context: &'c Context,
}

/// Runs `work` and gives what LLVM reported meanwhile. Left to itself, LLVM prints that and ends the process.
fn catching<T>(context: &Context, work: impl FnOnce() -> T) -> (T, String) {
    extern "C" fn keep(info: LLVMDiagnosticInfoRef, report: *mut c_void) {
        // `report` is the string below, which nothing else touches while the handler is set.
        ffi!((*report.cast::<String>()).push_str(&owned(LLVMGetDiagInfoDescription(info))));
    }
    let mut report = String::new();
    ffi!(LLVMContextSetDiagnosticHandler(context.raw(), Some(keep), (&raw mut report).cast()));
    let result = work();
    ffi!(LLVMContextSetDiagnosticHandler(context.raw(), None, null_mut()));
    (result, report)
}

impl<'c> Module<'c> {
    /// The [`Self::list`] of the annotations on functions and globals.
    pub const ANNOTATIONS: &'static str = "llvm.global.annotations";

    /// Reads bitcode or text.
    pub fn parse(context: &'c Context, bytes: &[u8]) -> Result<Self, String> {
        let buffer =
            ffi!(LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c"ir".as_ptr()));
        let (mut module, mut message) = (null_mut(), null_mut());
        catching(context, || ffi!(ir_reader::LLVMParseIRInContext2(context.raw(), buffer, &mut module, &mut message)));
        ffi!(LLVMDisposeMemoryBuffer(buffer));
        match module.is_null() {
            true => Err(owned(message)),
            false => Ok(Self { inner: ffi!(inkwell::module::Module::new(module)), context }),
        }
    }

    /// Reads text as another module for the same target, whose types and metadata this one can use.
    pub fn parse_beside(&self, source: &str) -> Result<Self, String> {
        let layout = text::quote(ffi!(CStr::from_ptr(LLVMGetDataLayoutStr(self.raw()))).to_bytes());
        let head = format!("target datalayout = {layout} target triple = {} ", text::quote(self.triple().as_bytes()));
        Self::parse(self.context, (head + "\n" + source).as_bytes())
    }

    /// Whether [`Self::parse_beside`] would return. LLVM upgrades a retired intrinsic without looking at the types in
    /// its call, and crashes on wrong ones, so a copy of the process goes first.
    pub fn survives_parsing(&self, source: &str) -> bool {
        let mut status = 0;
        // The child only parses, in its own copy of the context, and leaves without running any destructor.
        ffi!(match libc::fork() {
            0 => {
                libc::close(libc::STDERR_FILENO);
                libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                std::mem::forget(self.parse_beside(source).map(|module| (module.verify(), module)));
                libc::_exit(0)
            }
            child => child > 0 && libc::waitpid(child, &mut status, 0) == child && status == 0,
        })
    }

    pub fn inkwell(&self) -> &inkwell::module::Module<'c> {
        &self.inner
    }

    pub fn inkwell_context(&self) -> &'c Context {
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
        let buffer = ffi!(bit_writer::LLVMWriteBitcodeToMemoryBuffer(self.raw()));
        let bytes = borrowed(ffi!(LLVMGetBufferStart(buffer)), ffi!(LLVMGetBufferSize(buffer)));
        ffi!(LLVMDisposeMemoryBuffer(buffer));
        bytes
    }

    pub fn text(&self) -> String {
        owned(ffi!(LLVMPrintModuleToString(self.raw())))
    }

    pub fn verify(&self) -> Result<(), String> {
        self.inner.verify().map_err(|message| message.to_string_lossy().into())
    }

    /// Declarations here that `other` defines are erased.
    pub fn link(&self, other: Self) -> Result<(), String> {
        // The linker frees the other module.
        let other = std::mem::ManuallyDrop::new(other);
        let (failed, report) = catching(self.context, || ffi!(linker::LLVMLinkModules2(self.raw(), other.raw())));
        if failed == 0 { Ok(()) } else { Err(report) }
    }

    pub fn run_passes(&self, function: Value<'c>, passes: &CStr) {
        let options = ffi!(LLVMCreatePassBuilderOptions());
        let failure =
            ffi!(function.is_function() => LLVMRunPassesOnFunction(function.0, passes.as_ptr(), null_mut(), options));
        ffi!(LLVMDisposePassBuilderOptions(options));
        assert!(failure.is_null(), "{}", owned(ffi!(error::LLVMGetErrorMessage(failure))));
    }

    pub fn triple(&self) -> String {
        ffi!(CStr::from_ptr(LLVMGetTarget(self.raw()))).to_string_lossy().into()
    }

    /// The bytes that an object of this type takes.
    pub fn size_of(&self, ty: Type<'c>) -> u64 {
        ffi!(ty.is_sized() => target::LLVMABISizeOfType(target::LLVMGetModuleDataLayout(self.raw()), ty.0))
    }

    /// The bytes that a `getelementptr` adds, if its indices are constant.
    pub fn offset_of(&self, gep: Value<'c>) -> Option<i128> {
        let indices = &gep.is(Opcode::LLVMGetElementPtr).then(|| gep.operands())?[1..];
        let (mut ty, mut offset) = (gep.source_type(), 0);
        for (depth, index) in indices.iter().enumerate() {
            let index = index.integer(true)?;
            if depth > 0 && ty.is_struct() {
                let layout = ffi!(target::LLVMGetModuleDataLayout(self.raw()));
                offset += i128::from(ffi!(target::LLVMOffsetOfElement(layout, ty.0, index as u32)));
                ty = ty.fields()[index as usize];
            } else {
                ty = if depth == 0 { ty } else { ty.element()? };
                offset += index * i128::from(self.size_of(ty));
            }
        }
        Some(offset)
    }

    pub fn integer(&self, bits: u32) -> Type<'c> {
        Type::new(ffi!(bits > 0 => LLVMIntTypeInContext(self.context(), bits)))
    }

    pub fn float(&self) -> Type<'c> {
        Type::new(ffi!(LLVMFloatTypeInContext(self.context())))
    }

    pub fn void(&self) -> Type<'c> {
        Type::new(ffi!(LLVMVoidTypeInContext(self.context())))
    }

    pub fn pointer(&self, space: u32) -> Type<'c> {
        Type::new(ffi!(LLVMPointerTypeInContext(self.context(), space)))
    }

    pub fn functions(&self) -> Vec<Value<'c>> {
        Value::list(ffi!(LLVMGetFirstFunction(self.raw())), |one| ffi!(LLVMGetNextFunction(one.0)))
    }

    /// The code of all its functions.
    pub fn instructions(&self) -> impl Iterator<Item = Value<'c>> + use<'c> {
        self.functions().into_iter().flat_map(Value::instructions)
    }

    pub fn variables(&self) -> Vec<Value<'c>> {
        Value::list(ffi!(LLVMGetFirstGlobal(self.raw())), |one| ffi!(LLVMGetNextGlobal(one.0)))
    }

    pub fn function(&self, name: &str) -> Option<Value<'c>> {
        Value::maybe(ffi!(LLVMGetNamedFunctionWithLength(self.raw(), name.as_ptr().cast(), name.len())))
    }

    pub fn variable(&self, name: &str) -> Option<Value<'c>> {
        Value::maybe(ffi!(LLVMGetNamedGlobalWithLength(self.raw(), name.as_ptr().cast(), name.len())))
    }

    /// The function of this name, which is declared if there is none.
    pub fn declare(&self, name: &str, ty: Type<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMGetOrInsertFunction(self.raw(), name.as_ptr().cast(), name.len(), ty.0)))
    }

    /// Declares one of LLVM's intrinsics, with the types that it is overloaded on.
    pub fn intrinsic(&self, name: &str, types: &[Type<'c>]) -> Value<'c> {
        let (id, list) = (text::intrinsic_id(name), types.as_ptr().cast_mut().cast());
        Value::new(ffi!(id != 0 => LLVMGetIntrinsicDeclaration(self.raw(), id, list, types.len())))
    }

    /// The names of all intrinsics, without overloads.
    pub fn intrinsic_names(&self) -> Vec<String> {
        let name = |id| owned(ffi!(LLVMIntrinsicCopyOverloadedName2(self.raw(), id, null_mut(), 0, &mut 0)));
        // The C API gives no count. Targets are numbered in the alphabet's order, and this is the last of the last.
        (1..=text::intrinsic_id("llvm.xcore.zext")).map(name).collect()
    }

    /// The name gets a number if it is taken.
    pub fn add_variable(&self, name: &str, ty: Type<'c>, space: u32) -> Value<'c> {
        let variable = Value::new(ffi!(LLVMAddGlobalInAddressSpace(self.raw(), ty.0, c"".as_ptr(), space)));
        variable.set_name(name);
        variable
    }

    /// A private constant that holds `text` and a NUL.
    pub fn add_string(&self, text: &[u8], space: u32) -> Value<'c> {
        let array = Value::new(ffi!(LLVMConstStringInContext2(self.context(), text.as_ptr().cast(), text.len(), 0)));
        let variable = self.add_variable(".str", array.ty(), space);
        variable.set_initialiser(array);
        variable.set_linkage(Linkage::LLVMPrivateLinkage);
        variable.set_read_only(true);
        variable.set_unnamed_address();
        variable
    }

    /// The entries of one of LLVM's lists, such as `llvm.used`.
    pub fn list(&self, name: &str) -> Vec<Value<'c>> {
        self.variable(name).and_then(Value::initialiser).map_or_else(Vec::new, Value::elements)
    }

    /// Takes globals off the lists that keep them although nothing uses them.
    pub fn release(&self, is_released: impl Fn(Value<'c>) -> bool) {
        for name in ["llvm.used", "llvm.compiler.used"] {
            let (released, others): (Vec<_>, Vec<_>) =
                self.list(name).into_iter().partition(|&entry| is_released(super::pointer::plain(entry)));
            if !released.is_empty() {
                self.set_list(name, &others);
            }
        }
    }

    pub fn set_list(&self, name: &str, entries: &[Value<'c>]) {
        let old = self.variable(name);
        let space = old.map_or(0, |old| old.ty().address_space());
        old.into_iter().for_each(Value::erase_global);
        if let Some(first) = entries.first() {
            let array = first.ty().constant_array(entries);
            let variable = self.add_variable(name, array.ty(), space);
            variable.set_initialiser(array);
            variable.set_linkage(Linkage::LLVMAppendingLinkage);
            variable.set_section(c"llvm.metadata");
        }
    }
}
