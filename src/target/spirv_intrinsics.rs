//! Writes out the intrinsics that LLVM's SPIR-V back end lacks or gets wrong.

use super::float_bits::{self, integers_like};
use super::math::write_out;
use crate::ir::{Builder, Module, edit, pointer};
use crate::llvm;
use crate::release::Feature;

/// The back end lacks these intrinsics, or makes instructions of them that runtimes lack. The optimiser makes some out
/// of plain range checks. Each has the start of its name, and code for [`write_out`] that gives `%value` and `%over`.
#[rustfmt::skip]
const OVERFLOWS: &[(&str, &str)] = &[
    ("llvm.uadd.with.overflow.", "%value = add $T %x, %second %over = icmp ult $T %value, %x"),
    ("llvm.usub.with.overflow.", "%value = sub $T %x, %second %over = icmp ult $T %x, %second"),
    // A result has overflowed if it is on the wrong side of the first operand.
    ("llvm.sadd.with.overflow.", "%value = add $T %x, %second %should = icmp slt $T %second, zeroinitializer \
        %did = icmp slt $T %value, %x %over = xor $B %should, %did"),
    ("llvm.ssub.with.overflow.", "%value = sub $T %x, %second %should = icmp sgt $T %second, zeroinitializer \
        %did = icmp slt $T %value, %x %over = xor $B %should, %did"),
    // A product has overflowed if dividing it does not lead back.
    ("llvm.umul.with.overflow.", "%value = mul $T %x, %second %some = icmp ne $T %x, zeroinitializer \
        %divisor = select $B %some, $T %x, $T $ONE %back = udiv $T %value, %divisor \
        %differs = icmp ne $T %back, %second %over = and $B %some, %differs"),
    ("llvm.smul.with.overflow.", "%value = mul $T %x, %second %some = icmp ne $T %value, zeroinitializer \
        %a = call $T @llvm.abs($T %x, i1 false) %b = call $T @llvm.abs($T %second, i1 false) \
        %size = call $T @llvm.abs($T %value, i1 false) %signs = xor $T %x, %second %all = xor $T %signs, %value \
        %turned = icmp slt $T %all, zeroinitializer %wrong = and $B %some, %turned \
        %divides = icmp ne $T %a, zeroinitializer \
        %divisor = select $B %divides, $T %a, $T $ONE %back = udiv $T %size, %divisor \
        %differs = icmp ne $T %back, %b %lost = and $B %divides, %differs %over = or $B %wrong, %lost"),
];

/// The name of each, the comparison by which `%x` wins, the operation on the bits that picks from two zeros, and
/// whether a NaN wins. The back end takes `fmin` and `fmax` for the first two, and lacks the others.
const EXTREMES: &[(&str, &str, &str, bool)] = &[
    ("llvm.minimum.", "olt", "or", true),
    ("llvm.maximum.", "ogt", "and", true),
    ("llvm.minimumnum.", "olt", "or", false),
    ("llvm.maximumnum.", "ogt", "and", false),
];

pub(super) fn expand(module: &Module) -> Result<(), String> {
    for function in module.functions() {
        let name = function.name();
        if let Some((_, body)) = OVERFLOWS.iter().find(|(start, _)| name.starts_with(start)) {
            let pair = "%first = insertvalue $R poison, $T %value, 0 %result = insertvalue $R %first, $B %over, 1";
            write_out(module, function, &format!("{body} {pair}"))?;
        }
        if let Some(&(_, wins, zeros, nan_wins)) = EXTREMES.iter().find(|(start, ..)| name.starts_with(start)) {
            let bits = integers_like(module, function.value_type().result());
            let [if_x_is_nan, if_second_is_nan] = if nan_wins { ["%x", "%second"] } else { ["%second", "%x"] };
            let body = format!(
                "%wins = fcmp {wins} $T %x, %second %best = select $B %wins, $T %x, $T %second \
                %a = bitcast $T %x to {bits} %b = bitcast $T %second to {bits} %both = {zeros} {bits} %a, %b \
                %tied = bitcast {bits} %both to $T %equal = fcmp oeq $T %x, %second \
                %number = select $B %equal, $T %tied, $T %best \
                %x.nan = fcmp uno $T %x, %x %second.nan = fcmp uno $T %second, %second \
                %other = select $B %second.nan, $T {if_second_is_nan}, $T %number \
                %result = select $B %x.nan, $T {if_x_is_nan}, $T %other"
            );
            write_out(module, function, &body)?;
        }
    }
    if !llvm::release().has(Feature::SpirvFloatParts) {
        float_bits::expand(module, &["frexp", "is.fpclass"])?;
    }
    if !llvm::release().has(Feature::SpirvBuiltInFunctions) {
        load_built_ins(module);
    }
    // These come last, since the code above calls them. On PoCL, OpenCL's `abs` of the lowest integer is undefined.
    for function in module.functions().into_iter().filter(|function| function.name().starts_with("llvm.abs.")) {
        let body = "%negative = icmp slt $T %x, zeroinitializer %negated = sub $T zeroinitializer, %x \
            %result = select $B %negative, $T %negated, $T %x";
        write_out(module, function, body)?;
    }
    Ok(())
}

/// Turns calls such as `__spirv_BuiltInWorkDim()` into loads of their variables, which every back end knows.
fn load_built_ins(module: &Module) {
    const INPUT_SPACE: u32 = 7;
    for function in module.functions().into_iter().filter(|function| function.is_declaration()) {
        let mangled = function.name();
        let name =
            mangled.strip_prefix("_Z").unwrap_or_default().trim_start_matches(|next: char| next.is_ascii_digit());
        let Some(name) = name.strip_suffix(['v', 'i']).filter(|name| name.starts_with("__spirv_BuiltIn")) else {
            continue;
        };
        let result = function.value_type().result();
        let ty = if function.parameters().is_empty() { result } else { result.vector(3) };
        let variable = module.add_variable(name, ty, INPUT_SPACE);
        variable.set_read_only(true);
        for call in pointer::calls(function) {
            let builder = Builder::before(call);
            let whole = builder.load(ty, variable);
            edit::replace(call, call.arguments().first().map_or(whole, |&dimension| builder.lane(whole, dimension)));
        }
    }
}
