//! What clang and LLVM do only from some release on.

macro_rules! features {
    ($($first:literal: { $($(#[$about:meta])* $name:ident,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Feature {
            $($($(#[$about])* $name,)*)*
        }

        impl Feature {
            /// The first release that has it.
            pub(super) fn since(self) -> u32 {
                match self {
                    $($(Self::$name)|* => $first,)*
                }
            }
        }
    };
}

features! {
    19: {
        /// Clang takes `-fcomplex-arithmetic`.
        ComplexArithmetic,
        /// The pass `loweratomic` is named `lower-atomic`.
        LowerAtomicHyphen,
        /// `uitofp` takes the flag `nneg`.
        NonNegativeConversions,
        /// The back end for NVPTX expands `llvm.ldexp` and `llvm.frexp`.
        NvptxLdexp,
        /// LLVM's parser tells the overloads of an intrinsic apart by the types in each call.
        OverloadsByCall,
        /// Clang takes `__typeof_unqual__` in every language.
        TypeofUnqual,
    }
    20: {
        /// A statement can have clang's `annotate`.
        AnnotatedStatements,
        /// Each evaluation of a string literal has an address of its own, also in each instantiation of a template.
        DistinctLiterals,
        /// LLVM is built with its back end for SPIR-V.
        SpirvBackEnd,
    }
    21: {
        /// Clang promises that atomic operations on AMD's GPUs are on their own memory, unless it is told otherwise.
        AtomicMemoryOptions,
        /// `captures(…)` has replaced `nocapture`.
        Captures,
        /// The back end for AMD's GPUs can combine the atomic operations of a wave whatever their width.
        CombinesSmallAtomics,
        /// `memory(…)` tells `errnomem` from other memory.
        ErrnoMemory,
        /// Clang reads `-exception-model` also when its input is IR.
        ExceptionModelForIr,
        /// Clang says `!nonnull` and `!align` of the address that it loads from a reference, and of no pointer.
        MarksReferences,
        /// NVPTX reads the bounds of a kernel from its attributes, and not from `!nvvm.annotations`.
        NvvmAttributes,
        /// Variables can have a `!section_prefix`, and a function's no longer says `function_section_prefix`.
        SectionPrefixes,
        /// The back end for SPIR-V casts the pointer of an atomic operation without a GEP to show the type.
        SpirvCastsForAtomics,
        /// The size and the offset of a type in debug information are operands of its node.
        TypeSizeOperands,
    }
    22: {
        /// In debug information, the name of a `_BitInt` has its width.
        BitIntNames,
        /// Clang has `-Woverriding-complex-range`.
        ComplexRangeWarning,
        /// Debug information about variables is in records, which the C API reads. Before, it is or can be made calls.
        DebugRecordApi,
        /// NVPTX reads `nvvm.grid_constant` from an attribute too.
        GridConstantAttribute,
        /// The back end for SPIR-V knows a function for each built-in variable.
        SpirvBuiltInFunctions,
        /// The back end for SPIR-V has `llvm.frexp` and `llvm.is.fpclass`.
        SpirvFloatParts,
        /// The back end for SPIR-V has `SPV_INTEL_kernel_attributes`.
        SpirvKernelAttributes,
        /// As SYCL's device code, clang emits only the kernels and what is external. `spirv64-intel` has generic pointers.
        SyclOutlining,
        /// `llvm.lifetime.start` takes no size, so an older LLVM cannot read its calls.
        UnsizedLifetimes,
    }
    23: {
        /// The driver says that a front end which crashed in its own process has died of a signal.
        CrashesBySignal,
        /// `denormal_fpenv(…)` has replaced the string attributes for subnormal numbers.
        DenormalKeyword,
        /// On AMD's GPUs, the verifier wants the bounds of a work-group to be just the size that is required.
        ExactGroupBounds,
        /// SYCL's device code cannot call a variadic function.
        SyclRefusesVariadics,
    }
}
