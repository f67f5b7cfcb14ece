//! Tells the address that a reference holds from the value of a pointer. The IR loads both as a `ptr`.

use super::{Written, openmp};
use crate::ir::{Opcode, Slot, Value, pointer};
use crate::llvm;
use crate::release::Feature;

/// Clang says of a reference, and of no pointer, that it is not null and is aligned. Older releases say nothing.
pub fn is_marked(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMLoad) && ["nonnull", "align"].iter().any(|kind| instruction.metadata(kind).is_some())
}

/// Whether a local is bound once and then only read, as a reference is.
fn is_like_reference(slot: Value) -> bool {
    let mut others = slot.each_user().filter(|&user| !user.is(Opcode::LLVMLoad) && !pointer::is_bookkeeping(user));
    let (Some(store), None) = (others.next(), others.next()) else { return false };
    if store.address() != Some(slot) {
        return false;
    }
    // Every release marks a parameter that is one.
    let has = |index, keyword| slot.function().attribute(Slot::Parameter(index), keyword).is_some();
    store.operand(0).parameter_index().is_none_or(|index| has(index, "align") || has(index, "nonnull"))
}

impl<'c> Written<'c> {
    /// Whether a value is known to be the address that a reference holds.
    pub fn is_reference(&self, value: Value<'c>) -> bool {
        value.is(Opcode::LLVMLoad) && self.body(value.function()).references.contains(&value)
    }

    /// Whether a value may be one, and this release does not show it.
    pub fn may_hide_reference(&self, value: Value<'c>) -> bool {
        let is_candidate = value.is(Opcode::LLVMLoad) && value.ty().is_pointer() && value.name().is_empty();
        if llvm::release().has(Feature::MarksReferences) || !is_candidate {
            return false;
        }
        // The annotation of a field that is a reference comes after the load. C has references only in OpenMP's code.
        if value.operand(0).calls("llvm.ptr.annotation.") || !self.is_cxx && !openmp::is_outlined(value.function()) {
            return false;
        }
        // No element of an array is a reference, nor what a pointer points to.
        let address = pointer::plain(value.operand(0));
        match address.is(Opcode::LLVMAlloca) {
            true => *self.bound_once.borrow_mut().entry(address).or_insert_with(|| is_like_reference(address)),
            false => address.is_constant() || pointer::field(address).is_some(),
        }
    }

    pub fn may_be_reference(&self, value: Value<'c>) -> bool {
        self.is_reference(value) || self.may_hide_reference(value)
    }
}
