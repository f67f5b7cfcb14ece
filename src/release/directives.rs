//! The directives that only some releases have, and their other spellings.

use super::{Availability, Release};

/// By the ends of their paths. For a string attribute or a loop property, this is the first release that reads it.
#[rustfmt::skip]
const NEW_DIRECTIVES: &[(u32, &[&str])] = &[
    (19, &[
        "attribute::hybrid_patchable", "attribute::initializes", "attribute::range",
        "attribute::sanitize_numerical_stability", "convention::preserve_nonecc", "convention::riscv_vector_cc",
        "metadata::mmra",
    ]),
    (20, &[
        "attribute::coro_elide_safe", "attribute::nodivergencesource", "attribute::noext", "attribute::sanitize_realtime",
        "attribute::sanitize_realtime_blocking", "attribute::sanitize_type", "metadata::noalias::addrspace",
    ]),
    (21, &[
        "attribute::allow_direct_access_in_hot_patch_function", "attribute::captures", "attribute::dead_on_return",
        "attribute::loader_replaceable", "attribute::marked_for_windows_hot_patching", "flag::samesign",
        "result::attribute::alignstack", "variable::metadata::section_prefix",
    ]),
    (22, &[
        "attribute::nocreateundeforpoison", "attribute::sanitize_alloc_token", "loop::estimated_trip_count",
        "loop::isdistributed", "metadata::alloc_token", "metadata::captures", "metadata::implicit::ref", "metadata::nofree",
    ]),
    (23, &[
        "attribute::flatten", "attribute::noipa", "attribute::nooutline",
        "metadata::elf_section_properties", "metadata::mem::cache_hint", "metadata::nofpclass",
    ]),
];

/// By the ends of their paths, with the last release that has each.
const RETIRED_DIRECTIVES: &[(&str, u32)] = &[("attribute::no_infs_fp_math", 22), ("attribute::no_nans_fp_math", 22)];

/// The directives whose optional arguments came later than they did.
const NEW_ARGUMENTS: &[(&str, u32)] = &[("llvm::parameter::attribute::dead_on_return", 23)];

/// Words among the arguments of `memory(…)`.
const NEW_WORDS: &[(&str, u32)] = &[("errnomem", 21), ("target_mem0", 22), ("target_mem1", 22)];

/// What means the same where a directive is lacking: its path, the arguments for which that holds, and the other's path.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &[&str], &str)] = &[
    ("llvm::parameter::attribute::captures", &["none"], "llvm::parameter::attribute::nocapture"),
    ("llvm::function::attribute::no_infs_fp_math", &["", "true", "1"], "llvm::instruction::flag::ninf"),
    ("llvm::function::attribute::no_nans_fp_math", &["", "true", "1"], "llvm::instruction::flag::nnan"),
];

/// The intrinsics that have lost the `experimental.` in their names, and when.
#[rustfmt::skip]
const PROMOTED_INTRINSICS: &[(&str, u32)] = &[
    ("vector.deinterleave2", 19), ("vector.interleave2", 19), ("vector.reverse", 19), ("vector.splice", 19),
    ("stepvector", 20),
];

/// The intrinsics that have replaced one with the same operands, and when.
const RENAMED_INTRINSICS: &[(&str, u32, &str)] = &[
    ("llvm.nvvm.barrier.cta.sync.aligned.all", 21, "llvm.nvvm.bar.sync"),
    ("llvm.nvvm.barrier.cta.sync.all", 21, "llvm.nvvm.barrier.sync"),
];

/// The releases that have the directive with this path. `None` if all do.
pub fn directive(path: &str) -> Option<Availability> {
    let is_it = |end: &str| path.strip_suffix(end).is_some_and(|start| start.ends_with("::"));
    let new = NEW_DIRECTIVES.iter().find(|(_, ends)| ends.iter().copied().any(is_it));
    let retired = || RETIRED_DIRECTIVES.iter().find(|(end, _)| is_it(end));
    new.map(|&(first, _)| Availability::since(first)).or_else(|| Some(Availability::until(retired()?.1)))
}

/// The same for its form with arguments.
pub fn arguments(path: &str) -> Option<Availability> {
    NEW_ARGUMENTS.iter().find(|(known, _)| *known == path).map(|&(_, first)| Availability::since(first))
}

/// The same for a word among a directive's arguments.
pub fn word(word: &str) -> Option<Availability> {
    NEW_WORDS.iter().find(|(known, _)| *known == word).map(|&(_, first)| Availability::since(first))
}

/// The directive without arguments that means the same as one with these.
pub fn synonym(path: &str, arguments: &str) -> Option<&'static str> {
    SYNONYMS.iter().find(|row| row.0 == path && row.1.contains(&arguments)).map(|row| row.2)
}

/// What a release calls an intrinsic. The name may have the suffix of an overload.
pub fn intrinsic(name: &str, release: Release) -> String {
    if let Some(&(.., old)) = RENAMED_INTRINSICS.iter().find(|&&(new, first, _)| new == name && release.0 < first) {
        return old.into();
    }
    let rest = name.strip_prefix("llvm.").map_or("", |rest| rest.trim_start_matches("experimental."));
    let is_it =
        |short: &str| rest.strip_prefix(short).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'));
    match PROMOTED_INTRINSICS.iter().find(|(short, _)| is_it(short)) {
        Some(&(_, first)) if release.0 < first => format!("llvm.experimental.{rest}"),
        Some(_) => format!("llvm.{rest}"),
        None => name.into(),
    }
}

#[cfg(test)]
pub fn ends_of_paths() -> impl Iterator<Item = &'static str> {
    NEW_DIRECTIVES.iter().flat_map(|row| row.1).copied().chain(RETIRED_DIRECTIVES.iter().map(|row| row.0))
}
