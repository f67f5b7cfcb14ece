//! The signatures of LLVM's intrinsics.
//!
//! The C API gives only the type of one overload, and does not say how many types choose that. So this asks for the
//! overload on made-up vectors, whose lanes and bits are multiples of a prime each, and looks for the primes in the answer.

use super::{Module, Slot, Type, Value, text};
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
/// For how many of an intrinsic's types others are tried.
const MAX_VARIED: usize = 4;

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
        let function = self.intrinsic(name, &self.vectors());
        let result = spell(function.value_type().result());
        let types: Vec<_> = function.parameters().into_iter().map(|parameter| spell(parameter.ty())).collect();
        let valid = self.valid_overload(name, function, &format!("{result} {}", types.join(" ")));
        let is_constant =
            |index: u32| valid.is_some_and(|valid| valid.attribute(Slot::Parameter(index), "immarg").is_some());
        let mut stems = name.match_indices('.').map(|(end, _)| &name[..end]);
        Intrinsic {
            name: stems.find(|stem| text::intrinsic_id(stem) == text::intrinsic_id(name)).unwrap_or(name).into(),
            result,
            parameters: types.into_iter().zip((0..).map(is_constant)).collect(),
            is_variadic: function.value_type().is_variadic(),
        }
    }

    fn vectors(&self) -> [Type<'c>; PRIMES.len()] {
        PRIMES.map(|prime| self.integer(BITS * prime).vector(LANES * prime))
    }

    /// From LLVM 21 on, only an overload that the intrinsic allows has attributes. So this tries floats and pointers
    /// too, in the places where the spelled `types` show that LLVM does not take them apart.
    fn valid_overload(&self, name: &str, first: Value<'c>, types: &str) -> Option<Value<'c>> {
        let is_valid = |function: &Value| !function.attributes(Slot::Function).is_empty();
        let mut choices = vec![self.vectors()];
        for index in (0..MAX_VARIED).filter(|index| !is_valid(&first) && !types.contains(&format!("bits(T{index})"))) {
            if !types.contains(&format!("T{index}")) {
                continue;
            }
            let with = |mut list: [Type<'c>; PRIMES.len()], ty| {
                list[index] = ty;
                list
            };
            let floats = self.float().vector(LANES * PRIMES[index]);
            // A vector of integers that is as wide as the floats has been made from them.
            let of_floats = self.intrinsic(name, &with(self.vectors(), floats)).value_type().to_string();
            let parts = [format!("element(T{index})"), format!("lanes(T{index}) /"), format!("lanes(T{index}) *")];
            let is_whole = !parts.iter().any(|part| types.contains(part))
                && !of_floats.contains(&format!("<{} x i32>", LANES * PRIMES[index]));
            let others = [Some(floats), is_whole.then(|| self.pointer(0))].into_iter().flatten();
            let more: Vec<_> = others.flat_map(|ty| choices.iter().map(move |&list| with(list, ty))).collect();
            choices.extend(more);
        }
        choices.into_iter().map(|list| self.intrinsic(name, &list)).find(is_valid)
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
