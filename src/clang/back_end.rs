//! The language options that clang's back end reads, and what stands in for them when its input is IR.
//!
//! For IR, `ParseLangArgs` keeps only `-fsanitize=`, `-fobjc-arc` and the PIC level. Of the rest, `BackendUtil.cpp`
//! reads these:
//!
//! | Language option | Here |
//! |---|---|
//! | The ignore lists, for `-fsanitize=dataflow` | LLVM's own option for them |
//! | `-ffp-contract=fast`, which is CUDA's default | The flag `contract` on each operation |
//! | `-mthread-model single` | LLVM's option for LICM, and on ARM a pass before the code generator |
//! | The exception model, before clang 21 | The module is linked into an empty source |
//! | Finite math | Nothing: each function has it as an attribute |
//! | HIP's interposed allocations | Nothing: that pass runs in the front end, despite `-disable-llvm-passes` |
//! | AIX's `-mignore-xcoff-visibility` | Nothing: the front end emits no visibility |
//! | AIX's `-mabi=vec-extabi` | Nothing can: the code leaves the ABI's further registers unused |
//!
//! Besides, the language decides the default level of optimisation, and whether values keep their names.

use super::job::Job;
use crate::release::{Feature, Release};
use std::ffi::{OsStr, OsString};

/// The options to add to `job`, whose input is still the source, for its back end.
pub fn back_end_options(job: &Job) -> Vec<OsString> {
    let mut options = Vec::<OsString>::new();
    if job.is_optimised_by_default() {
        options.push("-O2".into());
    }
    if has_sanitizer(job, &["dataflow"]) {
        for name in ["-fsanitize-ignorelist=", "-fsanitize-system-ignorelist="] {
            for list in job.items().filter_map(|item| item.value(name)) {
                options.extend(["-mllvm".into(), ["-dfsan-abilist=".as_ref(), list].join(OsStr::new(""))]);
            }
        }
    }
    if is_single_threaded(job) {
        options.extend(["-mllvm".into(), "-licm-force-thread-model-single".into()]);
    }
    options
}

/// Whether the back end needs a language option for which nothing can stand in: an exception model that may not be its
/// target's own.
pub fn needs_language(job: &Job, release: Release) -> bool {
    let is_32_bit_x86 = job.value("-triple").is_some_and(|triple| triple.as_encoded_bytes().starts_with(b"i"));
    let is_other = job.has(&["-exception-model=sjlj"]) || job.has(&["-exception-model=dwarf"]) && !is_32_bit_x86;
    is_other && job.emits_machine_code() && job.language() != "ir" && !release.has(Feature::ExceptionModelForIr)
}

/// Whether the code generator fuses multiplications and additions whatever their flags say.
pub fn fuses_everywhere(job: &Job) -> bool {
    let is_fast = match job.value("-ffp-contract=") {
        Some(mode) => mode == "fast",
        None => job.language().starts_with("cuda") || job.has(&["-ffast-math", "-cl-fast-relaxed-math"]),
    };
    is_fast && job.emits_machine_code()
}

/// Whether the code generator starts by making atomic operations plain ones.
pub fn lowers_atomics(job: &Job) -> bool {
    let triple = job.value("-triple").unwrap_or_default().to_string_lossy();
    let is_arm = triple.starts_with("thumb") || triple.starts_with("arm") && !triple.starts_with("arm64");
    is_arm && is_single_threaded(job) && job.emits_machine_code()
}

/// Whether local values have no names. These sanitizers put the names of variables into their reports.
pub fn discards_value_names(job: &Job) -> bool {
    job.has(&["-discard-value-names"]) && !has_sanitizer(job, &["address", "kernel-address", "memory", "kernel-memory"])
}

fn is_single_threaded(job: &Job) -> bool {
    job.value("-mthread-model").is_some_and(|model| model == "single")
}

fn has_sanitizer(job: &Job, names: &[&str]) -> bool {
    let mut lists = job.items().filter_map(|item| item.value("-fsanitize=")?.to_str());
    lists.any(|list| list.split(',').any(|name| names.contains(&name)))
}
