//! LLVM IR with what inkwell lacks: one handle for every kind of value, metadata, loops and the uses of a pointer.
//! Knows no directive and no carrier.
//!
//! As with inkwell, a handle lives as long as its context by type, and must not be used once what it names has been
//! erased.

/// Calls the C API, which casts its arguments without checking. The condition is the cast that the function makes.
macro_rules! ffi {
    ($call:expr) => {
        ffi!(true => $call)
    };
    ($precondition:expr => $call:expr) => {{
                // SAFETY: the handles are alive and of one context, and are of the kinds that the function takes, by their
        // Rust types or by the assertion. Each pointer goes with the length of the slice that it is taken from.
        #[allow(unsafe_code, unused_unsafe, clippy::macro_metavars_in_unsafe)]
        unsafe {
            assert!($precondition);
            $call
        }
    }};
}

pub mod atomic;
mod attribute;
mod block;
mod builder;
mod callees;
pub mod codegen;
mod constant;
pub mod debug;
mod declared;
pub mod edit;
pub mod flow;
pub mod fold;
mod forget;
mod global;
mod instruction;
mod metadata;
mod module;
pub mod names;
pub mod patch;
pub mod pointer;
pub mod reach;
mod signature;
pub mod sweep;
pub mod text;
mod types;
mod value;

pub use attribute::{Attribute, Slot};
pub use block::Block;
pub use builder::Builder;
pub use callees::CalleeSearch;
pub use inkwell::llvm_sys::{
    LLVMLinkage as Linkage, LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMVisibility as Visibility,
};
pub use metadata::Metadata;
pub use module::Module;
pub use types::Type;
pub use value::Value;

use std::ffi::c_char;

/// Copies a string that LLVM lends.
fn borrowed(start: *const c_char, length: usize) -> Vec<u8> {
    if start.is_null() { Vec::new() } else { ffi!(std::slice::from_raw_parts(start.cast::<u8>(), length)).into() }
}

/// Takes a string that LLVM gives away.
fn owned(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    let text = ffi!(std::ffi::CStr::from_ptr(message)).to_string_lossy().into_owned();
    ffi!(inkwell::llvm_sys::core::LLVMDisposeMessage(message));
    text
}
