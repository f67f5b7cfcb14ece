//! AMD's GPUs, as code objects for the HSA runtime.

use super::{Device, Language, Target, Tool, Unit, strings};
use crate::diagnostic::Diagnostic;
use crate::ir::Value;
use crate::llvm;
use crate::lower::Landing;
use crate::release::{Feature, Release};

const DEFAULT_ARCH: &str = "gfx90a";

const GROUP_SIZE: &str = "amdgpu-flat-work-group-size";
const WAVES: &str = "amdgpu-waves-per-eu";
/// LLVM has many more, so only a near miss of these is reported.
const KEYS: &[&str] = &[GROUP_SIZE, WAVES, "amdgpu-max-num-workgroups", "amdgpu-num-sgpr", "amdgpu-num-vgpr"];

pub struct Amdgcn;

impl Target for Amdgcn {
    fn name(&self) -> &'static str {
        "amdgcn"
    }

    fn default_arch(&self) -> Option<&'static str> {
        Some(DEFAULT_ARCH)
    }

    fn check_arch(&self, arch: &str) -> Result<(), String> {
        if arch.starts_with("gfx") { Ok(()) } else { Err("they are named like gfx90a and gfx1100".into()) }
    }

    fn flags(&self, arch: Option<&str>) -> Vec<String> {
        let mut flags =
            strings(&["--target=amdgcn-amd-amdhsa", &format!("-mcpu={}", arch.unwrap_or(DEFAULT_ARCH)), "-nogpulib"]);
        if !llvm::release().has(Feature::CombinesSmallAtomics) {
            flags.extend(strings(&["-mllvm", "-amdgpu-atomic-optimizer-strategy=None"]));
        }
        flags
    }

    fn front_end_flags(&self, arch: Option<&str>, _: Language, release: Release) -> Vec<String> {
        // Else clang promises that no atomic operation is on the host's memory or on another device's.
        let anywhere = strings(&["-fatomic-fine-grained-memory", "-fatomic-remote-memory"]);
        [self.flags(arch), if release.has(Feature::AtomicMemoryOptions) { anywhere } else { Vec::new() }].concat()
    }

    fn device(&self) -> Option<Device> {
        Some(Device {
            convention: 91,
            generic_space: 0,
            private_space: 5,
            global_space: Some(1),
            argument_space: Some(4),
            takes_sycl: false,
            lacks_math: true,
        })
    }

    fn owns(&self, key: &str) -> bool {
        key.starts_with("amdgpu-")
    }

    fn check(&self, unit: &Unit) -> Vec<Diagnostic> {
        let fault = |(landing, function): (&Landing, Value)| match &*landing.key {
            "reqd_work_group_size" => unit.needs_kernel(landing),
            GROUP_SIZE => check_bounds(landing, function, 2, 1024).err(),
            WAVES => check_bounds(landing, function, 1, 20).err(),
            _ => Unit::unknown_key(landing, KEYS).filter(|fault| fault.warning.is_none()),
        };
        unit.on_functions().filter_map(fault).chain(unit.misplaced(KEYS)).collect()
    }

    fn consumers(&self) -> Vec<(Tool, &'static str)> {
        vec![(Tool { name: "ld.lld", source: "LLVM (on Debian: apt install lld-22)" }, "to link a code object")]
    }
}

/// LLVM falls back on its defaults, without a word, when bounds are out of order or too large.
fn check_bounds(landing: &Landing, function: Value, fewest_numbers: usize, limit: u64) -> Result<(), Diagnostic> {
    let bounds = Unit::numbers(landing, function, 2)?;
    if bounds.len() >= fewest_numbers && bounds.is_sorted() && bounds.iter().all(|&bound| bound <= limit) {
        return Ok(());
    }
    Err(landing.origin.error(format!("'{}' takes a minimum and then a maximum, up to {limit}", landing.key)))
}
