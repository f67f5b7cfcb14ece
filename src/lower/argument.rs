//! The arguments of a directive, as clang evaluated them.

use super::Outcome;
use crate::carrier::{Shape, Sign};
use crate::catalog::{self, Kind, Operation, Spec};
use crate::formula::{Datum, Operator};
use crate::ir::{Linkage, Module, Opcode, Value, pointer};

/// A value with its [`Sign`]. Only an argument of a call can be other than constant.
#[derive(Clone, Copy, PartialEq)]
pub struct Constant<'c> {
    pub value: Value<'c>,
    pub sign: i128,
}

#[derive(Clone, PartialEq)]
pub enum Argument<'c> {
    Value(Constant<'c>),
    Words(String),
    Tuple(Vec<Self>),
    Distinct(Vec<u8>),
    /// `umlaut::arg(N)`, until a call fills it in.
    OfCall(usize),
    /// A formula, until it is computed.
    Apply(Operator, Vec<Self>),
}

/// The bytes from a constant pointer into a constant array of characters to the array's end, and whether that is a literal.
fn characters(pointer: Value) -> Option<(Vec<u8>, bool)> {
    let array =
        Some(pointer::base(pointer)).filter(|array| array.is_read_only() && array.value_type().bits().is_none())?;
    let geps = pointer::path(pointer).filter(|gep| gep.is(Opcode::LLVMGetElementPtr));
    let offset: Option<i128> = geps.map(|gep| gep.operands().last()?.integer(true)).sum();
    let bytes = array.initialiser()?.bytes()?.get(usize::try_from(offset?).ok()?..)?.to_vec();
    Some((bytes, array.linkage() == Linkage::LLVMPrivateLinkage))
}

fn before_nul(bytes: &[u8]) -> Vec<u8> {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default().into()
}

impl<'c> Constant<'c> {
    pub fn is_same(self, other: Self) -> bool {
        self == other || self.text().is_some_and(|text| other.text() == Some(text))
    }

    /// A literal, a pointer into a constant array, a `string_view`, or a struct around an array.
    fn text(self) -> Option<Vec<u8>> {
        let mut value = self.value;
        while let [only] = value.elements()[..]
            && value.ty().is_struct()
        {
            value = only;
        }
        match value.elements()[..] {
            _ if !value.is_constant() => None,
            _ if value.ty().is_pointer() => match characters(value)? {
                (bytes, true) => bytes.strip_suffix(&[0]).map(Vec::from),
                (bytes, false) => bytes.contains(&0).then(|| before_nul(&bytes)),
            },
            [one, other] if one.ty().is_pointer() != other.ty().is_pointer() => {
                let (start, length) = if one.ty().is_pointer() { (one, other) } else { (other, one) };
                let length = usize::try_from(length.integer(false)?).ok()?;
                characters(start).or(start.is_null().then(Default::default))?.0.get(..length).map(Vec::from)
            }
            _ if value.ty().is_array() || value.ty().is_packed() => value.bytes().map(|bytes| before_nul(&bytes)),
            _ => None,
        }
    }
}

impl<'c> Argument<'c> {
    /// `operand` gives the object of an `umlaut::operand`, if it is not an integer.
    pub fn decode(
        module: &Module<'c>,
        shapes: &[Shape],
        values: &mut dyn Iterator<Item = Constant<'c>>,
        operand: &dyn Fn(&str) -> Option<Value<'c>>,
    ) -> Outcome<Vec<Self>> {
        let mut arguments = Vec::new();
        for shape in shapes {
            let mut next = || values.next().map(Self::Value).ok_or("lost an argument on the way through clang");
            match shape {
                Shape::Value => arguments.push(next()?),
                Shape::Words(words) => arguments.push(Self::Words(words.clone())),
                &Shape::Integer { bits, value } => arguments.push(Self::integer_of(module, bits, value.into())),
                Shape::Address(key) => arguments.push(Self::of(operand(key).ok_or(LOST_OBJECT)?)),
                Shape::Apply(operator, inner) => {
                    arguments.push(Self::Apply(operator.clone(), Self::decode(module, inner, values, operand)?))
                }
                Shape::Distinct => {
                    arguments.push(Self::Distinct(next()?.text().ok_or("needs a string in 'umlaut::distinct'")?));
                }
                Shape::CallArgument => {
                    let index = next()?.integer().and_then(|index| usize::try_from(index).ok());
                    arguments.push(Self::OfCall(index.ok_or("needs an index from 0 in 'umlaut::arg'")?));
                }
                Shape::Operand(key) => {
                    let integer = next()?;
                    arguments.push(operand(key).map_or(integer, Self::of));
                }
                Shape::Pack => {
                    arguments.extend((&mut *values).take_while(|one| one.sign != Sign::END_OF_PACK).map(Self::Value))
                }
                Shape::Tuple(inner) => arguments.push(Self::Tuple(Self::decode(module, inner, values, operand)?)),
            }
        }
        Ok(arguments)
    }

    pub fn of(value: Value<'c>) -> Self {
        Self::Value(Constant { value, sign: 0 })
    }

    pub fn integer_of(module: &Module<'c>, bits: u32, value: i128) -> Self {
        let sign = if value < 0 { Sign::NEGATIVE } else { 0 };
        Self::Value(Constant { value: module.integer(bits).constant(value), sign })
    }

    /// Puts a call's arguments in the place of each `umlaut::arg` and `umlaut::args`. `None` is one that is not known.
    pub fn fill(arguments: &[Self], call: &[Option<Constant<'c>>]) -> Outcome<Vec<Self>> {
        let given = |one: &Option<Constant<'c>>| one.map(Self::Value).ok_or("needs a constant argument in this call");
        let mut filled = Vec::new();
        for argument in arguments {
            match argument {
                Self::OfCall(index) => filled.push(given(call.get(*index).ok_or(NO_ARGUMENT)?)?),
                Self::Apply(Operator::CallArguments, first) => {
                    let first = first.first().and_then(|first| usize::try_from(first.integer()?).ok());
                    for one in first.and_then(|first| call.get(first..)).ok_or(NO_ARGUMENT)? {
                        filled.push(given(one)?);
                    }
                }
                Self::Apply(operator, inner) => filled.push(Self::Apply(operator.clone(), Self::fill(inner, call)?)),
                Self::Tuple(inner) => filled.push(Self::Tuple(Self::fill(inner, call)?)),
                other => filled.push(other.clone()),
            }
        }
        Ok(filled)
    }

    pub fn is_formula(&self) -> bool {
        match self {
            Self::Apply(..) => true,
            Self::Tuple(inner) => inner.iter().any(Self::is_formula),
            _ => false,
        }
    }

    /// As an operand of a formula.
    pub fn datum(&self) -> Datum {
        match (self, self.integer().zip(self.value().and_then(|value| value.ty().bits()))) {
            (Self::Tuple(inner), _) => Datum::List(inner.iter().map(Self::datum).collect()),
            (_, Some((value, bits))) => Datum::Integer { bits, value },
            _ if self.is_null() => Datum::Text(Vec::new()),
            _ => self.text().map_or(Datum::Other, Datum::Text),
        }
    }

    /// Whether it is `nullptr`, which stands for no value.
    pub fn is_null(&self) -> bool {
        self.value().is_some_and(|value| value.ty().is_pointer() && pointer::plain(value).is_null())
    }

    pub fn value(&self) -> Option<Value<'c>> {
        if let Self::Value(constant) = self { Some(constant.value) } else { None }
    }

    pub fn integer(&self) -> Option<i128> {
        if let Self::Value(Constant { value, sign }) = self { value.integer(*sign == Sign::NEGATIVE) } else { None }
    }

    pub fn real(&self) -> Option<f64> {
        self.value()?.real().or(self.integer().map(|integer| integer as f64))
    }

    pub fn text(&self) -> Option<Vec<u8>> {
        match self {
            Self::Value(constant) => constant.text(),
            Self::Words(words) => Some(words.clone().into()),
            _ => None,
        }
    }

    /// For an argument that has been checked to be text.
    pub fn string(&self) -> String {
        String::from_utf8_lossy(&self.text().unwrap_or_default()).into()
    }

    /// As part of a string. A `bool` is spelled by `switch`, and a tuple's elements run together.
    fn spell(&self, switch: [&str; 2]) -> Outcome<Vec<u8>> {
        if let Self::Tuple(pieces) = self {
            return join(pieces, "", switch);
        }
        let value = self.value();
        let spelled = match self.integer() {
            _ if self.is_null() => Some(String::new()),
            Some(on) if value.and_then(|value| value.ty().bits()) == Some(1) => {
                Some(switch[usize::from(on != 0)].into())
            }
            Some(integer) => Some(integer.to_string()),
            None if value.is_some_and(|value| value.ty().kind() == crate::ir::TypeKind::LLVMFloatTypeKind) => {
                self.real().map(|real| (real as f32).to_string())
            }
            None => self.real().map(|real| real.to_string()),
        };
        let symbol = || {
            value.map(pointer::plain).filter(|global| global.is_global() && !is_unread_text(*global)).map(Value::name)
        };
        self.text().or_else(|| spelled.or_else(symbol).map(String::into_bytes)).ok_or_else(|| match value {
            Some(value) if is_unread_text(value) => UNREAD_TEXT.into(),
            _ => "takes only strings, numbers and the addresses of functions and globals".into(),
        })
    }

    /// Visits the constants that stay constants in the IR, rather than becoming text.
    pub fn constants(&self, visit: &mut dyn FnMut(Value<'c>)) {
        match self {
            Self::Value(constant) if constant.text().is_none() => visit(constant.value),
            Self::Tuple(inner) => inner.iter().for_each(|argument| argument.constants(visit)),
            _ => {}
        }
    }

    fn is(&self, kind: Kind) -> bool {
        let global = self.value().map(pointer::plain);
        let is_name = || self.text().is_some_and(|text| !text.is_empty() && !text.contains(&0));
        match kind {
            Kind::Integer { min, max, .. } => self.integer().is_some_and(|value| (min..=max).contains(&value)),
            Kind::PowerOfTwo { max, .. } => {
                self.integer().is_some_and(|value| (1..=max).contains(&value) && value.count_ones() == 1)
            }
            Kind::Bound => self.integer().is_some(),
            Kind::Bool => matches!(self.integer(), Some(0 | 1)),
            Kind::Float => self.real().is_some_and(|value| value > 0.0 && (value as f32).is_finite()),
            Kind::Text | Kind::Words(_) => self.text().is_some(),
            Kind::Name => is_name(),
            Kind::Function => global
                .is_some_and(|global| global.is_global() && !global.value_type().is_sized() && !global.is_variable()),
            Kind::Global => global.is_some_and(Value::is_global),
            Kind::Group => matches!(self, Self::Distinct(_)) || is_name(),
            Kind::Tuple => matches!(self, Self::Tuple(_)),
            Kind::Any => true,
        }
    }

    fn check_constant(&self) -> Outcome {
        match self {
            Self::Value(constant) if !constant.value.is_constant() => {
                Err("needs a constant argument in this call".into())
            }
            Self::Tuple(inner) => inner.iter().try_for_each(Self::check_constant),
            Self::OfCall(_) => Err(NO_CALL.into()),
            Self::Apply(..) => Err("cannot take a formula".into()),
            _ => Ok(()),
        }
    }
}

pub const LOST_OBJECT: &str = "lost an object on the way through clang";
const NO_ARGUMENT: &str = "names an argument that this call does not have";
pub const NO_CALL: &str = "uses 'umlaut::arg', which only a pseudo-intrinsic can";
const UNREAD_TEXT: &str = "names an array of characters that clang did not emit; use a string literal";

/// Whether it is a constant array of characters that is only declared.
fn is_unread_text(value: Value) -> bool {
    let array = pointer::base(value);
    array.is_read_only() && array.is_declaration() && array.value_type().element().and_then(|one| one.bits()) == Some(8)
}

/// Arguments as one string.
pub fn join(arguments: &[Argument], separator: &str, switch: [&str; 2]) -> Outcome<Vec<u8>> {
    let parts: Vec<_> = arguments.iter().map(|argument| argument.spell(switch)).collect::<Outcome<_>>()?;
    Ok(parts.join(separator.as_bytes()))
}

/// The bits of `llvm.is.fpclass` and `nofpclass` for words such as `nan inf`.
pub fn class_mask(arguments: &[Argument]) -> u32 {
    #[rustfmt::skip]
    const CLASSES: &[(&str, u32)] = &[
        ("all", 1023), ("nan", 3), ("snan", 1), ("qnan", 2), ("inf", 516), ("ninf", 4), ("pinf", 512), ("norm", 264),
        ("nnorm", 8), ("pnorm", 256), ("sub", 144), ("nsub", 16), ("psub", 128), ("zero", 96), ("nzero", 32), ("pzero", 64),
    ];
    let words = arguments.iter().map(Argument::string).collect::<Vec<_>>().join(" ");
    let named = CLASSES.iter().filter(|class| words.split(' ').any(|word| word == class.0));
    named.fold(0, |mask, class| mask | class.1)
}

/// The value of a string attribute, which bitcode ends with a NUL.
pub fn attribute_value(arguments: &[Argument]) -> Outcome<Vec<u8>> {
    Some(join(arguments, ",", ["false", "true"])?).filter(|value| !value.contains(&0)).ok_or("cannot hold a NUL".into())
}

/// Checks the number and the kinds of a directive's arguments.
pub fn check(spec: &Spec, arguments: &[Argument]) -> Outcome {
    spec.check_count(arguments.len()).map_err(|why| format!("has {why}"))?;
    for (index, argument) in arguments.iter().enumerate() {
        let Some(parameter) = spec.parameter(index) else { continue };
        if spec.operation != Operation::Bundle || argument.value().is_none() {
            argument.check_constant()?;
        }
        if !argument.is(parameter.kind) {
            let given = argument.integer().map_or_else(String::new, |value| format!(", not {value}"));
            return Err(match argument.value() {
                Some(value) if is_unread_text(value) => UNREAD_TEXT.into(),
                _ => format!("needs '{}' to be {}{given}", parameter.name, parameter.kind),
            });
        }
    }
    // LLVM prints the key of a string attribute as it is, so such text would be read back as other attributes.
    let is_attribute = matches!(spec.operation, Operation::Attribute(..) | Operation::VariableAttribute(_));
    if is_attribute && spec.name.is_empty() && arguments[0].string().contains(['"', '\\']) {
        return Err("cannot have a quote or a backslash in its name".into());
    }
    // LLVM's passes take the operands of the names that they know on trust.
    let known = arguments.first().filter(|_| spec.name.is_empty() && !is_attribute);
    match known.and_then(|name| catalog::known_as(&name.string(), spec)) {
        Some(known) if known.operation == Operation::LoopProperty => check(known, &arguments[1..]),
        _ => Ok(()),
    }
}

/// Half-open ranges as integers of `bits`. `None` if every value is in them.
pub fn bounds(arguments: &[Argument], bits: u32) -> Outcome<Option<Vec<(i128, i128)>>> {
    let numbers: Vec<_> = arguments.iter().filter_map(Argument::integer).collect();
    if numbers.len() % 2 == 1 {
        return Err("takes its bounds in pairs".into());
    }
    let size = 1i128 << bits.min(126);
    let wrap = |value: i128| if bits > 126 { value } else { (value + size / 2).rem_euclid(size) - size / 2 };
    let mut pairs = Vec::new();
    for pair in numbers.chunks(2) {
        let (low, high) = (pair[0], pair[1]);
        if low >= high {
            return Err(format!("is empty: the range is half-open, and {low} is not less than {high}"));
        }
        if low < -size / 2 || high > if low < 0 { size / 2 } else { size } {
            return Err(format!("has bounds that do not fit an integer of {bits} bits"));
        }
        if high - low == size {
            return Ok(None);
        }
        pairs.push((wrap(low), wrap(high)));
    }
    pairs.sort();
    Ok(Some(pairs))
}
