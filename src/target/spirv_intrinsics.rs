//! Writes out the intrinsics that LLVM's SPIR-V back end lacks or gets wrong.

use super::math::write_out;
use crate::ir::{Builder, Module, Type, TypeKind, edit, pointer};
use crate::llvm;
use crate::release::Feature;
use std::cmp::Ordering;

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
        expand_float_parts(module)?;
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

/// Writes `llvm.frexp` and `llvm.is.fpclass` as operations on the bits of IEEE's formats.
fn expand_float_parts(module: &Module) -> Result<(), String> {
    for function in module.functions() {
        let name = function.name();
        let is_frexp = name.starts_with("llvm.frexp.");
        if !is_frexp && !name.starts_with("llvm.is.fpclass.") {
            continue;
        }
        let ty = function.parameters()[0].ty();
        let (width, fraction): (u32, u32) = match ty.scalar().kind() {
            TypeKind::LLVMHalfTypeKind => (16, 10),
            TypeKind::LLVMFloatTypeKind => (32, 23),
            TypeKind::LLVMDoubleTypeKind => (64, 52),
            _ => continue,
        };
        let bits = integers_like(module, ty);
        let all = |of: u32, value: i128| ty.lanes().map_or(value.to_string(), |_| format!("splat (i{of} {value})"));
        let (normal, magnitude) = (1 << fraction, (1 << (width - 1)) - 1);
        let [zero, infinite, quiet] =
            [0, magnitude + 1 - normal, magnitude + 1 - normal / 2].map(|one| all(width, one));
        let mut body = format!(
            "%bits = bitcast $T %x to {bits} %size = and {bits} %bits, {} %zero = icmp eq {bits} %size, {zero} \
            %tiny = icmp ult {bits} %size, {} %finite = icmp ult {bits} %size, {infinite} ",
            all(width, magnitude),
            all(width, normal),
        );
        if is_frexp {
            // A subnormal number is first scaled into the normal range. A number from 0.5 to 1 has the exponent `half`.
            let (twos, half) = (function.value_type().result().fields()[1], (magnitude >> fraction >> 1) - 1);
            let resize = match width.cmp(&twos.scalar().bits().unwrap_or(width)) {
                Ordering::Less => "sext",
                Ordering::Equal => "bitcast",
                Ordering::Greater => "trunc",
            };
            let [scale, shift, exponent_mask, other_mask, new_exponent, bias, tiny_bias] = [
                (half + 1 + i128::from(fraction)) << fraction,
                fraction.into(),
                magnitude >> fraction,
                !(magnitude + 1 - normal),
                half << fraction,
                half,
                half + i128::from(fraction),
            ]
            .map(|one| all(width, one));
            body += &format!(
                "%scale = bitcast {bits} {scale} to $T %scaled = fmul $T %x, %scale %y = select $B %tiny, $T %scaled, $T %x \
                %y.bits = bitcast $T %y to {bits} %top = lshr {bits} %y.bits, {shift} %biased = and {bits} %top, {exponent_mask} \
                %bias = select $B %tiny, {bits} {tiny_bias}, {bits} {bias} %exponent = sub {bits} %biased, %bias \
                %rest = and {bits} %y.bits, {other_mask} %new = or {bits} %rest, {new_exponent} %part = bitcast {bits} %new to $T \
                %splits = xor $B %finite, %zero %value = select $B %splits, $T %part, $T %x \
                %power = select $B %splits, {bits} %exponent, {bits} {zero} %twos = {resize} {bits} %power to {twos} \
                %first = insertvalue $R poison, $T %value, 0 %result = insertvalue $R %first, {twos} %twos, 1"
            );
        } else {
            // Each class has a bit in the mask: 0 and 1 the NaNs, 6 to 9 the positive ones, and 5 to 2 their negatives.
            let words = ty.lanes().map_or(module.integer(32), |lanes| module.integer(32).vector(lanes));
            let [c0, c1, c6, c7, c8, c9, c11] = [0, 1, 6, 7, 8, 9, 11].map(|one| all(32, one));
            let mask = match ty.lanes() {
                Some(_) => format!(
                    "%lane = insertelement {words} poison, i32 %second, i32 0 \
                    %mask = shufflevector {words} %lane, {words} poison, {words} zeroinitializer"
                ),
                None => "%mask = bitcast i32 %second to i32".into(),
            };
            body += &format!(
                "%a = select $B %finite, {words} {c8}, {words} {c9} %b = select $B %tiny, {words} {c7}, {words} %a \
                %c = select $B %zero, {words} {c6}, {words} %b %mirrored = sub {words} {c11}, %c \
                %negative = icmp slt {bits} %bits, {zero} %number = select $B %negative, {words} %mirrored, {words} %c \
                %quiet = icmp uge {bits} %size, {quiet} %kind = select $B %quiet, {words} {c1}, {words} {c0} \
                %nan = icmp ugt {bits} %size, {infinite} %class = select $B %nan, {words} %kind, {words} %number {mask} \
                %shifted = lshr {words} %mask, %class %bit = and {words} %shifted, {c1} %result = icmp ne {words} %bit, {c0}"
            );
        }
        write_out(module, function, &body)?;
    }
    Ok(())
}

/// The integer, or the vector of integers, that has the bits of `ty`.
fn integers_like<'c>(module: &Module<'c>, ty: Type<'c>) -> Type<'c> {
    let integer = module.integer(module.size_of(ty.scalar()) as u32 * 8);
    ty.lanes().map_or(integer, |lanes| integer.vector(lanes))
}
