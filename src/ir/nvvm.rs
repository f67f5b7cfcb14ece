//! The attributes of kernels, as older back ends for NVPTX read them.

use super::{Context, Metadata, Module, Slot, Value};
use crate::llvm;
use crate::release::Feature;

/// Each attribute, with the key of the annotation for each of its numbers.
const BOUNDS: &[(&str, &[&str])] = &[
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
];
const GRID_CONSTANT: &str = "nvvm.grid_constant";

/// Moves what this release reads only from `!nvvm.annotations` there. `None` if there is nothing to move.
pub fn move_to_annotations(bitcode: &[u8]) -> Result<Option<Vec<u8>>, String> {
    if llvm::release().has(Feature::GridConstantAttribute) {
        return Ok(None);
    }
    let context = Context::create();
    let module = Module::parse(&context, bitcode)?;
    let mut is_changed = false;
    for function in module.functions() {
        for (key, value) in take_bounds(&module, function).into_iter().chain(take_grid_constants(&module, function)) {
            module.add_named_metadata(
                "nvvm.annotations",
                module.node(&[function.to_metadata(), module.string(key), value]),
            );
            is_changed = true;
        }
    }
    Ok(is_changed.then(|| module.bitcode()))
}

/// Gives the calling convention to the kernels that an older clang only lists in the annotations.
pub fn mark_kernels(module: &Module) {
    const PTX_KERNEL: u32 = 71;
    for annotation in module.named_metadata("nvvm.annotations") {
        if let [function, key, _] = annotation.operands()[..]
            && let Some(function) = function.constant().filter(|one| one.is_function())
            && key.text().is_some_and(|key| key == "kernel")
        {
            function.set_convention(PTX_KERNEL);
        }
    }
}

type Annotation<'c> = (&'static str, Metadata<'c>);

fn number<'c>(module: &Module<'c>, value: u32) -> Metadata<'c> {
    module.integer(32).constant(value.into()).to_metadata()
}

fn take_bounds<'c>(module: &Module<'c>, function: Value<'c>) -> Vec<Annotation<'c>> {
    let mut annotations = Vec::new();
    for &(name, keys) in if llvm::release().has(Feature::NvvmAttributes) { &[] } else { BOUNDS } {
        let Some(text) = function.text_attribute(Slot::Function, name) else { continue };
        // The target's checks have reported what is no number.
        let numbers = text.split(',').map_while(|one| one.trim().parse().ok());
        annotations.extend(keys.iter().copied().zip(numbers.map(|value| number(module, value))));
        function.remove_text_attribute(Slot::Function, name);
    }
    annotations
}

fn take_grid_constants<'c>(module: &Module<'c>, function: Value<'c>) -> Option<Annotation<'c>> {
    let mut indices: Vec<_> = (0..function.parameters().len() as u32).collect();
    indices.retain(|&index| function.text_attribute(Slot::Parameter(index), GRID_CONSTANT).is_some());
    indices.iter().for_each(|&index| function.remove_text_attribute(Slot::Parameter(index), GRID_CONSTANT));
    // The annotation counts from 1.
    let positions: Vec<_> = indices.iter().map(|index| number(module, index + 1)).collect();
    (!positions.is_empty()).then(|| ("grid_constant", module.node(&positions)))
}
