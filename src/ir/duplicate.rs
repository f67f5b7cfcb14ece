//! Copies a function, which the C API cannot.

use super::{Builder, Linkage, Metadata, Module, Opcode, Slot, Value};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::LLVMMetadataRef;
use std::collections::HashMap;
use std::ptr::null_mut;

/// Operands of a `DISubprogram`.
const TYPE: usize = 4;
const UNIT: usize = 5;

impl<'c> Module<'c> {
    /// An internal function that does what `old` does. The address of none of its blocks may be taken.
    ///
    /// A subprogram describes only one function. So a debugger sees the copy as an artificial function that has `old`
    /// inlined, with its lines and without its variables.
    pub fn duplicate(&self, old: Value<'c>, name: &str) -> Value<'c> {
        let new = self.declare(name, old.value_type());
        new.set_linkage(Linkage::LLVMInternalLinkage);
        new.set_convention(old.convention());
        new.take_section(old);
        let parameters = (0..old.parameters().len() as u32).map(Slot::Parameter);
        for slot in parameters.chain([Slot::Function, Slot::Result]) {
            old.attributes(slot).into_iter().for_each(|attribute| new.add_attribute(slot, attribute));
        }
        // SAFETY: both are functions, and each setter gets what its getter gave.
        unsafe {
            LLVMSetAlignment(new.raw(), LLVMGetAlignment(old.raw()));
            LLVMSetGC(new.raw(), LLVMGetGC(old.raw()));
            if LLVMHasPersonalityFn(old.raw()) != 0 {
                LLVMSetPersonalityFn(new.raw(), LLVMGetPersonalityFn(old.raw()));
            }
        }
        let call_site = self.describe_copy(old, new);

        let blocks: HashMap<_, _> = old.blocks().into_iter().map(|block| (block, new.add_block())).collect();
        let mut copies: HashMap<_, _> = old.parameters().into_iter().zip(new.parameters()).collect();
        copies.extend(blocks.iter().map(|(old, new)| (old.as_value(), new.as_value())));
        let code: Vec<_> = old.instructions().into_iter().filter(|one| !one.calls("llvm.dbg.")).collect();
        for &instruction in &code {
            copies.insert(instruction, Builder::at_end(blocks[&instruction.block()]).copy(instruction));
        }
        for value in old.parameters().into_iter().chain(old.blocks().into_iter().map(|one| one.as_value())) {
            copies[&value].set_name(&value.name());
        }
        let mut loops = HashMap::new();
        for instruction in code {
            let (copy, copy_of) = (copies[&instruction], |value| copies.get(&value).copied());
            copy.set_name(&instruction.name());
            copy.take_inlined_position(instruction, call_site);
            if instruction.is(Opcode::LLVMPHI) {
                for (value, from) in instruction.incoming() {
                    copy.add_incoming(copy_of(value).unwrap_or(value), blocks[&from]);
                }
                continue;
            }
            for (index, operand) in (0..).zip(instruction.operands()) {
                copy_of(operand).inspect(|&operand| copy.set_operand(index, operand));
            }
            if let Some(id) = instruction.metadata("llvm.loop") {
                // Its other operands are itself, and places in the old subprogram.
                let properties: Vec<_> = id.operands().into_iter().filter(|one| one.name().is_some()).collect();
                copy.set_metadata("llvm.loop", Some(*loops.entry(id).or_insert_with(|| self.identity(&properties))));
            }
        }
        new
    }

    /// Gives `new` a subprogram if `old` has one. Returns the place in it at which `old` counts as inlined, or null.
    fn describe_copy(&self, old: Value<'c>, new: Value<'c>) -> LLVMMetadataRef {
        let Some(original) = old.metadata("dbg") else { return null_mut() };
        let (slots, name) = (original.slots(), new.name());
        // SAFETY: the attachment of a function is a subprogram, and its operand `TYPE` is a subroutine type or null. The
        // builder is used only here, and the name has its length.
        unsafe {
            let (builder, file) = (LLVMCreateDIBuilder(self.raw()), LLVMDIScopeGetFile(original.raw()));
            let (text, length, ty) = (name.as_ptr().cast(), name.len(), slots[TYPE].map_or(null_mut(), Metadata::raw));
            let flags = LLVMDIFlagArtificial;
            let own = LLVMDIBuilderCreateFunction(builder, file, text, length, text, 0, file, 0, ty, 1, 1, 0, flags, 1);
            LLVMDIBuilderFinalizeSubprogram(builder, own);
            LLVMDisposeDIBuilder(builder);
            Metadata::new(own, self.context()).set_operand(UNIT as u32, slots[UNIT]);
            LLVMSetSubprogram(new.raw(), own);
            LLVMDIBuilderCreateDebugLocation(self.context(), 0, 0, own, null_mut())
        }
    }
}
