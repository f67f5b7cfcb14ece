//! What the lowering tells its callers.

use crate::carrier::Directive;
use crate::diagnostic::{Diagnostic, Origin};
use std::collections::HashSet;

/// The loop property that holds a trace.
pub const TRACE: &str = "umlaut.trace";

#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of the directives that arrived in the IR.
    pub arrived: HashSet<String>,
    /// The ids of those that marks have accounted for: they arrived, are in dead code, or have been reported.
    pub accounted: HashSet<String>,
    /// The ids of those that did all their work in the lowering.
    pub consumed: HashSet<String>,
    /// The functions and variables that clang emitted or declared.
    pub symbols: Vec<Symbol>,
    /// An error belongs at a call, and the module has no line table to find it by. Lowering the same source
    /// compiled with one gives the same diagnostics, better placed.
    pub wants_line_table: bool,
    pub landings: Vec<Landing>,
    pub omissions: Vec<Omission>,
    pub sycl: SyclUnit,
    /// With [`super::Options::explain`], the directives that landed nowhere, and why if they were meant to.
    pub unplaced: Vec<(Directive, Option<String>)>,
}

/// What a host must know of a unit of SYCL's device code.
#[derive(Clone, Default)]
pub struct SyclUnit {
    pub kernels: Vec<SyclKernel>,
    /// The functions that are marked as external, defined here or not.
    pub external: Vec<String>,
    /// The global variables whose class has a `umlaut::sycl::type`, each with that.
    pub globals: Vec<(String, String)>,
}

#[derive(Clone)]
pub struct SyclKernel {
    pub symbol: String,
    /// The symbol of the function that it was made of.
    pub launcher: String,
    /// Where the user's function starts.
    pub location: crate::diagnostic::Location,
    /// Whether no other unit can have the same launcher.
    pub is_local: bool,
    /// Of its function object, in bytes.
    pub size: u64,
    pub captures: Vec<Capture>,
}

/// A part of a kernel's function object that the host passes on its own.
#[derive(Clone)]
pub struct Capture {
    pub kind: CaptureKind,
    /// In bytes.
    pub offset: u64,
    pub size: u64,
}

#[derive(Clone, PartialEq)]
pub enum CaptureKind {
    Bytes,
    Pointer,
    /// An object of a special class.
    Special {
        /// Its `umlaut::sycl::type`, or else empty.
        role: String,
        name: String,
        /// Its template arguments, where they are integers.
        arguments: Vec<Option<i128>>,
        /// If its `__init` takes what a host could copy from it, whether that is a pointer.
        is_lone_pointer: Option<bool>,
    },
    /// The launcher's second parameter, which is no part of the function object.
    Handler,
}

pub struct Symbol {
    pub name: String,
    pub is_function: bool,
    pub has_directives: bool,
}

impl Symbol {
    /// Whether it is mangled from that of a static member with this name.
    pub fn is_member(&self, name: &str) -> bool {
        let is_itanium = self.name.starts_with("_ZN") && self.name.ends_with(&format!("{}{name}E", name.len()));
        is_itanium || self.name.starts_with(&format!("?{name}@"))
    }
}

/// One directive's effect on one function or global.
#[derive(Clone, Debug)]
pub struct Landing {
    pub path: String,
    /// The directive as written.
    pub text: String,
    pub origin: Origin,
    /// The IR name of the function or global that it landed on or in. Empty for the module.
    pub symbol: String,
    pub place: Place,
    /// What the IR calls it: an attribute's key, a metadata kind, a loop property, a flag, a bundle's tag.
    pub key: String,
    /// The index of the IR parameter, if it landed on one.
    pub parameter: Option<u32>,
    /// The address space that it moved a variable to.
    pub address_space: Option<u32>,
    /// Whether it stands on a variable that the source initialises. The driver fills this in.
    pub has_initialiser: bool,
    /// With [`super::Options::explain`], the line that each instruction was given, or the [`TRACE`] of each loop.
    pub traces: Vec<u32>,
    /// With [`super::Options::explain`], the names of the locals that it landed on.
    pub locals: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Function,
    Parameter,
    Result,
    Global,
    Local,
    Loop,
    Instruction,
    Module,
}

/// A promise that was left off something in one function, since it might be false there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Omission {
    pub path: String,
    /// The directive as written.
    pub text: String,
    pub origin: Origin,
    /// The IR name of the function.
    pub symbol: String,
    pub reason: String,
}
