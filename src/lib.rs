//! Extends stock Clang from a header.

mod carrier;
mod catalog;
mod clang;
pub mod cli;
mod diagnostic;
mod dpcpp;
mod driver;
mod explain;
pub mod extension;
mod formula;
mod ir;
mod library;
mod llvm;
mod lower;
mod release;
mod rewrite;
mod source;
mod suite;
mod syntax;
mod target;
mod vendor;
mod vfs;

pub use diagnostic::{Diagnostic, Location, Warning};
pub use library::*;
