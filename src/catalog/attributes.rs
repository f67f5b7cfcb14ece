//! LLVM's attributes of functions, parameters, results and calls. A test holds this against `Attributes.td`.

use super::parameter::*;
use super::{Operation, Position, Spec};

/// How an attribute gets into the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A keyword, with its arguments in parentheses.
    Keyword,
    /// A keyword that changes how a value is passed, so calls must agree with it.
    Abi,
    /// A keyword that LLVM allows on calls only.
    OnCalls,
    /// A retired spelling that LLVM upgrades to `memory(…)`. Several of them intersect.
    RetiredMemory,
    /// `"name"="value"`.
    Text,
    /// Cannot be honoured, for this reason.
    Refused(&'static str),
}

use Form::*;

const F: u8 = 1;
const P: u8 = 2;
const R: u8 = 4;
/// Of a function, and never of a call.
const OWN: u8 = 8;

const EFFECTS: Kind = Kind::Words(&[
    "none",
    "read",
    "write",
    "readwrite",
    "argmem",
    "inaccessiblemem",
    "errnomem",
    "target_mem0",
    "target_mem1",
]);
const COMPONENTS: Kind = Kind::Words(&["none", "address", "address_is_null", "provenance", "read_provenance", "ret"]);
const DENORMALS: Kind = Kind::Words(&["ieee", "preservesign", "positivezero", "dynamic", "float"]);
const SWITCH: &[Parameter] = &[optional("on", Kind::Bool)];
const MODE: &[Parameter] = &[some("mode", Kind::Name)];
const IGNORED: &[Parameter] = &[many("type", Kind::Words(&[]))];
const BY_CLANG: Form =
    Refused("it changes the ABI, and clang has already written the code that passes this value another way");

type Row = (&'static str, u8, Form, &'static [Parameter], &'static str);

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("align", P | R, Keyword, ALIGNMENT, "The pointer is aligned to `bytes`."),
    ("alignstack", F, Keyword, &[one("bytes", Kind::PowerOfTwo { bits: 32, max: 256 })], "Realigns the stack on entry."),
    ("alignstack", P | R, Abi, &[one("bytes", Kind::PowerOfTwo { bits: 32, max: 256 })], "The alignment of the value's stack slot."),
    ("allocalign", P, Keyword, &[], "The alignment that an allocator is asked for."),
    ("allockind", F, Keyword, &[some("kind", Kind::Name)], "An allocator: alloc, realloc or free, with uninitialized, zeroed or aligned."),
    ("allocptr", P, Keyword, &[], "The pointer that an allocator frees or resizes."),
    ("allocsize", F, Keyword, &[one("size", INDEX), optional("count", INDEX)], "The IR parameters, from 0, that give an allocation's size."),
    ("allow_direct_access_in_hot_patch_function", F, Text, SWITCH, "For Windows hot patching."),
    ("alwaysinline", F, Keyword, &[], "Inlined wherever possible."),
    ("argmemonly", F, RetiredMemory, &[], "Upgraded to `memory(argmem: readwrite)`."),
    ("builtin", F, OnCalls, &[], "Its direct calls may be treated as the library function's."),
    ("byref", P, BY_CLANG, IGNORED, ""),
    ("byval", P, BY_CLANG, IGNORED, ""),
    ("captures", P, Keyword, &[some("component", COMPONENTS)], "What of the pointer may be captured."),
    ("cold", F, Keyword, &[], "Rarely called."),
    ("convergent", F, Keyword, &[], "Calls must not gain control dependences."),
    ("coro_elide_safe", F, OnCalls, &[], "The coroutine's frame may live in its caller's."),
    ("coro_only_destroy_when_complete", F, Keyword, &[], "The coroutine is destroyed only after it ends."),
    ("dead_on_return", P, Keyword, &[optional("bytes", SIZE)], "The memory, or its first `bytes`, is not read after the return."),
    ("dead_on_unwind", P, Keyword, &[], "The memory is not read after unwinding."),
    ("denormal-fp-math", F, Text, MODE, "How subnormal results and inputs are treated."),
    ("denormal-fp-math-f32", F, Text, MODE, "The same, for `float` alone."),
    ("denormal_fpenv", F, Keyword, &[some("mode", DENORMALS)], "How subnormal results and inputs are treated, such as `denormal_fpenv(ieee, float: preservesign)`."),
    ("dereferenceable", P | R, Keyword, BYTES, "This many bytes can be loaded. Needs `align` to pay off."),
    ("dereferenceable_or_null", P | R, Keyword, BYTES, "The same, unless the pointer is null."),
    ("disable_sanitizer_instrumentation", F, Keyword, &[], "No sanitizer touches it."),
    ("elementtype", P, Refused("LLVM allows it only on calls of intrinsics and inline assembly"), IGNORED, ""),
    ("flatten", F, Keyword, &[], "All that it calls is inlined into it, where possible."),
    ("fn_ret_thunk_extern", F, Keyword, &[], "Returns through an external thunk."),
    ("hot", F, Keyword, &[], "Often called."),
    ("hybrid_patchable", OWN, Keyword, &[], "Can be patched on ARM64EC."),
    ("immarg", P, Refused("LLVM allows it only on its own intrinsics"), &[], ""),
    ("inaccessiblemem_or_argmemonly", F, RetiredMemory, &[], "Upgraded to `memory(argmem: readwrite, inaccessiblemem: readwrite)`."),
    ("inaccessiblememonly", F, RetiredMemory, &[], "Upgraded to `memory(inaccessiblemem: readwrite)`."),
    ("inalloca", P, BY_CLANG, IGNORED, ""),
    ("initializes", P, Keyword, &[some("range", Kind::Tuple)], "Byte ranges, such as `(0, 8)`, written before any read."),
    ("inlinehint", F, Keyword, &[], "Worth inlining."),
    ("inreg", P | R, Abi, &[], "Passed in a register."),
    ("jumptable", F, Keyword, &[], "Its address goes through a jump table. Implies `unnamed_addr`."),
    ("less-precise-fpmad", F, Text, SWITCH, "Multiply-add may be less precise."),
    ("loader-replaceable", F, Text, SWITCH, "The Windows loader may replace it."),
    ("marked_for_windows_hot_patching", F, Text, SWITCH, "For Windows hot patching."),
    ("memory", F, Keyword, &[some("effect", EFFECTS)], "The memory it may touch, such as `memory(argmem: read)`."),
    ("minsize", F, Keyword, &[], "As small as possible."),
    ("mustprogress", F, Keyword, &[], "Returns, unwinds or has a visible effect."),
    ("naked", F, Keyword, &[], "No prologue or epilogue."),
    ("nest", P, Abi, &[], "Passed as the static chain."),
    ("no-infs-fp-math", F, Text, SWITCH, "The back end may assume no infinities."),
    ("no-inline-line-tables", F, Text, SWITCH, "Inlined code takes the line of its call."),
    ("no-jump-tables", F, Text, SWITCH, "No jump tables for switches."),
    ("no-nans-fp-math", F, Text, SWITCH, "The back end may assume no NaNs."),
    ("no-signed-zeros-fp-math", F, Text, SWITCH, "The back end may ignore the sign of zero."),
    ("noalias", P | R, Keyword, &[], "No other pointer reaches the memory."),
    ("nobuiltin", F, Keyword, &[], "Never treated as a library function."),
    ("nocallback", F, Keyword, &[], "Does not call back into this module."),
    ("nocapture", P, Keyword, &[], "Upgraded to `captures(none)`."),
    ("nocf_check", F, Keyword, &[], "No control-flow check."),
    ("nocreateundeforpoison", F, Keyword, &[], "Makes no undef or poison of defined arguments."),
    ("nodivergencesource", F, Keyword, &[], "Uniform arguments give a uniform result."),
    ("noduplicate", F, Keyword, &[], "Calls must not be duplicated."),
    ("noext", P | R, Abi, &[], "The upper bits are unspecified."),
    ("nofpclass", P | R, Keyword, &[some("class", CLASSES)], "Classes that the value is not in, such as `nofpclass(nan inf)`."),
    ("nofree", F | P, Keyword, &[], "Frees no memory."),
    ("noimplicitfloat", F, Keyword, &[], "No floating-point instruction that the source lacks."),
    ("noinline", F, Keyword, &[], "Never inlined."),
    ("noipa", F, Keyword, &[], "No analysis of another function looks at its body."),
    ("nomerge", F, Keyword, &[], "Calls are never merged."),
    ("nonlazybind", F, Keyword, &[], "Bound at load time."),
    ("nonnull", P | R, Keyword, &[], "The pointer is not null."),
    ("nooutline", F, Keyword, &[], "No part of it is outlined."),
    ("noprofile", F, Keyword, &[], "No profile counters, and no inlining across them."),
    ("norecurse", F, Keyword, &[], "Never calls itself."),
    ("noredzone", F, Keyword, &[], "Uses no red zone."),
    ("noreturn", F, Keyword, &[], "Never returns."),
    ("nosanitize_bounds", F, Keyword, &[], "No bounds checks."),
    ("nosanitize_coverage", F, Keyword, &[], "No sanitizer coverage."),
    ("nosync", F, Keyword, &[], "Does not synchronise with other threads."),
    ("noundef", P | R, Keyword, &[], "Every bit is defined."),
    ("nounwind", F, Keyword, &[], "Never throws."),
    ("null_pointer_is_valid", F, Keyword, &[], "Address zero can be accessed."),
    ("optdebug", F, Keyword, &[], "Optimised for debugging."),
    ("optforfuzzing", F, Keyword, &[], "Optimised for a fuzzer's signal."),
    ("optnone", F, Keyword, &[], "Not optimised. Implies `noinline`."),
    ("optsize", F, Keyword, &[], "Optimised for size."),
    ("preallocated", F | P, BY_CLANG, IGNORED, ""),
    ("presplitcoroutine", F, Keyword, &[], "A coroutine that is yet to be split."),
    ("profile-sample-accurate", F, Text, SWITCH, "Code without samples is cold."),
    ("range", P | R, Keyword, &[one("low", Kind::Bound), one("high", Kind::Bound)], "`low <= value < high`."),
    ("readnone", F, RetiredMemory, &[], "Upgraded to `memory(none)`."),
    ("readnone", P, Keyword, &[], "Not accessed through."),
    ("readonly", F, RetiredMemory, &[], "Upgraded to `memory(read)`."),
    ("readonly", P, Keyword, &[], "Not written through."),
    ("returned", P, Keyword, &[], "The function returns this argument."),
    ("returns_twice", F, Keyword, &[], "May return twice, like `setjmp`."),
    ("safestack", F, Keyword, &[], "Uses a safe stack."),
    ("sanitize_address", F, Keyword, &[], "Checked by AddressSanitizer."),
    ("sanitize_alloc_token", F, Keyword, &[], "Allocations get tokens."),
    ("sanitize_hwaddress", F, Keyword, &[], "Checked by HWAddressSanitizer."),
    ("sanitize_memory", F, Keyword, &[], "Checked by MemorySanitizer."),
    ("sanitize_memtag", F, Keyword, &[], "Checked by memory tagging."),
    ("sanitize_numerical_stability", F, Keyword, &[], "Checked by NumericalStabilitySanitizer."),
    ("sanitize_realtime", F, Keyword, &[], "Checked by RealtimeSanitizer."),
    ("sanitize_realtime_blocking", F, Keyword, &[], "Blocks, as far as RealtimeSanitizer goes."),
    ("sanitize_thread", F, Keyword, &[], "Checked by ThreadSanitizer."),
    ("sanitize_type", F, Keyword, &[], "Checked by TypeSanitizer."),
    ("shadowcallstack", F, Keyword, &[], "Uses a shadow call stack."),
    ("signext", P | R, Abi, &[], "Sign-extended to a register."),
    ("skipprofile", F, Keyword, &[], "No profile counters."),
    ("speculatable", F, Keyword, &[], "Has no effect and no undefined behaviour, so it can be hoisted."),
    ("speculative_load_hardening", F, Keyword, &[], "Hardened against Spectre."),
    ("sret", P, BY_CLANG, IGNORED, ""),
    ("ssp", F, Keyword, &[], "A stack protector, where there are buffers."),
    ("sspreq", F, Keyword, &[], "A stack protector, always."),
    ("sspstrong", F, Keyword, &[], "A stack protector, where an address is taken."),
    ("strictfp", F, Keyword, &[], "Depends on the floating-point environment."),
    ("swiftasync", P, Abi, &[], "Swift's asynchronous context."),
    ("swifterror", P, Refused("it changes the ABI, and limits the pointer to uses that clang's code does not keep to"), &[], ""),
    ("swiftself", P, Abi, &[], "Swift's `self`."),
    ("use-sample-profile", F, Text, SWITCH, "Uses the sample profile."),
    ("uwtable", F, Keyword, &[optional("kind", Kind::Words(&["sync", "async"]))], "Has an unwind table."),
    ("vscale_range", F, Keyword, &[one("min", Kind::PowerOfTwo { bits: 32, max: 1 << 31 }), optional("max", UNSIGNED)], "The bounds of `vscale`."),
    ("willreturn", F, Keyword, &[], "Comes back to its caller."),
    ("writable", P, Keyword, &[], "Its dereferenceable bytes can be stored to."),
    ("writeonly", F, RetiredMemory, &[], "Upgraded to `memory(write)`."),
    ("writeonly", P, Keyword, &[], "Not read through."),
    ("zeroext", P | R, Abi, &[], "Zero-extended to a register."),
    ("", F | P | R, Text, NAMED, "A string attribute. Values are joined by commas."),
];

#[rustfmt::skip]
pub const RIVALS: &[(&str, &str)] = &[
    ("alwaysinline", "noinline"), ("alwaysinline", "optnone"), ("inlinehint", "noinline"), ("inlinehint", "optnone"),
    ("optnone", "optsize"), ("optnone", "minsize"), ("optnone", "optdebug"), ("optdebug", "optsize"), ("optdebug", "minsize"),
    ("hot", "cold"), ("noreturn", "willreturn"), ("ssp", "sspreq"), ("ssp", "sspstrong"), ("sspreq", "sspstrong"),
    ("sanitize_realtime", "sanitize_realtime_blocking"),
    ("signext", "zeroext"), ("signext", "noext"), ("zeroext", "noext"), ("inreg", "nest"),
    ("readnone", "readonly"), ("readnone", "writeonly"), ("readonly", "writeonly"), ("writable", "readonly"), ("writable", "readnone"),
];

pub fn specs() -> Vec<Spec> {
    let groups = [
        ("llvm::function::attribute", F | OWN, Position::Function),
        ("llvm::parameter::attribute", P, Position::Parameter),
        ("llvm::result::attribute", R, Position::Result),
        ("llvm::call::attribute", F, Position::Call),
    ];
    let group = |(prefix, bit, position): (&'static str, u8, Position)| {
        ROWS.iter().filter(move |row| row.1 & bit != 0).map(move |&(name, _, form, parameters, doc)| {
            Spec::new(prefix, name, Operation::Attribute(position, form), parameters, doc)
        })
    };
    groups.into_iter().flat_map(group).collect()
}
