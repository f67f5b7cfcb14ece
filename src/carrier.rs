//! What the rewriter tells the lowering, through the strings of `annotate` attributes.
//!
//! A tag describes itself and needs no table from the run that wrote it, because precompiled headers and modules
//! outlive that run. The `1` in [`PREFIX`] is the format's version.
//!
//! An annotation's arguments are `""`, a [`Sign`] for each value, and then the values. Clang shares argument lists
//! by a 32-bit hash and never compares them, so now and then an annotation arrives with another's list. Each is
//! therefore written [`COPIES`] times, and the lowering takes the list that a majority agrees on. The leading `""`
//! has an address of its own, which makes the copies hash differently.

use crate::diagnostic::Origin;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const PREFIX: &str = "__umlaut_tag1";
pub const COPIES: usize = 3;
/// The name of a local that is there only to be annotated.
pub const MARK: &str = "__umlaut_mark";

/// IR integers have no sign, so it travels beside them.
pub struct Sign;

impl Sign {
    pub const NEGATIVE: i128 = 1;
    /// Stands for no value: a pack ends here.
    pub const END_OF_PACK: i128 = 2;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tag {
    /// Unique to this carrier in the source, so that clang merges no two.
    pub id: String,
    pub payload: Payload,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Payload {
    Directive(Rc<Directive>, Site),
    /// A further copy of the arguments.
    Copy(usize),
    /// Where the statement or initialiser with this key ends.
    End(String),
    /// Just before the loop with this key.
    BeforeLoop(String),
    /// A parameter of a pseudo-intrinsic.
    Operand,
    /// A pointer to a pseudo-intrinsic's result type. The values stand for the result and for each parameter, and
    /// are of the source-level type where memory does not show that.
    Signature,
    /// A parameter of the twin of the prototype with this key.
    Twin(String),
    /// A pointer to the object of an `umlaut::operand` with this key.
    Object(String),
    /// On a definition that was made `used` only to get it emitted.
    Forced,
    /// Makes clang emit what the arguments refer to, and nothing else.
    Reference,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Directive {
    /// Unique to the directive in the source. One directive may have several carriers.
    pub id: String,
    pub path: String,
    /// As the user wrote it.
    pub text: String,
    pub arguments: Vec<Shape>,
    pub origin: Origin,
    pub from_type: Option<FromType>,
}

/// How a directive on a type came to a use of that type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FromType {
    /// With its arguments, which are literals.
    Whole,
    /// With one value: the function that holds the type's own carrier, and so the arguments.
    Key,
}

/// How to read an argument from the values of an annotation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Value,
    Pack,
    Tuple(Vec<Shape>),
    /// Takes no value.
    Words(String),
    /// `umlaut::distinct(value)`.
    Distinct,
    /// `umlaut::arg(value)`.
    CallArgument,
    /// `umlaut::operand(x)`: the value if `x` is an integer, else the [`Payload::Object`] with this key.
    Operand(String),
}

/// Where a carrier sits, and what it stands for there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Site {
    /// On a function, or on a local in its body.
    Function,
    Parameter {
        reference: bool,
    },
    /// On a function, for one of its parameters: clang drops annotations on those of a prototype.
    Prototype(Prototype),
    /// `end` is the key of the mark that follows the declaration.
    Variable {
        initialised: bool,
        end: Option<String>,
        reference: bool,
    },
    Field,
    /// On a local that is initialised with the subject's address.
    Address,
    /// On a local just before the statement.
    Statement(Region),
    /// On a local at the start of the loop's body, with the loop's key.
    Loop(String),
    /// On a local pointer to the class, in a function of the class's own, or on the class's first field.
    Type,
    /// Anywhere: the directive has no subject.
    Module,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prototype {
    pub key: String,
    pub index: usize,
    pub count: usize,
    pub has_this: bool,
    /// Whether this parameter and those before it are plainly passed as one IR parameter each.
    pub plain: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub key: String,
    /// Whether the statement is the `else` of an `if` on the mark, rather than followed by [`Payload::End`].
    pub guarded: bool,
    pub has_handlers: bool,
}

impl Tag {
    /// In printable ASCII, since clang takes no numeric escape in this string.
    pub fn encode(&self) -> String {
        let json = serde_json::to_string(self).expect("a tag has no maps, so it always serialises");
        let escape = |unit: u16| if unit < 0x7F { (unit as u8 as char).to_string() } else { format!("\\u{unit:04x}") };
        std::iter::once(PREFIX.to_owned()).chain(json.encode_utf16().map(escape)).collect()
    }

    /// `None` for an annotation that is not ours, and an error for one from another release.
    pub fn decode(text: &[u8]) -> Option<serde_json::Result<Self>> {
        let family = &PREFIX.as_bytes()[..PREFIX.len() - 1];
        text.starts_with(family).then(|| serde_json::from_slice(text.strip_prefix(PREFIX.as_bytes()).unwrap_or(text)))
    }
}
