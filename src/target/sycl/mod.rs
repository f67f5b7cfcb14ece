//! What DPC++'s compiler does to SYCL's device code between its front end and its optimiser.

mod local_memory;
mod opaque_types;
mod properties;

use super::Dialect;
use crate::ir::Module;
use crate::lower::{Landing, SyclUnit};

pub const DIALECT: Dialect = Dialect {
    header: "umlaut/sycl_kernels.hpp",
    signs: &[
        "sycl_kernel)",
        "sycl_kernel]",
        "sycl_kernel,",
        "sycl_kernel ",
        "sycl_kernel__",
        "sycl_device",
        "sycl_special_class",
    ],
    definition: "umlaut attribute clang::sycl_kernel",
};

pub fn finish(module: &mut Module, landings: &[Landing], unit: &SyclUnit) -> Result<(), String> {
    // What only the carriers of classes reached has no other use.
    module.run_module_passes(c"globaldce");
    properties::decorate(module, landings, unit);
    local_memory::allocate(module);
    opaque_types::retype(module)
}
