//! Metadata on instructions, functions and variables. A test holds this against `FixedMetadataKinds.def`.

use super::parameter::*;
use super::{Operation, Spec};

/// The instructions that can carry a kind of metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    Loads,
    PointerLoads,
    PointerStores,
    FloatLoads,
    /// Loads and calls that give integers.
    Integers,
    LoadsAndStores,
    /// Loads, stores and atomics.
    Accesses,
    /// Loads, stores, atomics and calls.
    Memory,
    /// The same, and fences.
    MemoryAndFences,
    /// Conditional branches, switches and selects.
    Choices,
    Branches,
    Calls,
    IndirectCalls,
    FloatOperations,
    IntegerToPointer,
    All,
}

impl Instructions {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Loads => "load",
            Self::PointerLoads => "load of a pointer",
            Self::PointerStores => "store of a pointer",
            Self::FloatLoads => "load of a floating-point value",
            Self::Accesses => "load, store or atomic",
            Self::Integers => "load or call that gives an integer",
            Self::LoadsAndStores => "load or store",
            Self::Memory => "load, store, atomic or call",
            Self::MemoryAndFences => "load, store, atomic, fence or call",
            Self::Choices => "branch, switch or select",
            Self::Branches => "conditional branch",
            Self::Calls => "call",
            Self::IndirectCalls => "indirect call",
            Self::FloatOperations => "floating-point operation",
            Self::IntegerToPointer => "cast from an integer to a pointer",
            Self::All => "instruction",
        }
    }
}

use Instructions::*;

const SIZES: &[Parameter] = &[one("x", COUNT), one("y", COUNT), one("z", COUNT)];
const SCOPES: &[Parameter] = &[some("scope", Kind::Name)];
const STRINGS: &[Parameter] = &[some("text", Kind::Name)];
const SECTIONS: &[Parameter] = &[one("section", Kind::Name), many("data", Kind::Any)];
const HINTS: &[Parameter] = &[one("key", Kind::Name), one("value", Kind::Any), many("more", Kind::Any)];
const CAPTURED: Kind = Kind::Words(&["address", "address_is_null", "provenance", "read_provenance"]);
const ADDRESS: Kind = Kind::Integer { bits: 64, min: i64::MIN as i128, max: u64::MAX as i128 };

#[rustfmt::skip]
const ON_INSTRUCTIONS: &[(&str, Instructions, &[Parameter], &str)] = &[
    ("alias.scope", Memory, SCOPES, "Puts accesses in the named scopes."),
    ("align", PointerLoads, ALIGNMENT, "The loaded pointer is aligned."),
    ("alloc_token", Calls, &[one("type", Kind::Name), one("has_pointers", Kind::Bool)], "The type that a call allocates."),
    ("annotation", All, STRINGS, "Strings for annotation remarks."),
    ("callees", IndirectCalls, &[some("function", Kind::Function)], "The only possible targets. Optimised code calls them directly."),
    ("captures", PointerStores, &[some("component", CAPTURED)], "What of the stored pointer is captured."),
    ("dereferenceable", PointerLoads, BYTES, "This many bytes can be loaded through the loaded pointer."),
    ("dereferenceable_or_null", PointerLoads, BYTES, "The same, unless the pointer is null."),
    ("fpmath", FloatOperations, &[one("ulps", Kind::Float)], "The error that is allowed."),
    ("invariant.group", LoadsAndStores, &[], "Accesses through one pointer see one value."),
    ("invariant.load", Loads, &[], "The memory never changes while it is valid."),
    ("llvm.access.group", Memory, &[some("group", Kind::Group)], "Puts accesses in groups, for `loop::parallel_accesses`."),
    ("make.implicit", Branches, &[], "A null check that may become a fault."),
    ("mem.cache_hint", Accesses, HINTS, "Pairs that tell a target how to cache the access, such as `(\"nvvm.l1_eviction\", \"first\")`."),
    ("mmra", MemoryAndFences, &[one("prefix", Kind::Name), one("suffix", Kind::Name)], "A memory-model relaxation tag."),
    ("noalias", Memory, SCOPES, "Accesses do not alias those in the named scopes."),
    ("noalias.addrspace", Memory, &[one("low", UNSIGNED), one("high", UNSIGNED)], "Address spaces, half-open, that are not accessed."),
    ("nofpclass", FloatLoads, &[some("class", CLASSES)], "Classes that the loaded value is not in, such as `nofpclass(nan inf)`."),
    ("nofree", IntegerToPointer, &[], "The memory is not freed afterwards."),
    ("nonnull", PointerLoads, &[], "The loaded pointer is not null."),
    ("nontemporal", LoadsAndStores, &[], "Bypasses the cache."),
    ("nosanitize", All, &[], "Sanitizers leave it alone."),
    ("noundef", Loads, &[], "Every loaded bit is defined."),
    ("pcsections", MemoryAndFences, SECTIONS, "Records the instruction's address in a section."),
    ("prof", Choices, &[one("kind", Kind::Name), some("weight", UNSIGNED)], "`prof(\"branch_weights\", 9, 1)`: one weight for each way."),
    ("range", Integers, &[one("low", Kind::Bound), one("high", Kind::Bound), many("more", Kind::Bound)], "`low <= value < high`, or in a further such pair."),
    ("unpredictable", Choices, &[], "Prefers a conditional move to a branch."),
    ("", MemoryAndFences, NAMED, "A vendor's own metadata."),
];

const FUNCTIONS: u8 = 1;
const VARIABLES: u8 = 2;

#[rustfmt::skip]
const ON_OBJECTS: &[(&str, u8, &[Parameter], &str)] = &[
    ("absolute_symbol", VARIABLES, &[one("low", ADDRESS), one("high", ADDRESS)], "An `extern` symbol whose address is in this range."),
    ("annotation", FUNCTIONS | VARIABLES, STRINGS, "Strings for annotation remarks."),
    ("associated", FUNCTIONS | VARIABLES, &[one("global", Kind::Global)], "The linker keeps it only with `global`."),
    ("callback", FUNCTIONS, &[one("callee", OFFSET), many("argument", Kind::Integer { bits: 64, min: -1, max: i32::MAX as i128 })], "Calls its IR parameter `callee` with these parameters; -1 is unknown."),
    ("coro.outside.frame", VARIABLES, &[], "A local that stays out of the coroutine's frame."),
    ("elf_section_properties", FUNCTIONS | VARIABLES, &[one("type", UNSIGNED), one("entry_size", UNSIGNED)], "The `sh_type` and `sh_entsize` of its ELF section."),
    ("exclude", VARIABLES, &[], "The linker leaves its section out."),
    ("implicit.ref", FUNCTIONS | VARIABLES, &[one("global", Kind::Global)], "Keeps `global` alive, on XCOFF."),
    ("intel_reqd_sub_group_size", FUNCTIONS, &[one("size", COUNT)], "A kernel's sub-group size."),
    ("kcfi_type", FUNCTIONS, &[one("id", UNSIGNED)], "Its type for kernel control-flow integrity."),
    ("max_work_group_size", FUNCTIONS, SIZES, "A kernel's largest work-group."),
    ("pcsections", FUNCTIONS, SECTIONS, "Records the function's extent in a section."),
    ("prof", FUNCTIONS, &[one("kind", Kind::Name), one("count", OFFSET)], "`prof(\"function_entry_count\", 1000)`."),
    ("reqd_work_group_size", FUNCTIONS, SIZES, "A kernel's exact work-group size."),
    ("section_prefix", FUNCTIONS | VARIABLES, &[one("prefix", Kind::Name)], "Goes in a section such as `.text.hot`."),
    ("type", FUNCTIONS | VARIABLES, &[one("offset", OFFSET), one("id", Kind::Name)], "Its type, for control-flow integrity and devirtualisation."),
    ("vcall_visibility", VARIABLES, &[one("level", Kind::Integer { bits: 64, min: 0, max: 2 })], "Who can make virtual calls through this table."),
    ("work_group_size_hint", FUNCTIONS, SIZES, "A kernel's likely work-group size."),
    ("", FUNCTIONS | VARIABLES, NAMED, "A vendor's own metadata."),
];

/// LLVM's fixed kinds that have no spelling, and why.
#[rustfmt::skip]
pub const UNSPELLED: &[(&str, &str)] = &[
    ("dbg", "Debug information is clang's to write."),
    ("DIAssignID", "Debug information is clang's to write."),
    ("llvm.preserve.access.index", "Points into debug information; use `__builtin_preserve_access_index`."),
    ("tbaa", "Points into clang's tree of types; use alias scopes, or `may_alias`."),
    ("tbaa.struct", "Points into clang's tree of types."),
    ("llvm.loop", "Spelled property by property, as `llvm::metadata::loop::…`."),
    ("llvm.mem.parallel_loop_access", "Replaced in LLVM by access groups."),
    ("irr_loop", "Written by profile-guided optimisation."),
    ("memprof", "Written from a memory profile."),
    ("callsite", "Written from a memory profile."),
    ("func_sanitize", "A hash of the C type that `-fsanitize=function` computes."),
    ("callee_type", "A mangled C type that clang computes for the call-graph section."),
    ("callgraph", "A mangled C type that clang computes for the call-graph section."),
    ("call_target", "Points into debug information."),
    ("inline_history", "Written by the inliner."),
    ("guid", "A hash of the symbol's name that LLVM computes."),
    ("block.uniformity.profile", "Written by profile-guided optimisation."),
];

pub fn specs() -> Vec<Spec> {
    let mut specs = Vec::new();
    for (prefix, through_pointer) in [("llvm::metadata", false), ("llvm::pointee::metadata", true)] {
        for &(name, instructions, parameters, doc) in ON_INSTRUCTIONS {
            let on_accesses = !matches!(instructions, Choices | Branches | Calls | FloatOperations | IntegerToPointer);
            if through_pointer && !on_accesses {
                continue;
            }
            let operation = if through_pointer {
                Operation::PointeeMetadata(instructions)
            } else {
                Operation::Metadata(instructions)
            };
            specs.push(Spec::new(prefix, name, operation, parameters, doc));
            // `llvm::metadata::loop::…` also drops the `llvm.` of its names.
            if let Some(short) = name.strip_prefix("llvm.") {
                specs.push(Spec { name, ..Spec::new(prefix, short, operation, parameters, doc) });
            }
        }
    }
    let groups = [
        ("llvm::function::metadata", FUNCTIONS, Operation::FunctionMetadata),
        ("llvm::variable::metadata", VARIABLES, Operation::VariableMetadata),
    ];
    for (prefix, bit, operation) in groups {
        let rows = ON_OBJECTS.iter().filter(|row| row.1 & bit != 0);
        specs.extend(rows.map(|&(name, _, parameters, doc)| Spec::new(prefix, name, operation, parameters, doc)));
    }
    specs
}
