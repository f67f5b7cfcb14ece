//! The settings of one rewriting.

use crate::diagnostic::Location;
use crate::release::Release;
use crate::source::{Language, Reader};

/// What carriers must know about the language and options of a job.
#[derive(Clone, Default)]
pub struct Dialect {
    pub release: Release,
    pub language: Language,
    /// CUDA or HIP, where a function must say on which side it exists.
    pub cuda: bool,
    /// In SYCL device code that clang emits only in part, the attribute that gets a function emitted. `used` does not.
    pub sycl_external: Option<&'static str>,
    /// Whether this is SYCL's device code for SPIR, and the compiler makes no kernels of launchers itself.
    pub makes_sycl_kernels: bool,
    /// Whether this is the device's side of a source that has host code too, which clang then does not emit.
    pub is_device: bool,
    /// Whether Microsoft's ABI gives a constructor its hidden parameter, which goes last.
    pub microsoft: bool,
    /// The conventions of clang's that pass values as the default does: each name, and LLVM's number.
    pub spare_conventions: &'static [(&'static str, u32)],
    /// The width of `int`.
    pub int_bits: u32,
    /// Whether warnings are on that carriers would draw. Pragmas then turn them off, at a cost to clang.
    pub strict: bool,
    /// Whether clang warns of a declaration that follows a statement, as for C89.
    pub declarations_first: bool,
    /// Whether clang maps its counters to the source.
    pub coverage: bool,
    /// Whether marks must cast to [`crate::carrier::TRACEABLE_INTEGER`].
    pub describes_casts: bool,
    /// Whether no other unit shares this one's declarations, through a precompiled header or a module.
    pub is_alone: bool,
    /// Whether tags can be numbers, as only this run's lowering will read them.
    pub numbers_tags: bool,
    /// The namespaces of extensions.
    pub namespaces: Vec<String>,
    pub reader: Reader,
    pub loss: Option<Loss>,
    /// Whether this is for a device. Clang would refuse `thread_local` even in host code, or write invalid IR for it.
    pub lacks_threads: bool,
    /// The lines whose directives are left out, as clang has found errors in their arguments.
    pub failed_lines: Vec<Location>,
}

/// Which carriers a test leaves out, to see that their directives are reported.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    /// What travels by `annotate`.
    Annotations,
    /// What travels in marks too.
    All,
}
