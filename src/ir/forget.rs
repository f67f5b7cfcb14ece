//! Takes the traces of an edit out of the debug information.

use super::debug::{DebugNode, Declaration};
use super::{Metadata, Module, Value};
use crate::llvm;
use crate::release::Feature;
use inkwell::llvm_sys::debuginfo::LLVMMetadataKind;
use std::collections::HashSet;

/// The operands of a `DICompileUnit` that list the types of casts, and the globals.
const RETAINED_TYPES: u32 = 5;
const GLOBALS: u32 = 6;
/// The operand of a `DILocalVariable` that is its name.
const NAME: u32 = 1;

impl<'c> Module<'c> {
    /// Shortens the list that is an operand of each compile unit. No other list may have something that `goes`.
    fn shorten(&self, operand: u32, goes: impl Fn(&Metadata<'c>) -> bool) {
        for unit in self.named_metadata("llvm.dbg.cu") {
            let lists = unit.operands().into_iter().map(Metadata::operands);
            for mut list in lists.filter(|list| list.iter().any(&goes)) {
                list.retain(|one| !goes(one));
                unit.set_operand(operand, (!list.is_empty()).then(|| self.node(&list)));
            }
        }
    }

    /// For variables that would outlive their globals.
    pub(super) fn forget_variables(&self, gone: &HashSet<Metadata<'c>>) {
        self.shorten(GLOBALS, |one| gone.contains(one));
    }

    /// For a `_BitInt(…)` of 65 to 128 bits that is kept only because something was cast to it.
    pub fn forget_retained_integer(&self, name: &str) {
        let is_named = |ty: DebugNode| match llvm::release().has(Feature::BitIntNames) {
            true => ty.name() == name,
            false => ty.name() == "_BitInt" && (9..=16).contains(&ty.size()),
        };
        self.shorten(RETAINED_TYPES, |&one| {
            matches!(one.kind(), LLVMMetadataKind::LLVMDIBasicTypeMetadataKind) && is_named(DebugNode(one))
        });
    }
}

impl Value<'_> {
    /// Takes the names that start with `prefix` off the variables that a function's first block declares.
    pub fn unname_variables(self, prefix: &str) {
        for Declaration { variable, .. } in self.declarations() {
            if variable.operands().iter().any(|part| part.text().is_some_and(|text| text.starts_with(prefix))) {
                variable.set_operand(NAME, None);
            }
        }
    }
}
