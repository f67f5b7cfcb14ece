//! Atomic instructions.

use super::{Builder, Opcode, Type, Value};
use inkwell::llvm_sys::core::*;
pub use inkwell::llvm_sys::{LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as Operation};

impl<'c> Value<'c> {
    fn is_atomic_access(self) -> bool {
        self.address().is_some() && self.is_atomic()
    }

    /// The type in memory, if this is an atomic load or store, an `atomicrmw` or a `cmpxchg`.
    pub fn atomic_type(self) -> Option<Type<'c>> {
        if !self.is_atomic_access() {
            return None;
        }
        Some(match self.opcode()? {
            Opcode::LLVMLoad => self.ty(),
            Opcode::LLVMStore => self.operand(0).ty(),
            _ => self.operand(1).ty(),
        })
    }

    /// Of an `atomicrmw`.
    pub fn atomic_operation(self) -> Option<Operation> {
        // SAFETY: only an `atomicrmw` is asked.
        self.is(Opcode::LLVMAtomicRMW).then(|| unsafe { LLVMGetAtomicRMWBinOp(self.raw()) })
    }

    /// Of an atomic access. For a `cmpxchg`, the ordering on success.
    pub fn ordering(self) -> Ordering {
        let (access, is_exchange) = (self.raw_if(Self::is_atomic_access), self.is(Opcode::LLVMAtomicCmpXchg));
        // SAFETY: the first takes a `cmpxchg`, and the second any other access.
        unsafe { if is_exchange { LLVMGetCmpXchgSuccessOrdering(access) } else { LLVMGetOrdering(access) } }
    }

    fn sync_scope(self) -> u32 {
        // SAFETY: it is atomic.
        unsafe { LLVMGetAtomicSyncScopeID(self.raw_if(Self::is_atomic_access)) }
    }

    /// Whether it is a fence that orders accesses only within its own thread.
    pub fn is_signal_fence(self) -> bool {
        // SAFETY: only a fence is asked.
        self.is(Opcode::LLVMFence) && unsafe { LLVMIsAtomicSingleThread(self.raw()) } != 0
    }

    /// Whether an atomic access names no `syncscope`, and so holds across the whole system.
    pub fn has_system_scope(self) -> bool {
        // SAFETY: the name is empty, as its length says.
        self.sync_scope() == unsafe { LLVMGetSyncScopeID(self.ty().context(), c"".as_ptr(), 0) }
    }
}

impl<'c> Builder<'c> {
    /// An atomic load in the scope of the atomic access `like`.
    pub fn atomic_load(&self, ty: Type<'c>, address: Value<'c>, ordering: Ordering, like: Value<'c>) -> Value<'c> {
        assert!(ordering != Ordering::LLVMAtomicOrderingNotAtomic);
        let load = self.load(ty, address);
        // SAFETY: it is a load, and is atomic by the time that it gets a scope.
        unsafe {
            LLVMSetOrdering(load.raw(), ordering);
            LLVMSetAtomicSyncScopeID(load.raw(), like.sync_scope());
        }
        load
    }

    /// A `cmpxchg` in the scope of the atomic access `like`, with its ordering on success.
    pub fn compare_exchange(&self, address: Value<'c>, old: Value<'c>, new: Value<'c>, like: Value<'c>) -> Value<'c> {
        let relaxed = Ordering::LLVMAtomicOrderingMonotonic;
        let success = if like.ordering() == Ordering::LLVMAtomicOrderingUnordered { relaxed } else { like.ordering() };
        assert!(address.ty().is_pointer() && old.ty() == new.ty() && old.ty().is_sized());
        let [address, old, new] = [address, old, new].map(Value::raw);
        // SAFETY: both values have one type with a size, and the orderings are ones that a `cmpxchg` can have.
        Value::new(unsafe {
            LLVMBuildAtomicCmpXchgSyncScope(self.raw(), address, old, new, success, relaxed, like.sync_scope())
        })
    }
}
