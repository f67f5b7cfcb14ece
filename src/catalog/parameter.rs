//! The parameters of directives.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Converted to an integer of this many bits.
    Integer {
        bits: u32,
        min: i128,
        max: i128,
    },
    PowerOfTwo {
        bits: u32,
        max: i128,
    },
    /// An integer that takes the type of what it describes.
    Bound,
    Bool,
    /// A positive number, converted to `float`.
    Float,
    Text,
    /// Text that is not empty.
    Name,
    Function,
    /// The address of a function or a global.
    Global,
    /// Text as the LLVM reference writes it, made of these words. Not a C expression.
    Words(&'static [&'static str]),
    /// `umlaut::distinct("name")`, or just the name.
    Group,
    Tuple,
    /// Keeps its C type.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arity {
    One,
    Optional,
    /// One or more.
    Some,
    /// None or more.
    Many,
}

impl Arity {
    pub fn repeats(self) -> bool {
        matches!(self, Self::Some | Self::Many)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub arity: Arity,
}

pub const fn one(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, arity: Arity::One }
}

pub const fn optional(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, arity: Arity::Optional }
}

pub const fn some(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, arity: Arity::Some }
}

pub const fn many(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, arity: Arity::Many }
}

/// The word that a text spells, whatever its case and its underscores.
pub fn find_word<'w>(words: &[&'w str], text: &str) -> Option<&'w str> {
    let fold = |word: &str| word.replace('_', "").to_lowercase();
    words.iter().copied().find(|known| fold(known) == fold(text))
}

/// Why a value fails `umlaut::check::integer`, if it does. One that is no integer comes as it is spelled, if it can be.
pub fn integer_problem(what: &str, value: Result<i128, Option<String>>, (low, high): (i128, i128)) -> Option<String> {
    match value {
        Ok(value) if (low..=high).contains(&value) => None,
        // The bound of a wide type would say nothing.
        Ok(value) if value < low && high >= i32::MAX.into() => {
            Some(format!("{what} must be at least {low}, not {value}"))
        }
        Ok(value) => Some(format!("{what} must be from {low} to {high}, not {value}")),
        Err(Some(spelled)) => Some(format!("{what} must be an integer, not {spelled}")),
        Err(None) => Some(format!("{what} must be a constant integer")),
    }
}

pub const INDEX: Kind = Kind::Integer { bits: 32, min: 0, max: i32::MAX as i128 };
pub const COUNT: Kind = Kind::Integer { bits: 32, min: 1, max: i32::MAX as i128 };
pub const UNSIGNED: Kind = Kind::Integer { bits: 32, min: 0, max: u32::MAX as i128 };
pub const OFFSET: Kind = Kind::Integer { bits: 64, min: 0, max: i64::MAX as i128 };
pub const SIZE: Kind = Kind::Integer { bits: 64, min: 1, max: i64::MAX as i128 };
pub const CLASSES: Kind = Kind::Words(&[
    "all", "nan", "snan", "qnan", "inf", "ninf", "pinf", "norm", "nnorm", "pnorm", "sub", "nsub", "psub", "zero",
    "nzero", "pzero",
]);
pub const BYTES: &[Parameter] = &[one("bytes", SIZE)];
pub const ALIGNMENT: &[Parameter] = &[one("bytes", Kind::PowerOfTwo { bits: 64, max: 1 << 32 })];
pub const NAMED: &[Parameter] = &[one("name", Kind::Name), many("value", Kind::Any)];

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quote = if matches!(self.kind, Kind::Text | Kind::Name) { "\"" } else { "" };
        let name = format!("{quote}{}{quote}", self.name);
        match self.arity {
            Arity::One => write!(out, "{name}"),
            Arity::Optional => write!(out, "[{name}]"),
            Arity::Some => write!(out, "{name}..."),
            Arity::Many => write!(out, "[{name}...]"),
        }
    }
}

impl fmt::Display for Kind {
    /// Completes "must be …".
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer { min, max, .. } => write!(out, "an integer from {min} to {max}"),
            Self::PowerOfTwo { max, .. } => write!(out, "a power of two up to {max}"),
            Self::Bound => write!(out, "an integer"),
            Self::Bool => write!(out, "true or false"),
            Self::Float => write!(out, "a positive number"),
            Self::Text => write!(out, "a string"),
            Self::Name => write!(out, "a string that is not empty"),
            Self::Function => write!(out, "a function"),
            Self::Global => write!(out, "the address of a function or a global"),
            Self::Words(words) => write!(out, "made of the words {}", words.join(", ")),
            Self::Group => write!(out, "umlaut::distinct(\"name\")"),
            Self::Tuple => write!(out, "a tuple in braces"),
            Self::Any => write!(out, "a constant"),
        }
    }
}
