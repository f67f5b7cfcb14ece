//! Functions, global variables and aliases.

use super::{Block, Linkage, Opcode, Slot, Type, Value, Visibility};
use inkwell::llvm_sys::LLVMUnnamedAddr;
use inkwell::llvm_sys::comdat::*;
use inkwell::llvm_sys::core::*;
use inkwell::values::FunctionValue;
use std::ffi::CStr;

impl<'c> Value<'c> {
    pub fn to_function(self) -> FunctionValue<'c> {
        ffi!(self.is_function() => FunctionValue::new(self.0)).expect("the handle is not null")
    }

    pub fn is_declaration(self) -> bool {
        ffi!(self.is_global() => LLVMIsDeclaration(self.0)) != 0
    }

    /// The type of the function or variable, rather than of its address.
    pub fn value_type(self) -> Type<'c> {
        Type::new(ffi!(self.is_global() => LLVMGlobalGetValueType(self.0)))
    }

    pub fn parameters(self) -> Vec<Self> {
        Self::list(ffi!(self.is_function() => LLVMGetFirstParam(self.0)), |one| ffi!(LLVMGetNextParam(one.0)))
    }

    pub fn parameter(self, index: u32) -> Option<Self> {
        let count = ffi!(self.is_function() => LLVMCountParams(self.0));
        (index < count).then(|| Self::new(ffi!(LLVMGetParam(self.0, index))))
    }

    pub fn is_coroutine(self) -> bool {
        self.attribute(Slot::Function, "presplitcoroutine").is_some()
    }

    /// The parameter through which a function returns its result in memory. It may follow `this`.
    pub fn result_slot(self) -> Option<Self> {
        let mut leading = (0..2).zip(self.parameters());
        leading.find(|&(index, _)| self.attribute(Slot::Parameter(index), "sret").is_some()).map(|(_, slot)| slot)
    }

    /// Which parameter an argument is.
    pub fn parameter_index(self) -> Option<u32> {
        let all = self.is_argument().then(|| self.function().parameters())?;
        all.iter().position(|&one| one == self).map(|index| index as u32)
    }

    pub fn entry(self) -> Block<'c> {
        Block::new(ffi!(self.is_function() => LLVMGetFirstBasicBlock(self.0)))
    }

    /// A function's first instruction that is no `alloca`.
    pub fn after_allocas(self) -> Self {
        let mut code = std::iter::successors(self.entry().first(), |one| one.next());
        code.find(|one| !one.is(Opcode::LLVMAlloca)).unwrap_or(self.entry().terminator())
    }

    /// Gives a declaration its first block.
    pub fn add_entry(self) -> Block<'c> {
        Block::new(ffi!(self.is_function() => LLVMAppendBasicBlockInContext(self.ty().context(), self.0, c"".as_ptr())))
    }

    pub fn blocks(self) -> Vec<Block<'c>> {
        let first = Block::maybe(ffi!(self.is_function() => LLVMGetFirstBasicBlock(self.0)));
        std::iter::successors(first, |block| Block::maybe(ffi!(LLVMGetNextBasicBlock(block.0)))).collect()
    }

    pub fn instructions(self) -> Vec<Self> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    pub fn initialiser(self) -> Option<Self> {
        self.is_variable().then(|| Self::maybe(ffi!(LLVMGetInitializer(self.0)))).flatten()
    }

    pub fn set_initialiser(self, value: Self) {
        let fits = self.is_variable() && value.is_constant() && value.ty() == self.value_type();
        ffi!(fits => LLVMSetInitializer(self.0, value.0));
    }

    pub fn is_read_only(self) -> bool {
        self.is_variable() && ffi!(LLVMIsGlobalConstant(self.0)) != 0
    }

    pub fn set_read_only(self, on: bool) {
        ffi!(self.is_variable() => LLVMSetGlobalConstant(self.0, on.into()));
    }

    pub fn is_thread_local(self) -> bool {
        self.is_variable() && ffi!(LLVMIsThreadLocal(self.0)) != 0
    }

    pub fn set_externally_initialised(self) {
        ffi!(self.is_variable() => LLVMSetExternallyInitialized(self.0, 1));
    }

    pub fn set_unnamed_address(self) {
        ffi!(self.is_global() => LLVMSetUnnamedAddress(self.0, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr));
    }

    pub fn set_section(self, name: &CStr) {
        ffi!(self.is_global_object() => LLVMSetSection(self.0, name.as_ptr()));
    }

    pub fn linkage(self) -> Linkage {
        ffi!(self.is_global() => LLVMGetLinkage(self.0))
    }

    pub fn set_linkage(self, linkage: Linkage) {
        ffi!(self.is_global() => LLVMSetLinkage(self.0, linkage));
    }

    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    /// Whether its linkage or its visibility keeps another library from supplying it.
    pub fn binds_locally(self) -> bool {
        self.is_local() || ffi!(self.is_global() => LLVMGetVisibility(self.0)) != Visibility::LLVMDefaultVisibility
    }

    pub fn set_visibility(self, visibility: Visibility) {
        ffi!(self.is_global() => LLVMSetVisibility(self.0, visibility));
    }

    /// A number that the members of one comdat share.
    pub fn comdat(self) -> Option<usize> {
        self.is_global_object().then(|| ffi!(LLVMGetComdat(self.0)).addr()).filter(|&address| address != 0)
    }

    pub fn leave_comdat(self) {
        ffi!(self.is_global_object() => LLVMSetComdat(self.0, std::ptr::null_mut()));
    }

    /// Of a function or a call.
    pub fn convention(self) -> u32 {
        match self.is_call() {
            true => ffi!(LLVMGetInstructionCallConv(self.0)),
            false => ffi!(self.is_function() => LLVMGetFunctionCallConv(self.0)),
        }
    }

    pub fn set_convention(self, number: u32) {
        match self.is_call() {
            true => ffi!(LLVMSetInstructionCallConv(self.0, number)),
            false => ffi!(self.is_function() => LLVMSetFunctionCallConv(self.0, number)),
        }
    }

    pub fn set_collector(self, name: &CStr) {
        ffi!(self.is_function() => LLVMSetGC(self.0, name.as_ptr()));
    }

    /// Gives a new variable everything of `old` but its name, its uses and its address space.
    pub fn imitate(self, old: Self) {
        ffi!(self.is_variable() && old.is_variable() && self.value_type() == old.value_type() => {
            LLVMSetInitializer(self.0, LLVMGetInitializer(old.0));
            LLVMSetLinkage(self.0, LLVMGetLinkage(old.0));
            LLVMSetVisibility(self.0, LLVMGetVisibility(old.0));
            LLVMSetGlobalConstant(self.0, LLVMIsGlobalConstant(old.0));
            LLVMSetExternallyInitialized(self.0, LLVMIsExternallyInitialized(old.0));
            LLVMSetUnnamedAddress(self.0, LLVMGetUnnamedAddress(old.0));
            LLVMSetAlignment(self.0, LLVMGetAlignment(old.0));
            LLVMSetComdat(self.0, LLVMGetComdat(old.0));
            let section = LLVMGetSection(old.0);
            if !section.is_null() {
                LLVMSetSection(self.0, section);
            }
        });
        self.take_metadata(old);
    }

    /// Erases a function or a variable. Any use that is left becomes poison.
    pub fn erase_global(self) {
        // LLVM drops unused constants by itself. Replacing a use in one would copy it, however long it is.
        if self.is_used() {
            self.replace_uses(self.ty().poison());
        }
        match self.is_function() {
            true => ffi!(LLVMDeleteFunction(self.0)),
            false => ffi!(self.is_variable() => LLVMDeleteGlobal(self.0)),
        }
    }
}
