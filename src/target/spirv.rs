//! SPIR-V for OpenCL and Level Zero, through LLVM's own back end.

use super::{
    Described, Device, Language, Target, Tool, Unit, atomics, is_kernel, math, spir, spirv_intrinsics, spirv_values,
    spirv_widths, strings,
};
use crate::catalog::{self, Operation};
use crate::diagnostic::{Diagnostic, Origin, Warning};
use crate::ir::spir::SPIR_FUNC;
use crate::ir::{Block, Builder, Module, Opcode, Slot, Value, edit, pointer};
use crate::llvm;
use crate::lower::{Landing, Place};
use crate::release::{Feature, Release};

const TRIPLE: &str = "spirv64-unknown-unknown";
const VERSIONS: &[&str] = &["v1.0", "v1.1", "v1.2", "v1.3", "v1.4", "v1.5", "v1.6"];

/// The back end declares one only in a module that needs it.
const EXTENSIONS: &str = "--spirv-ext=+SPV_INTEL_cache_controls,+SPV_KHR_bit_instructions";
/// For what a SYCL library calls. The back end may ask for the last for any `printf`, even one whose format is constant.
const SYCL_EXTENSIONS: &str = ",+SPV_INTEL_subgroups,+SPV_KHR_uniform_group_instructions,+SPV_INTEL_long_composites,\
    +SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add,+SPV_EXT_shader_atomic_float_min_max,\
    +SPV_EXT_relaxed_printf_string_address_space";
const KERNEL_EXTENSION: &str = ",+SPV_INTEL_kernel_attributes";

/// The metadata of a kernel that becomes an execution mode.
const MODES: &[&str] = &[
    "reqd_work_group_size",
    "work_group_size_hint",
    "max_work_group_size",
    "intel_reqd_sub_group_size",
    "vec_type_hint",
];
/// The metadata that only says what a kernel asks of a device. The host tells the runtime of it.
const FOR_SYCL_RUNTIME: [&str; 2] = ["work_group_num_dim", "sycl_declared_aspects"];
const DECORATIONS: &str = "spirv.Decorations";

/// The built-ins of `intel_fpga.hpp`, each with the start of the annotation that it becomes.
const FPGA_BUILT_INS: [(&str, &str); 2] =
    [("__builtin_intel_fpga_reg", "__builtin_intel_fpga_reg"), ("__builtin_intel_fpga_mem", "{params:")];

pub struct Spirv;

impl Target for Spirv {
    fn name(&self) -> &'static str {
        "spirv"
    }

    fn needs(&self) -> Option<Feature> {
        Some(Feature::SpirvBackEnd)
    }

    fn check_arch(&self, arch: &str) -> Result<(), String> {
        if VERSIONS.contains(&arch) { Ok(()) } else { Err("it takes a version of SPIR-V, from v1.0 to v1.6".into()) }
    }

    fn flags(&self, version: Option<&str>) -> Vec<String> {
        // The closed form of a loop's sum may need an integer of 65 bits. CodeGenPrepare would make
        // intrinsics for overflow again, out of their expansions.
        let triple = format!("--target=spirv64{}", version.unwrap_or_default());
        let more = if llvm::release().has(Feature::SpirvKernelAttributes) { KERNEL_EXTENSION } else { "" };
        let for_sycl = if llvm::release().has(Feature::SyclOutlining) { SYCL_EXTENSIONS } else { "" };
        let extensions = format!("{EXTENSIONS}{more}{for_sycl}");
        let options = [&extensions, "-replexitval=never", "-disable-cgp"].map(|option| ["-mllvm", option]);
        // Clang 20 would run a translator in place of its own back end.
        strings(&[&[&*triple, "-fintegrated-objemitter"], options.as_flattened()].concat())
    }

    fn front_end_flags(&self, _: Option<&str>, language: Language, release: Release) -> Vec<String> {
        spir::front_end_flags(TRIPLE, language, release)
    }

    fn device(&self) -> Option<Device> {
        Some(spir::DEVICE)
    }

    fn lost_calls(&self, module: &Module, described: &Described) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (built_in, text) in FPGA_BUILT_INS {
            let is_call = |instruction: Value| is_annotation(instruction, text);
            let message = format!("'{built_in}' cannot reach the SPIR-V output: only 'fpga-intel' translates it");
            for function in module.functions().into_iter().filter(|one| one.instructions().into_iter().any(is_call)) {
                for location in described.lines(function, is_call) {
                    warnings.push(Origin { location, notes: Vec::new() }.warning(Warning::Unapplied, &message));
                }
            }
        }
        warnings
    }

    fn refused_calls(&self, module: &Module, version: Option<&str>, described: &Described) -> Vec<Diagnostic> {
        let vectors = spirv_widths::refuse_vectors(module, described);
        let Some(version) = version.filter(|&version| version < "v1.3") else { return vectors };
        let is_call = |one: Value| one.is_call() && one.callee().name().contains("__spirv_GroupNonUniform");
        let callers = module.functions().into_iter().filter(|one| one.instructions().into_iter().any(is_call));
        let message = format!("a shuffle needs SPIR-V v1.3 or later, and this is {version}");
        let lines = callers.flat_map(|function| described.lines(function, is_call));
        lines.map(|location| Origin { location, notes: Vec::new() }.error(&message)).chain(vectors).collect()
    }

    fn finish(&self, module: &mut Module) -> Result<(), String> {
        spir::finish(module, TRIPLE)
    }

    fn suffixes(&self) -> [&'static str; 2] {
        ["spvasm", "spv"]
    }

    fn losses(&self, unit: &Unit) -> Vec<Diagnostic> {
        spir::losses(unit, why_lost)
    }

    fn legalise(&self, module: &Module) -> Result<(), String> {
        spirv_intrinsics::expand(module)?;
        spirv_values::legalise(module);
        spirv_widths::widen(module);
        copy_struct_arguments(module);
        atomics::expand(module);
        atomics::call_built_ins(module);
        math::call_opencl_fmod(module, SPIR_FUNC);
        // The back end dies of an annotation on a variable.
        let mut annotations = module.list(Module::ANNOTATIONS);
        annotations.retain(|entry| pointer::plain(entry.operand(0)).is_function());
        module.set_list(Module::ANNOTATIONS, &annotations);
        math::call_opencl(module, SPIR_FUNC, |name| matches!(name, "exp10" | "ldexp"));
        // At -O0 each local is reached through a generic pointer, and PoCL then shares it between work-items.
        module.functions().into_iter().for_each(|function| function.remove_attribute(Slot::Function, "optnone"));
        module.run_module_passes(c"function(sroa<preserve-cfg>),globaldce");
        for instruction in module.instructions().collect::<Vec<_>>() {
            compute_addresses(instruction);
            mask_truncation(instruction);
        }
        module.instructions().try_for_each(spirv_widths::check)
    }

    fn patch_object(&self, object: Vec<u8>) -> Vec<u8> {
        spell_out_zeros(object)
    }

    fn consumers(&self) -> Vec<(Tool, &'static str)> {
        let source = "SPIRV-Tools (on Debian: apt install spirv-tools)";
        vec![(Tool { name: "spirv-val", source }, "to validate a module")]
    }
}

/// Whether an instruction annotates a value with a text that starts so.
fn is_annotation(instruction: Value, start: &str) -> bool {
    if !instruction.calls("llvm.annotation.") && !instruction.calls("llvm.ptr.annotation.") {
        return false;
    }
    let text = pointer::plain(instruction.operand(1)).initialiser().and_then(Value::bytes);
    text.is_some_and(|text| text.starts_with(start.as_bytes()))
}

/// Why a directive has no effect on the output. What the optimiser reads has had its effect already.
fn why_lost(unit: &Unit, landing: &Landing) -> Option<&'static str> {
    let operation = match (catalog::find(&landing.path), landing.place, &*landing.key) {
        (Some(spec), ..) => spec.operation,
        // Of an extension's work, only what it asked its site for is known.
        (None, _, "") => return None,
        (None, Place::Loop, _) => Operation::LoopProperty,
        (None, Place::Function, _) => Operation::FunctionMetadata,
        (None, ..) => Operation::Annotation,
    };
    let (key, is_own_name) = (&*landing.key, landing.path.ends_with("::named"));
    let is_foreign = super::ALL.iter().any(|other| other.owns(key));
    match operation {
        _ if is_foreign || key == super::unit::KERNEL => None,
        Operation::FunctionMetadata
            if key == "max_work_group_size" && !llvm::release().has(Feature::SpirvKernelAttributes) =>
        {
            Some("this release's back end drops this metadata")
        }
        Operation::FunctionMetadata if MODES.contains(&key) => {
            (!unit.is_on_kernel(landing)).then_some("the function is not a kernel")
        }
        Operation::FunctionMetadata if key == "spirv.ParameterDecorations" || FOR_SYCL_RUNTIME.contains(&key) => None,
        Operation::LoopProperty => {
            let is_known = catalog::all().any(|spec| spec.operation == operation && spec.name == key);
            (!is_known || is_left_on_a_loop(unit.module, key))
                .then_some("LLVM's back end drops the properties of loops")
        }
        Operation::Annotation if matches!(landing.place, Place::Global | Place::Local) => {
            Some("LLVM's back end drops the annotations of variables")
        }
        _ if key == DECORATIONS && landing.place == Place::Global => None,
        _ if key == DECORATIONS => {
            let is_kept = unit
                .module
                .instructions()
                .chain(unit.module.variables())
                .any(|one| one.metadata(DECORATIONS).is_some());
            (!is_kept).then_some("what it decorates has been optimised away")
        }
        Operation::ModuleMetadata if key.starts_with("spirv.") || key.starts_with("opencl.") => None,
        Operation::Bundle => Some("LLVM's back end drops operand bundles"),
        Operation::FunctionMetadata | Operation::VariableMetadata | Operation::ModuleMetadata => {
            Some("LLVM's back end drops this metadata")
        }
        Operation::Metadata(_) | Operation::PointeeMetadata(_) if is_own_name => {
            Some("LLVM's back end drops this metadata")
        }
        Operation::Attribute(..) | Operation::VariableAttribute(_) if is_own_name && key != "alloc-family" => {
            Some("LLVM's back end drops string attributes")
        }
        _ => None,
    }
}

/// Gives each work-item its own copy of a struct argument that the kernel may write to. On PoCL, all share one.
fn copy_struct_arguments(module: &Module) {
    for kernel in module.functions().into_iter().filter(|&one| is_kernel(one) && !one.is_declaration()) {
        for (index, parameter) in (0..).zip(kernel.parameters()) {
            let attribute = |keyword| kernel.attribute(Slot::Parameter(index), keyword);
            let Some(ty) = attribute("byval").and_then(|byval| byval.ty()) else { continue };
            if attribute("readonly").is_some() || attribute("readnone").is_some() {
                continue;
            }
            let copy = Builder::before(kernel.entry().start()).alloca(ty);
            copy.set_alignment(
                copy.alignment().max(attribute("align").and_then(|one| one.number()).unwrap_or(1) as u32),
            );
            parameter.replace_uses(copy);
            let size = module.integer(64).constant(module.size_of(ty).into());
            let memcpy = module.intrinsic("llvm.memcpy", &[copy.ty(), parameter.ty(), size.ty()]);
            Builder::before(kernel.after_allocas()).call(memcpy, &[copy, parameter, size, module.integer(1).null()]);
        }
    }
}

fn is_left_on_a_loop(module: &Module, key: &str) -> bool {
    let loops = module.instructions().filter(|one| one.is_terminator()).filter_map(|latch| latch.metadata("llvm.loop"));
    // This one is for the optimiser alone, which leaves it in place.
    key != "llvm.loop.mustprogress"
        && loops.flat_map(|id| id.operands()).any(|one| one.name().is_some_and(|name| name == key))
}

/// Writes `zext (trunc x)` as an `and`. The back end would do so too, and forget to convert `x` to the result's width.
fn mask_truncation(extension: Value) {
    if !extension.is(Opcode::LLVMZExt) || !extension.operand(0).is(Opcode::LLVMTrunc) {
        return;
    }
    let (narrow, source) = (extension.operand(0), extension.operand(0).operand(0));
    let widths = [narrow, source, extension].map(|value| value.ty().bits());
    let [Some(kept @ ..=64), Some(from), Some(to)] = widths else { return };
    let builder = Builder::before(extension);
    let masked = builder.binary(Opcode::LLVMAnd, source, source.ty().constant((1 << kept) - 1));
    let opcode = if from > to { Opcode::LLVMTrunc } else { Opcode::LLVMZExt };
    edit::replace(extension, builder.cast(opcode, masked, extension.ty()));
}

/// Turns the constant addresses among an instruction's operands into instructions. The back end gives a constant cast
/// of an array a type that validators refuse.
fn compute_addresses(user: Value) {
    for index in 0..user.operands().len() as u32 {
        let operand = user.operand(index);
        let is_cast = |step: Value| step.is(Opcode::LLVMAddrSpaceCast);
        if !operand.is_expression()
            || !pointer::path(operand).any(is_cast)
            || user.is_call() && user.callee() == operand
        {
            continue;
        }
        let from = user.is(Opcode::LLVMPHI).then(|| user.incoming()[index as usize].1);
        let builder = Builder::before(from.map_or(user, Block::terminator));
        // The builder would fold a constant, so the instruction starts on a value that is none.
        let [source, ref indices @ ..] = operand.operands()[..] else { continue };
        let stand_in = builder.load(source.ty(), source.ty().poison());
        let computed = match is_cast(operand) {
            true => builder.cast(Opcode::LLVMAddrSpaceCast, stand_in, operand.ty()),
            false => builder.gep(operand.source_type(), stand_in, indices),
        };
        computed.set_operand(0, source);
        stand_in.erase();
        // A phi must have one value for all of the edges from one block.
        let edges =
            from.map(|from| (0..).zip(user.incoming()).filter(move |(_, edge)| edge.1 == from).map(|(index, _)| index));
        edges.into_iter().flatten().chain([index]).for_each(|index| user.set_operand(index, computed));
        compute_addresses(computed);
    }
}

/// Turns `OpConstantNull` of an integer type into `OpConstant 0`. Validators before 2024 refuse the first as the index
/// of a struct's member, which is how the back end writes it.
fn spell_out_zeros(object: Vec<u8>) -> Vec<u8> {
    const HEADER_WORDS: usize = 5;
    const TYPE_INT: u32 = 21;
    const CONSTANT: u32 = 43;
    const CONSTANT_NULL: u32 = 46;
    let words: Vec<_> = object.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Some((header, mut rest)) = words.split_at_checked(HEADER_WORDS) else { return object };
    let (mut out, mut widths) = (header.to_vec(), std::collections::HashMap::new());
    while let Some(first) = rest.first() {
        let Some(instruction) = rest.split_off(..(first >> 16).max(1) as usize) else { return object };
        match (first & 0xFFFF, instruction) {
            (CONSTANT_NULL, &[_, ty, id]) if widths.contains_key(&ty) => {
                out.extend([(3 + widths[&ty]) << 16 | CONSTANT, ty, id]);
                out.extend((0..widths[&ty]).map(|_| 0));
                continue;
            }
            (TYPE_INT, &[_, id, bits, _]) => _ = widths.insert(id, bits.div_ceil(32)),
            _ => {}
        }
        out.extend(instruction);
    }
    out.into_iter().flat_map(u32::to_le_bytes).collect()
}
