//! The owner of modules, types and metadata.

use super::liveness::Watch;
use super::strings::given;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use std::ffi::c_void;
use std::ptr::null_mut;

pub struct Context {
    pub(super) inner: inkwell::context::Context,
    _watch: Watch,
}

impl Context {
    pub fn create() -> Self {
        let inner = inkwell::context::Context::create();
        Self { _watch: Watch::new(inner.raw()), inner }
    }

    pub(super) fn raw(&self) -> LLVMContextRef {
        self.inner.raw()
    }

    /// From now on, only globals get names.
    pub(super) fn discard_value_names(&self) {
        // SAFETY: this only sets a flag of the context.
        unsafe { LLVMContextSetDiscardValueNames(self.raw(), 1) }
    }

    /// Runs `work` and gives what LLVM reported meanwhile. Left to itself, LLVM prints that and ends the process.
    pub(super) fn catching<T>(&self, work: impl FnOnce() -> T) -> (T, String) {
        extern "C" fn keep(info: LLVMDiagnosticInfoRef, report: *mut c_void) {
            // SAFETY: `report` is the string below, which nothing else touches while the handler is set. The
            // description is a new message.
            unsafe { (*report.cast::<String>()).push_str(&given(LLVMGetDiagInfoDescription(info))) }
        }
        // It is on the heap, where it stays valid even if `work` panics and leaves the handler set.
        let report = Box::into_raw(Box::<String>::default());
        // SAFETY: the handler takes its argument for what it is.
        unsafe { LLVMContextSetDiagnosticHandler(self.raw(), Some(keep), report.cast()) };
        let result = work();
        // SAFETY: without the handler, nothing else points to the box.
        unsafe {
            LLVMContextSetDiagnosticHandler(self.raw(), None, null_mut());
            (result, *Box::from_raw(report))
        }
    }
}
