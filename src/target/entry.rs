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

/// How a parameter of the entry point gives parameters of the function that clang wrote.
enum Passing<'c> {
    Same(Value<'c>),
    /// As another type, from which this cast leads back.
    Cast(Value<'c>, Type<'c>, Opcode),
    /// A struct that the function reads through a pointer to a copy.
    Copied(Value<'c>, Type<'c>),
    /// A struct that the function takes in pieces, and puts together in this `alloca`. Each has its offset.
    Pieces(Value<'c>, Vec<(Value<'c>, i128)>),
}

pub fn make_entry_points(module: &Module, device: &Device) {
    // Their linkage keeps them from here on. PTX would declare each listed one a second time.
    module.release(|global| global.is_function() && is_kernel(global));
    for function in module.functions().into_iter().filter(|&function| is_kernel(function)) {
        function.remove_text_attribute(KERNEL);
        if function.is_declaration() {
            continue;
        }
        let passings = passings(module, device, function);
        let is_right = passings.iter().all(|passing| matches!(passing, Passing::Same(_)));
        let entry = if is_right { function } else { rebuild(module, device, function, &passings) };
        entry.set_convention(device.convention);
        entry.leave_comdat();
        entry.set_linkage(Linkage::LLVMExternalLinkage);
        if device.argument_space.is_some() {
            // A loader finds the kernels of a code object among its dynamic symbols.
            entry.set_visibility(Visibility::LLVMProtectedVisibility);
        }
    }
}

fn passings<'c>(module: &Module<'c>, device: &Device, function: Value<'c>) -> Vec<Passing<'c>> {
    let structs_are_wrong = device.argument_space.is_some() && function.convention() != device.convention;
    let mut passings = Vec::new();
    for parameter in function.parameters() {
        let (ty, object) = (parameter.ty(), pointer::object_type(parameter));
        let piece = piece_of_struct(module, parameter).filter(|_| structs_are_wrong);
        let passing = match (object, piece, device.global_space) {
            (Some(object), ..) if structs_are_wrong => Passing::Copied(parameter, object),
            (None, Some((slot, offset)), _) => match passings.last_mut() {
                Some(Passing::Pieces(last, pieces)) if *last == slot => {
                    pieces.push((parameter, offset));
                    continue;
                }
                _ => Passing::Pieces(slot, vec![(parameter, offset)]),
            },
            (None, None, Some(global)) if ty.is_pointer() && ty.address_space() == device.generic_space => {
                Passing::Cast(parameter, module.pointer(global), Opcode::LLVMAddrSpaceCast)
            }
            // A host passes a `bool` as a byte, and SPIR-V's has no size.
            (None, None, Some(_)) if ty.bits() == Some(1) => {
                Passing::Cast(parameter, module.integer(8), Opcode::LLVMTrunc)
            }
            _ => Passing::Same(parameter),
        };
        passings.push(passing);
    }
    passings
}

/// The struct that clang's prologue stores a parameter into, and where in it.
fn piece_of_struct<'c>(module: &Module<'c>, parameter: Value<'c>) -> Option<(Value<'c>, i128)> {
    let [store] = parameter.users()[..] else { return None };
    let address = store.address().filter(|&address| address != parameter)?;
    let slot = pointer::base(address);
    let offset = pointer::path(address).filter_map(|step| module.offset_of(step)).sum();
    (slot.is(Opcode::LLVMAlloca) && slot.allocated_type().is_struct()).then_some((slot, offset))
}

fn rebuild<'c>(module: &Module<'c>, device: &Device, old: Value<'c>, passings: &[Passing<'c>]) -> Value<'c> {
    let in_place = module.pointer(device.argument_space.unwrap_or_default());
    let ty = |passing: &Passing<'c>| match *passing {
        Passing::Same(parameter) => parameter.ty(),
        Passing::Cast(_, ty, _) => ty,
        Passing::Copied(..) | Passing::Pieces(..) => in_place,
    };
    let new = module.with_parameters(old, &passings.iter().map(ty).collect::<Vec<_>>());
    let builder = Builder::before(new.after_allocas());
    let (byte, size) = (module.integer(8), module.integer(64));
    for ((index, passing), own) in (0..).zip(passings).zip(new.parameters()) {
        let slot = Slot::Parameter(index);
        let (parameter, value) = match *passing {
            Passing::Same(parameter) => (parameter, own),
            Passing::Cast(parameter, _, opcode) => (parameter, builder.cast(opcode, own, parameter.ty())),
            Passing::Copied(parameter, object) => {
                let copy = builder.alloca(object);
                let memcpy = module.intrinsic("llvm.memcpy", &[copy.ty(), in_place, size]);
                builder
                    .call(memcpy, &[copy, own, size.constant(module.size_of(object).into()), module.integer(1).null()]);
                (parameter, builder.cast(Opcode::LLVMAddrSpaceCast, copy, parameter.ty()))
            }
            Passing::Pieces(object, ref pieces) => {
                new.add_attribute(slot, module.typed_keyword("byref", object.allocated_type()));
                new.add_attribute(slot, module.keyword("align", object.alignment().into()));
                own.set_name(&object.name());
                for &(piece, offset) in pieces {
                    let load = builder.load(piece.ty(), builder.gep(byte, own, &[size.constant(offset)]));
                    load.set_alignment(1 << (offset | i128::from(object.alignment())).trailing_zeros());
                    piece.replace_uses(load);
                }
                continue;
            }
        };
        let attributes = parameter.parameter_index().map(|index| old.attributes(Slot::Parameter(index)));
        attributes.into_iter().flatten().for_each(|attribute| new.add_attribute(slot, attribute));
        own.set_name(&parameter.name());
        parameter.replace_uses(value);
    }
    old.replace_uses(new.cast_pointer(old.ty()));
    old.erase_global();
    new
}
