//! The intrinsics on the parts of a floating-point number that older back ends lack, as operations on IEEE's formats.

use super::math::write_out;
use crate::ir::{Module, Type, TypeKind, Value};
use std::cmp::Ordering;

/// Writes out the calls of `llvm.frexp`, `llvm.is.fpclass` and `llvm.ldexp`, or of those of them that are in `names`.
pub(super) fn expand(module: &Module, names: &[&str]) -> Result<(), String> {
    for function in module.functions() {
        let is = |name: &&&str| function.name_starts_with(&format!("llvm.{name}."));
        let Some((&name, format)) = names.iter().find(is).and_then(|name| Some((name, Format::of(module, function)?)))
        else {
            continue;
        };
        let body = match name {
            "frexp" => format.frexp(function.value_type().result().fields()[1]),
            "ldexp" if format.ty.lanes().is_some() || format.width < 32 => continue,
            "ldexp" => format.ldexp(),
            _ => format.classify(module),
        };
        write_out(module, function, &body)?;
    }
    Ok(())
}

/// The integer, or the vector of integers, that has the bits of `ty`.
pub(super) fn integers_like<'c>(module: &Module<'c>, ty: Type<'c>) -> Type<'c> {
    let integer = module.integer(8 * module.size_of(ty.scalar()) as u32);
    ty.lanes().map_or(integer, |lanes| integer.vector(lanes))
}

/// The type of `%x`. Each method that gives text gives a body for [`write_out`].
struct Format<'c> {
    ty: Type<'c>,
    bits: Type<'c>,
    width: u32,
    /// How many of the bits are the fraction.
    fraction: u32,
}

impl<'c> Format<'c> {
    fn of(module: &Module<'c>, function: Value<'c>) -> Option<Self> {
        let ty = function.parameter(0)?.ty();
        let (width, fraction) = match ty.scalar().kind() {
            TypeKind::LLVMHalfTypeKind => (16, 10),
            TypeKind::LLVMFloatTypeKind => (32, 23),
            TypeKind::LLVMDoubleTypeKind => (64, 52),
            _ => return None,
        };
        Some(Self { ty, bits: integers_like(module, ty), width, fraction })
    }

    /// An integer of so many bits, in each lane.
    fn all(&self, width: u32, value: i128) -> String {
        self.ty.lanes().map_or(value.to_string(), |_| format!("splat (i{width} {value})"))
    }

    /// The bits of the smallest normal number.
    fn normal(&self) -> i128 {
        1 << self.fraction
    }

    /// All bits but the sign.
    fn magnitude(&self) -> i128 {
        (1 << (self.width - 1)) - 1
    }

    /// The bits of infinity.
    fn infinite(&self) -> i128 {
        self.magnitude() + 1 - self.normal()
    }

    fn bias(&self) -> i128 {
        self.infinite() >> self.fraction >> 1
    }

    /// Defines `%bits`, `%size` without the sign, and the tests `%zero`, `%tiny` and `%finite`.
    fn tests(&self) -> String {
        let bits = self.bits;
        let [zero, magnitude, normal, infinite] =
            [0, self.magnitude(), self.normal(), self.infinite()].map(|one| self.all(self.width, one));
        format!(
            "%bits = bitcast $T %x to {bits} %size = and {bits} %bits, {magnitude} %zero = icmp eq {bits} %size, {zero} \
            %tiny = icmp ult {bits} %size, {normal} %finite = icmp ult {bits} %size, {infinite} "
        )
    }

    /// A subnormal number is first scaled into the normal range. `twos` is the type of the exponent.
    fn frexp(&self, twos: Type) -> String {
        let (bits, fraction) = (self.bits, i128::from(self.fraction));
        let resize = match self.width.cmp(&twos.scalar().bits().unwrap_or(self.width)) {
            Ordering::Less => "sext",
            Ordering::Equal => "bitcast",
            Ordering::Greater => "trunc",
        };
        // A number from 0.5 to 1 has this in its exponent's bits.
        let half = self.bias() - 1;
        let all = |value| self.all(self.width, value);
        let [zero, shift, scale] = [0, fraction, (self.bias() + fraction) << fraction].map(all);
        let [exponent_bits, other_bits, new_exponent] = [self.infinite(), !self.infinite(), half << fraction].map(all);
        let [bias, tiny_bias] = [half, half + fraction].map(all);
        self.tests()
            + &format!(
                "%scale = bitcast {bits} {scale} to $T %scaled = fmul $T %x, %scale \
                %y = select $B %tiny, $T %scaled, $T %x %y.bits = bitcast $T %y to {bits} \
                %top = and {bits} %y.bits, {exponent_bits} %biased = lshr {bits} %top, {shift} \
                %bias = select $B %tiny, {bits} {tiny_bias}, {bits} {bias} %exponent = sub {bits} %biased, %bias \
                %rest = and {bits} %y.bits, {other_bits} %new = or {bits} %rest, {new_exponent} \
                %part = bitcast {bits} %new to $T %splits = xor $B %finite, %zero \
                %value = select $B %splits, $T %part, $T %x %power = select $B %splits, {bits} %exponent, {bits} {zero} \
                %twos = {resize} {bits} %power to {twos} \
                %first = insertvalue $R poison, $T %value, 0 %result = insertvalue $R %first, {twos} %twos, 1"
            )
    }

    /// Each class has a bit in the mask: 0 and 1 the NaNs, 6 to 9 the positive numbers, and 5 to 2 their negatives.
    fn classify(&self, module: &Module) -> String {
        let (bits, word) = (self.bits, module.integer(32));
        let words = self.ty.lanes().map_or(word, |lanes| word.vector(lanes));
        let [zero, infinite, quiet] =
            [0, self.infinite(), self.infinite() + self.normal() / 2].map(|one| self.all(self.width, one));
        let [c0, c1, c6, c7, c8, c9, c11] = [0, 1, 6, 7, 8, 9, 11].map(|one| self.all(32, one));
        let mask = match self.ty.lanes() {
            Some(_) => format!(
                "%lane = insertelement {words} poison, i32 %second, i32 0 \
                %mask = shufflevector {words} %lane, {words} poison, {words} zeroinitializer"
            ),
            None => "%mask = bitcast i32 %second to i32".into(),
        };
        self.tests()
            + &format!(
                "%a = select $B %finite, {words} {c8}, {words} {c9} %b = select $B %tiny, {words} {c7}, {words} %a \
                %c = select $B %zero, {words} {c6}, {words} %b %mirrored = sub {words} {c11}, %c \
                %negative = icmp slt {bits} %bits, {zero} %number = select $B %negative, {words} %mirrored, {words} %c \
                %quiet = icmp uge {bits} %size, {quiet} %kind = select $B %quiet, {words} {c1}, {words} {c0} \
                %nan = icmp ugt {bits} %size, {infinite} %class = select $B %nan, {words} %kind, {words} %number {mask} \
                %shifted = lshr {words} %mask, %class %bit = and {words} %shifted, {c1} %result = icmp ne {words} %bit, {c0}"
            )
    }

    /// Three multiplications by powers of two. An early step down stops short of the subnormal numbers, so that only
    /// the last can round. That one takes what is left of the exponent.
    fn ldexp(&self) -> String {
        let (bits, fraction, most) = (self.bits, i128::from(self.fraction), self.bias());
        let (least, extend) = (1 - most, if self.width == 32 { "bitcast" } else { "zext" });
        let mut body = String::from("%y0 = bitcast $T %x to $T %n0 = bitcast i32 %second to i32 ");
        for (step, next) in [(0, 1), (1, 2), (2, 3)] {
            let (down, rest) = if next < 3 { (least + fraction + 1, "0".into()) } else { (least, format!("%n{step}")) };
            body += &format!(
                "%up{step} = icmp sgt i32 %n{step}, {most} %down{step} = icmp slt i32 %n{step}, {least} \
                %low{step} = select i1 %down{step}, i32 {down}, i32 {rest} \
                %k{step} = select i1 %up{step}, i32 {most}, i32 %low{step} %n{next} = sub i32 %n{step}, %k{step} \
                %biased{step} = add i32 %k{step}, {most} %wide{step} = {extend} i32 %biased{step} to {bits} \
                %bits{step} = shl {bits} %wide{step}, {fraction} %power{step} = bitcast {bits} %bits{step} to $T \
                %y{next} = fmul $T %y{step}, %power{step} "
            );
        }
        body + "%result = bitcast $T %y3 to $T"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Context, fold};

    /// What a function of the expanded intrinsic gives, as the bits of a `double`.
    fn computed(name: &str, code: &str) -> u64 {
        let context = Context::create();
        let text = format!("define i64 @f() {{ {code} }}\ndefine i64 @g() {{ %r = call i64 @f() ret i64 %r }}");
        let module = Module::parse(&context, text.as_bytes()).unwrap();
        expand(&module, &[name]).unwrap();
        assert!(module.instructions().all(|one| !one.calls("llvm.")));
        fold::constant(&module, module.function("g").unwrap().instructions()[0]).integer(false).unwrap() as u64
    }

    const SAMPLES: [f64; 8] = [0.0, -1.5, 5e-324, -3e-310, f64::MIN_POSITIVE, f64::MAX, f64::NEG_INFINITY, 0.1];

    fn literal(x: f64) -> String {
        format!("double 0x{:016X}", x.to_bits())
    }

    #[test]
    fn frexp_gives_a_fraction_and_the_power_that_restores_it() {
        for x in SAMPLES {
            let call = format!(
                "%p = call {{double, i32}} @llvm.frexp.f64.i32({}) %v = extractvalue {{double, i32}} %p",
                literal(x)
            );
            let part =
                f64::from_bits(computed("frexp", &format!("{call}, 0 %r = bitcast double %v to i64 ret i64 %r")));
            let twos = computed("frexp", &format!("{call}, 1 %r = sext i32 %v to i64 ret i64 %r")) as i32;
            assert!(if x == 0.0 || x.is_infinite() { twos == 0 } else { (0.5..1.0).contains(&part.abs()) }, "{x}");
            assert_eq!(part * 2f64.powi(twos / 2) * 2f64.powi(twos - twos / 2), x);
        }
    }

    #[test]
    fn ldexp_rounds_once_and_saturates() {
        let cases = [(1.5, 3, 12.0), (5e-324, 2097, 2f64.powi(1023)), (f64::MAX, -2098, 5e-324), (1.5, -1074, 1e-323)];
        for (x, n, wanted) in cases.into_iter().chain([(1.0, i32::MAX, f64::INFINITY), (f64::MAX, i32::MIN, 0.0)]) {
            let code = format!(
                "%v = call double @llvm.ldexp.f64.i32({}, i32 {n}) %r = bitcast double %v to i64 ret i64 %r",
                literal(x)
            );
            assert_eq!(f64::from_bits(computed("ldexp", &code)), wanted, "{x} {n}");
        }
    }

    #[test]
    fn each_number_is_in_its_class_alone() {
        for (x, class) in SAMPLES.into_iter().zip([6, 3, 7, 4, 8, 8, 2, 8]).chain([(f64::NAN, 1)]) {
            for (mask, wanted) in [(1 << class, 1), (1023 ^ (1 << class), 0)] {
                let code = format!(
                    "%v = call i1 @llvm.is.fpclass.f64({}, i32 {mask}) %r = zext i1 %v to i64 ret i64 %r",
                    literal(x)
                );
                assert_eq!(computed("is.fpclass", &code), wanted, "{x} {mask}");
            }
        }
    }
}
