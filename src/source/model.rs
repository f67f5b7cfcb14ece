//! A subject as the rewriter sees it. It holds all that carriers depend on, so the rewriter reads no tokens. A number
//! is the index of a token, and serves only to say where an edit goes.

pub use super::skeleton::Scope;
use crate::catalog;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub enum Subject {
    Statement(Statement),
    /// A lambda, a block, or a method of Objective-C.
    Closure(Block),
    Function(Rc<Function>),
    Parameter(Rc<Signature>, usize, Option<Rc<Function>>),
    /// A variable or a field.
    Object(Object),
    Class(Class),
    Alias(Alias),
    /// A lone `;`, a namespace, an enumeration or the like.
    Other(Place),
}

impl Subject {
    pub fn kind(&self) -> catalog::Subject {
        match self {
            Self::Statement(Statement { looping: Some(_), .. }) => catalog::Subject::Loop,
            Self::Statement(_) => catalog::Subject::Statement,
            Self::Closure(_) | Self::Function(_) => catalog::Subject::Function,
            Self::Parameter(..) => catalog::Subject::Parameter,
            Self::Object(Object { storage: Storage::Field { .. }, .. }) => catalog::Subject::Field,
            Self::Object(_) => catalog::Subject::Variable,
            Self::Class(_) | Self::Alias(_) => catalog::Subject::Type,
            Self::Other(_) => catalog::Subject::Other,
        }
    }
}

/// Between two tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spot {
    Before(usize),
    After(usize),
}

/// Where clang takes an attribute for one declarator, and in which syntax.
#[derive(Clone, Copy)]
pub enum Anchor {
    Gnu(Spot),
    Bracketed(Spot),
}

/// The braces of a function's body or of a handler.
#[derive(Clone)]
pub struct Block {
    pub tokens: Range<usize>,
    /// Its start, after the pragmas and local labels that must come first.
    pub entry: Spot,
    pub is_empty: bool,
    /// Whether it is one `throw`, from which clang infers `noreturn`.
    pub is_lone_throw: bool,
}

#[derive(Clone)]
pub struct Statement {
    pub tokens: Range<usize>,
    /// Before it, and before the attributes and pragmas that must touch it.
    pub opening: Spot,
    /// Whether another statement or a pragma controls it, so that two statements cannot take its place.
    pub is_controlled: bool,
    /// Whether control may enter it other than at its start, or leave it by a jump.
    pub has_jumps: bool,
    pub has_labels: bool,
    /// An expression that has no attributes, and that clang would never call unused.
    pub is_assignment: bool,
    /// Whether a scope around it could end the life of a compound literal of C.
    pub may_have_literal: bool,
    /// Whether it is `for (…);` or `while (…);`, of which clang warns if a statement follows on its line.
    pub has_empty_body: bool,
    /// What it is, if nothing may be put around it.
    pub refusal: Option<&'static str>,
    /// The starts of the handlers and of the blocks of `_Defer` in it.
    pub handlers: Vec<Spot>,
    /// The starts of the blocks of `_Defer` before it, which a jump out of it may run.
    pub outer_deferred: Vec<Spot>,
    /// The functions of the `cleanup` attributes that such a jump may run.
    pub clean_ups: Vec<String>,
    pub looping: Option<Loop>,
    /// If it is empty, the loop without an increment whose body it is.
    pub idle_loop: Option<Box<Statement>>,
}

#[derive(Clone)]
pub enum Loop {
    /// Or `do`.
    While,
    /// With the `)` before which it lacks an increment.
    For(Option<usize>),
    /// Its start does not show which loop it is, or nothing may stand before it.
    ByBody(Box<LoopBody>),
}

#[derive(Clone)]
pub struct LoopBody {
    pub statement: Statement,
    /// Where a mark can go, if the body has braces.
    pub entry: Option<Spot>,
    /// Whether OpenMP takes the loop over, so that only its body is the user's code.
    pub is_openmp: bool,
    /// Before OpenMP's pragma, if the body must stay as it is because it has a `scan`.
    pub outside: Option<Spot>,
}

/// Where a declaration stands.
#[derive(Clone)]
pub struct Place {
    /// Where another declaration can go before it, or after it if a pragma must touch it.
    pub beside: Spot,
    pub scope: Scope,
    /// The `;`, if that is all that it has.
    pub lone_semicolon: Option<usize>,
    pub class: Option<Rc<EnclosingClass>>,
}

pub struct EnclosingClass {
    pub name: Option<String>,
    pub is_template: bool,
    pub place: Place,
}

impl Place {
    pub fn classes(&self) -> impl Iterator<Item = &EnclosingClass> {
        std::iter::successors(self.class.as_deref(), |class| class.place.class.as_deref())
    }
}

/// What the declarators of one declaration share.
pub struct Declaration {
    pub place: Place,
    /// The `template <…>` headers.
    pub header: String,
    /// The token before which a keyword or a GNU attribute can go.
    pub specifiers: usize,
    /// The `;`, or the end of the body.
    pub last: usize,
    pub has_semicolon: bool,
    pub is_sole: bool,
    /// `static`, `extern`, `const` and their like.
    pub keywords: Vec<String>,
    /// The names of clang's own attributes on it.
    pub attributes: Vec<String>,
    pub is_in_unnamed_namespace: bool,
    pub is_exported: bool,
}

impl Declaration {
    pub fn has(&self, keyword: &str) -> bool {
        self.keywords.iter().any(|own| own == keyword)
    }

    pub fn has_attribute(&self, names: &[&str]) -> bool {
        self.attributes.iter().any(|own| names.contains(&own.as_str()))
    }

    pub fn is_template(&self) -> bool {
        !self.header.is_empty()
    }

    /// Whether it is a template, or a member of one.
    pub fn is_in_template(&self) -> bool {
        self.is_template() || self.place.classes().any(|class| class.is_template)
    }
}

#[derive(Clone)]
pub struct Name {
    pub token: usize,
    /// Empty for an operator, a destructor, a structured binding, or if there is none.
    pub identifier: String,
    pub is_qualified: bool,
    /// As in `S<T>::name`.
    pub is_of_class_template: bool,
}

pub struct Function {
    pub declaration: Rc<Declaration>,
    pub name: Name,
    pub anchor: Anchor,
    /// Where a `[[…]]` is the function's, if there is such a place.
    pub after_name: Option<usize>,
    /// Its tokens before any body.
    pub head: Range<usize>,
    pub signature: Rc<Signature>,
    pub definition: Definition,
    /// Its type as written, unless it is deduced, absent or wrapped around the name.
    pub result: Option<String>,
    pub has_trailing_result: bool,
    pub returns_pointer: bool,
    /// A constructor, a destructor or a conversion function.
    pub is_special: bool,
    /// Whether a keyword says so.
    pub is_virtual: bool,
    pub has_this: bool,
    /// Whether clang may instantiate it from an earlier declaration, and take only the body from this one.
    pub may_follow_declaration: bool,
    /// The GNU attributes after its parameters, with their text.
    pub trailing_attributes: Vec<(Range<usize>, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Definition {
    None,
    Body,
    Pure,
    Defaulted,
    Deleted,
}

pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub body: Option<Block>,
}

pub struct Parameter {
    /// With the place for one, if it has none.
    pub name: Name,
    pub anchor: Anchor,
    pub is_pack: bool,
    pub reference: Reference,
    /// Whether the way that it is written shows that it is one IR parameter.
    pub is_plain: bool,
    /// Whether an attribute makes clang pass the size of what it points to as well.
    pub brings_size: bool,
    /// Without its default argument.
    pub tokens: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    Yes,
    No,
    /// Its type has a name, which may be that of a reference.
    Maybe,
}

#[derive(Clone)]
pub struct Object {
    pub declaration: Rc<Declaration>,
    pub name: Name,
    pub anchor: Anchor,
    pub storage: Storage,
    pub reference: Reference,
    pub is_initialised: bool,
    /// In C++, that would give a global internal linkage.
    pub may_be_const: bool,
    /// For the next declarator of its declaration.
    pub next: Option<Anchor>,
    /// Its own tokens.
    pub declarator: Range<usize>,
}

#[derive(Clone)]
pub enum Storage {
    Field {
        is_bit_field: bool,
    },
    /// At the scope of a namespace, or a static member.
    Global,
    Local(Local),
}

/// What a local is declared by. That says where a mark can go that is emitted whenever the local is.
#[derive(Clone)]
pub enum Local {
    /// A statement of a block, which another can follow.
    Statement,
    /// The head of this statement, or the start of a `switch`'s body, where no code is emitted.
    Head(Box<Statement>),
    Handler(Spot),
    Elsewhere,
}

#[derive(Clone)]
pub struct Class {
    pub place: Place,
    /// Its name, or else its `struct`.
    pub token: usize,
    pub name: Option<String>,
    /// The `{`.
    pub body: Option<usize>,
    /// Its last token.
    pub end: usize,
    pub is_template: bool,
    /// Whether its members are private unless it says otherwise.
    pub starts_private: bool,
    pub is_local: bool,
    pub is_exported: bool,
}

#[derive(Clone)]
pub struct Alias {
    pub declaration: Rc<Declaration>,
    pub name: Name,
}
