//! SPIR: LLVM bitcode for a vendor's OpenCL compiler. The other targets with a SPIR triple start from it.

use super::{Device, Emit, Language, Route, Target, Unit, math, strings};
use crate::catalog;
use crate::diagnostic::{Diagnostic, Warning};
use crate::ir::spir::{SPIR_FUNC, SPIR_KERNEL};
use crate::ir::{Module, patch};
use crate::lower::Landing;
use crate::release::{Feature, Release};

pub struct Spir;

pub(super) const TRIPLE: &str = "spir64-unknown-unknown";

pub(super) const DEVICE: Device = Device {
    convention: SPIR_KERNEL,
    generic_space: 4,
    private_space: 0,
    global_space: Some(1),
    argument_space: None,
    takes_sycl: true,
    lacks_math: false,
};

/// With a plain SPIR triple, `T *` points to private memory. SYCL's device mode makes it generic, and finds the host's
/// headers too. Outside that mode, one vendor's triple makes it generic. An older clang lacks that triple, but
/// emits all functions in the mode, in C too.
pub(super) fn front_end_flags(triple: &str, language: Language, release: Release) -> Vec<String> {
    let mut flags = match language {
        Language::Sycl => strings(&["-fsycl", "-fsycl-device-only", &format!("--offload-targets={triple}")]),
        Language::C | Language::Cxx if release.has(Feature::SyclOutlining) => strings(&["--target=spirv64-intel"]),
        Language::C | Language::Cxx => strings(&[&format!("--target={triple}"), "-Xclang", "-fsycl-is-device"]),
        Language::OpenCl => strings(&[&format!("--target={triple}")]),
    };
    if language == Language::Sycl && release.has(Feature::SyclRefusesVariadics) {
        flags.extend(strings(&["-include", "umlaut/detail/sycl_library.hpp"]));
    }
    // The fork takes `SYCL_EXTERNAL` on a later declaration too.
    flags.extend(release.has(Feature::SyclOutlining).then(|| "-Wno-nonportable-sycl".into()));
    // For a `throw`, clang would write IR that LLVM cannot read.
    flags.push("-fno-exceptions".into());
    flags
}

pub(super) fn finish(module: &mut Module, triple: &str) -> Result<(), String> {
    if module.triple().contains("-intel") {
        // That triple also has an address space for functions.
        *module = Module::parse(module.owner(), patch::without_function_space(&module.text()).as_bytes())?;
        module.inkwell().set_triple(&inkwell::targets::TargetTriple::create(triple));
    }
    math::expand(module)?;
    math::call_opencl(module, SPIR_FUNC, |_| false);
    Ok(())
}

/// Warns of each directive that `why_lost` gives a reason for.
pub(super) fn losses(unit: &Unit, why_lost: fn(&Unit, &Landing) -> Option<&'static str>) -> Vec<Diagnostic> {
    let warning = |landing: &Landing| {
        let why = why_lost(unit, landing)?;
        // An extension's directive is a detail of the header that the user's attribute comes from.
        let what = catalog::find(&landing.path).map_or("this attribute".into(), |_| format!("'{}'", landing.text));
        Some(landing.origin.warning(Warning::Unapplied, format!("{what} cannot reach the SPIR-V output: {why}")))
    };
    unit.landings.iter().filter_map(warning).collect()
}

impl Target for Spir {
    fn name(&self) -> &'static str {
        "spir"
    }

    fn flags(&self, _: Option<&str>) -> Vec<String> {
        vec![format!("--target={TRIPLE}")]
    }

    fn front_end_flags(&self, _: Option<&str>, language: Language, release: Release) -> Vec<String> {
        front_end_flags(TRIPLE, language, release)
    }

    fn device(&self) -> Option<Device> {
        Some(DEVICE)
    }

    fn finish(&self, module: &mut Module) -> Result<(), String> {
        finish(module, TRIPLE)
    }

    fn default_emit(&self) -> Emit {
        Emit::Bc
    }

    fn route(&self, _: Emit, _: Option<&str>) -> Route {
        Route::Closed("SPIR is bitcode; use '--emit bc' or '--emit ir', or '--target spirv'")
    }
}
