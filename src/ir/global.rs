//! Functions, global variables and aliases.

use super::{Block, Linkage, Opcode, Slot, Type, Value, Visibility};
use inkwell::llvm_sys::LLVMUnnamedAddr;
use inkwell::llvm_sys::comdat::*;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::target::*;
use inkwell::values::FunctionValue;
use std::ffi::{CStr, CString};

impl<'c> Value<'c> {
    pub fn to_function(self) -> FunctionValue<'c> {
        // SAFETY: it is a function.
        unsafe { FunctionValue::new(self.raw_if(Self::is_function)) }.expect("the handle is not null")
    }

    pub fn is_declaration(self) -> bool {
        // SAFETY: it is a global.
        unsafe { LLVMIsDeclaration(self.raw_if(Self::is_global)) != 0 }
    }

    /// The type of the function or variable, rather than of its address.
    pub fn value_type(self) -> Type<'c> {
        // SAFETY: it is a global.
        Type::new(unsafe { LLVMGlobalGetValueType(self.raw_if(Self::is_global)) })
    }

    pub fn parameters(self) -> Vec<Self> {
        // SAFETY: both walk the parameters of a function.
        unsafe { Self::list(LLVMGetFirstParam(self.raw_if(Self::is_function)), LLVMGetNextParam) }
    }

    pub fn parameter(self, index: u32) -> Option<Self> {
        // SAFETY: it is a function, and is asked only for a parameter that it has.
        unsafe {
            (index < LLVMCountParams(self.raw_if(Self::is_function)))
                .then(|| Self::new(LLVMGetParam(self.raw(), index)))
        }
    }

    /// Whether a function has a label whose address is taken.
    pub fn has_block_address(self) -> bool {
        self.blocks().into_iter().any(|block| block.as_value().each_user().any(Self::is_constant))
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
        // SAFETY: it is a function. A declaration gives null.
        Block::new(unsafe { LLVMGetFirstBasicBlock(self.raw_if(Self::is_function)) })
    }

    /// A function's first instruction that is no `alloca`.
    pub fn after_allocas(self) -> Self {
        let mut code = std::iter::successors(self.entry().first(), |one| one.next());
        code.find(|one| !one.is(Opcode::LLVMAlloca)).unwrap_or(self.entry().terminator())
    }

    /// Adds an empty block at the end of a function.
    pub fn add_block(self) -> Block<'c> {
        // SAFETY: it is a function of that context.
        Block::new(unsafe {
            LLVMAppendBasicBlockInContext(self.ty().context(), self.raw_if(Self::is_function), c"".as_ptr())
        })
    }

    pub fn blocks(self) -> Vec<Block<'c>> {
        // SAFETY: both walk the blocks of a function.
        unsafe {
            let first = Block::maybe(LLVMGetFirstBasicBlock(self.raw_if(Self::is_function)));
            std::iter::successors(first, |block| Block::maybe(LLVMGetNextBasicBlock(block.raw()))).collect()
        }
    }

    pub fn instructions(self) -> Vec<Self> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    pub fn initialiser(self) -> Option<Self> {
        // SAFETY: only a variable is asked. A declaration gives null.
        self.is_variable().then(|| Self::maybe_loose(unsafe { LLVMGetInitializer(self.raw()) })).flatten()
    }

    /// The outermost struct in a variable, and its field, that starts so many bytes in.
    pub(super) fn field_at(self, mut offset: u64) -> Option<(Type<'c>, usize)> {
        let mut ty = Some(self.value_type()).filter(|ty| ty.is_sized())?;
        // SAFETY: a variable is in a module. The types in it have sizes, and only a struct is asked for a field, at an
        // offset that is within it.
        unsafe {
            let layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(self.raw_if(Self::is_variable)));
            while offset > 0 && offset < LLVMABISizeOfType(layout, ty.raw()) {
                if !ty.is_struct() {
                    ty = ty.element().filter(|_| ty.is_array())?;
                    offset %= LLVMABISizeOfType(layout, ty.raw());
                    continue;
                }
                let index = LLVMElementAtOffset(layout, ty.raw(), offset);
                offset -= LLVMOffsetOfElement(layout, ty.raw(), index);
                if offset == 0 {
                    return Some((ty, index as usize));
                }
                ty = ty.field(index as usize)?;
            }
        }
        None
    }

    pub fn set_initialiser(self, value: Self) {
        assert!(value.is_constant() && value.ty() == self.value_type());
        // SAFETY: it is a variable, and gets a constant of its type.
        unsafe { LLVMSetInitializer(self.raw_if(Self::is_variable), value.raw()) }
    }

    pub fn is_read_only(self) -> bool {
        // SAFETY: only a variable is asked.
        self.is_variable() && unsafe { LLVMIsGlobalConstant(self.raw()) } != 0
    }

    pub fn set_read_only(self, on: bool) {
        // SAFETY: it is a variable.
        unsafe { LLVMSetGlobalConstant(self.raw_if(Self::is_variable), on.into()) }
    }

    pub fn is_thread_local(self) -> bool {
        // SAFETY: only a variable is asked.
        self.is_variable() && unsafe { LLVMIsThreadLocal(self.raw()) } != 0
    }

    pub fn set_externally_initialised(self) {
        // SAFETY: it is a variable.
        unsafe { LLVMSetExternallyInitialized(self.raw_if(Self::is_variable), 1) }
    }

    pub fn set_unnamed_address(self) {
        // SAFETY: it is a global.
        unsafe { LLVMSetUnnamedAddress(self.raw_if(Self::is_global), LLVMUnnamedAddr::LLVMGlobalUnnamedAddr) }
    }

    pub fn set_section(self, name: &CStr) {
        // SAFETY: it is a global with contents of its own, and LLVM copies the name.
        unsafe { LLVMSetSection(self.raw_if(Self::is_global_object), name.as_ptr()) }
    }

    pub fn section(self) -> Option<CString> {
        // SAFETY: it is a global. It gives null, or a name that ends in a NUL and lives as long as the context.
        unsafe {
            let name = LLVMGetSection(self.raw_if(Self::is_global));
            (!name.is_null()).then(|| CStr::from_ptr(name).into())
        }
    }

    pub(super) fn take_section(self, of: Self) {
        of.section().inspect(|name| self.set_section(name));
    }

    pub fn linkage(self) -> Linkage {
        // SAFETY: it is a global, and the adapter checks the answer.
        unsafe { LLVMGetLinkage(self.raw_if(Self::is_global)) }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        // SAFETY: it is a global.
        unsafe { LLVMSetLinkage(self.raw_if(Self::is_global), linkage) }
    }

    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    /// Whether its linkage or its visibility keeps another library from supplying it.
    pub fn binds_locally(self) -> bool {
        // SAFETY: it is a global, and the adapter checks the answer.
        self.is_local()
            || unsafe { LLVMGetVisibility(self.raw_if(Self::is_global)) } != Visibility::LLVMDefaultVisibility
    }

    pub fn set_visibility(self, visibility: Visibility) {
        // SAFETY: it is a global.
        unsafe { LLVMSetVisibility(self.raw_if(Self::is_global), visibility) }
    }

    /// A number that the members of one comdat share.
    pub fn comdat(self) -> Option<usize> {
        // SAFETY: only a global with contents of its own is asked.
        self.is_global_object().then(|| unsafe { LLVMGetComdat(self.raw()) }.addr()).filter(|&address| address != 0)
    }

    pub fn leave_comdat(self) {
        // SAFETY: it is a global with contents of its own, and null stands for no comdat.
        unsafe { LLVMSetComdat(self.raw_if(Self::is_global_object), std::ptr::null_mut()) }
    }

    /// Of a function or a call.
    pub fn convention(self) -> u32 {
        let get = if self.is_call() { LLVMGetInstructionCallConv } else { LLVMGetFunctionCallConv };
        // SAFETY: the function is that for its kind.
        unsafe { get(self.raw_if(|one| one.is_call() || one.is_function())) }
    }

    pub fn set_convention(self, number: u32) {
        let set = if self.is_call() { LLVMSetInstructionCallConv } else { LLVMSetFunctionCallConv };
        // SAFETY: the function is that for its kind.
        unsafe { set(self.raw_if(|one| one.is_call() || one.is_function()), number) }
    }

    pub fn set_collector(self, name: &CStr) {
        // SAFETY: it is a function, and LLVM copies the name.
        unsafe { LLVMSetGC(self.raw_if(Self::is_function), name.as_ptr()) }
    }

    /// Gives a new variable everything of `old` but its name, its uses and its address space.
    pub fn imitate(self, old: Self) {
        assert!(self.value_type() == old.value_type());
        let [to, from] = [self, old].map(|one| one.raw_if(Self::is_variable));
        // SAFETY: both are variables of one type, and each setter gets what its getter gave.
        unsafe {
            LLVMSetInitializer(to, LLVMGetInitializer(from));
            LLVMSetLinkage(to, LLVMGetLinkage(from));
            LLVMSetVisibility(to, LLVMGetVisibility(from));
            LLVMSetGlobalConstant(to, LLVMIsGlobalConstant(from));
            LLVMSetExternallyInitialized(to, LLVMIsExternallyInitialized(from));
            LLVMSetUnnamedAddress(to, LLVMGetUnnamedAddress(from));
            LLVMSetAlignment(to, LLVMGetAlignment(from));
            LLVMSetComdat(to, LLVMGetComdat(from));
        }
        self.take_section(old);
        self.take_metadata(old);
    }
}
