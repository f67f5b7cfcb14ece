//! Gives devices the functions of `<cmath>`, which clang leaves to a C library.

use crate::ir::{Builder, Linkage, Module, TypeKind, Value, edit, pointer};

/// What `detail/math.hpp` defines, as `umlaut_NAME` and `umlaut_NAMEf`.
#[rustfmt::skip]
const SUPPLIED: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp", "exp10",
    "exp2", "expm1", "fdim", "hypot", "log", "log10", "log1p", "log2", "pow", "sin", "sinh", "tan", "tanh",
];

/// What OpenCL has besides, and LLVM has no intrinsic for.
const IN_OPENCL: &[&str] = &["ilogb", "lgamma", "logb", "nextafter", "remainder", "tgamma"];

/// The name that the `double` form of a declaration has in C, if it is among `names`, and whether this is for `float`.
fn libm_name(function: Value, names: &[&'static str]) -> Option<(&'static str, bool)> {
    let is_float = match function.parameters().first().filter(|_| function.is_declaration())?.ty().kind() {
        TypeKind::LLVMFloatTypeKind => true,
        TypeKind::LLVMDoubleTypeKind => false,
        _ => return None,
    };
    let name = function.name();
    let plain = match name.strip_prefix("llvm.") {
        Some(intrinsic) => intrinsic.rsplit_once('.')?.0,
        None if is_float => name.strip_suffix('f')?,
        None => &name,
    };
    Some((names.iter().find(|&&known| known == plain)?, is_float))
}

/// Links in the functions that the module calls. `compile` turns a source into bitcode, and runs only if needed.
pub fn supply<E: From<String>>(module: &Module, compile: impl FnOnce(&str) -> Result<Vec<u8>, E>) -> Result<(), E> {
    let mut is_needed = false;
    for function in module.functions() {
        let Some((name, is_float)) = libm_name(function, SUPPLIED) else { continue };
        for call in pointer::calls(function) {
            let ours = module.declare(&format!("umlaut_{name}{}", if is_float { "f" } else { "" }), function.value_type());
            edit::replace(call, Builder::before(call).call(ours, &call.arguments()));
            is_needed = true;
        }
    }
    if !is_needed {
        return Ok(());
    }
    let library = Module::parse(module.inkwell_context(), &compile("#include <umlaut/detail/math.hpp>\n")?)?;
    let defined = library.functions().into_iter().filter(|function| !function.is_declaration());
    let names: Vec<_> = defined.map(Value::name).collect();
    module.link(library)?;
    for function in names.iter().filter_map(|name| module.function(name)) {
        function.set_linkage(Linkage::LLVMInternalLinkage);
        function.leave_comdat();
    }
    module.run_module_passes(c"globaldce");
    Ok(())
}

/// Gives C's functions the mangled names of OpenCL's, which are the ones that a runtime has.
pub(super) fn rename_for_opencl(module: &Module) {
    for function in module.functions().into_iter().filter(|function| !function.name().starts_with("llvm.")) {
        if let Some((name, is_float)) = libm_name(function, SUPPLIED).or_else(|| libm_name(function, IN_OPENCL)) {
            let parameters = if is_float { "f" } else { "d" }.repeat(function.parameters().len());
            function.set_name(&format!("_Z{}{name}{parameters}", name.len()));
        }
    }
}
