//! Turns the functions that are marked as kernels into a device's entry points.
//!
//! Clang would do this for `device_kernel`, but refuses that attribute on templates.

use super::unit::{KERNEL, is_kernel};
use super::{Device, Unit};
use crate::diagnostic::Diagnostic;
use crate::ir::{Builder, Linkage, Module, Opcode, Slot, Type, Value, Visibility, pointer};

pub fn check(unit: &Unit) -> Vec<Diagnostic> {
    let on_device = unit.machine.target.device().is_some();
    let marks = unit.on_functions().filter(|(landing, _)| landing.key == KERNEL);
    let faults = marks.filter_map(|(landing, function)| {
        let returns = !function.value_type().result().is_void() || function.result_slot().is_some();
        let fault = match () {
            _ if returns => "a kernel must return 'void'",
            _ if function.to_function().get_type().is_var_arg() => "a kernel cannot be variadic",
            _ if on_device && !pointer::calls(function).is_empty() => {
                "a kernel cannot be called on a device; move its body to a function that both call"
            }
            _ => return None,
        };
        Some(landing.origin.error(fault))
    });
    faults.collect()
}

pub fn make_entry_points(module: &Module, device: &Device) {
    // Their linkage keeps them from here on. PTX would declare each listed one a second time.
    module.release(|global| global.is_function() && is_kernel(global));
    for function in module.functions().into_iter().filter(|&function| is_kernel(function)) {
        function.remove_text_attribute(Slot::Function, KERNEL);
        if function.is_declaration() {
            continue;
        }
        let parameters = function.parameters();
        let types: Vec<_> = parameters.iter().map(|&parameter| argument_type(module, device, parameter)).collect();
        let is_right = parameters.iter().zip(&types).all(|(parameter, &ty)| parameter.ty() == ty);
        let entry = if is_right { function } else { retype(module, function, &types) };
        entry.set_convention(device.convention);
        entry.leave_comdat();
        entry.set_linkage(Linkage::LLVMExternalLinkage);
        if device.argument_space.is_some() {
            // A loader finds the kernels of a code object among its dynamic symbols.
            entry.set_visibility(Visibility::LLVMProtectedVisibility);
        }
    }
}

/// The type that the entry point must have for a parameter.
fn argument_type<'c>(module: &Module<'c>, device: &Device, parameter: Value<'c>) -> Type<'c> {
    let ty = parameter.ty();
    let Some(global) = device.global_space else { return ty };
    if ty.is_pointer() && ty.address_space() == device.generic_space && pointer::object_type(parameter).is_none() {
        return module.pointer(global);
    }
    // A host passes a `bool` as a byte, and SPIR-V's has no size.
    if ty.bits() == Some(1) { module.integer(8) } else { ty }
}

/// Replaces a function by one whose parameters have `types`, and which casts them back.
pub(super) fn retype<'c>(module: &Module<'c>, old: Value<'c>, types: &[Type<'c>]) -> Value<'c> {
    let new = module.with_parameters(old, types);
    new.set_convention(old.convention());
    let builder = Builder::before(new.after_allocas());
    for ((index, parameter), own) in (0..).zip(old.parameters()).zip(new.parameters()) {
        for attribute in old.attributes(Slot::Parameter(index)) {
            new.add_attribute(Slot::Parameter(index), attribute);
        }
        own.set_name(&parameter.name());
        let opcode = if own.ty().is_pointer() { Opcode::LLVMAddrSpaceCast } else { Opcode::LLVMTrunc };
        parameter.replace_uses(builder.cast(opcode, own, parameter.ty()));
    }
    old.replace_uses(new.cast_pointer(old.ty()));
    old.erase_global();
    new
}
