//! The releases of clang and LLVM, and what each can do.
//!
//! All that differs between them is in the tables here, or in the adapter, [`crate::llvm`]. No other code compares
//! their numbers: it asks for a [`Feature`].

pub mod devices;
pub mod directives;

use std::fmt;
use std::ops::RangeInclusive;

/// A major release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u32);

impl Default for Release {
    fn default() -> Self {
        Self::NEWEST
    }
}

/// What only some releases do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// Clang takes `__typeof_unqual__` in every language.
    TypeofUnqual,
    /// LLVM's parser tells the overloads of an intrinsic apart by the types in each call.
    OverloadsByCall,
    /// The pass `loweratomic` is named `lower-atomic`.
    LowerAtomicHyphen,
    /// `uitofp` takes the flag `nneg`.
    NonNegativeConversions,
    /// The back end for NVPTX expands `llvm.ldexp` and `llvm.frexp`.
    NvptxLdexp,
    /// The back end for AMD's GPUs can combine the atomic operations of a wave whatever their width.
    CombinesSmallAtomics,
    /// Clang takes `-fcomplex-arithmetic`.
    ComplexArithmetic,
    /// Clang has `-Woverriding-complex-range`.
    ComplexRangeWarning,
    /// LLVM is built with its back end for SPIR-V.
    SpirvBackEnd,
    /// That back end has `SPV_INTEL_kernel_attributes`.
    SpirvKernelAttributes,
    /// SYCL's device code cannot call a variadic function.
    SyclRefusesVariadics,
    /// NVPTX reads the bounds of a kernel from its attributes, and not from `!nvvm.annotations`.
    NvvmAttributes,
    /// The same for `nvvm.grid_constant`.
    GridConstantAttribute,
    /// Clang promises that atomic operations on AMD's GPUs are on their own memory, unless it is told otherwise.
    AtomicMemoryOptions,
    /// As SYCL's device code, clang emits only the kernels and what is external. `spirv64-intel` has generic pointers.
    SyclOutlining,
    /// Clang says `!nonnull` and `!align` of the address that it loads from a reference, and of no pointer.
    MarksReferences,
    /// Debug information about variables is in records, which the C API reads. Before, it is or can be made calls.
    DebugRecordApi,
    /// The size and the offset of a type in debug information are operands of its node.
    TypeSizeOperands,
    /// In debug information, the name of a `_BitInt` has its width.
    BitIntNames,
    /// The back end for SPIR-V has `llvm.frexp` and `llvm.is.fpclass`.
    SpirvFloatParts,
    /// That back end knows a function for each built-in variable.
    SpirvBuiltInFunctions,
    /// The driver says that a front end which crashed in its own process has died of a signal.
    CrashesBySignal,
    /// Each evaluation of a string literal has an address of its own, also in each instantiation of a template.
    DistinctLiterals,
    /// Clang reads `-exception-model` also when its input is IR.
    ExceptionModelForIr,
    /// On AMD's GPUs, the verifier wants the bounds of a work-group to be just the size that is required.
    ExactGroupBounds,
    /// `llvm.lifetime.start` takes no size, so an older LLVM cannot read its calls.
    UnsizedLifetimes,
    /// `captures(…)` has replaced `nocapture`.
    Captures,
    /// `memory(…)` tells `errnomem` from other memory.
    ErrnoMemory,
    /// Variables can have a `!section_prefix`, and a function's no longer says `function_section_prefix`.
    SectionPrefixes,
    /// `denormal_fpenv(…)` has replaced the string attributes for subnormal numbers.
    DenormalKeyword,
}

impl Feature {
    pub fn availability(self) -> Availability {
        Availability::since(self.since())
    }

    fn since(self) -> u32 {
        match self {
            Self::TypeofUnqual | Self::OverloadsByCall | Self::ComplexArithmetic => 19,
            Self::NonNegativeConversions | Self::NvptxLdexp | Self::LowerAtomicHyphen => 19,
            Self::CombinesSmallAtomics => 21,
            Self::SpirvBackEnd | Self::DistinctLiterals => 20,
            Self::MarksReferences | Self::Captures | Self::ErrnoMemory | Self::SectionPrefixes => 21,
            Self::TypeSizeOperands | Self::NvvmAttributes | Self::AtomicMemoryOptions | Self::ExceptionModelForIr => 21,
            Self::DebugRecordApi | Self::UnsizedLifetimes | Self::GridConstantAttribute | Self::SyclOutlining => 22,
            Self::ComplexRangeWarning
            | Self::SpirvKernelAttributes
            | Self::BitIntNames
            | Self::SpirvFloatParts
            | Self::SpirvBuiltInFunctions => 22,
            Self::DenormalKeyword | Self::SyclRefusesVariadics | Self::CrashesBySignal | Self::ExactGroupBounds => 23,
        }
    }
}

impl Release {
    pub const OLDEST: Self = Self(18);
    pub const NEWEST: Self = Self(23);

    /// The releases that are tested, from the newest.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::OLDEST.0..=Self::NEWEST.0).rev().map(Self)
    }

    pub fn is_too_old(self) -> bool {
        self < Self::OLDEST
    }

    /// Whether it is newer than any that umlaut knows. It is then taken to be like the newest.
    pub fn is_untested(self) -> bool {
        self > Self::NEWEST
    }

    pub fn has(self, feature: Feature) -> bool {
        self.0 >= feature.since()
    }

    /// The releases whose libraries can serve a compiler of this one that has none, from the best.
    ///
    /// A vendor cuts its compiler from LLVM's trunk, and the next release reads all that such a one writes.
    pub fn stand_ins(self, is_from_trunk: bool) -> Vec<Self> {
        if is_from_trunk { vec![Self(self.0 + 1), self] } else { vec![self] }
    }
}

/// The releases that have something.
#[derive(Clone, Debug, PartialEq)]
pub struct Availability(RangeInclusive<u32>);

impl Availability {
    const fn since(first: u32) -> Self {
        Self(first..=u32::MAX)
    }

    const fn until(last: u32) -> Self {
        Self(0..=last)
    }

    /// Why a release lacks it, in words that follow its name.
    pub fn check(&self, release: Release) -> Result<(), String> {
        if self.0.contains(&release.0) { Ok(()) } else { Err(format!("needs {self}, and this is clang {release}")) }
    }
}

impl fmt::Display for Availability {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0.end() {
            &u32::MAX => write!(out, "clang {} or later", self.0.start()),
            last => write!(out, "clang {last} or earlier"),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
