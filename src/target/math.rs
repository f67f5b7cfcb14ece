//! Gives devices the functions of `<cmath>`, which clang leaves to a C library.

use crate::ir::{Builder, Linkage, Module, Opcode, TypeKind, Value, edit, pointer};

/// What `detail/math.hpp` defines, as `umlaut_NAME` and `umlaut_NAMEf`.
#[rustfmt::skip]
const SUPPLIED: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp", "exp10",
    "exp2", "expm1", "fdim", "fmod", "hypot", "log", "log10", "log1p", "log2", "pow", "sin", "sinh",
    "tan", "tanh",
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
    (&["sincos"], 1, "%sine = call $T @llvm.sin($T %x) %cosine = call $T @llvm.cos($T %x) \
        %first = insertvalue $R poison, $T %sine, 0 %result = insertvalue $R %first, $T %cosine, 1"),
    (&["modf"], 1, "%whole = call $T @llvm.trunc($T %x) %is = fcmp oeq $T %x, %whole %rest = fsub $T %x, %whole \
        %size = select i1 %is, $T 0.0, $T %rest %part = call $T @llvm.copysign($T %size, $T %x) \
        %first = insertvalue $R poison, $T %part, 0 %result = insertvalue $R %first, $T %whole, 1"),
    (&["modf"], 2, "%whole = call $T @llvm.trunc($T %x) %is = fcmp oeq $T %x, %whole %rest = fsub $T %x, %whole \
        %size = select i1 %is, $T 0.0, $T %rest store $T %whole, $U %second \
        %result = call $T @llvm.copysign($T %size, $T %x)"),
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
        // On a device, `long double` is `double`.
        None => name.strip_suffix('l').unwrap_or(&name),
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

/// Replaces each call of a function of one or two parameters by `body`, which is as in [`EXPANSIONS`]. There,
/// `$B` is the type that comparing two `$T` gives, and `$ONE` an integer `$T` of 1.
pub(super) fn write_out<'c>(module: &Module<'c>, function: Value<'c>, body: &str) -> Result<(), String> {
    const NAME: &str = "umlaut.expansion";
    let types: Vec<_> = function.parameters().into_iter().map(|parameter| parameter.ty().to_string()).collect();
    let parameters = ["$T %x", "$U %second"][..types.len()].join(", ");
    let text = format!("define $R @{NAME}({parameters}) {{ {body} ret $R %result }}");
    let result = function.value_type().result().to_string();
    let first = function.parameters()[0].ty();
    let (boolean, one) = match first.lanes() {
        Some(lanes) => (format!("<{lanes} x i1>"), format!("splat ({} 1)", first.scalar())),
        None => ("i1".into(), "1".into()),
    };
    let text = text.replace("$B", &boolean).replace("$ONE", &one);
    let text = text.replace("$T", &types[0]).replace("$U", &types[types.len() - 1]).replace("$R", &result);
    module.link(module.parse_beside(&text)?)?;
    redirect(module, function, NAME, 0);
    let expansion = module.function(NAME).ok_or("an expansion was not linked")?;
    pointer::calls(expansion).into_iter().for_each(|call| _ = edit::inline(call));
    expansion.erase_global();
    Ok(())
}

/// The function of [`SUPPLIED`] that an instruction computes, if it is `frem` or calls an intrinsic, with its operands.
fn operation(instruction: Value) -> Option<(&'static str, Vec<Value>)> {
    if instruction.is(Opcode::LLVMFRem) {
        return Some(("fmod", instruction.operands()));
    }
    if !instruction.calls("llvm.") {
        return None;
    }
    let name = instruction.callee().name();
    let known = SUPPLIED.iter().find(|&&known| name.split('.').nth(1) == Some(known))?;
    Some((known, instruction.arguments()))
}

/// A library's function, which it has for `float` and for `double`.
struct Overloads {
    for_float: String,
    for_double: String,
    convention: u32,
}

impl Overloads {
    /// Calls it on operands of any one floating-point type: on vectors lane by lane, and on `half` as `float`.
    fn call<'c>(&self, module: &Module<'c>, builder: &Builder<'c>, operands: &[Value<'c>]) -> Value<'c> {
        let ty = operands[0].ty();
        if let Some(lanes) = ty.lanes() {
            let mut result = ty.poison();
            for index in (0..lanes).map(|lane| module.integer(32).constant(lane.into())) {
                let scalars: Vec<_> = operands.iter().map(|&operand| builder.lane(operand, index)).collect();
                result = builder.with_lane(result, index, self.call(module, builder, &scalars));
            }
            return result;
        }
        let (name, wide) =
            if module.size_of(ty) > 4 { (&self.for_double, ty) } else { (&self.for_float, module.float()) };
        let function = module.declare(name, wide.function(&vec![wide; operands.len()]));
        function.set_convention(self.convention);
        let arguments: Vec<_> = operands.iter().map(|&one| builder.cast(Opcode::LLVMFPExt, one, wide)).collect();
        builder.cast(Opcode::LLVMFPTrunc, builder.call(function, &arguments), ty)
    }
}

/// Links in the functions that the module calls. `compile` turns a source into bitcode, and runs only if needed.
pub fn supply<E: From<String>>(module: &Module, compile: impl FnOnce(&str) -> Result<Vec<u8>, E>) -> Result<(), E> {
    expand(module)?;
    let mut is_needed = false;
    // The back ends would use approximations for these: `x - trunc(x / y) * y` for `frem`, say.
    for instruction in module.instructions().collect::<Vec<_>>() {
        let Some((name, operands)) = operation(instruction) else { continue };
        if module.size_of(instruction.ty().scalar()) <= 8 {
            let own =
                Overloads { for_float: format!("umlaut_{name}f"), for_double: format!("umlaut_{name}"), convention: 0 };
            edit::replace(instruction, own.call(module, &Builder::before(instruction), &operands));
            is_needed = true;
        }
    }
    for function in module.functions() {
        let Some((name, is_float)) = libm_name(function, SUPPLIED) else { continue };
        is_needed |= !pointer::calls(function).is_empty();
        redirect(module, function, &format!("umlaut_{name}{}", if is_float { "f" } else { "" }), 0);
    }
    if is_needed {
        link_library(module, &compile("#include <umlaut/detail/math.hpp>\n")?)?;
    }
    Ok(())
}

fn link_library(module: &Module, bitcode: &[u8]) -> Result<(), String> {
    let library = Module::parse(module.owner(), bitcode)?;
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

/// Turns `frem` into calls of OpenCL's `fmod`, which must be exact. `OpFRem` need not be.
pub(super) fn call_opencl_fmod(module: &Module, convention: u32) {
    let fmod = Overloads { for_float: "_Z4fmodff".into(), for_double: "_Z4fmoddd".into(), convention };
    for instruction in module.instructions().filter(|one| one.is(Opcode::LLVMFRem)).collect::<Vec<_>>() {
        edit::replace(instruction, fmod.call(module, &Builder::before(instruction), &instruction.operands()));
    }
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

/// Whether a symbol is one that [`call_opencl`] makes.
pub fn is_opencl(symbol: &str) -> bool {
    let parameters = |name: &&str| symbol.strip_prefix(&format!("_Z{}{name}", name.len()));
    SUPPLIED.iter().chain(IN_OPENCL).filter_map(parameters).any(|codes| codes.chars().all(|code| "ifd".contains(code)))
}
