//! Makes the SPIR-V modules of a source: one for each set of kernels, or of functions that other units may call, that ask
//! the same of a device. So a kernel that a device cannot run does not keep the others from it.

use super::{checks, portability, runtime_calls};
use crate::diagnostic::Diagnostic;
use crate::dpcpp;
use crate::extension::Extension;
use crate::ir::{Context, Linkage, Metadata, Module, Slot, Value};
use crate::library::{Emit, Error, Messages, Program};
use crate::lower::SyclKernel;
use crate::target::{is_kernel, reachable};
use indexmap::IndexMap;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Built {
    pub kernels: Vec<Kernel>,
    pub images: Vec<Image>,
}

pub struct Kernel {
    /// As `__builtin_sycl_unique_stable_name` gives it.
    pub name: String,
    /// In its image.
    pub symbol: String,
    pub size: u64,
    pub parameters: Vec<[u64; 3]>,
}

pub struct Image {
    pub spirv: Vec<u8>,
    pub kernels: Vec<String>,
    pub requirements: Vec<Requirement>,
    pub exports: Vec<String>,
    pub imports: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Requirement {
    /// The values of `sycl::aspect`.
    Aspects(BTreeSet<u32>),
    SubGroupSize(u32),
    /// SPIR-V's first dimension comes first.
    WorkGroupSize(Vec<u64>),
}

pub fn build(
    program: &Program,
    extensions: &mut [Box<dyn Extension>],
    messages: &mut Messages,
) -> Result<Built, Error> {
    let (toolchain, unit) = (&program.toolchain, &program.sycl);
    let prefix = toolchain.sycl.as_ref().expect("the command has named one");
    let context = Context::create();
    let mut module = Module::parse(&context, &program.lowered)?;
    let is_export = |name: &&String| {
        module.function(name).is_some_and(|one| {
            !one.is_declaration() && matches!(one.linkage(), Linkage::LLVMExternalLinkage | Linkage::LLVMWeakODRLinkage)
        })
    };
    let exports: Vec<_> =
        unit.external.iter().filter(is_export).cloned().collect::<BTreeSet<_>>().into_iter().collect();
    let is_weak =
        |name: &&String| module.function(name).is_some_and(|one| one.linkage() != Linkage::LLVMExternalLinkage);
    let weak: Vec<_> = exports.iter().filter(is_weak).cloned().collect();
    if unit.kernels.is_empty() && exports.is_empty() {
        return Ok(Built::default());
    }
    let described = toolchain.described(&context, extensions);
    let mut errors = checks::before_optimising(&module, unit, &described);
    let mut built = Built::default();
    let digest = format!("{:x}", md5::compute(&program.lowered));
    for kernel in &unit.kernels {
        let (name, symbol) = (kernel.symbol.clone(), unique_symbol(kernel, &digest));
        match dpcpp::parameters(kernel) {
            Ok(parameters) => built.kernels.push(Kernel { name, symbol, size: kernel.size, parameters }),
            Err(why) => errors.push(Diagnostic::error(&kernel.location, why)),
        }
    }
    toolchain.report(errors, messages)?;

    let dropped = portability::make_portable(&module, &program.landings, unit);
    runtime_calls::keep_assertions(&module, prefix)?;
    program.machine().finish(&mut module, &program.landings, toolchain.language)?;
    runtime_calls::link_libraries(&module, prefix)?;
    keep_only(&module, |function| is_kernel(function) || exports.contains(&function.name()));
    let optimised = Module::parse(&context, &program.run_clang(&module, Emit::Bc, true, messages)?)?;
    runtime_calls::make_formats_constant(&optimised);
    let losses = [program.losses_in(&optimised), dropped];
    toolchain.report([checks::after_optimising(&optimised, unit, &described), losses.concat()].concat(), messages)?;

    for Kernel { name, symbol, .. } in &built.kernels {
        optimised.function(name).inspect(|kernel| kernel.set_name(symbol));
    }
    // The runtime links whole images, and would find two definitions of a weak function that it needs from two units.
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for function in optimised.functions().into_iter().filter(|&one| is_kernel(one) || exports.contains(&one.name())) {
        let alone = weak.contains(&function.name()).then(|| function.name());
        groups.entry((is_kernel(function), requirements(function), alone)).or_default().push(function.name());
    }
    let bitcode = optimised.bitcode();
    for ((has_kernels, requirements, _), names) in groups {
        let module = Module::parse(&context, &bitcode)?;
        keep_only(&module, |function| names.contains(&function.name()));
        let mut imports = Vec::new();
        for function in module.functions().into_iter().filter(|one| unit.external.contains(&one.name())) {
            imports.extend(function.is_declaration().then(|| function.name()));
            // The back end would take a call of the user's `dot` or `step` for one of OpenCL's.
            function.set_name(&format!("external.{}", function.name()));
        }
        let target = program.machine().target;
        target.legalise(&module)?;
        let spirv = target.patch_object(program.run_clang(&module, Emit::Obj, false, messages)?);
        let (kernels, exports) = if has_kernels { (names, Vec::new()) } else { (Vec::new(), names) };
        built.images.push(Image { spirv, kernels, requirements, exports, imports });
    }
    Ok(built)
}

/// The lambdas of two `static` functions of one name have one name too, though they are in different units. So have those
/// that are in no function, and classes without a name. There is only one `main`.
fn unique_symbol(kernel: &SyclKernel, digest: &str) -> String {
    let name = &kernel.symbol;
    let has_static = name.as_bytes().windows(2).any(|pair| pair[0] == b'L' && pair[1].is_ascii_digit());
    let has_lambda = name.split_once("Ul").is_some_and(|(_, rest)| rest.contains('_')) && !name.contains("Z4mainE");
    if kernel.is_local && (has_static || has_lambda || name.contains("_GLOBAL__N_") || name.contains("$_")) {
        format!("{name}{}{digest}", dpcpp::SUFFIX)
    } else {
        name.clone()
    }
}

/// Leaves a module with no definition that is visible but the wanted functions, and none that those do not reach.
fn keep_only<'c>(module: &Module<'c>, is_wanted: impl Fn(Value<'c>) -> bool) {
    module.release(|_| true);
    module.set_list(Module::ANNOTATIONS, &[]);
    for global in module.functions().into_iter().chain(module.variables()).filter(|one| !one.is_declaration()) {
        global.leave_comdat();
        let is_kept = global.is_function() && is_wanted(global);
        global.set_linkage(if is_kept { Linkage::LLVMExternalLinkage } else { Linkage::LLVMInternalLinkage });
    }
    module.run_module_passes(c"globaldce");
}

fn requirements(kernel: Value) -> Vec<Requirement> {
    const FP16: u32 = 5;
    const FP64: u32 = 6;
    const ATOMIC64: u32 = 28;
    const ATOMIC16: u32 = 80;
    let number = |node: Metadata| u64::try_from(node.constant()?.integer(false)?).ok();
    let numbers = |kind: &str| kernel.metadata(kind)?.operands().into_iter().map(number).collect::<Option<Vec<_>>>();

    let mut aspects = BTreeSet::new();
    for function in reachable(vec![kernel]).into_iter().filter(|one| one.is_function()) {
        let declared = function.metadata("sycl_declared_aspects").map_or_else(Vec::new, Metadata::operands);
        aspects.extend(declared.into_iter().filter_map(|pair| number(*pair.operands().last()?)).map(|one| one as u32));
        let property = function.text_attribute(Slot::Function, "sycl-device-has").unwrap_or_default();
        aspects.extend(property.split(',').filter_map(|piece| piece.parse::<u32>().ok()));
        if function.name().contains("__spirv_Atomic") {
            // A store has its value last, and any other gives one.
            let result = Some(function.value_type().result()).filter(|ty| !ty.is_void());
            let ty = result.or(function.parameters().last().map(|last| last.ty())).filter(|ty| !ty.is_pointer());
            aspects.extend(match ty.map(|ty| ty.to_string()).as_deref() {
                Some("i16" | "half") => Some(ATOMIC16),
                Some("i64" | "double") => Some(ATOMIC64),
                _ => None,
            });
        }
        let values = function.instructions().into_iter().flat_map(|one| one.operands().into_iter().chain([one]));
        for ty in values.map(|one| one.ty().scalar()).filter(|ty| ty.is_real()) {
            aspects.extend(match &*ty.to_string() {
                "half" => Some(FP16),
                "double" => Some(FP64),
                _ => None,
            });
        }
    }
    let sizes = numbers("reqd_work_group_size").map(|mut sizes| {
        sizes.truncate(numbers("work_group_num_dim").map_or(3, |dimensions| dimensions[0] as usize));
        Requirement::WorkGroupSize(sizes)
    });
    let lanes =
        numbers("intel_reqd_sub_group_size").and_then(|size| Some(Requirement::SubGroupSize(*size.first()? as u32)));
    [(!aspects.is_empty()).then_some(Requirement::Aspects(aspects)), sizes, lanes].into_iter().flatten().collect()
}
