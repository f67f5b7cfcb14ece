//! What either reader finds at a specifier: only the facts that depend on how C++ is parsed.
//!
//! The rest of the [`model`](super::model) follows from these and the tokens. So two readers that give equal skeletons
//! give equal programs. Every number is the index of a token.

use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Skeleton {
    /// From the first token after its attributes and labels.
    Statement(Range<usize>),
    /// A function that has no declaration: a lambda, a block, or a method of Objective-C. The `{` of its body.
    Closure(usize),
    /// Some of the declarators of a declaration.
    Declared(Rc<Declaration>, Range<usize>),
    /// The one with this index.
    Parameter(Owner, usize),
    Class(Class),
    /// A lone `;`, a namespace, an enumeration or the like.
    Other(Place),
}

/// What a pair of braces holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Namespace,
    Class,
    Enum,
    /// Statements, or an initialiser.
    Block,
}

/// Where a declaration stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Its first token, with its attributes and its `template <…>`.
    pub start: usize,
    pub scope: Scope,
    /// For a member, the `{` of its class and the place of that.
    pub class: Option<(usize, Rc<Place>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub place: Place,
    /// The `template <…>` headers with their constraints. Where it has none, the empty range after any `extern "C"`.
    pub header: Range<usize>,
    pub is_alias: bool,
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declarator {
    /// The first token of its name without the scope, as in `operator` or `~`. For a structured binding, the `[`.
    pub name: usize,
    pub function: Option<Signature>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// The `{`.
    pub body: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// With its attributes.
    pub start: usize,
    /// Its name, or else the token that a name would stand before.
    pub name: usize,
    pub is_named: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    /// The declarator with this index.
    Function(Rc<Declaration>, usize),
    Closure(Signature),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    /// That of the declaration which it is part of.
    pub place: Place,
    /// `struct`, `class` or `union`.
    pub key: usize,
    pub name: Option<usize>,
    /// The `{`.
    pub body: Option<usize>,
}

/// Why a specifier has no subject.
#[derive(Clone, Debug, PartialEq)]
pub struct Misplaced {
    pub reason: String,
    /// The declaration that it is in, before which a directive that needs no subject can go.
    pub place: Option<Place>,
}

impl From<&str> for Misplaced {
    fn from(reason: &str) -> Self {
        Self { reason: reason.into(), place: None }
    }
}
