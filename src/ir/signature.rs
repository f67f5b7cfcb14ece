//! Changes to a whole function or module that the finishing steps of targets need.

use super::{Attribute, Module, Slot, Type, Value, owned};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::error::LLVMGetErrorMessage;
use inkwell::llvm_sys::transforms::pass_builder::*;
use std::ffi::CStr;

impl<'c> Module<'c> {
    /// A function with other parameters that takes over the name, body, attributes and metadata of `old`.
    ///
    /// The body still uses the parameters of `old`, which the caller must replace before it erases `old`.
    pub fn with_parameters(&self, old: Value<'c>, parameters: &[Type<'c>]) -> Value<'c> {
        let name = old.name();
        old.set_name("");
        let new = self.declare(&name, old.value_type().result().function(parameters));
        for block in old.blocks() {
            ffi!(LLVMRemoveBasicBlockFromParent(block.0));
            ffi!(LLVMAppendExistingBasicBlock(new.0, block.0));
        }
        old.attributes(Slot::Function).into_iter().for_each(|attribute| new.add_attribute(Slot::Function, attribute));
        new.take_metadata(old);
        let section = ffi!(LLVMGetSection(old.0));
        if !section.is_null() {
            ffi!(LLVMSetSection(new.0, section));
        }
        new
    }

    /// A keyword that takes a type, such as `byref`.
    pub fn typed_keyword(&self, keyword: &str, ty: Type<'c>) -> Attribute<'c> {
        let kind = ffi!(LLVMGetEnumAttributeKindForName(keyword.as_ptr().cast(), keyword.len()));
        Attribute(ffi!(kind != 0 => LLVMCreateTypeAttribute(self.context(), kind, ty.0)), std::marker::PhantomData)
    }

    pub fn run_module_passes(&self, passes: &CStr) {
        let options = ffi!(LLVMCreatePassBuilderOptions());
        let failure = ffi!(LLVMRunPasses(self.raw(), passes.as_ptr(), std::ptr::null_mut(), options));
        ffi!(LLVMDisposePassBuilderOptions(options));
        assert!(failure.is_null(), "{}", owned(ffi!(LLVMGetErrorMessage(failure))));
    }
}

impl Value<'_> {
    /// The value of a string attribute of a function.
    pub fn text_attribute(self, slot: Slot, key: &str) -> Option<String> {
        let found = self.attributes(slot).into_iter().find(|one| one.key().is_some_and(|own| own == key.as_bytes()));
        Some(String::from_utf8_lossy(&found?.text()?).into())
    }
}
