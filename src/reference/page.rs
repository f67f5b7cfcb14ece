//! Writes the page `docs/directives.md`.

use super::directives::{example, is_repeat, meaning};
use super::headers;
use crate::catalog::{self, Spec, UNSPELLED};
use indexmap::IndexMap;
use std::fmt::Write;

const INTRODUCTION: &str = "\
# Reference

Every directive, and the names in the [bundled headers](#the-bundled-headers), as `umlaut list --markdown` prints them.
`umlaut list WORD` searches these and LLVM's intrinsics, and shows an example of each directive. [The language](language.md)
gives the rules, and says what each promise promises.

`[x]` is an optional argument, and `x...` may be repeated. The tests compile the examples.
";

/// Each family of directives: the start of its paths, what it is for, and the one that serves as its example.
const FAMILIES: &[(&str, &str, &str)] = &[
    (
        "llvm::function::attribute::",
        "Facts about a function, and how to compile it. On a statement, they go on each call in it.",
        "memory",
    ),
    (
        "llvm::call::attribute::",
        "The same names, for the calls in a statement, a function or a local's initialiser.",
        "nounwind",
    ),
    ("llvm::parameter::attribute::", "Facts about one parameter, and how it is passed.", "noalias"),
    ("llvm::result::attribute::", "The same for what a function returns. They stand on the function.", "nonnull"),
    (
        "llvm::metadata::loop::",
        "Hints to the passes that transform a loop. `umlaut explain` shows whether each was followed.",
        "unroll::count",
    ),
    (
        "llvm::metadata::",
        "Facts about the instructions of a statement or a function, or about the accesses to a variable.",
        "range",
    ),
    ("llvm::pointee::metadata::", "The same names, for the accesses through a pointer.", "nontemporal"),
    ("llvm::instruction::flag::", "Facts about arithmetic, and freedoms in floating point.", "reassoc"),
    ("llvm::function::metadata::", "Data about a function, for a back end or a linker.", "section_prefix"),
    ("llvm::function::convention::", "The calling convention of a function, or of a pointer to one.", "fastcc"),
    ("llvm::function::linkage::", "How the linker treats a function.", "weak"),
    ("llvm::function::visibility::", "Whether other shared objects see a function.", "hidden"),
    ("llvm::function::", "Functions that stand for an instruction, and others that LLVM treats apart.", "intrinsic"),
    ("llvm::variable::attribute::", "Where a global variable goes, and who may change it.", "data_section"),
    ("llvm::variable::metadata::", "Data about a variable, for a back end or a linker.", "named"),
    ("llvm::variable::linkage::", "How the linker treats a global variable.", "weak"),
    ("llvm::variable::visibility::", "Whether other shared objects see a global variable.", "hidden"),
    ("llvm::variable::", "Address spaces, and the annotations that FPGA compilers read.", "annotation"),
    ("llvm::result::", "Annotations of the pointer that a pseudo-intrinsic gives.", "annotation"),
    ("llvm::call::", "The form of a call.", "tail::must"),
    ("llvm::type::", "Types that only a target has.", "target"),
    ("llvm::module::", "Data about the whole translation unit.", "flag"),
    ("umlaut::check::", "Errors and warnings of a header's own.", "that"),
    ("umlaut::marker::", "Functions whose calls put directives on the code around them.", "loop"),
    ("umlaut::sycl::", "The parts of a SYCL library that its kernels are made with.", "launcher"),
    ("umlaut::", "What LLVM has no one attribute for.", "pointee::restrict"),
];

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

pub fn markdown() -> String {
    let mut page = String::from(INTRODUCTION);
    let family_of = |spec: &Spec| FAMILIES.iter().map(|family| family.0).find(|prefix| spec.path.starts_with(prefix));
    for &(prefix, purpose, sample) in FAMILIES {
        let sample = catalog::find(&format!("{prefix}{sample}")).expect("the catalog has it");
        _ = write!(page, "\n## `{prefix}`\n\n{purpose}\n\n```cpp\n{}\n```\n", example(sample));
        if !is_repeat(sample) {
            page += &table(prefix, &Vec::from_iter(catalog::all().filter(|spec| family_of(spec) == Some(prefix))));
        }
    }
    page += "\n## Metadata kinds without a spelling\n\n| Kind | Why |\n|---|---|\n";
    for (kind, why) in UNSPELLED {
        _ = writeln!(page, "| `!{kind}` | {why} |");
    }
    page + &bundled()
}

fn table(prefix: &str, specs: &[&Spec]) -> String {
    let name = |spec: &&Spec| {
        let releases = spec.availability().map(|releases| format!(" ({releases})")).unwrap_or_default();
        format!("`{}`{releases}", &spec.signature()[prefix.len()..])
    };
    if specs.len() > 1 && specs.iter().all(|spec| spec.doc == specs[0].doc) {
        return format!("\n{} {}.\n", specs[0].doc, specs.iter().map(name).collect::<Vec<_>>().join(", "));
    }
    let rows: String = specs.iter().map(|spec| format!("| {} | {} |\n", name(spec), cell(&meaning(spec)))).collect();
    format!("\n| Name | Meaning |\n|---|---|\n{rows}")
}

fn bundled() -> String {
    let mut page = String::from(
        "\n## The bundled headers\n\n[Bundled headers](headers.md) and [FPGAs](fpga.md) show them in use. A name with `on` or `in` \
         can stand only on or in that subject.\n",
    );
    let mut by_header: IndexMap<_, Vec<_>> = IndexMap::new();
    for entry in headers::entries() {
        by_header.entry(entry.header.clone().unwrap_or_default()).or_default().push(entry);
    }
    by_header.sort_keys();
    for (header, entries) in by_header {
        _ = write!(page, "\n### `<{header}>`\n\n| Names | Meaning |\n|---|---|\n");
        for group in entries.chunk_by(|one, next| one.meaning == next.meaning) {
            let names: Vec<_> = group.iter().map(|entry| format!("`{}`", entry.signature)).collect();
            _ = writeln!(page, "| {} | {} |", cell(&names.join(", ")), cell(&group[0].meaning));
        }
    }
    page
}
