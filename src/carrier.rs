//! What the rewriter tells the lowering, through strings that stock clang takes into the IR.
//!
//! Such a string is a *tag*, and it travels in one of two ways:
//!
//! ```cpp
//! __attribute__((annotate("tag", "", signs…, values…))) int x;  // an annotation, on a declaration
//! __builtin_assume((long long)&*"tag" != 2);                    // a mark, at a point of the code
//! ```
//!
//! A mark takes no arguments, but it is an expression that constant evaluation skips, and clang emits it wherever it
//! emits the code around it. An annotation has its arguments evaluated, but clang drops it in many places. So a mark
//! lists the directives that annotations near it should bring, and the lowering reports those that did not come.
//!
//! An annotation's arguments are `""`, a [`Sign`] for each value, and then the values. Clang shares argument lists
//! by a 32-bit hash and never compares them, so now and then an annotation arrives with another's list. Each is
//! therefore written [`COPIES`] times, and the lowering takes the list that a majority agrees on. The leading `""`
//! has an address of its own, which makes the copies hash differently.
//!
//! Precompiled headers and modules outlive the run that wrote them, so their tags are JSON that describes itself. Any
//! other tag is only a number in the run's [`Table`]. The digit after [`FAMILY`] is the format's version. Each adds to the
//! one before, whose variants stay readable.

use crate::catalog::{self, Spec};
use crate::diagnostic::{Diagnostic, Origin, Warning};
use crate::formula::Operator;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const FAMILY: &str = "__umlaut_tag";
pub const COPIES: usize = 3;

/// How the names start of the static members that a class of SYCL's gets: one holds its carriers, and one gives a new object.
pub const SYCL_KEY: &str = "__umlaut_sycl";
pub const SYCL_CONSTRUCTOR: &str = "__umlaut_new";
/// The name of a local that is there only to be annotated.
pub const MARK: &str = "__umlaut_mark";

/// What the name of a parameter that had none starts with.
pub const PARAMETER: &str = "__umlaut_parameter";

/// On a device, a `thread_local` variable is a static in a section of this name, followed by `LINE:FILE`. Unlike an
/// annotation, that arrives on a declaration too.
pub const THREAD_LOCAL: &str = "umlaut.thread_local:";

/// Debug information keeps the type of each cast. Nobody else casts to this one, so it can be taken out again.
pub const TRACEABLE_INTEGER: &str = "_BitInt(67)";

/// IR integers have no sign, so it travels beside them.
pub struct Sign;

impl Sign {
    pub const NEGATIVE: i128 = 1;
    /// Stands for no value: a pack ends here.
    pub const END_OF_PACK: i128 = 2;
    /// Any multiple of this may be added, to change the hash of the list.
    pub const COUNT: i128 = 4;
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
    /// The tag of a mark.
    Mark {
        point: Point,
        /// Directives whose arguments are all literals, and so need no annotation.
        carried: Vec<Rc<Tag>>,
        /// The directives that annotations must bring to any function that has this mark.
        expected: Vec<Rc<Directive>>,
    },
    /// A parameter of a pseudo-intrinsic.
    Operand,
    /// A pointer to a pseudo-intrinsic's result type. The values stand for the result and for each parameter, and
    /// are of the source-level type where memory does not show that.
    Signature,
    /// A parameter of the copy, with a body, of the prototype with this key.
    Twin(String),
    /// A pointer to the object of an `umlaut::operand` with this key.
    Object(String),
    /// On a definition that was made `used` only to get it emitted.
    Forced,
    /// Makes clang emit what the arguments refer to, and nothing else.
    Reference,
    /// On the declarator after the one whose initialiser has this key.
    Next(String),
    /// Version 1: where the statement or initialiser with this key ends.
    End(String),
    /// Version 1: just before the loop with this key.
    BeforeLoop(String),
}

/// What the place of a mark is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Point {
    /// Anywhere in a function.
    Inside,
    /// The same. The tag is compared with 1 if the subject of the expected directives is a reference, else with 0.
    Typed,
    /// Before a statement that control enters only at its start, and leaves only at its [`Self::End`] or by unwinding.
    Begin(String),
    /// After the statement or the declaration with this key.
    End(String),
    /// In the condition of `if (…, 0) {} else STATEMENT`. Clang lays out the `else` in one piece, and the empty branch
    /// leads to its end even if the statement never gets there.
    Guard(Guard),
    /// At the start of a handler or of the block of a `_Defer`, which lies in the guarded statements with these keys.
    Handler(Vec<String>),
    /// Before `while` or `do`.
    BeforeWhile,
    /// Before a `for` whose head holds no loop, and has an increment or a range.
    BeforeFor,
    /// At the start of a loop's body.
    InLoop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub key: String,
    /// The functions of the `cleanup` attributes that a jump out of the statement may run.
    pub clean_ups: Vec<String>,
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
    #[serde(default, skip_serializing_if = "Clause::is_plain")]
    pub clause: Clause,
}

/// What the body of a definition says around a directive.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clause {
    /// The same for the directives of one use, if they depend on each other. Else empty.
    pub usage: String,
    /// Its place among those.
    pub position: u32,
    /// It is applied only if all are true. Their values follow those of its arguments.
    pub conditions: Vec<Shape>,
    pub target: Option<Target>,
    /// Whether it yields to any other, and may find nothing.
    pub is_default: bool,
}

impl Clause {
    fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

/// Where a directive lands in place of its subject.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The loop around it, or else around each call of its function.
    Loop,
    /// The function that it is in.
    Function,
    /// Each function that calls that.
    Caller,
    /// A new call of `llvm.sideeffect`, which the directives of one use with this number share.
    SideEffect(u32),
    /// Its values come last.
    Object(Shape),
}

impl Directive {
    /// Whether it needs the arguments of a call.
    pub fn names_call(&self) -> bool {
        self.has(|shape| matches!(shape, Shape::CallArgument | Shape::Apply(Operator::CallArguments, _)))
    }

    pub fn names_subject(&self) -> bool {
        self.has(|shape| matches!(shape, Shape::Apply(Operator::Subject, _)))
    }

    fn has(&self, test: fn(&Shape) -> bool) -> bool {
        let object = if let Some(Target::Object(object)) = &self.clause.target { Some(object) } else { None };
        self.arguments.iter().chain(&self.clause.conditions).chain(object).any(|shape| shape.has(test))
    }

    /// The warning for a directive whose subject is in the IR without it.
    pub fn lost(&self) -> Diagnostic {
        let message = format!("'{}' has no effect: clang emitted its subject without it", self.text);
        self.origin.warning(Warning::Unapplied, message)
    }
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
    /// Words, or a string literal. Takes no value.
    Words(String),
    /// An integer literal, or `true` or `false`. Takes no value.
    Integer {
        bits: u32,
        value: i64,
    },
    /// `umlaut::distinct(value)`.
    Distinct,
    /// `umlaut::arg(value)`.
    CallArgument,
    /// `umlaut::operand(x)`: the value if `x` is an integer, else the [`Payload::Object`] with this key.
    Operand(String),
    /// The address that the [`Payload::Object`] with this key holds. Takes no value.
    Address(String),
    /// A [formula](crate::formula).
    Apply(Operator, Vec<Shape>),
}

impl Shape {
    fn has(&self, test: fn(&Self) -> bool) -> bool {
        match self {
            _ if test(self) => true,
            Self::Tuple(inner) | Self::Apply(_, inner) => inner.iter().any(|shape| shape.has(test)),
            _ => false,
        }
    }

    /// Whether it may stand for any number of arguments.
    pub fn spreads(&self) -> bool {
        match self {
            Self::Pack | Self::Apply(Operator::CallArguments | Operator::Part, _) => true,
            Self::Apply(Operator::Convert(_), inner) => inner.iter().any(Self::spreads),
            _ => false,
        }
    }
}

/// Where a carrier sits, and what it stands for there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Site {
    /// On a function, or in its body.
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
    /// The same, for a variable that the function has a copy of: a lambda's capture, or OpenMP's counter of a loop.
    Copy,
    /// In a mark, or on a local just before one. The subject is the statement or loop of that mark's [`Point`].
    Marked,
    /// On a local in a statement or a loop. The subject is that of the mark which expects the directive.
    Expected,
    /// On a local pointer to the class, in a function of the class's own, or on the class's first field.
    Type,
    /// Anywhere: the directive has no subject.
    Module,
    /// Version 1: on a local just before the statement.
    Statement(Region),
    /// Version 1: on a local at the start of the loop's body, with the loop's key.
    Loop(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prototype {
    pub key: String,
    pub index: usize,
    pub count: usize,
    pub has_this: bool,
    /// Whether this parameter and those before it are plainly passed as one IR parameter each.
    pub plain: bool,
    /// Whether this parameter and those after it are.
    #[serde(default)]
    pub plain_to_end: bool,
}

/// A statement in version 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub key: String,
    /// Whether the statement is the `else` of an `if` on the mark, rather than followed by [`Payload::End`].
    pub guarded: bool,
    pub has_handlers: bool,
}

/// The tags of one run.
#[derive(Clone, Default)]
pub struct Table(Vec<Rc<Tag>>);

impl Table {
    /// Adds a tag, and gives the text that stands for it in this run.
    pub fn add(&mut self, tag: Tag) -> String {
        self.0.push(tag.into());
        format!("{FAMILY}#{}", self.0.len() - 1)
    }

    /// Whether the lowering may need the names of clang's values. Where tags describe themselves, nobody knows.
    pub fn may_need_value_names(&self) -> bool {
        self.0.is_empty() || self.0.iter().any(|tag| tag.needs_value_names())
    }

    /// `None` for a string that is not ours, and an error for one that this release cannot read.
    pub fn decode(&self, text: &[u8]) -> Option<Result<Rc<Tag>, UnreadableTag>> {
        let tag = match text.strip_prefix(FAMILY.as_bytes())? {
            [b'#', number @ ..] => {
                let index = str::from_utf8(number).ok().and_then(|number| number.parse::<usize>().ok());
                index.and_then(|index| self.0.get(index)).cloned()
            }
            [b'1'..=b'3', json @ ..] => {
                // Tuples nest as deep as the parser lets brackets, which is past serde's own limit.
                let mut reader = serde_json::Deserializer::from_slice(json);
                reader.disable_recursion_limit();
                Rc::<Tag>::deserialize(&mut reader).ok()
            }
            _ => None,
        };
        Some(tag.ok_or(UnreadableTag))
    }
}

#[derive(Debug)]
pub struct UnreadableTag;

impl Tag {
    pub fn directive(&self) -> Option<&Rc<Directive>> {
        if let Payload::Directive(directive, _) = &self.payload { Some(directive) } else { None }
    }

    fn needs_value_names(&self) -> bool {
        match &self.payload {
            Payload::Directive(directive, _) => catalog::find(&directive.path).is_some_and(Spec::needs_value_names),
            Payload::Mark { carried, .. } => carried.iter().any(|tag| tag.needs_value_names()),
            _ => false,
        }
    }

    /// The text that describes itself. It is printable ASCII, since clang takes no numeric escape in an annotation.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(self).expect("a tag has no maps, so it always serialises");
        let mut text = format!("{FAMILY}3");
        for unit in json.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x7F) => text.push(byte as char),
                _ => text += &format!("\\u{unit:04x}"),
            }
        }
        text
    }
}
