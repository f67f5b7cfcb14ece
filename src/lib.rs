//! Extends stock Clang from a header.

mod advise;
mod carrier;
mod catalog;
mod clang;
pub mod cli;
mod diagnostic;
mod dpcpp;
mod driver;
mod editor;
mod explain;
pub mod extension;
mod formula;
mod ir;
mod library;
mod llvm;
mod lower;
mod project;
mod reference;
mod release;
mod remarks;
mod rewrite;
mod source;
mod suite;
mod syntax;
mod target;
mod vendor;
mod vfs;

pub use diagnostic::{Diagnostic, Location, Warning};
pub use library::*;
