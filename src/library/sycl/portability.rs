//! Takes off a kernel what would make it fail or go wrong on an OpenCL device.

use crate::diagnostic::{Diagnostic, Warning};
use crate::ir::{Module, Slot, Value};
use crate::lower::{Landing, SyclUnit};
use crate::target::{is_kernel, reachable};

/// The starts of the instructions by which a work-item sees what others have written.
const SYNCHRONISING: [&str; 4] = ["__spirv_ControlBarrier", "__spirv_MemoryBarrier", "__spirv_Atomic", "__spirv_Group"];

/// Gives a warning for each attribute that it drops.
pub fn make_portable(module: &Module, landings: &[Landing], unit: &SyclUnit) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for kernel in module.functions().into_iter().filter(|&function| is_kernel(function)) {
        allow_other_work_items(kernel, unit);
    }
    for function in module.functions() {
        // The first needs an extension for FPGAs. SPIR-V has no way to say the second.
        let is_named = |kind| function.metadata(kind).is_some_and(|size| size.name().is_some());
        let kinds =
            [("max_work_group_size", true), ("intel_reqd_sub_group_size", is_named("intel_reqd_sub_group_size"))];
        for (kind, _) in kinds.into_iter().filter(|&(kind, is_dropped)| is_dropped && function.metadata(kind).is_some())
        {
            function.set_metadata(kind, None);
            let own = landings.iter().filter(|landing| landing.key == kind && function.name() == landing.symbol);
            let message = "this attribute has no effect on a device that is no FPGA";
            warnings.extend(own.map(|landing| landing.origin.warning(Warning::Unapplied, message)));
        }
    }
    warnings
}

/// `kernel_args_restrict` says that a kernel's arguments do not overlap. To LLVM, `noalias` also says that no other
/// work-item writes there, so it would keep a value in a register across a barrier.
fn allow_other_work_items(kernel: Value, unit: &SyclUnit) {
    let may_synchronise = |callee: &Value| {
        let name = callee.name();
        // A function of another unit's may do anything.
        SYNCHRONISING.iter().any(|start| name.contains(start))
            || callee.is_declaration() && unit.external.contains(&name)
    };
    if reachable(vec![kernel]).iter().any(may_synchronise) {
        (0..kernel.parameters().len() as u32)
            .for_each(|index| kernel.remove_attribute(Slot::Parameter(index), "noalias"));
    }
}
