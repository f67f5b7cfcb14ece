//! SPIR: LLVM bitcode for a vendor's OpenCL compiler. The other targets with a SPIR triple start from it.

use super::{Device, Emit, Language, Route, Target, math, strings};
use crate::ir::Module;

pub struct Spir;

/// The calling convention of a function that is no kernel.
pub(super) const SPIR_FUNC: u32 = 75;

pub(super) const DEVICE: Device = Device {
    convention: 76,
    generic_space: 4,
    global_space: Some(1),
    argument_space: None,
    takes_sycl: true,
    lacks_math: false,
};

/// With a plain SPIR triple, `T *` points to private memory. SYCL's device mode makes it generic, and finds the host's
/// headers too. Outside that mode, one vendor's triple makes it generic.
pub(super) fn front_end_flags(triple: &str, language: Language) -> Vec<String> {
    let mut flags = match language {
        Language::Sycl => strings(&["-fsycl", "-fsycl-device-only", &format!("--offload-targets={triple}")]),
        Language::C | Language::Cxx => strings(&["--target=spirv64-intel"]),
        Language::OpenCl => strings(&[&format!("--target={triple}")]),
    };
    // For a `throw`, clang would write IR that LLVM cannot read.
    flags.push("-fno-exceptions".into());
    flags
}

pub(super) fn finish(module: &mut Module, triple: &str) -> Result<(), String> {
    if module.triple().contains("-intel") {
        // That triple also has an address space for functions, which only the parser can take from them.
        let text = module.text();
        let plain = |(index, part): (usize, &str)| match index % 2 {
            0 => part.replace(" addrspace(9)", ""),
            _ if part.starts_with("e-") && part.ends_with("-P9-A0") => part.replace("-P9-A0", ""),
            _ => part.into(),
        };
        let parts: Vec<_> = text.split('"').enumerate().map(plain).collect();
        *module = Module::parse(module.inkwell_context(), parts.join("\"").as_bytes())?;
        module.inkwell().set_triple(&inkwell::targets::TargetTriple::create(triple));
    }
    math::expand(module)?;
    math::call_opencl(module, SPIR_FUNC, |_| false);
    Ok(())
}

const TRIPLE: &str = "spir64-unknown-unknown";

impl Target for Spir {
    fn name(&self) -> &'static str {
        "spir"
    }

    fn flags(&self, _: Option<&str>) -> Vec<String> {
        vec![format!("--target={TRIPLE}")]
    }

    fn front_end_flags(&self, _: Option<&str>, language: Language) -> Vec<String> {
        front_end_flags(TRIPLE, language)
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
