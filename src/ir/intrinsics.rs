//! The signatures of LLVM's intrinsics.
//!
//! The C API gives only the type of one overload, and does not say how many types choose that. So this asks for the
//! overload on made-up vectors, whose lanes and bits are multiples of a prime each, and looks for the primes in the answer.

use super::{Module, Slot, Type, text};
use std::fmt;

/// One for each type that an intrinsic can be overloaded on. LLVM's tables have five bits for the number of that.
#[rustfmt::skip]
const PRIMES: [u32; 32] = [
    11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107, 109, 113, 127, 131,
    137, 139, 149, 151,
];
/// LLVM divides the lanes of a type by up to 8, and the bits by up to 4.
const LANES: u32 = 840;
const BITS: u32 = 4;

/// Each type is as the IR has it, with `T0`, `T1` and so on for those that a call chooses.
pub struct Intrinsic {
    pub name: String,
    pub result: String,
    /// Each with whether it must be a constant.
    pub parameters: Vec<(String, bool)>,
    pub is_variadic: bool,
}

impl<'c> Module<'c> {
    /// This declares it in the module, which is of no further use then.
    pub fn describe_intrinsic(&self, name: &str) -> Intrinsic {
        let function = self.intrinsic(name, &PRIMES.map(|prime| self.integer(BITS * prime).vector(LANES * prime)));
        let parameter = |(index, parameter): (u32, super::Value)| {
            (spell(parameter.ty()), function.attribute(Slot::Parameter(index), "immarg").is_some())
        };
        let stems = name.match_indices('.').map(|(end, _)| &name[..end]).chain([name]);
        Intrinsic {
            name: stems
                .into_iter()
                .find(|stem| text::intrinsic_id(stem) == text::intrinsic_id(name))
                .unwrap_or(name)
                .into(),
            result: spell(function.value_type().result()),
            parameters: (0..).zip(function.parameters()).map(parameter).collect(),
            is_variadic: function.value_type().is_variadic(),
        }
    }
}

/// The type whose prime a number has, and what was done to the number.
fn source(number: u32, unit: u32) -> Option<(usize, String)> {
    let index = PRIMES.iter().position(|&prime| number.is_multiple_of(prime))?;
    Some(match (number, unit * PRIMES[index]) {
        (own, given) if own > given => (index, format!(" * {}", own / given)),
        (own, given) if own < given => (index, format!(" / {}", given / own)),
        _ => (index, String::new()),
    })
}

fn spell(ty: Type) -> String {
    if ty.is_struct() {
        return format!("{{{}}}", ty.fields().into_iter().map(spell).collect::<Vec<_>>().join(", "));
    }
    let bits = ty.scalar().bits().and_then(|bits| source(bits, BITS));
    let element = match &bits {
        Some((index, change)) if change.is_empty() => format!("element(T{index})"),
        Some((index, change)) => format!("bits(T{index}){change}"),
        None => ty.scalar().to_string(),
    };
    match ty.lanes().and_then(|lanes| source(lanes, LANES)) {
        Some((index, change)) if change.is_empty() && bits == Some((index, String::new())) => format!("T{index}"),
        Some((index, change)) => format!("<lanes(T{index}){change} x {element}>"),
        None if bits.is_some() => element,
        None => ty.to_string(),
    }
}

impl fmt::Display for Intrinsic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spell = |(ty, is_constant): &(String, bool)| if *is_constant { format!("{ty} immarg") } else { ty.clone() };
        let list: Vec<_> = self.parameters.iter().map(spell).chain(self.is_variadic.then(|| "...".into())).collect();
        write!(out, "{} @{}({})", self.result, self.name, list.join(", "))
    }
}
