//! Turns SYCL's compile-time properties into what SPIR-V's tools read.
//!
//! | Property, as `add_ir_attributes_…` leaves it | Becomes |
//! |---|---|
//! | `"sycl-dwidth"="32"` on a kernel's parameter | `!{i32 6178, i32 32}` in `!spirv.ParameterDecorations` |
//! | The same on a kernel or a global | The same in `!spirv.Decorations` |
//! | `"sycl-work-group-size"="2,4"` and the like on a kernel | The metadata of the attribute that means the same |
//! | The annotation `sycl-properties` on a pointer | The annotation `{6178:"32"}` |

use crate::ir::{Metadata, Module, Opcode, Slot, Value, edit, listing, pointer};
use crate::lower::{Landing, Place, SyclUnit, is_kernel};

#[derive(Clone, Copy)]
enum Operand {
    Number,
    /// True, unless it says `false` or 0.
    Truth,
    Text,
    Nothing,
}

/// Each property after its `sycl-`, with the number of its decoration.
#[rustfmt::skip]
const DECORATIONS: &[(&str, u32, Operand)] = {
    use Operand::*;
    &[
        ("alignment", 44, Number), ("datapath", 5825, Nothing), ("resource", 5826, Text), ("num-banks", 5827, Number),
        ("max-private-copies", 5829, Number), ("clock-2x-false", 5830, Nothing), ("clock-2x-true", 5831, Nothing),
        ("num-replicates", 5832, Number), ("bi-directional-ports-false", 5833, Nothing), ("ram-stitching", 5836, Number),
        ("stride-size", 5883, Number), ("word-size", 5884, Number), ("bi-directional-ports-true", 5885, Nothing),
        ("buffer-location", 5921, Number), ("init-mode", 6148, Number), ("implement-in-csr", 6149, Truth),
        ("conduit", 6175, Truth), ("register-map", 6176, Truth), ("awidth", 6177, Number), ("dwidth", 6178, Number),
        ("latency", 6179, Number), ("read-write-mode", 6180, Number), ("maxburst", 6181, Number),
        ("wait-request", 6182, Number), ("stable", 6183, Truth), ("prefetch-hint", CACHE_LOAD, Number),
        ("prefetch-hint-nt", CACHE_LOAD, Number), ("cache-read-hint", CACHE_LOAD, Number),
        ("cache-read-assertion", CACHE_LOAD, Number), ("cache-write-hint", CACHE_STORE, Number),
    ]
};
const INITIATION_INTERVAL: i128 = 5917;
const PIPELINE_ENABLE: i128 = 5919;
const HOST_ACCESS: i128 = 6147;
const CACHE_LOAD: u32 = 6442;
const CACHE_STORE: u32 = 6443;

/// A property's name after its `sycl-`, and its value.
type Property = (String, String);

/// LLVM's own back end knows none of the decorations, so they are made only `for_translator`.
pub fn decorate(module: &Module, landings: &[Landing], unit: &SyclUnit, for_translator: bool) {
    for kernel in module.functions().into_iter().filter(|&function| is_kernel(function)) {
        decorate_parameters(module, kernel, for_translator);
        decorate_kernel(module, kernel, for_translator);
    }
    if for_translator
        && landings.iter().any(|landing| landing.place == Place::Global && landing.key.starts_with("sycl-"))
    {
        decorate_variables(module, unit);
    }
    let annotations = module.functions().into_iter().filter(|one| one.name().starts_with("llvm.ptr.annotation."));
    for call in annotations.flat_map(pointer::calls) {
        if string(call.operand(1)).is_some_and(|text| text == "sycl-properties") {
            annotate_pointer(module, call, for_translator);
        }
    }
}

/// From `!{!"fp16", !"fp64", i32 5, i32 6}` to `!{!{!"fp16", i32 5}, !{!"fp64", i32 6}}`.
pub fn pair_aspects<'c>(module: &Module<'c>, function: Value<'c>) {
    let all = function.metadata("sycl_declared_aspects").map_or_else(Vec::new, Metadata::operands);
    let (names, values) = all.split_at(all.len() / 2);
    if names.first().is_some_and(|name| name.text().is_some()) && values[0].constant().is_some() {
        let pairs: Vec<_> = names.iter().zip(values).map(|(&name, &value)| module.node(&[name, value])).collect();
        function.set_metadata("sycl_declared_aspects", Some(module.node(&pairs)));
    }
}

fn properties(function: Value, slot: Slot) -> Vec<Property> {
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    let pairs = function.attributes(slot).into_iter().filter_map(|one| Some((text(one.key()?), text(one.text()?))));
    pairs.filter_map(|(key, value)| Some((key.strip_prefix("sycl-")?.into(), value))).collect()
}

fn numbers<'c>(module: &Module<'c>, bits: u32, values: &[i128]) -> Vec<Metadata<'c>> {
    values.iter().map(|&value| module.integer(bits).constant(value).to_metadata()).collect()
}

fn decoration<'c>(module: &Module<'c>, (name, value): &Property) -> Option<Metadata<'c>> {
    let &(_, code, operand) = DECORATIONS.iter().find(|row| row.0 == name)?;
    let mut operands = numbers(module, 32, &[code.into()]);
    operands.extend(match operand {
        Operand::Number => numbers(module, 32, &[value.parse().ok()?]),
        Operand::Truth => numbers(module, 32, &[(!matches!(&**value, "false" | "0")).into()]),
        Operand::Text => vec![module.string(value)],
        Operand::Nothing => Vec::new(),
    });
    Some(module.node(&operands))
}

fn add_decorations<'c>(module: &Module<'c>, global: Value<'c>, new: Vec<Metadata<'c>>) {
    if !new.is_empty() {
        let old = global.metadata("spirv.Decorations").map_or_else(Vec::new, Metadata::operands);
        global.set_metadata("spirv.Decorations", Some(module.node(&[old, new].concat())));
    }
}

fn alignment(value: &str) -> Option<u32> {
    value.parse().ok().filter(|bytes: &u32| bytes.is_power_of_two())
}

fn decorate_parameters<'c>(module: &Module<'c>, kernel: Value<'c>, for_translator: bool) {
    let old = kernel.metadata("spirv.ParameterDecorations").map_or_else(Vec::new, Metadata::operands);
    let mut lists = Vec::new();
    for (index, parameter) in (0..).zip(kernel.parameters()) {
        let (slot, mut list) =
            (Slot::Parameter(index), old.get(index as usize).map_or_else(Vec::new, |own| own.operands()));
        for property in properties(kernel, slot) {
            let keyword = match &*property.0 {
                "alignment" => alignment(&property.1).map(|bytes| module.keyword("align", bytes.into())),
                "unaliased" => Some(module.keyword("noalias", 0)),
                _ => None,
            };
            match keyword.filter(|_| parameter.ty().is_pointer()) {
                Some(keyword) => {
                    kernel.remove_text_attribute(slot, &format!("sycl-{}", property.0));
                    kernel.add_attribute(slot, keyword);
                }
                None => list.extend(decoration(module, &property).filter(|new| for_translator && !list.contains(new))),
            }
        }
        lists.push(list);
    }
    if lists.iter().any(|list| !list.is_empty()) {
        let lists: Vec<_> = lists.iter().map(|list| module.node(list)).collect();
        kernel.set_metadata("spirv.ParameterDecorations", Some(module.node(&lists)));
    }
}

fn decorate_kernel<'c>(module: &Module<'c>, kernel: Value<'c>, for_translator: bool) {
    // An attribute counts for more than a property.
    let attach = |kind: &str, operands: Vec<Metadata<'c>>| {
        if kernel.metadata(kind).is_none() {
            kernel.set_metadata(kind, Some(module.node(&operands)));
        }
    };
    let mut decorations = Vec::new();
    for property in properties(kernel, Slot::Function) {
        let values: Vec<i128> = property.1.split(',').filter_map(|piece| piece.parse().ok()).collect();
        let sizes = |kind: &str| {
            let mut reversed: Vec<_> = values.iter().rev().copied().collect();
            if reversed.len() < 3 {
                attach("work_group_num_dim", numbers(module, 32, &[reversed.len() as i128]));
            }
            reversed.resize(3, 1);
            attach(kind, numbers(module, 64, &reversed));
        };
        let interface = |kind: &str, option: &str| {
            let words = [kind].into_iter().chain((values != [0]).then_some(option));
            attach("ip_interface", words.map(|word| module.string(word)).collect());
        };
        match (&*property.0, &values[..]) {
            ("work-group-size", [_, ..]) => sizes("reqd_work_group_size"),
            ("work-group-size-hint", [_, ..]) => sizes("work_group_size_hint"),
            ("max-work-group-size", [_, ..]) => sizes("max_work_group_size"),
            ("max-linear-work-group-size", [_]) => attach("max_linear_work_group_size", numbers(module, 64, &values)),
            ("sub-group-size", [_]) => attach("intel_reqd_sub_group_size", numbers(module, 32, &values)),
            ("streaming-interface", [_]) => interface("streaming", "stall_free_return"),
            ("register-map-interface", [_]) => interface("csr", "wait_for_done_write"),
            ("fpga-cluster", [0]) => attach("stall_free", numbers(module, 32, &[1])),
            ("fpga-cluster", [_]) => attach("stall_enable", numbers(module, 32, &[1])),
            ("grf-size", &[size @ (0 | 128 | 256)]) => attach("RegisterAllocMode", numbers(module, 32, &[size / 128])),
            ("register-alloc-mode", [_]) => attach("RegisterAllocMode", numbers(module, 32, &values)),
            ("floating-point-control", &[modes]) if for_translator => control_floating_point(module, kernel, modes),
            ("pipelined", &[interval]) => {
                decorations.push(module.node(&numbers(module, 32, &[PIPELINE_ENABLE, (interval != 0).into()])));
                decorations.extend(
                    (interval > 0).then(|| module.node(&numbers(module, 32, &[INITIATION_INTERVAL, interval]))),
                );
            }
            _ => decorations.extend(decoration(module, &property)),
        }
    }
    if for_translator {
        add_decorations(module, kernel, decorations);
    }
}

fn control_floating_point<'c>(module: &Module<'c>, kernel: Value<'c>, modes: i128) {
    const ALL: &[i128] = &[64, 32, 16];
    // For each bit of the property, an execution mode and its widths: four ways to round, flush to zero, and keep denormals.
    let meanings =
        [(4462, ALL), (5620, ALL), (5621, ALL), (4463, ALL), (4460, ALL), (4459, &[64]), (4459, &[32]), (4459, &[16])];
    for (_, (mode, widths)) in (0..).zip(meanings).filter(|(bit, _)| modes >> bit & 1 == 1) {
        for &width in widths {
            let operands = [vec![kernel.to_metadata()], numbers(module, 32, &[mode, width])].concat();
            module.add_named_metadata("spirv.ExecutionMode", module.node(&operands));
        }
    }
}

fn decorate_variables(module: &Module, unit: &SyclUnit) {
    const READ_AND_WRITE: i128 = 2;
    for (variable, attributes) in listing::variable_attributes(module) {
        let own =
            attributes.into_iter().filter_map(|(key, value)| Some((key.strip_prefix("sycl-")?.to_owned(), value)));
        let own: Vec<_> = own.collect();
        let mut decorations: Vec<_> = own.iter().filter_map(|property| decoration(module, property)).collect();
        let is_host_pipe = own.iter().any(|(name, _)| name == "host-pipe");
        if is_host_pipe || unit.globals.contains(&(variable.name(), "device_global".into())) {
            // The host knows it by a name that is always mangled.
            let name = variable.name();
            let name = if name.starts_with("_Z") { name } else { format!("_Z{}{name}", name.len()) };
            let access = own.iter().find(|(name, _)| name == "host-access").and_then(|(_, value)| value.parse().ok());
            let head = numbers(module, 32, &[HOST_ACCESS, access.unwrap_or(READ_AND_WRITE)]);
            decorations.push(module.node(&[head, vec![module.string(name)]].concat()));
        }
        add_decorations(module, variable, decorations);
    }
}

fn string(address: Value) -> Option<String> {
    let bytes = Some(pointer::plain(address)).filter(|one| one.is_variable())?.initialiser()?.bytes()?;
    Some(String::from_utf8_lossy(bytes.strip_suffix(b"\0")?).into())
}

/// The fifth operand points to the strings: a name, a value or null, and so on.
fn annotate_pointer<'c>(module: &Module<'c>, call: Value<'c>, for_translator: bool) {
    let list = Some(pointer::plain(call.operand(4))).filter(|one| one.is_variable()).and_then(Value::initialiser);
    let accesses: Vec<_> = accesses_through(call).collect();
    let (mut text, mut hints) = (String::new(), Vec::new());
    for pair in list.map_or_else(Vec::new, Value::elements).chunks_exact(2) {
        let (name, value) = (string(pair[0]).unwrap_or_default(), string(pair[1]));
        let Some(&(name, code, _)) = DECORATIONS.iter().find(|row| name.strip_prefix("sycl-") == Some(row.0)) else {
            continue;
        };
        match (name, value) {
            ("alignment", Some(value)) if !accesses.is_empty() => {
                accesses
                    .iter()
                    .zip(std::iter::from_fn(|| alignment(&value)))
                    .for_each(|(one, bytes)| one.set_alignment(bytes));
            }
            _ if !for_translator => {}
            (_, Some(value)) if name.starts_with("cache-") => {
                hints.extend(cache_hints(code, value.parse().unwrap_or(0)))
            }
            ("prefetch-hint", Some(level)) => text += &format!("{{{code}:\"{level},1\"}}"),
            ("prefetch-hint-nt", Some(level)) => text += &format!("{{{code}:\"{level},3\"}}"),
            (_, Some(value)) => text += &format!("{{{code}:\"{value}\"}}"),
            (_, None) => text += &format!("{{{code}}}"),
        }
    }
    let hinted = if text.is_empty() { accesses } else { vec![call] };
    for one in hinted.into_iter().filter(|_| !hints.is_empty()) {
        let operand = one.is(Opcode::LLVMStore).into();
        let nodes = hints
            .iter()
            .map(|&[code, level, policy]| module.node(&numbers(module, 32, &[code, level, policy, operand])));
        one.set_metadata("spirv.DecorationCacheControlINTEL", Some(module.node(&nodes.collect::<Vec<_>>())));
    }
    if text.is_empty() {
        return edit::replace(call, call.operand(0));
    }
    call.set_operand(1, module.add_string(text.as_bytes(), call.operand(1).ty().address_space()));
    call.set_operand(4, call.operand(4).ty().null());
}

/// The loads and the stores whose address is this very pointer.
fn accesses_through(address: Value) -> impl Iterator<Item = Value> {
    let casts = address.users().into_iter().filter(|user| user.is(Opcode::LLVMAddrSpaceCast));
    casts.chain([address]).flat_map(|own| {
        let is_access = |user: &Value| user.is(Opcode::LLVMLoad) || user.is(Opcode::LLVMStore);
        own.users().into_iter().filter(move |user| is_access(user) && user.address() == Some(own))
    })
}

/// Each decoration, level and policy. The value has four bits of levels for each of SYCL's modes, in their order:
/// uncached, cached, streaming, invalidate, constant, write through, write back.
fn cache_hints(code: u32, value: u32) -> impl Iterator<Item = [i128; 3]> {
    let policies = if code == CACHE_LOAD { [0, 1, 2, 3, 4, 0, 0] } else { [0, 0, 3, 0, 0, 1, 2] };
    let bits = (0..28usize).filter(move |bit| value >> bit & 1 == 1);
    bits.map(move |bit| [code.into(), bit as i128 % 4, policies[bit / 4]])
}
