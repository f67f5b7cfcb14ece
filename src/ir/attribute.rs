//! Attributes of functions and calls.

use super::strings::lent;
use super::{Module, Type, Value};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use std::ffi::c_char;
use std::marker::PhantomData;

/// Equal attributes are one object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attribute<'c>(LLVMAttributeRef, PhantomData<&'c ()>);

/// What an attribute is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Function,
    Result,
    Parameter(u32),
}

impl Slot {
    fn index(self) -> u32 {
        match self {
            Self::Function => u32::MAX,
            Self::Result => 0,
            Self::Parameter(index) => index + 1,
        }
    }
}

fn kind(keyword: &str) -> u32 {
    // SAFETY: the name has that many bytes.
    unsafe { LLVMGetEnumAttributeKindForName(keyword.as_ptr().cast(), keyword.len()) }
}

impl<'c> Attribute<'c> {
    fn is_text(self) -> bool {
        // SAFETY: any attribute can be asked.
        unsafe { LLVMIsStringAttribute(self.0) != 0 }
    }

    /// The key of a string attribute.
    pub fn key(self) -> Option<Vec<u8>> {
        self.string(LLVMGetStringAttributeKind)
    }

    /// The value of a string attribute.
    pub fn text(self) -> Option<Vec<u8>> {
        self.string(LLVMGetStringAttributeValue)
    }

    fn string(self, get: unsafe extern "C" fn(LLVMAttributeRef, *mut u32) -> *const c_char) -> Option<Vec<u8>> {
        // SAFETY: only a string attribute is asked, and it gives the length with the start.
        self.is_text().then(|| unsafe { lent(|length: &mut u32| get(self.0, length)) }.unwrap_or_default())
    }

    /// Whether it is this keyword, with any arguments.
    pub fn is(self, keyword: &str) -> bool {
        // SAFETY: every attribute but a string has a kind.
        !self.is_text() && unsafe { LLVMGetEnumAttributeKind(self.0) } == kind(keyword)
    }

    /// The number in which a keyword keeps its arguments.
    pub fn number(self) -> Option<u64> {
        // SAFETY: only a keyword with a number, or with none, is asked for it.
        unsafe { (LLVMIsEnumAttribute(self.0) != 0).then(|| LLVMGetEnumAttributeValue(self.0)) }
    }

    pub fn ty(self) -> Option<Type<'c>> {
        // SAFETY: only a keyword with a type is asked for it.
        unsafe { (LLVMIsTypeAttribute(self.0) != 0).then(|| Type::new(LLVMGetTypeAttributeValue(self.0))) }
    }
}

impl<'c> Module<'c> {
    /// A keyword that takes a number, or none and then 0.
    pub fn keyword(&self, keyword: &str, number: u64) -> Attribute<'c> {
        assert!(kind(keyword) != 0, "LLVM has no '{keyword}'");
        // SAFETY: LLVM knows the keyword. Which one it is, is fixed at each caller.
        Attribute(unsafe { LLVMCreateEnumAttribute(self.context(), kind(keyword), number) }, PhantomData)
    }

    /// A keyword that takes a type, such as `byref`.
    pub fn typed_keyword(&self, keyword: &str, ty: Type<'c>) -> Attribute<'c> {
        assert!(kind(keyword) != 0, "LLVM has no '{keyword}'");
        // SAFETY: LLVM knows the keyword. Which one it is, is fixed at each caller.
        Attribute(unsafe { LLVMCreateTypeAttribute(self.context(), kind(keyword), ty.raw()) }, PhantomData)
    }

    /// An attribute as the IR writes it, which the C API shows only as part of a function.
    pub fn spell_attribute(&self, attribute: Attribute<'c>) -> String {
        let scratch = self.parse_beside("declare void @f(ptr)").expect("the text is valid");
        scratch.functions()[0].add_attribute(Slot::Parameter(0), attribute);
        let text = scratch.functions()[0].to_string();
        text.split_once("(ptr ").and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or_default().into()
    }

    pub fn text_attribute(&self, key: &[u8], value: &[u8]) -> Attribute<'c> {
        let (key_length, length) = (key.len() as u32, value.len() as u32);
        let (key, value) = (key.as_ptr().cast(), value.as_ptr().cast());
        // SAFETY: each string has at least that many bytes.
        Attribute(unsafe { LLVMCreateStringAttribute(self.context(), key, key_length, value, length) }, PhantomData)
    }
}

/// These take a function or a call.
impl<'c> Value<'c> {
    fn has_attributes(self) -> bool {
        self.is_call() || self.is_function()
    }

    pub fn attributes(self, slot: Slot) -> Vec<Attribute<'c>> {
        let (count, read): (unsafe extern "C" fn(_, _) -> _, unsafe extern "C" fn(_, _, _)) = match self.is_call() {
            true => (LLVMGetCallSiteAttributeCount, LLVMGetCallSiteAttributes),
            false => (LLVMGetAttributeCountAtIndex, LLVMGetAttributesAtIndex),
        };
        let owner = self.raw_if(Self::has_attributes);
        // SAFETY: the pair is that for its kind, and the list has room for all.
        unsafe {
            let mut list = vec![std::ptr::null_mut(); count(owner, slot.index()) as usize];
            read(owner, slot.index(), list.as_mut_ptr());
            list.into_iter().map(|raw| Attribute(raw, PhantomData)).collect()
        }
    }

    pub fn attribute(self, slot: Slot, keyword: &str) -> Option<Attribute<'c>> {
        self.attributes(slot).into_iter().find(|attribute| attribute.is(keyword))
    }

    /// The value of a string attribute.
    pub fn text_attribute(self, slot: Slot, key: &str) -> Option<String> {
        let found = self.attributes(slot).into_iter().find(|one| one.key().is_some_and(|own| own == key.as_bytes()));
        Some(String::from_utf8_lossy(&found?.text()?).into())
    }

    /// Replaces any attribute of the same kind.
    pub fn add_attribute(self, slot: Slot, attribute: Attribute<'c>) {
        let add = if self.is_call() { LLVMAddCallSiteAttribute } else { LLVMAddAttributeAtIndex };
        // SAFETY: the function is that for its kind.
        unsafe { add(self.raw_if(Self::has_attributes), slot.index(), attribute.0) }
    }

    pub fn remove_text_attribute(self, slot: Slot, key: &str) {
        let remove = if self.is_call() { LLVMRemoveCallSiteStringAttribute } else { LLVMRemoveStringAttributeAtIndex };
        // SAFETY: the function is that for its kind, and the key has that many bytes.
        unsafe { remove(self.raw_if(Self::has_attributes), slot.index(), key.as_ptr().cast(), key.len() as u32) }
    }

    pub fn remove_attribute(self, slot: Slot, keyword: &str) {
        let remove = if self.is_call() { LLVMRemoveCallSiteEnumAttribute } else { LLVMRemoveEnumAttributeAtIndex };
        if self.attribute(slot, keyword).is_some() {
            // SAFETY: the function is that for its kind, and it has this attribute.
            unsafe { remove(self.raw(), slot.index(), kind(keyword)) }
        }
    }
}
