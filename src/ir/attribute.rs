//! Attributes of functions and calls.

use super::{Module, Type, Value, borrowed};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use std::marker::PhantomData;

/// Equal attributes are one object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Attribute<'c>(pub(super) LLVMAttributeRef, pub(super) PhantomData<&'c ()>);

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
    ffi!(LLVMGetEnumAttributeKindForName(keyword.as_ptr().cast(), keyword.len()))
}

impl<'c> Attribute<'c> {
    fn is_text(self) -> bool {
        ffi!(LLVMIsStringAttribute(self.0)) != 0
    }

    /// The key of a string attribute.
    pub fn key(self) -> Option<Vec<u8>> {
        let mut length = 0;
        let start = self.is_text().then(|| ffi!(LLVMGetStringAttributeKind(self.0, &mut length)))?;
        Some(borrowed(start, length as usize))
    }

    /// The value of a string attribute.
    pub fn text(self) -> Option<Vec<u8>> {
        let mut length = 0;
        let start = self.is_text().then(|| ffi!(LLVMGetStringAttributeValue(self.0, &mut length)))?;
        Some(borrowed(start, length as usize))
    }

    /// Whether it is this keyword, with any arguments.
    pub fn is(self, keyword: &str) -> bool {
        !self.is_text() && ffi!(LLVMGetEnumAttributeKind(self.0)) == kind(keyword)
    }

    /// The number in which a keyword keeps its arguments.
    pub fn number(self) -> Option<u64> {
        (ffi!(LLVMIsEnumAttribute(self.0)) != 0).then(|| ffi!(LLVMGetEnumAttributeValue(self.0)))
    }

    pub fn ty(self) -> Option<Type<'c>> {
        (ffi!(LLVMIsTypeAttribute(self.0)) != 0).then(|| Type::new(ffi!(LLVMGetTypeAttributeValue(self.0))))
    }
}

impl<'c> Module<'c> {
    /// A keyword that takes a number, or none and then 0.
    pub fn keyword(&self, keyword: &str, number: u64) -> Attribute<'c> {
        Attribute(
            ffi!(kind(keyword) != 0 => LLVMCreateEnumAttribute(self.context(), kind(keyword), number)),
            PhantomData,
        )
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
        Attribute(ffi!(LLVMCreateStringAttribute(self.context(), key, key_length, value, length)), PhantomData)
    }
}

/// These take a function or a call.
impl<'c> Value<'c> {
    pub fn attributes(self, slot: Slot) -> Vec<Attribute<'c>> {
        let (count, read): (unsafe extern "C" fn(_, _) -> _, unsafe extern "C" fn(_, _, _)) = match self.is_call() {
            true => (LLVMGetCallSiteAttributeCount, LLVMGetCallSiteAttributes),
            false => (LLVMGetAttributeCountAtIndex, LLVMGetAttributesAtIndex),
        };
        let count = ffi!(self.is_call() || self.is_function() => count(self.0, slot.index()));
        let mut list = vec![Attribute(std::ptr::null_mut(), PhantomData); count as usize];
        ffi!(read(self.0, slot.index(), list.as_mut_ptr().cast()));
        list
    }

    pub fn attribute(self, slot: Slot, keyword: &str) -> Option<Attribute<'c>> {
        self.attributes(slot).into_iter().find(|attribute| attribute.is(keyword))
    }

    /// Replaces any attribute of the same kind.
    pub fn add_attribute(self, slot: Slot, attribute: Attribute<'c>) {
        match self.is_call() {
            true => ffi!(LLVMAddCallSiteAttribute(self.0, slot.index(), attribute.0)),
            false => ffi!(self.is_function() => LLVMAddAttributeAtIndex(self.0, slot.index(), attribute.0)),
        }
    }

    /// Removes a string attribute of the function or the call itself.
    pub fn remove_text_attribute(self, key: &str) {
        let (index, start, length) = (Slot::Function.index(), key.as_ptr().cast(), key.len() as u32);
        match self.is_call() {
            true => ffi!(LLVMRemoveCallSiteStringAttribute(self.0, index, start, length)),
            false => ffi!(self.is_function() => LLVMRemoveStringAttributeAtIndex(self.0, index, start, length)),
        }
    }

    pub fn remove_attribute(self, slot: Slot, keyword: &str) {
        match self.is_call() {
            _ if self.attribute(slot, keyword).is_none() => {}
            true => ffi!(LLVMRemoveCallSiteEnumAttribute(self.0, slot.index(), kind(keyword))),
            false => ffi!(LLVMRemoveEnumAttributeAtIndex(self.0, slot.index(), kind(keyword))),
        }
    }
}
