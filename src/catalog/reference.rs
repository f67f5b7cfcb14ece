//! The catalog as text: `umlaut list`, and the page `docs/directives.md`.

use super::{Form, Operation, Position, Spec, all, metadata::UNSPELLED};
use crate::release::Release;
use indexmap::IndexMap;
use std::fmt::Write;

fn meaning(spec: &Spec) -> String {
    match spec.operation {
        Operation::Attribute(_, Form::Refused(reason)) => format!("Refused: {reason}."),
        Operation::Attribute(_, Form::Abi) => format!("{} Direct calls follow it.", spec.doc),
        Operation::Metadata(instructions) => format!("{} On each {}.", spec.doc, instructions.describe()),
        _ => spec.doc.into(),
    }
}

/// One line for each directive whose path starts with `prefix`, of those that a release has.
pub fn list(prefix: &str, release: Release) -> String {
    let matching = all().filter(|spec| spec.path.starts_with(prefix) && spec.is_in(release));
    matching.map(|spec| format!("{:<60}  {}\n", spec.signature(), meaning(spec))).collect()
}

fn group(spec: &Spec) -> String {
    let depth = match spec.operation {
        Operation::Metadata(_) => 2,
        _ if spec.path.starts_with("umlaut") => 1,
        Operation::Collector | Operation::Intrinsic | Operation::InlineIr | Operation::AddressSpace => 2,
        Operation::Annotation
        | Operation::Bundle
        | Operation::MustTail
        | Operation::ModuleFlag
        | Operation::ModuleMetadata => 2,
        _ => 3,
    };
    spec.path.split("::").take(depth).map(|name| format!("{name}::")).collect()
}

pub fn markdown() -> String {
    let mut page = String::from(
        "# Directives\n\n\
         Every known directive, as `umlaut list --markdown` prints it. [language.md](language.md) gives the rules.\n\
         `[x]` is optional and `x...` repeats. `llvm::call::attribute::` takes the names of `llvm::function::attribute::`,\n\
         and `llvm::pointee::metadata::` those of `llvm::metadata::` that a memory access can carry.\n",
    );
    let mut groups: IndexMap<String, Vec<&Spec>> = IndexMap::new();
    for spec in all().filter(|spec| {
        !matches!(spec.operation, Operation::Attribute(Position::Call, _) | Operation::PointeeMetadata(_))
    }) {
        groups.entry(group(spec)).or_default().push(spec);
    }
    for (prefix, specs) in groups {
        _ = write!(page, "\n## `{prefix}`\n\n");
        let name = |spec: &Spec| {
            let releases = spec.availability().map(|releases| format!(" ({releases})")).unwrap_or_default();
            format!("`{}`{releases}", &spec.signature()[prefix.len()..])
        };
        if specs.iter().all(|spec| spec.doc == specs[0].doc) {
            _ = writeln!(
                page,
                "{} {}.",
                specs[0].doc,
                specs.iter().map(|spec| name(spec)).collect::<Vec<_>>().join(", ")
            );
            continue;
        }
        page += "| Name | Meaning |\n|---|---|\n";
        specs.iter().for_each(|spec| _ = writeln!(page, "| {} | {} |", name(spec), meaning(spec).replace('|', "\\|")));
    }
    page += "\n## Metadata kinds without a spelling\n\n| Kind | Why |\n|---|---|\n";
    UNSPELLED.iter().for_each(|(kind, why)| _ = writeln!(page, "| `!{kind}` | {why} |"));
    page
}
