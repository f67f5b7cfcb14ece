//! What DPC++'s compiler does to SYCL's device code between its front end and its optimiser.

mod local_memory;
mod opaque_types;
mod properties;

use super::{Dialect, Emit, Machine, Route};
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

/// A unit with neither a launcher nor a SYCL library keeps its properties as the generic attributes leave them.
pub fn finish(
    machine: &Machine,
    module: &mut Module,
    landings: &[Landing],
    unit: &SyclUnit,
    has_library: bool,
) -> Result<(), String> {
    module.functions().into_iter().for_each(|function| properties::pair_aspects(module, function));
    if unit.kernels.is_empty() && !has_library {
        return Ok(());
    }
    // What only the carriers of classes reached has no other use.
    module.run_module_passes(c"globaldce");
    let for_translator = !matches!(machine.target.route(Emit::Obj, None), Route::BackEnd);
    properties::decorate(module, landings, unit, for_translator);
    local_memory::allocate(module);
    opaque_types::retype(module)
}
