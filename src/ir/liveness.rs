//! Makes the handles of values weak: once LLVM may have freed a value, to use its handle is a panic.
//!
//! LLVM frees more than it is asked to. To replace a global rebuilds the constants that name it, and a pass or the linker
//! frees what it likes. So neither a borrow nor a list of things to erase later can keep a value alive. Instead, all
//! that an operation can free is first [`expire`]d, and an address is good again once LLVM hands it out as a value.
//! If that is another value by then, each wrapper still checks its kind.
//!
//! Handles and contexts stay on their thread.

use foldhash::fast::FixedState;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMValueRef};
use std::cell::{Cell, RefCell};
use std::collections::HashSet;

thread_local! {
    /// How often uses have been freed or moved. While it is 0, nothing has expired.
    static GENERATION: Cell<u64> = const { Cell::new(0) };
    static EXPIRED: RefCell<HashSet<LLVMValueRef, FixedState>> = RefCell::default();
    /// Values that wrap other values as metadata. They can go with those, and are on no list of uses.
    static WRAPPERS: RefCell<Vec<LLVMValueRef>> = RefCell::default();
    /// The constant arrays that have handles, each with its context.
    static ARRAYS: RefCell<HashSet<(LLVMContextRef, LLVMValueRef), FixedState>> = RefCell::default();
    static CONTEXTS: Cell<usize> = const { Cell::new(0) };
}

pub fn generation() -> u64 {
    GENERATION.get()
}

/// To be called before LLVM gets the chance to free these values, or any use.
pub fn expire(values: impl IntoIterator<Item = LLVMValueRef>) {
    GENERATION.set(GENERATION.get() + 1);
    EXPIRED.with_borrow_mut(|expired| expired.extend(values.into_iter().chain(WRAPPERS.take())));
}

/// Notes a value that is to expire whenever another does.
pub fn expire_with_any(wrapper: LLVMValueRef) {
    WRAPPERS.with_borrow_mut(|wrappers| wrappers.push(wrapper));
}

pub fn note_array(context: LLVMContextRef, array: LLVMValueRef) {
    ARRAYS.with_borrow_mut(|arrays| arrays.insert((context, array)));
}

/// Those of a context that have been noted, and have not expired.
pub fn arrays(context: LLVMContextRef) -> Vec<LLVMValueRef> {
    ARRAYS.with_borrow_mut(|arrays| {
        arrays.retain(|&(_, array)| is_alive(array));
        arrays.iter().filter(|one| one.0 == context).map(|one| one.1).collect()
    })
}

/// Notes an address that LLVM has just handed out.
pub fn renew(value: LLVMValueRef) {
    if generation() > 0 {
        EXPIRED.with_borrow_mut(|expired| expired.remove(&value));
    }
}

pub fn is_alive(value: LLVMValueRef) -> bool {
    generation() == 0 || !EXPIRED.with_borrow(|expired| expired.contains(&value))
}

/// Each context holds one. When the last has gone, so have all handles, and what has expired can be forgotten.
pub struct Watch(LLVMContextRef);

impl Watch {
    pub fn new(context: LLVMContextRef) -> Self {
        CONTEXTS.set(CONTEXTS.get() + 1);
        Self(context)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        CONTEXTS.set(CONTEXTS.get() - 1);
        ARRAYS.with_borrow_mut(|arrays| arrays.retain(|one| one.0 != self.0));
        if CONTEXTS.get() == 0 {
            GENERATION.set(0);
            drop((EXPIRED.take(), WRAPPERS.take()));
        }
    }
}
