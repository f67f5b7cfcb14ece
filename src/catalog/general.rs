//! The directives that are neither attributes of functions nor metadata.

use super::parameter::*;
use super::{Flag, Form, Marker, Operation, Spec, Subject, SyclRole};

/// Names and numbers as in `llvm/IR/CallingConv.h`.
#[rustfmt::skip]
const CONVENTIONS: &[(&str, u32)] = &[
    ("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("preserve_mostcc", 14), ("preserve_allcc", 15),
    ("swiftcc", 16), ("cxx_fast_tlscc", 17), ("tailcc", 18), ("cfguard_checkcc", 19), ("swifttailcc", 20),
    ("preserve_nonecc", 21), ("x86_stdcallcc", 64), ("x86_fastcallcc", 65), ("arm_apcscc", 66), ("arm_aapcscc", 67),
    ("arm_aapcs_vfpcc", 68), ("msp430_intrcc", 69), ("x86_thiscallcc", 70), ("ptx_kernel", 71), ("ptx_device", 72),
    ("spir_func", 75), ("spir_kernel", 76), ("intel_ocl_bicc", 77), ("x86_64_sysvcc", 78), ("win64cc", 79),
    ("x86_vectorcallcc", 80), ("x86_intrcc", 83), ("avr_intrcc", 84), ("avr_signalcc", 85), ("amdgpu_vs", 87),
    ("amdgpu_gs", 88), ("amdgpu_ps", 89), ("amdgpu_cs", 90), ("amdgpu_kernel", 91), ("x86_regcallcc", 92),
    ("amdgpu_hs", 93), ("amdgpu_ls", 95), ("amdgpu_es", 96), ("aarch64_vector_pcs", 97), ("aarch64_sve_vector_pcs", 98),
    ("amdgpu_gfx", 100), ("amdgpu_cs_chain", 104), ("amdgpu_cs_chain_preserve", 105), ("m68k_rtdcc", 106),
    ("graalcc", 107), ("riscv_vector_cc", 110),
];

const LINKAGES: &[&str] = &[
    "external",
    "internal",
    "private",
    "weak",
    "weak_odr",
    "linkonce",
    "linkonce_odr",
    "available_externally",
    "extern_weak",
];

const BEHAVIOURS: Kind =
    Kind::Words(&["error", "warning", "require", "override", "append", "append_unique", "max", "min"]);

#[rustfmt::skip]
const FLAGS: &[(&str, Flag, &str)] = &[
    ("nuw", Flag::NoUnsignedWrap, "Additions, subtractions, multiplications and shifts do not wrap as unsigned."),
    ("nsw", Flag::NoSignedWrap, "The same, as signed."),
    ("exact", Flag::Exact, "Divisions and right shifts leave no remainder."),
    ("disjoint", Flag::Disjoint, "The operands of `|` share no bit."),
    ("nneg", Flag::NonNegative, "Unsigned values that are widened, or converted to floating point, have a clear top bit."),
    ("samesign", Flag::SameSign, "Compared integers have the same top bit."),
    ("reassoc", Flag::FastMath(1), "May be reassociated."),
    ("nnan", Flag::FastMath(2), "No NaNs."),
    ("ninf", Flag::FastMath(4), "No infinities."),
    ("nsz", Flag::FastMath(8), "The sign of zero does not matter."),
    ("arcp", Flag::FastMath(16), "May multiply by a reciprocal."),
    ("contract", Flag::FastMath(32), "May be fused."),
    ("afn", Flag::FastMath(64), "Functions may be approximated."),
    ("fast", Flag::FastMath(127), "All of the fast-math flags."),
];

const ANNOTATE: &[Parameter] = &[one("text", Kind::Text), many("value", Kind::Any)];
const SECTION: &[Parameter] = &[one("section", Kind::Name)];

#[rustfmt::skip]
const VARIABLE_ATTRIBUTES: &[(&str, Form, &[Parameter], &str)] = &[
    ("bss-section", Form::Text, SECTION, "Its section, if it is zero."),
    ("data-section", Form::Text, SECTION, "Its section, if it is writable data."),
    ("relro-section", Form::Text, SECTION, "Its section, if it is read-only after relocation."),
    ("rodata-section", Form::Text, SECTION, "Its section, if it is constant."),
    ("toc-data", Form::Text, &[], "Lives in the table of contents, on AIX."),
    ("externally_initialized", Form::Keyword, &[], "May be set from outside before the program starts."),
    ("unnamed_addr", Form::Keyword, &[], "Its address does not matter."),
    ("no_sanitize_address", Form::Keyword, &[], "AddressSanitizer leaves it alone."),
    ("no_sanitize_hwaddress", Form::Keyword, &[], "HWAddressSanitizer leaves it alone."),
    ("sanitize_address_dyninit", Form::Keyword, &[], "Checked for the order of initialisation."),
    ("sanitize_memtag", Form::Keyword, &[], "Gets a memory tag."),
    ("", Form::Text, NAMED, "A string attribute. Values are joined by commas."),
];

#[rustfmt::skip]
const SINGLES: &[(&str, &str, Operation, &[Parameter], &str)] = &[
    ("llvm::function", "gc", Operation::Collector, &[one("strategy", Kind::Name)], "Its garbage collector."),
    ("llvm::function", "vector_variant", Operation::VectorVariant, &[one("variant", Kind::Function)], "The vectoriser may call `variant` for several calls at once. It stays declared until then."),
    ("llvm::type", "target", Operation::TargetType, &[one("name", Kind::Name), many("parameter", Kind::Any)], "Makes an alias of a pointer the IR's `target(\"name\", …)`. A parameter is an integer, or a type as a string."),
    ("llvm::function", "intrinsic", Operation::Intrinsic, &[one("name", Kind::Name)], "Calls become this intrinsic. Overloads follow the C types."),
    ("llvm::function", "ir", Operation::InlineIr, &[one("body", Kind::Name)], "Calls become this IR. `%0` is a parameter, `$T0` its type, `$R` the result's."),
    ("llvm::variable", "address_space", Operation::AddressSpace, &[one("number", Kind::Integer { bits: 32, min: 0, max: 0xFF_FFFF })], "Moves the variable there, with casts at its uses."),
    ("llvm::variable", "annotation", Operation::Annotation, &[some("piece", Kind::Any)], "An annotation for a back end. Pieces are joined into one string."),
    ("llvm::variable", "annotate", Operation::Annotation, ANNOTATE, "An annotation of its own, as clang's `annotate` makes. The values for one text are joined into its last operand."),
    ("llvm::result", "annotation", Operation::ResultAnnotation, &[some("piece", Kind::Any)], "As on a variable, for the pointer that each call of a pseudo-intrinsic gives."),
    ("llvm::result", "annotate", Operation::ResultAnnotation, ANNOTATE, "The same."),
    ("llvm::call", "bundle", Operation::Bundle, &[one("tag", Kind::Name), many("value", Kind::Any)], "An operand bundle on each call."),
    ("llvm::call::tail", "must", Operation::MustTail, &[], "Each `return f(…)` is a guaranteed tail call."),
    ("llvm::module", "flag", Operation::ModuleFlag, &[one("behaviour", BEHAVIOURS), one("key", Kind::Name), one("value", Kind::Any)], "A module flag. The behaviour is a word or LLVM's number for it."),
    ("llvm::module", "metadata", Operation::ModuleMetadata, NAMED, "Adds a node to the named metadata."),
    ("umlaut::pointee", "restrict", Operation::Restrict, &[optional("per_object", Kind::Words(&["per_object"]))], "C's `restrict`, also on locals, fields and captures. With `per_object`, a field is restricted in each object on its own."),
    ("umlaut::region", "inlined", Operation::Inlined, &[], "The directives beside it also cover the inline functions that their region calls, and the pointers that those return."),
    ("umlaut::function", "allocsize", Operation::AllocationSize, &[one("size", INDEX)], "The parameter of the source, from 0, that gives an allocation's size. `this` counts."),
    ("umlaut::check", "that", Operation::Check, &[one("condition", Kind::Bound), one("message", Kind::Text), many("piece", Kind::Any)], "An error when the condition is false. Further pieces join the message."),
    ("umlaut::check", "integer", Operation::Check, &[one("value", Kind::Any), one("what", Kind::Text), one("least", Kind::Bound), one("greatest", Kind::Bound)], "An error unless the value is a constant integer within the bounds."),
    ("umlaut::check", "string", Operation::Check, &[one("value", Kind::Any), one("what", Kind::Text)], "An error unless the value is a constant string."),
    ("umlaut::check", "warning", Operation::Check, &[one("message", Kind::Text), many("piece", Kind::Any)], "A warning of the header's own, under `-Wumlaut-vendor`."),
    ("umlaut::marker", "loop", Operation::Marker(Marker::Loop), &[], "Calls vanish; the other directives land on the loop around each."),
    ("umlaut::marker", "function", Operation::Marker(Marker::Function), &[], "Calls vanish; the other directives land on the calling function."),
    ("umlaut::marker", "scope", Operation::Marker(Marker::Scope), &[], "Calls vanish. In a loop, the loop properties land on it; elsewhere, the other directives land on the function."),
    ("umlaut::marker", "argument", Operation::Marker(Marker::Argument), &[one("index", INDEX)], "Calls vanish; the other directives land on what this argument points to."),
    ("umlaut::marker", "decorator", Operation::Marker(Marker::Decorator), &[], "Markers inside it act at each of its calls."),
    ("umlaut::marker", "through_helpers", Operation::Marker(Marker::ThroughHelpers), &[], "On a marker: it also acts at the calls of small helpers that are not marked as decorators."),
    ("umlaut::sycl", "launcher", Operation::Sycl(SyclRole::Launcher), &[], "Each instantiation gets a kernel, named after its first template argument, with a parameter for each member of its function object."),
    ("umlaut::sycl", "external", Operation::Sycl(SyclRole::External), &[], "Device code that other units may call, or that another unit defines."),
    ("umlaut::sycl", "special_class", Operation::Sycl(SyclRole::SpecialClass), &[], "A kernel takes the parameters of this class's `__init` in its place, and calls that first."),
    ("umlaut::sycl", "type", Operation::Sycl(SyclRole::Type), &[one("kind", Kind::Name)], "Which of the SYCL library's types this class is, such as `accessor`."),
];

pub fn specs() -> Vec<Spec> {
    let mut specs = Vec::new();
    for &(name, number) in CONVENTIONS {
        specs.push(Spec::new("llvm::function::convention", name, Operation::Convention(number), &[], "As in the IR."));
    }
    for subject in [Subject::Function, Subject::Variable] {
        let common = (subject == Subject::Variable).then_some(&"common");
        for name in LINKAGES.iter().chain(common) {
            let prefix = format!("llvm::{}::linkage", subject.name());
            specs.push(Spec::new(&prefix, name, Operation::Linkage(subject), &[], "As in the IR."));
        }
        for name in ["default", "hidden", "protected"] {
            let prefix = format!("llvm::{}::visibility", subject.name());
            specs.push(Spec::new(&prefix, name, Operation::Visibility(subject), &[], "As in the IR."));
        }
    }
    for &(name, form, parameters, doc) in VARIABLE_ATTRIBUTES {
        specs.push(Spec::new("llvm::variable::attribute", name, Operation::VariableAttribute(form), parameters, doc));
    }
    for &(name, flag, doc) in FLAGS {
        specs.push(Spec::new("llvm::instruction::flag", name, Operation::Flag(flag), &[], doc));
    }
    for &(prefix, name, operation, parameters, doc) in SINGLES {
        specs.push(Spec::new(prefix, name, operation, parameters, doc));
    }
    specs
}
