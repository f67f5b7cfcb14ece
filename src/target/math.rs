//! Gives devices the functions of `<cmath>`, which clang leaves to a C library.

use crate::ir::{Builder, Linkage, Module, TypeKind, Value, edit, pointer};

/// What `detail/math.hpp` defines, as `umlaut_NAME` and `umlaut_NAMEf`.
#[rustfmt::skip]
const SUPPLIED: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp", "exp10",
    "exp2", "expm1", "fdim", "hypot", "log", "log10", "log1p", "log2", "pow", "sin", "sinh", "tan", "tanh",
];

/// What OpenCL has besides, and LLVM's SPIR-V back end does not get from an intrinsic.
const IN_OPENCL: &[&str] = &["ilogb", "ldexp", "lgamma", "logb", "nextafter", "remainder", "tgamma"];

/// What no device has, in terms of what all have: the names, how many parameters, and the body. `$T` is the type of
/// `%x`, `$U` that of `%second`, and `$R` the result's.
#[rustfmt::skip]
const EXPANSIONS: &[(&[&str], usize, &str)] = &[
    (&["lround", "llround"], 1, "%whole = call $T @llvm.round($T %x) %result = fptosi $T %whole to $R"),
    (&["lrint", "llrint"], 1, "%whole = call $T @llvm.rint($T %x) %result = fptosi $T %whole to $R"),
    (&["scalbn", "ldexp"], 2, "%result = call $T @llvm.ldexp($T %x, i32 %second)"),
    (&["powi"], 2, "%y = sitofp i32 %second to $T %result = call $T @llvm.pow($T %x, $T %y)"),
    (&["frexp"], 2, "%both = call {$T, i32} @llvm.frexp($T %x) %twos = extractvalue {$T, i32} %both, 1 \
        store i32 %twos, $U %second %result = extractvalue {$T, i32} %both, 0"),
    (&["modf"], 1, "%whole = call $T @llvm.trunc($T %x) %is = fcmp oeq $T %x, %whole %rest = fsub $T %x, %whole \
        %size = select i1 %is, $T 0.0, $T %rest %part = call $T @llvm.copysign($T %size, $T %x) \
        %first = insertvalue $R poison, $T %part, 0 %result = insertvalue $R %first, $T %whole, 1"),
];

/// The name that the `double` form of a declaration has in C, if it is among `names`, and whether this is for `float`.
fn libm_name(function: Value, names: &[&'static str]) -> Option<(&'static str, bool)> {
    let is_float = match function.parameters().first().filter(|_| function.is_declaration())?.ty().kind() {
        TypeKind::LLVMFloatTypeKind => true,
        TypeKind::LLVMDoubleTypeKind => false,
        _ => return None,
    };
    let name = function.name();
    let plain = match name.strip_prefix("llvm.") {
        Some(intrinsic) => intrinsic.split('.').next()?,
        None if is_float => name.strip_suffix('f')?,
        None => &name,
    };
    Some((names.iter().find(|&&known| known == plain)?, is_float))
}

/// Makes the calls of `function` call another declaration.
fn redirect<'c>(module: &Module<'c>, function: Value<'c>, name: &str, convention: u32) {
    let other = module.declare(name, function.value_type());
    other.set_convention(convention);
    for call in pointer::calls(function) {
        edit::replace(call, Builder::before(call).call(other, &call.arguments()));
    }
}

/// Writes out the calls of [`EXPANSIONS`].
pub(super) fn expand(module: &Module) -> Result<(), String> {
    module.functions().into_iter().try_for_each(|function| {
        let fits = |(names, count, body): &&(&[&'static str], usize, &str)| {
            let is_itself = |name| function.name().starts_with("llvm.") && body.contains(&format!("@llvm.{name}("));
            *count == function.parameters().len()
                && libm_name(function, names).is_some_and(|(name, _)| !is_itself(name))
        };
        EXPANSIONS.iter().find(fits).map_or(Ok(()), |(.., body)| write_out(module, function, body))
    })
}

/// Replaces each call of a function of one or two parameters by `body`, which is as in [`EXPANSIONS`].
pub(super) fn write_out<'c>(module: &Module<'c>, function: Value<'c>, body: &str) -> Result<(), String> {
    const NAME: &str = "umlaut.expansion";
    let types: Vec<_> = function.parameters().into_iter().map(|parameter| parameter.ty().to_string()).collect();
    let parameters = ["$T %x", "$U %second"][..types.len()].join(", ");
    let text = format!("define $R @{NAME}({parameters}) {{ {body} ret $R %result }}");
    let result = function.value_type().result().to_string();
    let text = text.replace("$T", &types[0]).replace("$U", &types[types.len() - 1]).replace("$R", &result);
    module.link(module.parse_beside(&text)?)?;
    redirect(module, function, NAME, 0);
    let expansion = module.function(NAME).ok_or("an expansion was not linked")?;
    pointer::calls(expansion).into_iter().for_each(|call| _ = edit::inline(call));
    expansion.erase_global();
    Ok(())
}

/// Links in the functions that the module calls. `compile` turns a source into bitcode, and runs only if needed.
pub fn supply<E: From<String>>(module: &Module, compile: impl FnOnce(&str) -> Result<Vec<u8>, E>) -> Result<(), E> {
    expand(module)?;
    let mut is_needed = false;
    for function in module.functions() {
        let Some((name, is_float)) = libm_name(function, SUPPLIED) else { continue };
        is_needed |= !pointer::calls(function).is_empty();
        redirect(module, function, &format!("umlaut_{name}{}", if is_float { "f" } else { "" }), 0);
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

/// Turns calls of C's functions into calls of OpenCL's, which have mangled names. Of the intrinsics, only those that
/// `is_lacking` are, since the optimiser knows them better.
pub(super) fn call_opencl(module: &Module, convention: u32, is_lacking: impl Fn(&str) -> bool) {
    for function in module.functions() {
        let Some((name, is_float)) = libm_name(function, &[SUPPLIED, IN_OPENCL].concat()) else { continue };
        if !function.name().starts_with("llvm.") || is_lacking(name) {
            let code = |parameter: Value| {
                if parameter.ty().bits().is_some() {
                    'i'
                } else if is_float {
                    'f'
                } else {
                    'd'
                }
            };
            let parameters: String = function.parameters().into_iter().map(code).collect();
            redirect(module, function, &format!("_Z{}{name}{parameters}", name.len()), convention);
        }
    }
}
