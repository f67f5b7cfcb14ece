//! Makes instructions.

use super::{Block, Module, Opcode, Slot, Type, Value};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::{LLVMInlineAsmDialect, LLVMIntPredicate};
use std::ffi::c_char;
use std::ptr::null_mut;

enum Position<'c> {
    End(Block<'c>),
    Before(Value<'c>),
}

pub struct Builder<'c> {
    builder: LLVMBuilderRef,
    position: Position<'c>,
    /// The source position of new instructions, or null.
    location: LLVMMetadataRef,
}

const UNNAMED: *const c_char = c"".as_ptr();

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // SAFETY: it is this one's own.
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

impl<'c> Builder<'c> {
    fn new(block: Block<'c>, position: Position<'c>) -> Self {
        // SAFETY: the context outlives the builder.
        let builder = unsafe { LLVMCreateBuilderInContext(block.as_value().ty().context()) };
        Self { builder, position, location: null_mut() }
    }

    pub fn at_end(block: Block<'c>) -> Self {
        Self::new(block, Position::End(block))
    }

    /// New instructions get the source position of `instruction`.
    pub fn before(instruction: Value<'c>) -> Self {
        Self::new(instruction.block(), Position::Before(instruction)).at_line_of(instruction)
    }

    pub fn at_line_of(mut self, instruction: Value<'c>) -> Self {
        self.location = instruction.location();
        self
    }

    /// LLVM's builder, ready to insert. It is placed anew each time, since its own position would dangle after an edit.
    pub(super) fn raw(&self) -> LLVMBuilderRef {
        self.raw_at_line(self.location)
    }

    fn raw_at_line(&self, location: LLVMMetadataRef) -> LLVMBuilderRef {
        // SAFETY: the position is alive and in a function, and a location lives as long as its context.
        unsafe {
            match self.position {
                Position::End(block) => LLVMPositionBuilderAtEnd(self.builder, block.raw()),
                Position::Before(next) => LLVMPositionBuilderBefore(self.builder, next.raw_if(Value::is_instruction)),
            }
            LLVMSetCurrentDebugLocation2(self.builder, location);
        }
        self.builder
    }

    fn call_as(&self, ty: Type<'c>, callee: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        assert!(ty.takes(arguments.len()));
        let mut list = Value::raw_list(arguments);
        // SAFETY: the type is that of a function with so many parameters. The verifier checks their types.
        Value::new(unsafe {
            LLVMBuildCall2(self.raw(), ty.raw(), callee.raw(), list.as_mut_ptr(), list.len() as u32, UNNAMED)
        })
    }

    pub fn call(&self, function: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let call = self.call_as(function.value_type(), function, arguments);
        call.set_convention(function.convention());
        call
    }

    /// `asm volatile("" : : "X"(operand))`.
    pub fn empty_assembly(&self, module: &Module<'c>, operand: Value<'c>) -> Value<'c> {
        let (ty, dialect) = (module.void().function(&[operand.ty()]), LLVMInlineAsmDialect::LLVMInlineAsmDialectATT);
        // SAFETY: the one constraint is for the one parameter, and each string has its length.
        let assembly = unsafe { LLVMGetInlineAsm(ty.raw(), c"".as_ptr(), 0, c"X".as_ptr(), 1, 1, 0, dialect, 0) };
        self.call_as(ty, Value::new(assembly), &[operand])
    }

    /// A call like `old`, with more operand bundles. It is an `invoke` if it is given where to go on and to unwind.
    pub fn call_like(
        &self,
        old: Value<'c>,
        bundles: &[(Vec<u8>, Vec<Value<'c>>)],
        edges: Option<[Block<'c>; 2]>,
    ) -> Value<'c> {
        let call = self.call_without_flags(old, bundles, edges);
        call.take_fast_math(old);
        call
    }

    fn call_without_flags(
        &self,
        old: Value<'c>,
        bundles: &[(Vec<u8>, Vec<Value<'c>>)],
        edges: Option<[Block<'c>; 2]>,
    ) -> Value<'c> {
        let (ty, callee, mut arguments) =
            (old.call_type().raw(), old.callee().raw(), Value::raw_list(&old.arguments()));
        let (list, count) = (arguments.as_mut_ptr(), arguments.len() as u32);
        // SAFETY: the type, the callee and the arguments are those of a call. Each bundle is a new copy, which the
        // builder copies again before it is freed.
        let call = Value::new(unsafe {
            let own =
                (0..LLVMGetNumOperandBundles(old.raw())).map(|index| LLVMGetOperandBundleAtIndex(old.raw(), index));
            let new = bundles.iter().map(|(tag, values)| {
                let mut values = Value::raw_list(values);
                LLVMCreateOperandBundle(tag.as_ptr().cast(), tag.len(), values.as_mut_ptr(), values.len() as u32)
            });
            let mut all: Vec<_> = own.chain(new).collect();
            let (builder, bundles, length) = (self.raw(), all.as_mut_ptr(), all.len() as u32);
            let call = match edges.map(|edges| edges.map(Block::raw)) {
                Some([on, unwind]) => LLVMBuildInvokeWithOperandBundles(
                    builder, ty, callee, list, count, on, unwind, bundles, length, UNNAMED,
                ),
                None => LLVMBuildCallWithOperandBundles(builder, ty, callee, list, count, bundles, length, UNNAMED),
            };
            all.into_iter().for_each(|bundle| LLVMDisposeOperandBundle(bundle));
            call
        });
        call.set_convention(old.convention());
        for slot in [Slot::Function, Slot::Result].into_iter().chain((0..count).map(Slot::Parameter)) {
            old.attributes(slot).into_iter().for_each(|attribute| call.add_attribute(slot, attribute));
        }
        call.take_metadata(old);
        if old.is(Opcode::LLVMCall) && edges.is_none() {
            // SAFETY: both are `call` instructions.
            unsafe { LLVMSetTailCallKind(call.raw(), LLVMGetTailCallKind(old.raw())) }
        }
        call.take_source_position(old);
        call
    }

    /// The same operation as one that takes fast-math flags, with none of them. It may fold to a constant.
    pub fn without_fast_math(&self, old: Value<'c>) -> Value<'c> {
        use Opcode::*;
        let operand = |index| old.operand(index).raw();
        match old.opcode().expect("it is an instruction") {
            LLVMCall => self.call_without_flags(old, &[], None),
            LLVMPHI => {
                let phi = self.phi(old.ty());
                old.incoming().into_iter().for_each(|(value, from)| phi.add_incoming(value, from));
                phi
            }
            // SAFETY: the operands are those of an instruction of this kind.
            LLVMFNeg => Value::new(unsafe { LLVMBuildFNeg(self.raw(), operand(0), UNNAMED) }),
            // SAFETY: so are these, and the predicate.
            LLVMFCmp => Value::new(unsafe {
                LLVMBuildFCmp(self.raw(), LLVMGetFCmpPredicate(old.raw()), operand(0), operand(1), UNNAMED)
            }),
            LLVMSelect => {
                // SAFETY: so are these.
                Value::new(unsafe { LLVMBuildSelect(self.raw(), operand(0), operand(1), operand(2), UNNAMED) })
            }
            opcode if old.is_cast() => self.cast(opcode, old.operand(0), old.ty()),
            opcode => self.binary(opcode, old.operand(0), old.operand(1)),
        }
    }

    /// A copy of an instruction with the same operands. A phi comes without its incoming values.
    pub fn copy(&self, old: Value<'c>) -> Value<'c> {
        if old.is(Opcode::LLVMPHI) {
            let phi = self.phi(old.ty());
            phi.take_fast_math(old);
            return phi;
        }
        let (builder, old) = (self.raw(), old.raw_if(Value::is_instruction));
        // SAFETY: the copy of an instruction is in no block yet.
        unsafe {
            let new = LLVMInstructionClone(old);
            LLVMInsertIntoBuilder(builder, new);
            Value::new(new)
        }
    }

    /// Moves an instruction here, keeping its name and source position.
    pub fn take(&self, instruction: Value<'c>) {
        assert!(!matches!(self.position, Position::Before(next) if next == instruction));
        let (name, builder) = (instruction.name(), self.raw_at_line(instruction.location()));
        // SAFETY: it is an instruction and not the builder's position, and is without a block only between the calls.
        unsafe {
            LLVMInstructionRemoveFromParent(instruction.raw());
            LLVMInsertIntoBuilder(builder, instruction.raw());
        }
        instruction.set_name(&name);
    }

    pub fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        // SAFETY: the type has a size, and so an alignment to look up.
        Value::new(unsafe { LLVMBuildAlloca(self.raw(), ty.raw_if(Type::is_sized), UNNAMED) })
    }

    pub fn load(&self, ty: Type<'c>, address: Value<'c>) -> Value<'c> {
        // SAFETY: the type has a size, and so an alignment to look up.
        Value::new(unsafe { LLVMBuildLoad2(self.raw(), ty.raw_if(Type::is_sized), address.raw(), UNNAMED) })
    }

    pub fn store(&self, value: Value<'c>, address: Value<'c>) -> Value<'c> {
        // SAFETY: the value has a size, and so an alignment to look up.
        Value::new(unsafe { LLVMBuildStore(self.raw(), value.raw_if(|value| value.ty().is_sized()), address.raw()) })
    }

    pub fn gep(&self, ty: Type<'c>, address: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        assert!(address.ty().is_pointer() && ty.can_be_indexed(indices));
        let mut list = Value::raw_list(indices);
        // SAFETY: each index selects something in the type.
        Value::new(unsafe {
            LLVMBuildGEP2(self.raw(), ty.raw(), address.raw(), list.as_mut_ptr(), list.len() as u32, UNNAMED)
        })
    }

    /// Folds a constant, and leaves a value of the right type alone.
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        use Opcode::*;
        let is_ordinary = (LLVMTrunc as u32..=LLVMBitCast as u32).contains(&(opcode as u32));
        assert!(is_ordinary || matches!(opcode, LLVMAddrSpaceCast | LLVMPtrToAddr));
        // SAFETY: the opcode is a cast's. The verifier checks the types.
        Value::new(unsafe { LLVMBuildCast(self.raw(), opcode, value.raw(), ty.raw(), UNNAMED) })
    }

    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let is_binary = (Opcode::LLVMAdd as u32..=Opcode::LLVMXor as u32).contains(&(opcode as u32));
        assert!(is_binary && left.ty() == right.ty());
        // SAFETY: the opcode is a binary operator's, and the operands have one type.
        Value::new(unsafe { LLVMBuildBinOp(self.raw(), opcode, left.raw(), right.raw(), UNNAMED) })
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        assert!(value.ty().is_sized());
        // SAFETY: any such value can be frozen.
        Value::new(unsafe { LLVMBuildFreeze(self.raw(), value.raw(), UNNAMED) })
    }

    pub fn equal(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.compare(LLVMIntPredicate::LLVMIntEQ, left, right)
    }

    /// As unsigned numbers.
    pub fn is_below(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.compare(LLVMIntPredicate::LLVMIntULT, left, right)
    }

    fn compare(&self, predicate: LLVMIntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert!(left.ty() == right.ty());
        // SAFETY: the operands have one type.
        Value::new(unsafe { LLVMBuildICmp(self.raw(), predicate, left.raw(), right.raw(), UNNAMED) })
    }

    pub fn extract(&self, aggregate: Value<'c>, index: usize) -> Value<'c> {
        let aggregate = aggregate.raw_if(|value| value.ty().field(index).is_some());
        // SAFETY: it is a struct with that field.
        Value::new(unsafe { LLVMBuildExtractValue(self.raw(), aggregate, index as u32, UNNAMED) })
    }

    /// `extractelement`.
    pub fn lane(&self, vector: Value<'c>, index: Value<'c>) -> Value<'c> {
        assert!(vector.ty().lanes().is_some() && index.ty().bits().is_some());
        // SAFETY: they are a vector and an integer.
        Value::new(unsafe { LLVMBuildExtractElement(self.raw(), vector.raw(), index.raw(), UNNAMED) })
    }

    /// `insertelement`.
    pub fn with_lane(&self, vector: Value<'c>, index: Value<'c>, value: Value<'c>) -> Value<'c> {
        assert!(vector.ty().lanes().is_some() && vector.ty().scalar() == value.ty() && index.ty().bits().is_some());
        // SAFETY: they are a vector, an element for it and an integer.
        Value::new(unsafe { LLVMBuildInsertElement(self.raw(), vector.raw(), value.raw(), index.raw(), UNNAMED) })
    }

    pub fn phi(&self, ty: Type<'c>) -> Value<'c> {
        // SAFETY: the type is only stored.
        Value::new(unsafe { LLVMBuildPhi(self.raw(), ty.raw(), UNNAMED) })
    }

    pub fn jump(&self, to: Block<'c>) -> Value<'c> {
        // SAFETY: the target is a block.
        Value::new(unsafe { LLVMBuildBr(self.raw(), to.raw()) })
    }

    pub fn branch(&self, condition: Value<'c>, yes: Block<'c>, no: Block<'c>) -> Value<'c> {
        let condition = condition.raw_if(|value| value.ty().bits() == Some(1));
        // SAFETY: the condition is an `i1`, and the targets are blocks.
        Value::new(unsafe { LLVMBuildCondBr(self.raw(), condition, yes.raw(), no.raw()) })
    }

    pub fn ret(&self, value: Option<Value<'c>>) -> Value<'c> {
        // SAFETY: the value is only stored. The verifier checks its type.
        Value::new(unsafe {
            value.map_or_else(|| LLVMBuildRetVoid(self.raw()), |one| LLVMBuildRet(self.raw(), one.raw()))
        })
    }
}
