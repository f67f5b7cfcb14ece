//! Makes instructions.

use super::{Block, Module, Opcode, Slot, Type, Value};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::{LLVMInlineAsmDialect, LLVMIntPredicate};
use std::ffi::c_char;
use std::marker::PhantomData;

pub struct Builder<'c>(pub(super) LLVMBuilderRef, PhantomData<&'c ()>);

const UNNAMED: *const c_char = c"".as_ptr();

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        ffi!(LLVMDisposeBuilder(self.0));
    }
}

impl<'c> Builder<'c> {
    pub fn at_end(block: Block<'c>) -> Self {
        let builder = Self(ffi!(LLVMCreateBuilderInContext(block.as_value().ty().context())), PhantomData);
        ffi!(LLVMPositionBuilderAtEnd(builder.0, block.0));
        builder
    }

    /// New instructions get the source position of `instruction`.
    pub fn before(instruction: Value<'c>) -> Self {
        let builder = Self::at_end(instruction.block());
        ffi!(LLVMPositionBuilderBefore(builder.0, instruction.0));
        builder.at_line_of(instruction)
    }

    pub fn at_line_of(self, instruction: Value<'c>) -> Self {
        ffi!(instruction.is_instruction() => LLVMSetCurrentDebugLocation2(self.0, LLVMInstructionGetDebugLoc(instruction.0)));
        self
    }

    pub fn call(&self, function: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let (ty, list, count) = (function.value_type(), Value::raw_list(arguments), arguments.len() as u32);
        let call =
            Value::new(ffi!(function.is_function() => LLVMBuildCall2(self.0, ty.0, function.0, list, count, UNNAMED)));
        call.set_convention(function.convention());
        call
    }

    /// `asm volatile("" : : "X"(operand))`.
    pub fn empty_assembly(&self, module: &Module<'c>, operand: Value<'c>) -> Value<'c> {
        let (ty, dialect) = (module.void().function(&[operand.ty()]).0, LLVMInlineAsmDialect::LLVMInlineAsmDialectATT);
        let assembly = ffi!(LLVMGetInlineAsm(ty, c"".as_ptr(), 0, c"X".as_ptr(), 1, 1, 0, dialect, 0));
        Value::new(ffi!(LLVMBuildCall2(self.0, ty, assembly, Value::raw_list(&[operand]), 1, UNNAMED)))
    }

    /// A call like `old`, with more operand bundles. It is an `invoke` if it is given where to go on and to unwind.
    pub fn call_like(
        &self,
        old: Value<'c>,
        bundles: &[(Vec<u8>, Vec<Value<'c>>)],
        edges: Option<[Block<'c>; 2]>,
    ) -> Value<'c> {
        let (ty, callee, arguments) = (old.call_type().0, old.callee().0, old.arguments());
        let own =
            (0..ffi!(LLVMGetNumOperandBundles(old.0))).map(|index| ffi!(LLVMGetOperandBundleAtIndex(old.0, index)));
        let new = bundles.iter().map(|(tag, values)| {
            ffi!(LLVMCreateOperandBundle(tag.as_ptr().cast(), tag.len(), Value::raw_list(values), values.len() as u32))
        });
        let mut all: Vec<_> = own.chain(new).collect();
        let (list, count, bundles, bundle_count) =
            (Value::raw_list(&arguments), arguments.len() as u32, all.as_mut_ptr(), all.len() as u32);
        let call = Value::new(ffi!(match edges {
            Some([on, unwind]) => {
                LLVMBuildInvokeWithOperandBundles(
                    self.0,
                    ty,
                    callee,
                    list,
                    count,
                    on.0,
                    unwind.0,
                    bundles,
                    bundle_count,
                    UNNAMED,
                )
            }
            None => LLVMBuildCallWithOperandBundles(self.0, ty, callee, list, count, bundles, bundle_count, UNNAMED),
        }));
        all.into_iter().for_each(|bundle| ffi!(LLVMDisposeOperandBundle(bundle)));
        call.set_convention(old.convention());
        for slot in [Slot::Function, Slot::Result].into_iter().chain((0..count).map(Slot::Parameter)) {
            old.attributes(slot).into_iter().for_each(|attribute| call.add_attribute(slot, attribute));
        }
        call.take_metadata(old);
        if old.is(Opcode::LLVMCall) && edges.is_none() {
            ffi!(LLVMSetTailCallKind(call.0, LLVMGetTailCallKind(old.0)));
        }
        copy_fast_math(old, call);
        call.take_source_position(old);
        call
    }

    /// A copy of an instruction with the same operands. A phi comes without its incoming values.
    pub fn copy(&self, old: Value<'c>) -> Value<'c> {
        if old.is(Opcode::LLVMPHI) {
            let phi = self.phi(old.ty());
            copy_fast_math(old, phi);
            return phi;
        }
        let new = Value::new(ffi!(old.is_instruction() => LLVMInstructionClone(old.0)));
        ffi!(LLVMInsertIntoBuilder(self.0, new.0));
        new
    }

    /// Moves an instruction here, keeping its name and source position.
    pub fn take(&self, instruction: Value<'c>) {
        let name = instruction.name();
        ffi!(instruction.is_instruction() => {
            LLVMSetCurrentDebugLocation2(self.0, LLVMInstructionGetDebugLoc(instruction.0));
            LLVMInstructionRemoveFromParent(instruction.0);
            LLVMInsertIntoBuilder(self.0, instruction.0);
        });
        instruction.set_name(&name);
    }

    pub fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        Value::new(ffi!(ty.is_sized() => LLVMBuildAlloca(self.0, ty.0, UNNAMED)))
    }

    pub fn load(&self, ty: Type<'c>, address: Value<'c>) -> Value<'c> {
        Value::new(ffi!(ty.is_sized() => LLVMBuildLoad2(self.0, ty.0, address.0, UNNAMED)))
    }

    pub fn store(&self, value: Value<'c>, address: Value<'c>) -> Value<'c> {
        Value::new(ffi!(value.ty().is_sized() => LLVMBuildStore(self.0, value.0, address.0)))
    }

    pub fn gep(&self, ty: Type<'c>, address: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        let (list, count) = (Value::raw_list(indices), indices.len() as u32);
        Value::new(ffi!(ty.is_sized() => LLVMBuildGEP2(self.0, ty.0, address.0, list, count, UNNAMED)))
    }

    /// Folds a constant, and leaves a value of the right type alone.
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildCast(self.0, opcode, value.0, ty.0, UNNAMED)))
    }

    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        Value::new(ffi!(left.ty() == right.ty() => LLVMBuildBinOp(self.0, opcode, left.0, right.0, UNNAMED)))
    }

    pub fn equal(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        Value::new(
            ffi!(left.ty() == right.ty() => LLVMBuildICmp(self.0, LLVMIntPredicate::LLVMIntEQ, left.0, right.0, UNNAMED)),
        )
    }

    pub fn extract(&self, aggregate: Value<'c>, index: usize) -> Value<'c> {
        let fits = index < aggregate.ty().fields().len();
        Value::new(ffi!(fits => LLVMBuildExtractValue(self.0, aggregate.0, index as u32, UNNAMED)))
    }

    /// `extractelement`.
    pub fn lane(&self, vector: Value<'c>, index: Value<'c>) -> Value<'c> {
        let fits = vector.ty().lanes().is_some() && index.ty().bits().is_some();
        Value::new(ffi!(fits => LLVMBuildExtractElement(self.0, vector.0, index.0, UNNAMED)))
    }

    /// `insertelement`.
    pub fn with_lane(&self, vector: Value<'c>, index: Value<'c>, value: Value<'c>) -> Value<'c> {
        let fits = vector.ty().lanes().is_some() && vector.ty().scalar() == value.ty() && index.ty().bits().is_some();
        Value::new(ffi!(fits => LLVMBuildInsertElement(self.0, vector.0, value.0, index.0, UNNAMED)))
    }

    pub fn phi(&self, ty: Type<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildPhi(self.0, ty.0, UNNAMED)))
    }

    pub fn jump(&self, to: Block<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildBr(self.0, to.0)))
    }

    pub fn branch(&self, condition: Value<'c>, yes: Block<'c>, no: Block<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildCondBr(self.0, condition.0, yes.0, no.0)))
    }

    pub fn ret(&self, value: Option<Value<'c>>) -> Value<'c> {
        Value::new(ffi!(value.map_or_else(|| LLVMBuildRetVoid(self.0), |value| LLVMBuildRet(self.0, value.0))))
    }
}

fn copy_fast_math(old: Value, new: Value) {
    if ffi!(LLVMCanValueUseFastMathFlags(old.0) != 0 && LLVMCanValueUseFastMathFlags(new.0) != 0) {
        ffi!(LLVMSetFastMathFlags(new.0, LLVMGetFastMathFlags(old.0)));
    }
}
