//! NVIDIA's GPUs, through PTX.

use super::{Device, Emit, Route, Target, Tool, Unit, float_bits, strings};
use crate::diagnostic::{Diagnostic, Warning, nearest, suggestion};
use crate::ir::{Module, Slot, Value};
use crate::llvm;
use crate::lower::{Landing, Place};
use crate::release::Feature;

/// Each architecture, with the PTX version to ask for. Without a toolkit clang assumes 4.2, and then crashes.
#[rustfmt::skip]
const ARCHES: &[(u32, &[&str])] = &[
    (80, &["sm_50", "sm_52", "sm_53", "sm_60", "sm_61", "sm_62", "sm_70", "sm_72", "sm_75", "sm_80", "sm_86", "sm_87", "sm_89", "sm_90", "sm_90a"]),
    (86, &["sm_100", "sm_100a", "sm_101", "sm_101a"]),
    (87, &["sm_120", "sm_120a"]),
    (88, &["sm_100f", "sm_101f", "sm_103", "sm_103a", "sm_103f", "sm_120f", "sm_121", "sm_121a", "sm_121f"]),
    (90, &["sm_88", "sm_110", "sm_110a", "sm_110f"]),
];

const DEFAULT_ARCH: &str = "sm_75";
const PREFIX: &str = "nvvm.";

/// An attribute of kernels.
struct Key {
    name: &'static str,
    place: Place,
    /// The most numbers that it takes.
    numbers: usize,
    /// The most that their product may be.
    most: u64,
    /// The first architecture that has it.
    since: u32,
    /// What `ptxas` refuses beside it.
    rival: Option<&'static str>,
    /// It does nothing unless the kernel has a key from each of these lists.
    needs: &'static [&'static [&'static str]],
}

const fn on_kernel(name: &'static str, numbers: usize, most: u64, since: u32, rival: Option<&'static str>) -> Key {
    Key { name, place: Place::Function, numbers, most, since, rival, needs: &[] }
}

const KEYS: &[Key] = &[
    on_kernel("nvvm.maxntid", 3, 1024, 0, Some("nvvm.reqntid")),
    on_kernel("nvvm.reqntid", 3, 1024, 0, None),
    Key { needs: &[&["nvvm.maxntid", "nvvm.reqntid"]], ..on_kernel("nvvm.minctasm", 1, u64::MAX, 0, None) },
    on_kernel("nvvm.maxnreg", 1, 255, 0, None),
    on_kernel("nvvm.cluster_dim", 3, u64::MAX, 90, None),
    on_kernel("nvvm.maxclusterrank", 1, u64::MAX, 90, Some("nvvm.cluster_dim")),
    Key { needs: &[&["nvvm.reqntid"], &["nvvm.cluster_dim"]], ..on_kernel("nvvm.blocksareclusters", 0, 0, 90, None) },
    Key { place: Place::Parameter, ..on_kernel("nvvm.grid_constant", 0, 0, 70, None) },
];

pub struct Nvptx;

impl Target for Nvptx {
    fn name(&self) -> &'static str {
        "nvptx"
    }

    fn default_arch(&self) -> Option<&'static str> {
        Some(DEFAULT_ARCH)
    }

    fn check_arch(&self, arch: &str) -> Result<(), String> {
        let all = ARCHES.iter().flat_map(|row| row.1).copied();
        let refusal = || format!("they are named sm_50 to sm_121{}", suggestion(nearest(arch, all, 1)));
        ptx_version(arch).map(drop).ok_or_else(refusal)
    }

    fn flags(&self, arch: Option<&str>) -> Vec<String> {
        let arch = arch.unwrap_or(DEFAULT_ARCH);
        let version = format!("--cuda-feature=+ptx{}", ptx_version(arch).unwrap_or_default());
        strings(&["--target=nvptx64-nvidia-cuda", &format!("-march={arch}"), &version])
    }

    fn device(&self) -> Option<Device> {
        Some(Device {
            convention: 71,
            generic_space: 0,
            private_space: 0,
            global_space: None,
            argument_space: None,
            takes_sycl: false,
            lacks_math: true,
        })
    }

    fn owns(&self, key: &str) -> bool {
        key.starts_with(PREFIX)
    }

    fn check(&self, unit: &Unit) -> Vec<Diagnostic> {
        let names: Vec<_> = KEYS.iter().map(|key| key.name).collect();
        let fault = |(landing, function): (&Landing, Value)| match KEYS.iter().find(|key| key.name == landing.key) {
            Some(key) => check_key(unit, key, landing, function).err(),
            None if landing.key == "reqd_work_group_size" => {
                let message = "NVPTX ignores 'reqd_work_group_size'; use 'umlaut::work_group_size' or 'nvvm.reqntid'";
                unit.sibling(landing, "nvvm.reqntid")
                    .is_none()
                    .then(|| landing.origin.warning(Warning::Unapplied, message))
            }
            // A slip in the prefix is as silent as one in the rest.
            None => match names.iter().find(|name| name.strip_prefix(PREFIX) == Some(&landing.key)) {
                Some(&meant) => Some(Unit::misspelt(landing, meant)),
                None => {
                    Unit::unknown_key(landing, &names).filter(|one| self.owns(&landing.key) || one.warning.is_none())
                }
            },
        };
        unit.on_functions().filter_map(fault).chain(unit.misplaced(&names)).collect()
    }

    fn legalise(&self, module: &Module) -> Result<(), String> {
        // The back end refuses `atomic_signal_fence`, which has done its work once the optimiser has run.
        let fences: Vec<_> = module.instructions().filter(|one| one.is_signal_fence()).collect();
        fences.into_iter().for_each(Value::erase);
        Ok(())
    }

    fn expand_intrinsics(&self, module: &Module) -> Result<(), String> {
        if llvm::release().has(Feature::NvptxLdexp) { Ok(()) } else { float_bits::expand(module, &["frexp", "ldexp"]) }
    }

    fn default_emit(&self) -> Emit {
        Emit::Asm
    }

    fn suffixes(&self) -> [&'static str; 2] {
        ["ptx", "cubin"]
    }

    fn route(&self, emit: Emit, arch: Option<&str>) -> Route {
        let tool = Tool { name: "ptxas", source: "a CUDA toolkit or the Python package nvidia-cuda-nvcc-cu12" };
        let arguments = vec![format!("-arch={}", arch.unwrap_or(DEFAULT_ARCH))];
        if emit == Emit::Obj { Route::Translator { tool, input: Emit::Asm, arguments } } else { Route::BackEnd }
    }
}

fn ptx_version(arch: &str) -> Option<u32> {
    ARCHES.iter().find(|row| row.1.contains(&arch)).map(|row| row.0)
}

fn check_key(unit: &Unit, key: &Key, landing: &Landing, function: Value) -> Result<(), Diagnostic> {
    let fault = |text: String| landing.origin.error(format!("'{}' {text}", key.name));
    unit.needs_kernel(landing).map_or(Ok(()), Err)?;
    let arch = unit.machine.arch().unwrap_or(DEFAULT_ARCH);
    if arch.trim_matches(|one: char| !one.is_ascii_digit()).parse().is_ok_and(|number: u32| number < key.since) {
        return Err(fault(format!("needs sm_{} or later, and has no effect on {arch}", key.since)));
    }
    let is_attribute = |slot| function.text_attribute(slot, key.name).is_some();
    if key.place == Place::Parameter {
        let slots: Vec<_> =
            (0..function.parameters().len() as u32).map(Slot::Parameter).filter(|&slot| is_attribute(slot)).collect();
        let are_structs = !slots.is_empty() && slots.iter().all(|&slot| function.attribute(slot, "byval").is_some());
        return if are_structs { Ok(()) } else { Err(fault("must stand on a parameter that is a struct".into())) };
    }
    if !is_attribute(Slot::Function) {
        return Err(fault("must be an attribute of the function".into()));
    }
    if key.numbers > 0
        && Unit::numbers(landing, function, key.numbers)?.into_iter().fold(1, u64::saturating_mul) > key.most
    {
        return Err(fault(format!("may be at most {}", key.most)));
    }
    if let Some(rival) = key.rival.and_then(|rival| unit.sibling(landing, rival)) {
        let error = fault(format!("conflicts with '{}'; ptxas refuses a kernel that has both", rival.key));
        return Err(error.with_note(Some(&rival.origin.location), format!("'{}' is set here", rival.key)));
    }
    let has = |other: &&str| function.text_attribute(Slot::Function, other).is_some();
    key.needs.iter().find(|any| !any.iter().any(has)).map_or(Ok(()), |lacking| {
        let message = format!("'{}' has no effect without '{}'", key.name, lacking.join("' or '"));
        Err(landing.origin.warning(Warning::Inert, message))
    })
}
