//! Intel's FPGAs: SPIR as the fork's front end leaves it, and SPIR-V through the Khronos translator.
//!
//! The triple is plain SPIR's, since the translator refuses the fork's own, `spir64_fpga`.

use super::spir::TRIPLE;
use super::{Device, Dialect, Emit, Language, Route, Target, Tool, Unit, atomics, is_kernel, math, spir, strings};
use crate::diagnostic::Diagnostic;
use crate::ir::spir::SPIR_FUNC;
use crate::ir::{Builder, Module, Opcode, Slot, Value, pointer};
use crate::lower::{Landing, Place};
use crate::release::Release;

const TRANSLATOR: Tool = Tool {
    name: "llvm-spirv",
    source: "the Khronos SPIRV-LLVM-Translator for clang's release (a distribution's llvm-spirv, or your FPGA vendor's kit)",
};

/// The metadata that becomes an execution mode, which only a kernel has.
#[rustfmt::skip]
const MODES: &[&str] = &[
    "max_work_group_size", "max_global_work_dim", "num_simd_work_items", "scheduler_target_fmax_mhz",
    "intel_reqd_sub_group_size", "reqd_work_group_size",
];

pub struct FpgaIntel;

impl Target for FpgaIntel {
    fn name(&self) -> &'static str {
        "fpga-intel"
    }

    fn flags(&self, _: Option<&str>) -> Vec<String> {
        vec![format!("--target={TRIPLE}")]
    }

    fn front_end_flags(&self, _: Option<&str>, language: Language, release: Release) -> Vec<String> {
        spir::front_end_flags(TRIPLE, language, release)
    }

    fn device(&self) -> Option<Device> {
        Some(spir::DEVICE)
    }

    fn dialects(&self) -> &'static [Dialect] {
        &[
            Dialect {
                header: "umlaut/intel_fpga.hpp",
                signs: &["intel::", "using intel", "SYCL_EXTERNAL", "__builtin_intel_", "::add_ir_a"],
                definition: "umlaut attribute intel::",
            },
            Dialect {
                header: "umlaut/detail/intel_opencl.h",
                signs: &[
                    "pragma ivdep",
                    "pragma ii ",
                    "pragma loop_coalesce",
                    "max_global_work_dim(",
                    "numbanks(",
                    "((register",
                    "__fpga_reg(",
                ],
                definition: "umlaut pragma ivdep",
            },
            Dialect {
                header: "umlaut/intel_channels.h",
                signs: &["EXTENSION cl_intel_channels", "EXTENSION cl_altera_channels", "_channel_intel("],
                definition: "define channel ",
            },
        ]
    }

    fn finish(&self, module: &mut Module) -> Result<(), String> {
        spir::finish(module, TRIPLE)?;
        inline_wrappers(module);
        module.functions().into_iter().for_each(|function| open_restricted_closures(module, function));
        Ok(())
    }

    fn optimises_by_default(&self) -> bool {
        false
    }

    fn suffixes(&self) -> [&'static str; 2] {
        ["spt", "spv"]
    }

    fn route(&self, emit: Emit, _: Option<&str>) -> Route {
        // Without its extension a hint is dropped. With untyped pointers, validators refuse pipes.
        let (input, argument) = match emit {
            Emit::Asm => (Emit::Obj, "-to-text"),
            _ => (Emit::Bc, "--spirv-ext=+all,-SPV_KHR_untyped_pointers"),
        };
        Route::Translator { tool: TRANSLATOR, input, arguments: strings(&[argument]) }
    }

    fn losses(&self, unit: &Unit) -> Vec<Diagnostic> {
        spir::losses(unit, why_lost)
    }

    fn legalise(&self, module: &Module) -> Result<(), String> {
        atomics::expand(module);
        math::call_opencl_fmod(module, SPIR_FUNC);
        Ok(())
    }
}

fn why_lost(unit: &Unit, landing: &Landing) -> Option<&'static str> {
    let has_groups = || {
        let mut code = unit.module.instructions();
        code.any(|one| one.metadata("llvm.index.group").is_some())
    };
    match &*landing.key {
        key if MODES.contains(&key) && landing.place == Place::Function && !unit.is_on_kernel(landing) => {
            Some("the function is not a kernel")
        }
        "llvm.loop.parallel_access_indices" if !has_groups() => {
            Some("the optimiser has dropped the marks of its arrays; leave out '-O'")
        }
        _ => None,
    }
}

/// Inlines what is `always_inline`, as the forks do before they hand over, so that the hints in a header's small
/// functions stand where those are called. The vendors' tools are too old for LLVM 22's lifetime markers.
pub(super) fn inline_wrappers(module: &Module) {
    module.run_module_passes(c"always-inline");
    let markers = module.functions().into_iter().filter(|function| function.name().starts_with("llvm.lifetime."));
    markers.flat_map(pointer::calls).for_each(Value::erase);
}

/// Clang passes a SYCL kernel's closure whole, and the fork its captures one by one. Only then can they be `noalias`.
fn open_restricted_closures<'c>(module: &Module<'c>, old: Value<'c>) {
    if !is_kernel(old) || !old.name().starts_with("_ZTS") || old.is_declaration() || old.each_user().next().is_some() {
        return;
    }
    let captures = |parameter: Value<'c>| {
        old.attribute(Slot::Parameter(parameter.parameter_index()?), "noalias")?;
        let closure =
            pointer::object_type(parameter).filter(|ty| ty.fields().iter().any(|field| field.is_pointer()))?;
        Some((closure, closure.members()))
    };
    if old.parameters().into_iter().all(|parameter| captures(parameter).is_none()) {
        return;
    }
    // A kernel takes pointers to global memory, and aggregates through a pointer to a copy.
    let passed = |field: crate::ir::Type<'c>| match () {
        _ if field.is_pointer() && field.address_space() == spir::DEVICE.generic_space => module.pointer(1),
        _ if field.is_struct() || field.is_array() => module.pointer(0),
        _ => field,
    };
    let types =
        |one: Value<'c>| captures(one).map_or(vec![one.ty()], |(_, fields)| fields.into_iter().map(passed).collect());
    let new = module.with_parameters(old, &old.parameters().into_iter().flat_map(types).collect::<Vec<_>>());
    new.set_convention(old.convention());
    let (builder, mut given) = (Builder::before(new.entry().start()), (0..).map(Slot::Parameter).zip(new.parameters()));
    for (index, parameter) in (0..).zip(old.parameters()) {
        let Some((closure, fields)) = captures(parameter) else {
            let (slot, own) = given.next().expect("there is one for each type");
            old.attributes(Slot::Parameter(index)).into_iter().for_each(|one| new.add_attribute(slot, one));
            parameter.replace_uses(own);
            continue;
        };
        let copy = Builder::before(new.entry().start()).alloca(closure);
        for ((at, field), (slot, own)) in (0..).zip(fields).zip(&mut given) {
            let value = if field.is_pointer() {
                new.add_attribute(slot, module.keyword("noalias", 0));
                builder.cast(
                    if own.ty() == field { Opcode::LLVMBitCast } else { Opcode::LLVMAddrSpaceCast },
                    own,
                    field,
                )
            } else if own.ty() != field {
                new.add_attribute(slot, module.typed_keyword("byval", field));
                builder.load(field, own)
            } else {
                own
            };
            builder.store(value, builder.gep(closure, copy, &[0, at].map(|index| module.integer(32).constant(index))));
        }
        parameter.replace_uses(copy);
    }
    old.erase_global();
}
