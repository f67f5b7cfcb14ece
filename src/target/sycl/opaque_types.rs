//! Gives pipes and task sequences the types that SPIR-V has for them.
//!
//! C++ has no such types. So in the source each is a pointer to an address space of its own, which nothing else has:
//! `ptr addrspace(101)` becomes `target("spirv.Pipe", 0)`, and the symbols lose the marks of that pointer.

use crate::ir::{Module, patch};

/// Each address space, its type, and how the pointer starts in a symbol: here, and in DPC++'s.
const TYPES: [(u32, &str, &str, &str); 3] = [
    (101, r#"target("spirv.Pipe", 0)"#, "PU5AS1018ocl_pipe", "8ocl_pipe"),
    (102, r#"target("spirv.Pipe", 1)"#, "PU5AS1028ocl_pipe", "8ocl_pipe"),
    (103, r#"target("spirv.TaskSequenceINTEL")"#, "PU5AS103N5__spv", "PN5__spv"),
];

pub fn retype(module: &mut Module) -> Result<(), String> {
    let is_retyped = |name: String| TYPES.iter().any(|row| name.contains(row.2));
    if !module.functions().into_iter().any(|function| is_retyped(function.name())) {
        return Ok(());
    }
    let text = TYPES.iter().fold(module.text(), |text, &(space, ty, ..)| patch::with_opaque_type(&text, space, ty));
    let symbols = TYPES.map(|(.., mangled, plain)| (mangled.into(), plain.into()));
    *module = Module::parse(module.owner(), patch::replace_outside_strings(&text, &symbols).as_bytes())?;
    Ok(())
}
