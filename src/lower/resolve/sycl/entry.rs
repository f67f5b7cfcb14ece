//! Writes a kernel: it builds the function object from its parameters, and calls its launcher.

use super::classes::Classes;
use super::parts::Part;
use super::types;
use crate::ir::debug::{DebugNode, TypeForm};
use crate::ir::spir::{GENERIC, GLOBAL, SPIR_KERNEL};
use crate::ir::{Attribute, Builder, Linkage, Module, Opcode, Slot, Type, Value, pointer};

/// `sycl::access::mode::read`.
const READ_ONLY: i128 = 1024;

/// The parameters of a launcher.
pub struct Launcher<'c> {
    pub function: Value<'c>,
    /// The index of the function object's. Only `this` comes before it, and only a `kernel_handler` after it.
    pub index: u32,
    pub object: DebugNode<'c>,
    pub has_handler: bool,
}

/// A parameter of a kernel.
struct Parameter<'c> {
    name: String,
    ty: Type<'c>,
    attributes: Vec<Attribute<'c>>,
    buffer_location: Option<i128>,
    is_accessor: bool,
}

pub struct Kernel<'c> {
    pub function: Value<'c>,
    /// Each parameter of an `__init`, by its index there, with the index of the kernel's that feeds it.
    pub forwarded: Vec<((Value<'c>, u32), u32)>,
}

pub fn write<'c>(
    module: &Module<'c>,
    classes: &Classes<'c>,
    name: &str,
    launcher: &Launcher<'c>,
    parts: &[Part<'c>],
) -> Result<Kernel<'c>, String> {
    let mut parameters = Vec::new();
    for part in parts {
        match part.special.as_ref().and_then(|class| class.init) {
            Some(init) => parameters.extend(parameters_of_init(module, classes, part, init)?),
            None => parameters.push(Parameter::new(module, &part.name, part.ty, part.size)),
        }
    }
    if launcher.has_handler {
        parameters.push(Parameter::plain("_specialization_constants_buffer", module.pointer(GLOBAL)));
    }
    let function = declare(module, name, launcher.function, &parameters);
    let forwarded = write_body(module, function, launcher, parts);
    Ok(Kernel { function, forwarded })
}

impl<'c> Parameter<'c> {
    fn plain(name: &str, ty: Type<'c>) -> Self {
        Self { name: format!("_arg_{name}"), ty, attributes: Vec::new(), buffer_location: None, is_accessor: false }
    }

    fn new(module: &Module<'c>, name: &str, source: DebugNode<'c>, size: u64) -> Self {
        let mut ty = types::passed(module, source, size);
        let mut attributes = vec![module.keyword("noundef", 0)];
        if ty.is_array() {
            ty = module.named_struct("struct.__wrapper_class", &[ty]);
        }
        if ty.is_struct() {
            attributes.extend([module.typed_keyword("byval", ty), module.keyword("align", source.alignment())]);
            ty = module.pointer(0);
        } else if ty.is_pointer() {
            attributes.extend(pointee_alignment(module, source));
        } else if ty.bits().is_some_and(|bits| bits < 32) {
            let integer = source.base().map_or(source, DebugNode::plain).name();
            let is_unsigned = integer.starts_with("unsigned") || integer.ends_with("_t");
            let extension = if is_unsigned { "zeroext" } else { "signext" };
            attributes.extend((integer != "bool").then(|| module.keyword(extension, 0)));
        }
        Self { attributes, ..Self::plain(name, ty) }
    }
}

/// That of a class is certain only where the source states it: debug information does not show that a class is packed.
fn pointee_alignment<'c>(module: &Module<'c>, pointer: DebugNode<'c>) -> Option<Attribute<'c>> {
    let pointee = pointer.plain().base().filter(|pointee| pointee.plain().size() > 0)?;
    let is_certain = matches!(pointee.plain().form(), TypeForm::Scalar | TypeForm::Pointer | TypeForm::Enumeration);
    (is_certain || pointee.plain().stated_alignment().is_some()).then(|| module.keyword("align", pointee.alignment()))
}

fn parameters_of_init<'c>(
    module: &Module<'c>,
    classes: &Classes<'c>,
    part: &Part<'c>,
    init: Value<'c>,
) -> Result<Vec<Parameter<'c>>, String> {
    let (sources, own) = (init.debug_parameters().unwrap_or_default(), init.parameters());
    let has_reference = sources.iter().any(|ty| ty.plain().form() == TypeForm::Reference);
    if sources.len() != own.len() || own.is_empty() || has_reference || init.result_slot().is_some() {
        return Err(format!(
            "the '__init' of '{}' must return 'void' and take its parameters by value",
            part.ty.name()
        ));
    }
    let mut parameters = Vec::new();
    for (source, own) in sources.into_iter().map(DebugNode::plain).zip(own).skip(1) {
        let mut parameter = Parameter::new(module, &part.name, source, source.size());
        if let Some(ty) = pointer::object_type(own) {
            parameter.attributes[1] = module.typed_keyword("byval", ty);
        } else if own.ty().is_pointer() && source.form() == TypeForm::Pointer && own.ty().address_space() != GENERIC {
            parameter.ty = own.ty();
        }
        parameters.push(parameter);
    }
    let role = classes.role(part.ty);
    if let ("accessor" | "local_accessor", Some(first)) = (role, parameters.first_mut()) {
        let arguments = part.ty.template_arguments();
        first.is_accessor = true;
        if role == "accessor" && arguments.get(2).is_some_and(|mode| mode.integer == Some(READ_ONLY)) {
            first.attributes.push(module.keyword("readonly", 0));
        }
        // As in `accessor_property_list<buffer_location::instance<2>, no_alias::instance<true>>`.
        let list = arguments.get(5).and_then(|list| list.ty).map_or_else(Vec::new, DebugNode::template_arguments);
        for property in list.into_iter().filter_map(|property| property.ty) {
            let value = property.template_arguments().first().and_then(|value| value.integer);
            match property.outer_class().map_or("", |scope| classes.role(scope)) {
                "buffer_location" => first.buffer_location = value,
                "no_alias" if value != Some(0) => first.attributes.push(module.keyword("noalias", 0)),
                _ => {}
            }
        }
    }
    Ok(parameters)
}

fn declare<'c>(module: &Module<'c>, name: &str, launcher: Value<'c>, parameters: &[Parameter<'c>]) -> Value<'c> {
    let types: Vec<_> = parameters.iter().map(|parameter| parameter.ty).collect();
    let kernel = module.declare(name, module.void().function(&types));
    kernel.set_convention(SPIR_KERNEL);
    kernel.set_linkage(Linkage::LLVMWeakODRLinkage);
    let is_for_callers = |one: &Attribute| ["alwaysinline", "inlinehint"].iter().any(|keyword| one.is(keyword));
    for attribute in launcher.attributes(Slot::Function).into_iter().filter(|one| !is_for_callers(one)) {
        kernel.add_attribute(Slot::Function, attribute);
    }
    for ((index, parameter), own) in (0..).zip(parameters).zip(kernel.parameters()) {
        own.set_name(&parameter.name);
        parameter.attributes.iter().for_each(|&attribute| kernel.add_attribute(Slot::Parameter(index), attribute));
    }
    let list = |bits: u32, value: fn(&Parameter) -> i128| {
        let values = parameters.iter().map(|one| module.integer(bits).constant(value(one)).to_metadata());
        Some(module.node(&values.collect::<Vec<_>>()))
    };
    if !parameters.is_empty() {
        kernel.set_metadata("kernel_arg_buffer_location", list(32, |one| one.buffer_location.unwrap_or(-1)));
    }
    if parameters.iter().any(|parameter| parameter.is_accessor) {
        for kind in ["kernel_arg_runtime_aligned", "kernel_arg_exclusive_ptr"] {
            kernel.set_metadata(kind, list(1, |one| one.is_accessor.into()));
        }
    }
    kernel
}

fn write_body<'c>(
    module: &Module<'c>,
    kernel: Value<'c>,
    launcher: &Launcher<'c>,
    parts: &[Part<'c>],
) -> Vec<((Value<'c>, u32), u32)> {
    let builder = Builder::at_end(kernel.add_block());
    let (byte, word) = (module.integer(8), module.integer(64));
    let slot_for = |index: u32, size: u64| {
        let number = |keyword| launcher.function.attribute(Slot::Parameter(index), keyword)?.number();
        let size = size.max(number("dereferenceable_or_null").unwrap_or(1));
        let slot = builder.alloca(byte.array(size));
        slot.set_alignment(number("align").unwrap_or(1).max(8) as u32);
        slot
    };
    // A launcher does not use its `this`, and a handler holds nothing that a kernel may read.
    let slots: Vec<_> = (0..launcher.function.parameters().len() as u32)
        .map(|index| slot_for(index, if index == launcher.index { launcher.object.size() } else { 8 }))
        .collect();
    let address = |part: &Part| builder.gep(byte, slots[launcher.index as usize], &[word.constant(part.offset.into())]);

    let (mut given, mut inits, mut forwarded) = ((0..).zip(kernel.parameters()), Vec::new(), Vec::new());
    for part in parts {
        let Some((class, init)) = part.special.as_ref().and_then(|class| Some((class, class.init?))) else {
            let (_, value) = given.next().expect("each part has a parameter");
            store(module, &builder, part, value, address(part));
            continue;
        };
        class.constructor.inspect(|&constructor| call(&builder, constructor, &[address(part)]));
        let mut arguments = vec![address(part)];
        for (own, (index, value)) in (1..init.parameters().len() as u32).zip(&mut given) {
            forwarded.push(((init, own), index));
            arguments.push(value);
        }
        inits.push((init, arguments));
    }
    inits.iter().for_each(|(init, arguments)| call(&builder, *init, arguments));
    call(&builder, launcher.function, &slots);
    for part in parts {
        part.special.as_ref().and_then(|class| class.finalize).inspect(|&last| call(&builder, last, &[address(part)]));
    }
    builder.ret(None);
    forwarded
}

fn store<'c>(module: &Module<'c>, builder: &Builder<'c>, part: &Part<'c>, mut value: Value<'c>, address: Value<'c>) {
    // An empty class may share its address with another member.
    if types::is_empty(part.ty) {
        return;
    }
    if pointer::object_type(value).is_some() {
        let size = module.integer(64).constant(part.size.into());
        let memcpy = module.intrinsic("llvm.memcpy", &[address.ty(), value.ty(), size.ty()]);
        builder.call(memcpy, &[address, value, size, module.integer(1).null()]);
        return;
    }
    let alignment = part.ty.alignment().min(8).min(1 << part.offset.trailing_zeros().min(3)) as u32;
    if value.ty().is_pointer() {
        value = builder.cast(Opcode::LLVMAddrSpaceCast, value, module.pointer(GENERIC));
    } else if let Some(bits) = &part.bits {
        let (ty, mask) = (value.ty(), (1i128 << bits.end) - (1i128 << bits.start));
        let old = builder.load(ty, address);
        old.set_alignment(alignment);
        let others = builder.binary(Opcode::LLVMAnd, builder.freeze(old), ty.constant(!mask));
        value = builder.binary(Opcode::LLVMOr, others, builder.binary(Opcode::LLVMAnd, value, ty.constant(mask)));
    }
    builder.store(value, address).set_alignment(alignment);
}

/// Calls a function with arguments that may differ from its parameters in their address space, or be a `bool` as a byte.
fn call<'c>(builder: &Builder<'c>, function: Value<'c>, arguments: &[Value<'c>]) {
    let cast = |(&argument, parameter): (&Value<'c>, Value<'c>)| {
        let opcode = if argument.ty().is_pointer() { Opcode::LLVMAddrSpaceCast } else { Opcode::LLVMTrunc };
        builder.cast(opcode, argument, parameter.ty())
    };
    let call = builder.call(function, &arguments.iter().zip(function.parameters()).map(cast).collect::<Vec<_>>());
    call.set_convention(function.convention());
    for slot in (0..arguments.len() as u32).map(Slot::Parameter) {
        let of_abi = ["byval", "sret", "align", "signext", "zeroext"].map(|keyword| function.attribute(slot, keyword));
        of_abi.into_iter().flatten().for_each(|attribute| call.add_attribute(slot, attribute));
    }
}
