//! Gives a kernel one argument for each parameter of the source, with the size and the alignment of its type.
//!
//! That is what a host passes. But to clang a kernel is an ordinary function, whose ABI may differ:
//!
//! | Parameter                   | Clang's IR                  | Where              |
//! |-----------------------------|-----------------------------|--------------------|
//! | `std::tuple<int, int>`      | a pointer to private memory | all but NVPTX      |
//! | `struct { char r, g, b; }`  | `i32`                       | AMDGCN             |
//! | `struct { int n; int *p; }` | `i32, ptr`                  | AMDGCN             |
//! | `struct {}`                 | nothing                     | AMDGCN             |

use super::unit::{KERNEL, is_kernel};
use super::{Described, Device, Unit, entry};
use crate::diagnostic::Diagnostic;
use crate::ir::debug::DebugNode;
use crate::ir::{Builder, Module, Opcode, Slot, Type, Value, pointer};
use std::collections::{HashMap, HashSet};

/// A parameter of the source.
struct Parameter<'c> {
    /// The IR parameters that carry it.
    pieces: Vec<Piece>,
    passing: Passing<'c>,
}

#[derive(Clone, Copy)]
struct Piece {
    index: u32,
    /// Where in the object the prologue stores it.
    offset: u64,
}

#[derive(Clone, Copy)]
enum Passing<'c> {
    /// As a host passes it.
    Right,
    /// The one piece points to the object.
    ByAddress(Object<'c>),
    /// The pieces hold the object's bytes. An empty class has none.
    InPieces(Object<'c>),
}

#[derive(Clone, Copy)]
struct Object<'c> {
    ty: Type<'c>,
    alignment: u32,
}

/// `mentions_long_double` spares most sources the search for that type.
pub fn lay_out<'c>(
    unit: &Unit<'_, 'c>,
    device: &Device,
    described: &Described<'_, 'c>,
    mentions_long_double: bool,
) -> Vec<Diagnostic> {
    // A call of a kernel is an error of its own.
    let can_change = |one: &Value| is_kernel(*one) && !one.is_declaration() && pointer::calls(*one).is_empty();
    let kernels: Vec<_> = unit.module.functions().into_iter().filter(can_change).collect();
    let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
    let mut errors = Vec::new();
    for kernel in kernels {
        let error = |message: &str| {
            let is_mark = |key: &str| key == KERNEL || key == "convention";
            match unit.landings.iter().find(|landing| landing.symbol == kernel.name() && is_mark(&landing.key)) {
                Some(landing) => landing.origin.error(message),
                None => Diagnostic::error(&described.start_of(kernel), message),
            }
        };
        if mentions_long_double {
            let types = described.function(kernel).and_then(Value::debug_parameters).unwrap_or_default();
            if types.into_iter().any(|ty| reaches_long_double(ty, &mut HashSet::new())) {
                errors.push(error(
                    "a kernel cannot take a 'long double', which is larger on the host than on a device; use 'double'",
                ));
            }
        }
        if !may_be_wrong(device, kernel) {
            continue;
        }
        match described.function(kernel).and_then(|other| parameters(unit.module, device, kernel, other)) {
            Some(parameters) => match device.argument_space {
                Some(space) => read_in_place(unit.module, kernel, &parameters, space),
                None => pass_by_value(unit.module, kernel, &parameters),
            },
            None if kernel.parameters().into_iter().any(|one| is_certainly_wrong(device, one)) => errors.push(error(
                "cannot lay out the classes that this kernel takes without debug information; remove 'nodebug'",
            )),
            None => {}
        }
    }
    restore_order(unit.module, &names);
    errors
}

/// A function with new parameters goes to the end of the module, and the output would list the kernels in that order.
fn restore_order(module: &Module, names: &[String]) {
    let wanted: Vec<_> = names.iter().filter_map(|name| module.function(name)).collect();
    if module.functions().into_iter().filter(|function| wanted.contains(function)).eq(wanted.iter().copied()) {
        return;
    }
    for kernel in wanted {
        entry::retype(module, kernel, &kernel.parameters().into_iter().map(Value::ty).collect::<Vec<_>>());
    }
}

fn reaches_long_double<'c>(ty: DebugNode<'c>, seen: &mut HashSet<DebugNode<'c>>) -> bool {
    if !seen.insert(ty) {
        return false;
    }
    match (ty.members(), ty.base()) {
        (Some(members), _) => members.into_iter().any(|member| reaches_long_double(member, seen)),
        (None, Some(base)) => reaches_long_double(base, seen),
        (None, None) => ty.name() == "long double",
    }
}

/// Whether it is worth asking for the source's types.
fn may_be_wrong(device: &Device, kernel: Value) -> bool {
    // The prologue stores an ordinary pointer in its slot, and does nothing else with it.
    let may_be_a_class = |parameter: Value| {
        let is_only_stored = matches!(parameter.users()[..], [user] if user.is(Opcode::LLVMStore));
        let is_private = parameter.ty().is_pointer() && parameter.ty().address_space() == device.private_space;
        is_private && pointer::object_type(parameter).is_none() && !is_only_stored
    };
    // A parameter that the ABI drops leaves no trace but its slot.
    let holds_struct = |one: Value| one.is(Opcode::LLVMAlloca) && one.allocated_type().is_struct();
    kernel.parameters().into_iter().any(|one| is_certainly_wrong(device, one) || may_be_a_class(one))
        || device.argument_space.is_some() && kernel.entry().instructions().into_iter().any(holds_struct)
}

fn is_certainly_wrong(device: &Device, parameter: Value) -> bool {
    let is_private = parameter.ty().is_pointer()
        && parameter.ty().address_space() == device.private_space
        && device.private_space != device.generic_space;
    if device.argument_space.is_none() {
        return is_private && pointer::object_type(parameter).is_none();
    }
    let is_struct = |slot: Value| slot.is(Opcode::LLVMAlloca) && slot.allocated_type().is_struct();
    // Clang 18 puts an integer that is larger than its struct in a slot of its own first.
    let is_only_copied = |slot: Value| {
        let users: Vec<_> = pointer::derived([slot]).into_iter().flat_map(Value::users).collect();
        users.iter().any(|user| user.calls("llvm.memcpy.") && is_struct(pointer::base(user.operand(0))))
            && !users.iter().any(|user| user.is(Opcode::LLVMLoad))
    };
    let fills_struct = |user: Value| match user.address().map(pointer::base) {
        Some(slot) => is_struct(slot) || slot.is(Opcode::LLVMAlloca) && is_only_copied(slot),
        None => user.is(Opcode::LLVMTrunc),
    };
    is_private || parameter.each_user().any(fills_struct)
}

/// Reads the parameters of `kernel` from its counterpart with debug information.
fn parameters<'c>(
    module: &Module<'c>,
    device: &Device,
    kernel: Value<'c>,
    described: Value<'c>,
) -> Option<Vec<Parameter<'c>>> {
    let types = described.debug_parameters()?;
    let own = kernel.parameters();
    let mut parameters = Vec::new();
    for (ty, (slot, pieces)) in types.iter().zip(read_prologue(module, described, types.len())?) {
        let first = pieces.first().and_then(|piece| Some((*own.get(piece.index as usize)?, piece.index)));
        let in_memory = first.and_then(|(parameter, index)| {
            let alignment = kernel.attribute(Slot::Parameter(index), "align").and_then(|one| one.number());
            let object = Object { ty: pointer::object_type(parameter)?, alignment: alignment.unwrap_or(1) as u32 };
            Some((object, parameter.ty().address_space()))
        });
        let is_struct = slot.is(Opcode::LLVMAlloca) && slot.allocated_type().is_struct();
        let passing = match in_memory {
            Some((_, space)) if device.argument_space.is_none_or(|wanted| wanted == space) => Passing::Right,
            Some((object, _)) => Passing::ByAddress(object),
            None if ty.plain().is_passed_by_address() && first.is_some_and(|(one, _)| one.ty().is_pointer()) => {
                Passing::ByAddress(opaque_object(module, ty.plain()))
            }
            None if is_struct && device.argument_space.is_some() => {
                let ty = own_type(kernel, slot.allocated_type());
                Passing::InPieces(Object { ty, alignment: slot.alignment() })
            }
            None => Passing::Right,
        };
        parameters.push(Parameter { pieces, passing });
    }
    let carried = parameters.iter().flat_map(|parameter| &parameter.pieces).map(|piece| piece.index);
    carried.eq(0..own.len() as u32).then_some(parameters)
}

/// For each of the `count` parameters of the source, its slot and the IR parameters that go there.
fn read_prologue<'c>(module: &Module<'c>, function: Value<'c>, count: usize) -> Option<Vec<(Value<'c>, Vec<Piece>)>> {
    const PASSES_ON: [Opcode; 3] = [Opcode::LLVMLoad, Opcode::LLVMExtractValue, Opcode::LLVMShuffleVector];
    let mut holds = HashMap::<Value, Vec<Piece>>::new();
    for (index, parameter) in (0..).zip(function.parameters()) {
        holds.insert(parameter, vec![Piece { index, offset: 0 }]);
    }
    let (mut found, mut declared) = (Vec::new(), function.declarations().into_iter().take(count).peekable());
    for instruction in function.entry().instructions() {
        // Clang declares the parameters first, in order, each once it is in its slot.
        while let Some(declaration) = declared.next_if(|next| next.before == instruction) {
            let slot = pointer::base(declaration.address?);
            found.push((slot, holds.get(&slot).cloned().unwrap_or_default()));
        }
        if found.len() == count {
            return Some(found);
        }
        let (to, from) = if instruction.is(Opcode::LLVMStore) {
            (instruction.operand(1), instruction.operand(0))
        } else if instruction.calls("llvm.memcpy.") {
            (instruction.operand(0), instruction.operand(1))
        } else if instruction.is(Opcode::LLVMAddrSpaceCast) {
            continue;
        } else if instruction.is_cast() || PASSES_ON.iter().any(|&opcode| instruction.is(opcode)) {
            (instruction, instruction.operand(0))
        } else {
            continue;
        };
        let offset: i128 = pointer::path(to).filter_map(|step| module.offset_of(step)).sum();
        for piece in holds.get(&pointer::base(from)).cloned().unwrap_or_default() {
            // A piece that is itself a struct is stored field by field, and starts where the first one goes.
            let held = holds.entry(pointer::base(to)).or_default();
            if held.iter().all(|other| other.index != piece.index) {
                held.push(Piece { offset: piece.offset + offset as u64, ..piece });
            }
        }
    }
    None
}

/// The kernel's own name for a struct of the other module's.
fn own_type<'c>(kernel: Value<'c>, ty: Type<'c>) -> Type<'c> {
    let slots = kernel.entry().instructions().into_iter().filter(|one| one.is(Opcode::LLVMAlloca));
    slots.map(Value::allocated_type).find(|own| own.unnamed() == ty.unnamed()).unwrap_or(ty.unnamed())
}

/// Integers that take the room of a class. The IR need not have the class's own type.
fn opaque_object<'c>(module: &Module<'c>, class: DebugNode) -> Object<'c> {
    let alignment = class.alignment();
    let bytes = alignment.min(8);
    let array = module.integer(bytes as u32 * 8).array(class.size() / bytes);
    Object { ty: module.void().with_fields(&[array]), alignment: alignment as u32 }
}

/// Marks the classes that are passed by address `byval`, as the other structs are.
fn pass_by_value<'c>(module: &Module<'c>, kernel: Value<'c>, parameters: &[Parameter<'c>]) {
    for parameter in parameters {
        if let Passing::ByAddress(object) = parameter.passing {
            let slot = Slot::Parameter(parameter.pieces[0].index);
            kernel.remove_attribute(slot, "dead_on_return");
            kernel.add_attribute(slot, module.typed_keyword("byval", object.ty));
            kernel.add_attribute(slot, module.keyword("align", object.alignment.into()));
        }
    }
}

/// Makes each struct one `byref` argument in the address space `space`, from which the kernel copies it.
fn read_in_place<'c>(module: &Module<'c>, old: Value<'c>, parameters: &[Parameter<'c>], space: u32) {
    // An empty struct of C's has no bytes, and is no argument.
    let has_size = |parameter: &&Parameter<'c>| match parameter.passing {
        Passing::InPieces(object) => module.size_of(object.ty) > 0 || !parameter.pieces.is_empty(),
        _ => !parameter.pieces.is_empty(),
    };
    let parameters: Vec<_> = parameters.iter().filter(has_size).collect();
    if parameters.iter().all(|parameter| matches!(parameter.passing, Passing::Right)) {
        return;
    }
    let old_parameters = old.parameters();
    let old_parameter = |piece: Piece| old_parameters[piece.index as usize];
    let ty = |parameter: &&Parameter| match parameter.passing {
        Passing::Right => old_parameter(parameter.pieces[0]).ty(),
        _ => module.pointer(space),
    };
    let new = module.with_parameters(old, &parameters.iter().map(ty).collect::<Vec<_>>());
    new.set_convention(old.convention());
    let builder = Builder::before(new.after_allocas());
    // A private object of the type `ty`, with the bytes of `object` from `offset` on.
    let copy = |ty: Type<'c>, argument: Value<'c>, object: Object<'c>, offset: u64| {
        let slot = Builder::before(new.entry().start()).alloca(ty);
        slot.set_alignment(slot.alignment().max(object.alignment));
        let size = module.integer(64);
        let bytes = module.size_of(ty).min(module.size_of(object.ty).saturating_sub(offset));
        let source = builder.gep(module.integer(8), argument, &[size.constant(offset.into())]);
        let memcpy = module.intrinsic("llvm.memcpy", &[slot.ty(), source.ty(), size]);
        builder.call(memcpy, &[slot, source, size.constant(bytes.into()), module.integer(1).null()]);
        slot
    };
    for ((index, parameter), argument) in (0..).zip(parameters).zip(new.parameters()) {
        let slot = Slot::Parameter(index);
        if let Some(&first) = parameter.pieces.first() {
            argument.set_name(&old_parameter(first).name());
        }
        let object = match parameter.passing {
            Passing::Right => {
                let piece = parameter.pieces[0];
                for attribute in old.attributes(Slot::Parameter(piece.index)) {
                    new.add_attribute(slot, attribute);
                }
                old_parameter(piece).replace_uses(argument);
                continue;
            }
            Passing::ByAddress(object) => {
                let address = old_parameter(parameter.pieces[0]);
                let own = copy(object.ty, argument, object, 0);
                address.replace_uses(builder.cast(Opcode::LLVMAddrSpaceCast, own, address.ty()));
                object
            }
            Passing::InPieces(object) => {
                for &piece in &parameter.pieces {
                    let value = old_parameter(piece);
                    value.replace_uses(builder.load(value.ty(), copy(value.ty(), argument, object, piece.offset)));
                }
                object
            }
        };
        new.add_attribute(slot, module.typed_keyword("byref", object.ty));
        new.add_attribute(slot, module.keyword("align", object.alignment.into()));
    }
    old.replace_uses(new.cast_pointer(old.ty()));
    old.erase_global();
}
