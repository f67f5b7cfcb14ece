//! Atomic instructions.

use super::{Builder, Opcode, Type, Value};
use inkwell::llvm_sys::core::*;
pub use inkwell::llvm_sys::{LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as Operation};

impl<'c> Value<'c> {
    /// The type in memory, if this is an atomic load or store, an `atomicrmw` or a `cmpxchg`.
    pub fn atomic_type(self) -> Option<Type<'c>> {
        self.address()?;
        if ffi!(LLVMIsAtomic(self.0)) == 0 {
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
        self.is(Opcode::LLVMAtomicRMW).then(|| ffi!(LLVMGetAtomicRMWBinOp(self.0)))
    }

    /// Of an atomic access. For a `cmpxchg`, the ordering on success.
    pub fn ordering(self) -> Ordering {
        match self.is(Opcode::LLVMAtomicCmpXchg) {
            true => ffi!(LLVMGetCmpXchgSuccessOrdering(self.0)),
            false => ffi!(self.atomic_type().is_some() => LLVMGetOrdering(self.0)),
        }
    }

    fn sync_scope(self) -> u32 {
        ffi!(self.atomic_type().is_some() => LLVMGetAtomicSyncScopeID(self.0))
    }

    /// Whether it is a fence that orders accesses only within its own thread.
    pub fn is_signal_fence(self) -> bool {
        self.is(Opcode::LLVMFence) && ffi!(LLVMIsAtomicSingleThread(self.0)) != 0
    }

    /// Whether an atomic access names no `syncscope`, and so holds across the whole system.
    pub fn has_system_scope(self) -> bool {
        self.sync_scope() == ffi!(LLVMGetSyncScopeID(self.ty().context(), c"".as_ptr(), 0))
    }
}

impl<'c> Builder<'c> {
    /// An atomic load in the scope of the atomic access `like`.
    pub fn atomic_load(&self, ty: Type<'c>, address: Value<'c>, ordering: Ordering, like: Value<'c>) -> Value<'c> {
        let load = self.load(ty, address);
        ffi!(LLVMSetOrdering(load.0, ordering));
        ffi!(load.atomic_type().is_some() => LLVMSetAtomicSyncScopeID(load.0, like.sync_scope()));
        load
    }

    /// A `cmpxchg` in the scope of the atomic access `like`, with its ordering on success.
    pub fn compare_exchange(&self, address: Value<'c>, old: Value<'c>, new: Value<'c>, like: Value<'c>) -> Value<'c> {
        let relaxed = Ordering::LLVMAtomicOrderingMonotonic;
        let success = if like.ordering() == Ordering::LLVMAtomicOrderingUnordered { relaxed } else { like.ordering() };
        let fits = address.ty().is_pointer() && old.ty() == new.ty();
        Value::new(ffi!(fits => {
            LLVMBuildAtomicCmpXchgSyncScope(self.0, address.0, old.0, new.0, success, relaxed, like.sync_scope())
        }))
    }
}
