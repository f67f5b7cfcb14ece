//! Gives each use of `group_local_memory` a variable of its own in the memory of the work-group.

use crate::ir::spir::LOCAL;
use crate::ir::{Linkage, Module, Slot, edit, pointer};

pub fn allocate(module: &Module) {
    let is_allocator = |name: String| name.contains("__sycl_allocateLocalMemory");
    if !module.functions().into_iter().any(|function| is_allocator(function.name())) {
        return;
    }
    // The library marks the functions between the user's call and the allocation.
    for function in module.functions() {
        if function.text_attribute(Slot::Function, "sycl-forceinline").is_some() {
            edit::force_inlining(module, function);
        }
    }
    module.run_module_passes(c"always-inline");
    for call in module.functions().into_iter().filter(|function| is_allocator(function.name())).flat_map(pointer::calls)
    {
        let [Some(size), Some(alignment)] = [0, 1].map(|index| call.operand(index).integer(false)) else { continue };
        let variable = module.add_variable("group_local_memory", module.integer(8).array(size as u64), LOCAL);
        variable.set_initialiser(variable.value_type().undefined());
        variable.set_linkage(Linkage::LLVMInternalLinkage);
        variable.set_alignment(alignment as u32);
        edit::replace(call, variable);
    }
}
