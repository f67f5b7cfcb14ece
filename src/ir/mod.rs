//! LLVM IR with what inkwell lacks: one handle for every kind of value, metadata, loops and the uses of a pointer.
//! Knows no directive and no carrier.
//!
//! The C API casts its arguments without checking. So each wrapper here first asserts that its handles are of the kinds
//! that LLVM will take them for. None can dangle: types, attributes and nodes of metadata live as long as their
//! [`Context`], and the handle of a value is weak, as [`liveness`] explains.
#![allow(unsafe_code)]

pub mod atomic;
mod attribute;
mod block;
mod builder;
mod callees;
pub mod codegen;
mod constant;
mod context;
pub mod debug;
mod declared;
mod duplicate;
pub mod edit;
pub mod flow;
pub mod fold;
mod forget;
mod free;
mod global;
mod instruction;
pub mod intrinsics;
pub mod listing;
mod lists;
mod liveness;
mod metadata;
mod module;
pub mod names;
pub mod nvvm;
pub mod patch;
pub mod pointer;
pub mod reach;
mod signature;
pub mod spir;
mod strings;
pub mod sweep;
pub mod text;
mod types;
mod value;

pub use attribute::{Attribute, Slot};
pub use block::Block;
pub use builder::Builder;
pub use callees::CalleeSearch;
pub use context::Context;
pub use inkwell::llvm_sys::{
    LLVMLinkage as Linkage, LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMVisibility as Visibility,
};
pub use listing::Listing;
pub use metadata::Metadata;
pub use module::Module;
pub use types::Type;
pub use value::Value;
