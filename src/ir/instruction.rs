//! Instructions.

use super::strings::{lent, lent_text};
use super::{Block, Metadata, Opcode, Slot, Type, Value, liveness};
use crate::catalog::Flag;
use crate::llvm;
use crate::release::Feature;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::values::InstructionValue;
use std::path::PathBuf;

impl<'c> Value<'c> {
    /// Of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        // SAFETY: each is asked of its own kind.
        unsafe {
            match self.is_instruction() {
                true => Some(LLVMGetInstructionOpcode(self.raw())),
                false => self.is_expression().then(|| LLVMGetConstOpcode(self.raw())),
            }
        }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn to_instruction(self) -> InstructionValue<'c> {
        // SAFETY: it is an instruction.
        unsafe { InstructionValue::new(self.raw_if(Self::is_instruction)) }
    }

    pub fn block(self) -> Block<'c> {
        // SAFETY: it is an instruction.
        Block::new(unsafe { LLVMGetInstructionParent(self.raw_if(Self::is_instruction)) })
    }

    /// The function that holds an instruction or an argument.
    pub fn function(self) -> Self {
        // SAFETY: only an argument is asked.
        if self.is_argument() { Self::new(unsafe { LLVMGetParamParent(self.raw()) }) } else { self.block().function() }
    }

    pub fn next(self) -> Option<Self> {
        // SAFETY: it is an instruction, and each is in a block.
        Self::maybe(unsafe { LLVMGetNextInstruction(self.raw_if(Self::is_instruction)) })
    }

    pub fn previous(self) -> Option<Self> {
        // SAFETY: it is an instruction, and each is in a block.
        Self::maybe(unsafe { LLVMGetPreviousInstruction(self.raw_if(Self::is_instruction)) })
    }

    /// The first instruction that can use this one's result.
    pub fn following(self) -> Self {
        match self.next() {
            Some(next) if !next.is(Opcode::LLVMPHI) => next,
            Some(_) => self.block().start(),
            None => self.block().successors()[0].start(),
        }
    }

    /// A `call` or an `invoke`.
    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Some(Opcode::LLVMCall | Opcode::LLVMInvoke))
    }

    pub fn callee(self) -> Self {
        // SAFETY: it is a call.
        Self::new(unsafe { LLVMGetCalledValue(self.raw_if(Self::is_call)) })
    }

    pub fn set_callee(self, callee: Self) {
        self.set_operand(self.operand_count() - 1, callee);
    }

    pub fn call_type(self) -> Type<'c> {
        // SAFETY: it is a call.
        Type::new(unsafe { LLVMGetCalledFunctionType(self.raw_if(Self::is_call)) })
    }

    pub fn arguments(self) -> Vec<Self> {
        // SAFETY: it is a call.
        let count = unsafe { LLVMGetNumArgOperands(self.raw_if(Self::is_call)) };
        (0..count).map(|index| self.operand(index)).collect()
    }

    /// Whether it calls a function whose name starts so.
    pub fn calls(self, prefix: &str) -> bool {
        self.is_call() && self.callee().name_starts_with(prefix)
    }

    pub fn is_indirect_call(self) -> bool {
        self.is_call() && !self.callee().is_constant() && !self.callee().is_inline_assembly()
    }

    pub fn is_must_tail(self) -> bool {
        use inkwell::llvm_sys::LLVMTailCallKind::LLVMTailCallKindMustTail;
        // SAFETY: only a `call` is asked.
        self.is(Opcode::LLVMCall) && unsafe { LLVMGetTailCallKind(self.raw()) } == LLVMTailCallKindMustTail
    }

    pub fn set_must_tail(self) {
        use inkwell::llvm_sys::LLVMTailCallKind::LLVMTailCallKindMustTail;
        // SAFETY: it is a `call`.
        unsafe { LLVMSetTailCallKind(self.raw_if(|one| one.is(Opcode::LLVMCall)), LLVMTailCallKindMustTail) }
    }

    /// The condition of a branch that has one, of a switch or of a select.
    pub fn condition(self) -> Option<Self> {
        match self.opcode()? {
            // SAFETY: it is a branch, and is asked for its condition only if it has one.
            Opcode::LLVMBr => unsafe {
                (LLVMIsConditional(self.raw()) != 0).then(|| Self::new(LLVMGetCondition(self.raw())))
            },
            Opcode::LLVMSwitch | Opcode::LLVMSelect => Some(self.operand(0)),
            _ => None,
        }
    }

    /// Where a `switch` goes for a value, unless that is its default.
    pub fn case_for(self, value: Self) -> Option<Block<'c>> {
        let (switch, successors) = (self.raw_if(|one| one.is(Opcode::LLVMSwitch)), self.block().successors());
        assert!(self == self.block().terminator());
        // SAFETY: each successor of a `switch` but the first is that of a case.
        let is_it = |&index: &usize| Self::new(unsafe { LLVMGetSwitchCaseValue(switch, index as u32) }) == value;
        (1..successors.len()).find(is_it).map(|index| successors[index])
    }

    pub fn set_successor(self, index: usize, block: Block<'c>) {
        let terminator = self.raw_if(Self::is_terminator);
        // SAFETY: it is a terminator, and has that successor.
        unsafe {
            assert!(index < LLVMGetNumSuccessors(terminator) as usize);
            LLVMSetSuccessor(terminator, index as u32, block.raw());
        }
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
        self.is(Opcode::LLVMLoad) && !self.is_volatile() && !self.is_atomic()
    }

    pub fn is_volatile(self) -> bool {
        // SAFETY: only an access is asked.
        self.address().is_some() && unsafe { LLVMGetVolatile(self.raw()) } != 0
    }

    /// An atomic access, or a fence.
    pub fn is_atomic(self) -> bool {
        // SAFETY: only an instruction is asked.
        self.is_instruction() && unsafe { LLVMIsAtomic(self.raw()) } != 0
    }

    /// Whether an `fcmp` has a predicate that no operator of C has, such as `uno`.
    pub fn tests_for_nan(self) -> bool {
        use inkwell::llvm_sys::LLVMRealPredicate::*;
        // SAFETY: it is an `fcmp`.
        let predicate = unsafe { LLVMGetFCmpPredicate(self.raw_if(|one| one.is(Opcode::LLVMFCmp))) };
        !matches!(predicate, LLVMRealOEQ | LLVMRealUNE | LLVMRealOLT | LLVMRealOLE | LLVMRealOGT | LLVMRealOGE)
    }

    /// What a call may do to memory, as `memory(…)` keeps it: for each kind of memory, a bit to read and one to write.
    pub fn memory_effects(self) -> u64 {
        let of = |owner: Self| owner.attribute(Slot::Function, "memory").and_then(|effects| effects.number());
        let callee = Some(self.callee()).filter(|callee| callee.is_function());
        of(self).unwrap_or(u64::MAX) & callee.and_then(of).unwrap_or(u64::MAX)
    }

    /// The index of an `extractvalue` that has one.
    pub fn sole_index(self) -> Option<u32> {
        let instruction = Some(self).filter(|one| one.is_instruction() && one.is(Opcode::LLVMExtractValue))?.raw();
        // SAFETY: it is an `extractvalue`, and its list has that one index.
        unsafe { (LLVMGetNumIndices(instruction) == 1).then(|| *LLVMGetIndices(instruction)) }
    }

    pub fn allocated_type(self) -> Type<'c> {
        // SAFETY: it is an `alloca`.
        Type::new(unsafe { LLVMGetAllocatedType(self.raw_if(|one| one.is(Opcode::LLVMAlloca))) })
    }

    /// The source element type of a GEP.
    pub fn source_type(self) -> Type<'c> {
        // SAFETY: it is a GEP. The function takes both the instruction and the expression.
        Type::new(unsafe { LLVMGetGEPSourceElementType(self.raw_if(|one| one.is(Opcode::LLVMGetElementPtr))) })
    }

    fn has_alignment(self) -> bool {
        self.is_function() || self.is_variable() || self.is(Opcode::LLVMAlloca) || self.address().is_some()
    }

    pub fn alignment(self) -> u32 {
        // SAFETY: it is of a kind that has one.
        unsafe { LLVMGetAlignment(self.raw_if(Self::has_alignment)) }
    }

    pub fn set_alignment(self, bytes: u32) {
        assert!(bytes.is_power_of_two());
        // SAFETY: it is of a kind that has one, and LLVM can keep this one as an exponent.
        unsafe { LLVMSetAlignment(self.raw_if(Self::has_alignment), bytes) }
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Self, Block<'c>)> {
        let phi = self.raw_if(|one| one.is(Opcode::LLVMPHI));
        // SAFETY: a phi has a block for each operand.
        let one = |index| (self.operand(index), Block::new(unsafe { LLVMGetIncomingBlock(phi, index) }));
        (0..self.operand_count()).map(one).collect()
    }

    pub fn add_incoming(self, value: Self, from: Block<'c>) {
        let (phi, mut value, mut from) = (self.raw_if(|one| one.is(Opcode::LLVMPHI)), value.raw(), from.raw());
        // To grow, a phi moves its uses.
        liveness::expire([]);
        // SAFETY: it is a phi, and each list has one entry.
        unsafe { LLVMAddIncoming(phi, &mut value, &mut from, 1) }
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
                let converts = opcode == LLVMUIToFP && llvm::release().has(Feature::NonNegativeConversions);
                (opcode == LLVMZExt || converts) && self.operand(0).ty().scalar().bits() != Some(1)
            }
            Flag::SameSign => opcode == LLVMICmp,
            // SAFETY: any value can be asked.
            Flag::FastMath(_) => 0 != unsafe { LLVMCanValueUseFastMathFlags(self.raw()) },
        }
    }

    pub fn has(self, flag: Flag) -> bool {
        // SAFETY: only an instruction that takes the flag is asked for it.
        self.takes(flag)
            && unsafe {
                match flag {
                    Flag::NoUnsignedWrap => LLVMGetNUW(self.raw()) != 0,
                    Flag::NoSignedWrap => LLVMGetNSW(self.raw()) != 0,
                    Flag::Exact => LLVMGetExact(self.raw()) != 0,
                    Flag::Disjoint => LLVMGetIsDisjoint(self.raw()) != 0,
                    Flag::NonNegative => LLVMGetNNeg(self.raw()) != 0,
                    Flag::SameSign => LLVMGetICmpSameSign(self.raw()) != 0,
                    Flag::FastMath(bits) => LLVMGetFastMathFlags(self.raw()) & bits == bits,
                }
            }
    }

    pub fn set(self, flag: Flag) {
        self.switch(flag, true);
    }

    /// The C API cannot clear a fast-math flag: see [`super::Builder::without_fast_math`].
    pub fn clear(self, flag: Flag) {
        assert!(!matches!(flag, Flag::FastMath(_)));
        self.switch(flag, false);
    }

    fn switch(self, flag: Flag, is_on: bool) {
        let (instruction, on) = (self.raw_if(|one| one.takes(flag)), is_on.into());
        // SAFETY: it takes the flag.
        unsafe {
            match flag {
                Flag::NoUnsignedWrap => LLVMSetNUW(instruction, on),
                Flag::NoSignedWrap => LLVMSetNSW(instruction, on),
                Flag::Exact => LLVMSetExact(instruction, on),
                Flag::Disjoint => LLVMSetIsDisjoint(instruction, on),
                Flag::NonNegative => LLVMSetNNeg(instruction, on),
                Flag::SameSign => LLVMSetICmpSameSign(instruction, on),
                Flag::FastMath(bits) => LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | bits),
            }
        }
    }

    pub(super) fn take_fast_math(self, of: Self) {
        if of.takes(Flag::FastMath(0)) && self.takes(Flag::FastMath(0)) {
            // SAFETY: both take these flags.
            unsafe { LLVMSetFastMathFlags(self.raw(), LLVMGetFastMathFlags(of.raw())) }
        }
    }

    /// The `DILocation` of an instruction, or null.
    pub(super) fn location(self) -> LLVMMetadataRef {
        // SAFETY: it is an instruction.
        unsafe { LLVMInstructionGetDebugLoc(self.raw_if(Self::is_instruction)) }
    }

    /// The folder, file, line and column that the line table gives an instruction.
    pub fn source_position(self) -> Option<(PathBuf, String, u32, u32)> {
        // SAFETY: it is a location.
        let has_line = !self.location().is_null() && unsafe { LLVMDILocationGetLine(self.location()) } > 0;
        has_line.then(|| self.source_positions().into_iter().next())?
    }

    /// The same for the instruction and then for each call that it has been inlined at.
    pub fn source_positions(self) -> Vec<(PathBuf, String, u32, u32)> {
        // SAFETY: it is a location or null.
        unsafe { positions(self.location()) }
    }

    /// For the latch of a loop, the position of the loop's keyword.
    pub fn loop_position(self) -> Option<(PathBuf, String, u32, u32)> {
        let start = self.loop_start()?.2;
        // SAFETY: it is a location.
        unsafe { positions(start.raw()) }.into_iter().next()
    }

    /// The loop's ID, and the first location in that with its index.
    fn loop_start(self) -> Option<(Metadata<'c>, usize, Metadata<'c>)> {
        let is_location =
            |one: &Metadata| one.is_node() && matches!(one.kind(), LLVMMetadataKind::LLVMDILocationMetadataKind);
        let id = self.metadata("llvm.loop")?;
        id.slots().into_iter().enumerate().find_map(|(index, slot)| Some((id, index, slot.filter(is_location)?)))
    }

    /// Takes the position of an instruction that has not been inlined, as if it were inlined at `call_site`.
    pub(super) fn take_inlined_position(self, of: Self, call_site: LLVMMetadataRef) {
        let old = of.location();
        // SAFETY: `old` is read only if it is a location, and the instruction gets a location or null.
        unsafe {
            let new = if old.is_null() || call_site.is_null() {
                call_site
            } else {
                let (line, column, scope) =
                    (LLVMDILocationGetLine(old), LLVMDILocationGetColumn(old), LLVMDILocationGetScope(old));
                let outer = LLVMDILocationGetInlinedAt(old);
                if outer.is_null() {
                    LLVMDIBuilderCreateDebugLocation(self.ty().context(), line, column, scope, call_site)
                } else {
                    call_site
                }
            };
            LLVMInstructionSetDebugLoc(self.raw_if(Self::is_instruction), new);
        }
    }

    /// Changes the line of an instruction that has one.
    pub fn set_line(self, line: u32) {
        let old = self.location();
        if !old.is_null() {
            // SAFETY: the old node is a location, and so is the new one.
            unsafe { LLVMInstructionSetDebugLoc(self.raw(), self.moved(old, line)) }
        }
    }

    /// The same for the start of the loop whose latch this is. Remarks about the loop then have that line.
    pub fn set_loop_line(self, line: u32) {
        if let Some((id, index, start)) = self.loop_start() {
            // SAFETY: it is a location.
            let new = unsafe { self.moved(start.raw(), line) };
            id.set_operand(index as u32, Some(Metadata::new(new, self.ty().context())));
        }
    }

    /// # Safety
    ///
    /// `old` must be a location.
    unsafe fn moved(self, old: LLVMMetadataRef, line: u32) -> LLVMMetadataRef {
        // SAFETY: the caller has seen to it.
        unsafe {
            let (scope, inlined_at) = (LLVMDILocationGetScope(old), LLVMDILocationGetInlinedAt(old));
            LLVMDIBuilderCreateDebugLocation(self.ty().context(), line, 0, scope, inlined_at)
        }
    }

    /// The tags of a call's operand bundles.
    pub fn bundle_tags(self) -> Vec<Vec<u8>> {
        if !self.is_call() {
            return Vec::new();
        }
        // SAFETY: it is a call with that many bundles. Each is a new copy, whose tag is copied before it is freed.
        unsafe {
            let tag = |index| {
                let bundle = LLVMGetOperandBundleAtIndex(self.raw(), index);
                let tag = lent(|length: &mut usize| LLVMGetOperandBundleTag(bundle, length));
                LLVMDisposeOperandBundle(bundle);
                tag.unwrap_or_default()
            };
            (0..LLVMGetNumOperandBundles(self.raw())).map(tag).collect()
        }
    }

    pub fn forget_source_position(self) {
        // SAFETY: it is an instruction, and null stands for no location.
        unsafe { LLVMInstructionSetDebugLoc(self.raw_if(Self::is_instruction), std::ptr::null_mut()) }
    }

    pub fn take_source_position(self, of: Self) {
        // SAFETY: it is an instruction, and gets a location or null.
        unsafe { LLVMInstructionSetDebugLoc(self.raw_if(Self::is_instruction), of.location()) }
    }
}

/// The position of a location, and of each call that it has been inlined at.
///
/// # Safety
///
/// It must be a `DILocation`, or null.
unsafe fn positions(mut location: LLVMMetadataRef) -> Vec<(PathBuf, String, u32, u32)> {
    let mut found = Vec::new();
    while !location.is_null() {
        // SAFETY: it is a location, and what it is inlined at is another or null. Each string comes with its length.
        unsafe {
            let (file, line) = (LLVMDIScopeGetFile(LLVMDILocationGetScope(location)), LLVMDILocationGetLine(location));
            if !file.is_null() && line > 0 {
                let folder = lent_text(|length: &mut u32| LLVMDIFileGetDirectory(file, length));
                let name = lent_text(|length: &mut u32| LLVMDIFileGetFilename(file, length));
                found.push((folder.into(), name, line, LLVMDILocationGetColumn(location)));
            }
            location = LLVMDILocationGetInlinedAt(location);
        }
    }
    found
}
