//! Instructions.

use super::{Block, Opcode, Slot, Type, Value, borrowed};
use crate::catalog::Flag;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::values::InstructionValue;
use std::path::PathBuf;

impl<'c> Value<'c> {
    /// Of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        match self.is_instruction() {
            true => Some(ffi!(LLVMGetInstructionOpcode(self.0))),
            false => self.is_expression().then(|| ffi!(LLVMGetConstOpcode(self.0))),
        }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn to_instruction(self) -> InstructionValue<'c> {
        ffi!(self.is_instruction() => InstructionValue::new(self.0))
    }

    pub fn block(self) -> Block<'c> {
        Block::new(ffi!(self.is_instruction() => LLVMGetInstructionParent(self.0)))
    }

    /// The function that holds an instruction or an argument.
    pub fn function(self) -> Self {
        if self.is_argument() { Self::new(ffi!(LLVMGetParamParent(self.0))) } else { self.block().function() }
    }

    pub fn next(self) -> Option<Self> {
        Self::maybe(ffi!(self.is_instruction() => LLVMGetNextInstruction(self.0)))
    }

    pub fn previous(self) -> Option<Self> {
        Self::maybe(ffi!(self.is_instruction() => LLVMGetPreviousInstruction(self.0)))
    }

    /// The first instruction that can use this one's result.
    pub fn following(self) -> Self {
        match self.next() {
            Some(next) if !next.is(Opcode::LLVMPHI) => next,
            Some(_) => self.block().start(),
            None => self.block().successors()[0].start(),
        }
    }

    /// Erases an instruction. Any use that is left becomes poison.
    pub fn erase(self) {
        if self.each_user().next().is_some() {
            self.replace_uses(self.ty().poison());
        }
        ffi!(self.is_instruction() => LLVMInstructionEraseFromParent(self.0));
    }

    /// A `call` or an `invoke`.
    pub fn is_call(self) -> bool {
        self.is(Opcode::LLVMCall) || self.is(Opcode::LLVMInvoke)
    }

    pub fn callee(self) -> Self {
        Self::new(ffi!(self.is_call() => LLVMGetCalledValue(self.0)))
    }

    pub fn set_callee(self, callee: Self) {
        self.set_operand(self.operands().len() as u32 - 1, callee);
    }

    pub fn call_type(self) -> Type<'c> {
        Type::new(ffi!(self.is_call() => LLVMGetCalledFunctionType(self.0)))
    }

    pub fn arguments(self) -> Vec<Self> {
        (0..ffi!(self.is_call() => LLVMGetNumArgOperands(self.0))).map(|index| self.operand(index)).collect()
    }

    /// Whether it calls a function whose name starts so.
    pub fn calls(self, prefix: &str) -> bool {
        let mut length = 0;
        let name = self.is_call().then(|| ffi!(LLVMGetValueName2(self.callee().0, &mut length)));
        name.is_some_and(|name| borrowed(name, length.min(prefix.len())) == prefix.as_bytes())
    }

    pub fn is_indirect_call(self) -> bool {
        self.is_call() && !self.callee().is_constant() && !self.callee().is_inline_assembly()
    }

    pub fn is_must_tail(self) -> bool {
        self.is(Opcode::LLVMCall)
            && ffi!(LLVMGetTailCallKind(self.0)) == inkwell::llvm_sys::LLVMTailCallKind::LLVMTailCallKindMustTail
    }

    /// The condition of a branch that has one, of a switch or of a select.
    pub fn condition(self) -> Option<Self> {
        match self.opcode()? {
            Opcode::LLVMBr => (ffi!(LLVMIsConditional(self.0)) != 0).then(|| Self::new(ffi!(LLVMGetCondition(self.0)))),
            Opcode::LLVMSwitch | Opcode::LLVMSelect => Some(self.operand(0)),
            _ => None,
        }
    }

    /// Where a `switch` goes for a value, unless that is its default.
    pub fn case_for(self, value: Self) -> Option<Block<'c>> {
        let successors = self.block().successors();
        let is_it = |&index: &usize| {
            ffi!(self.is(Opcode::LLVMSwitch) => LLVMGetSwitchCaseValue(self.0, index as u32)) == value.0
        };
        (1..successors.len()).find(is_it).map(|index| successors[index])
    }

    pub fn set_successor(self, index: usize, block: Block<'c>) {
        let exists = self.is_terminator() && index < self.block().successors().len();
        ffi!(exists => LLVMSetSuccessor(self.0, index as u32, block.0));
    }

    /// Whether it starts a block that is entered by unwinding.
    pub fn is_pad(self) -> bool {
        use Opcode::*;
        matches!(self.opcode(), Some(LLVMLandingPad | LLVMCatchPad | LLVMCleanupPad | LLVMCatchSwitch))
    }

    /// The address that a load, a store or an atomic operation accesses.
    pub fn address(self) -> Option<Self> {
        match self.opcode()? {
            Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => Some(self.operand(0)),
            Opcode::LLVMStore => Some(self.operand(1)),
            _ => None,
        }
    }

    /// A load that nothing but its result depends on.
    pub fn is_plain_load(self) -> bool {
        self.is(Opcode::LLVMLoad) && ffi!(LLVMGetVolatile(self.0) == 0 && LLVMIsAtomic(self.0) == 0)
    }

    /// An atomic access, or a fence.
    pub fn is_atomic(self) -> bool {
        self.is_instruction() && ffi!(LLVMIsAtomic(self.0)) != 0
    }

    /// Whether an `fcmp` has a predicate that no operator of C has, such as `uno`.
    pub fn tests_for_nan(self) -> bool {
        use inkwell::llvm_sys::LLVMRealPredicate::*;
        let predicate = ffi!(self.is(Opcode::LLVMFCmp) => LLVMGetFCmpPredicate(self.0));
        !matches!(predicate, LLVMRealOEQ | LLVMRealUNE | LLVMRealOLT | LLVMRealOLE | LLVMRealOGT | LLVMRealOGE)
    }

    /// What a call may do to memory, as `memory(…)` keeps it: for each kind of memory, a bit to read and one to write.
    pub fn memory_effects(self) -> u64 {
        let of = |owner: Self| owner.attribute(Slot::Function, "memory").and_then(|effects| effects.number());
        let callee = Some(self.callee()).filter(|callee| callee.is_function());
        of(self).unwrap_or(u64::MAX) & callee.and_then(of).unwrap_or(u64::MAX)
    }

    pub fn allocated_type(self) -> Type<'c> {
        Type::new(ffi!(self.is(Opcode::LLVMAlloca) => LLVMGetAllocatedType(self.0)))
    }

    /// The source element type of a GEP.
    pub fn source_type(self) -> Type<'c> {
        Type::new(ffi!(self.is(Opcode::LLVMGetElementPtr) => LLVMGetGEPSourceElementType(self.0)))
    }

    fn has_alignment(self) -> bool {
        self.is_global_object() || self.is(Opcode::LLVMAlloca) || self.address().is_some()
    }

    pub fn alignment(self) -> u32 {
        ffi!(self.has_alignment() => LLVMGetAlignment(self.0))
    }

    pub fn set_alignment(self, bytes: u32) {
        ffi!(self.has_alignment() && bytes.is_power_of_two() => LLVMSetAlignment(self.0, bytes));
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Self, Block<'c>)> {
        let one = |index| (self.operand(index), Block::new(ffi!(LLVMGetIncomingBlock(self.0, index))));
        (0..ffi!(self.is(Opcode::LLVMPHI) => LLVMCountIncoming(self.0))).map(one).collect()
    }

    pub fn add_incoming(self, mut value: Self, mut from: Block<'c>) {
        ffi!(self.is(Opcode::LLVMPHI) => LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1));
    }

    pub fn takes(self, flag: Flag) -> bool {
        use Opcode::*;
        let Some(opcode) = self.opcode().filter(|_| self.is_instruction()) else { return false };
        match flag {
            Flag::NoUnsignedWrap | Flag::NoSignedWrap => matches!(opcode, LLVMAdd | LLVMSub | LLVMMul | LLVMShl),
            Flag::Exact => matches!(opcode, LLVMUDiv | LLVMSDiv | LLVMLShr | LLVMAShr),
            Flag::Disjoint => opcode == LLVMOr,
            // The top bit of a `bool` is its value.
            Flag::NonNegative => {
                matches!(opcode, LLVMZExt | LLVMUIToFP) && self.operand(0).ty().scalar().bits() != Some(1)
            }
            Flag::SameSign => opcode == LLVMICmp,
            Flag::FastMath(_) => ffi!(LLVMCanValueUseFastMathFlags(self.0)) != 0,
        }
    }

    pub fn has(self, flag: Flag) -> bool {
        self.takes(flag)
            && match flag {
                Flag::NoUnsignedWrap => ffi!(LLVMGetNUW(self.0)) != 0,
                Flag::NoSignedWrap => ffi!(LLVMGetNSW(self.0)) != 0,
                Flag::Exact => ffi!(LLVMGetExact(self.0)) != 0,
                Flag::Disjoint => ffi!(LLVMGetIsDisjoint(self.0)) != 0,
                Flag::NonNegative => ffi!(LLVMGetNNeg(self.0)) != 0,
                Flag::SameSign => ffi!(LLVMGetICmpSameSign(self.0)) != 0,
                Flag::FastMath(bits) => ffi!(LLVMGetFastMathFlags(self.0)) & bits == bits,
            }
    }

    pub fn set(self, flag: Flag) {
        ffi!(self.takes(flag) => match flag {
            Flag::NoUnsignedWrap => LLVMSetNUW(self.0, 1),
            Flag::NoSignedWrap => LLVMSetNSW(self.0, 1),
            Flag::Exact => LLVMSetExact(self.0, 1),
            Flag::Disjoint => LLVMSetIsDisjoint(self.0, 1),
            Flag::NonNegative => LLVMSetNNeg(self.0, 1),
            Flag::SameSign => LLVMSetICmpSameSign(self.0, 1),
            Flag::FastMath(bits) => LLVMSetFastMathFlags(self.0, LLVMGetFastMathFlags(self.0) | bits),
        });
    }

    /// The folder, file, line and column that the line table gives an instruction.
    pub fn source_position(self) -> Option<(PathBuf, String, u32, u32)> {
        let line = Some(ffi!(self.is_instruction() => LLVMGetDebugLocLine(self.0))).filter(|&line| line > 0)?;
        let text = |start, length: u32| String::from_utf8_lossy(&borrowed(start, length as usize)).into_owned();
        let (mut folder_length, mut file_length) = (0, 0);
        let folder = ffi!(LLVMGetDebugLocDirectory(self.0, &mut folder_length));
        let file = ffi!(LLVMGetDebugLocFilename(self.0, &mut file_length));
        Some((text(folder, folder_length).into(), text(file, file_length), line, ffi!(LLVMGetDebugLocColumn(self.0))))
    }

    /// Changes the line of an instruction that has one.
    pub fn set_line(self, line: u32) {
        let old = ffi!(self.is_instruction() => LLVMInstructionGetDebugLoc(self.0));
        if !old.is_null() {
            let (scope, inlined_at) = (ffi!(LLVMDILocationGetScope(old)), ffi!(LLVMDILocationGetInlinedAt(old)));
            ffi!(LLVMInstructionSetDebugLoc(
                self.0,
                LLVMDIBuilderCreateDebugLocation(self.ty().context(), line, 0, scope, inlined_at)
            ));
        }
    }

    /// The tags of a call's operand bundles.
    pub fn bundle_tags(self) -> Vec<Vec<u8>> {
        let tag = |index| {
            let (bundle, mut length) = (ffi!(LLVMGetOperandBundleAtIndex(self.0, index)), 0);
            let tag = borrowed(ffi!(LLVMGetOperandBundleTag(bundle, &mut length)), length);
            ffi!(LLVMDisposeOperandBundle(bundle));
            tag
        };
        (0..if self.is_call() { ffi!(LLVMGetNumOperandBundles(self.0)) } else { 0 }).map(tag).collect()
    }

    pub fn forget_source_position(self) {
        ffi!(self.is_instruction() => LLVMInstructionSetDebugLoc(self.0, std::ptr::null_mut()));
    }

    pub fn take_source_position(self, of: Self) {
        let both = self.is_instruction() && of.is_instruction();
        ffi!(both => LLVMInstructionSetDebugLoc(self.0, LLVMInstructionGetDebugLoc(of.0)));
    }
}
