//! Reads a subject from tokens alone, where they have only one reading.
//!
//! Each function here gives `None` for what it does not wholly understand, and libclang is then asked. None of them
//! looks a name up. So `T(x);`, `a * b;` and `a < b > c;` are not for this reader, nor is any word that may be a keyword
//! which it has never heard of. The text may be wrong in any way, as clang has yet to see it.

mod declaration;
mod names;
mod scope;
mod statement;

use super::Stream;
use super::skeleton::{Class, Declaration, Owner, Scope, Skeleton};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// What the attributes of a specifier can stand on. `T f(U);` declares a function or an object, by what `U` is. If the
/// attributes suit only one of those, then the other reading is an error. Outside functions the two need not be told
/// apart, since the carrier is then one annotation either way, and the lowering gives that error.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Suits {
    Function,
    Object,
    Either,
    /// Clang has said which it is.
    Told(Told),
}

/// What clang takes an attribute to stand on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Told {
    Statement,
    Function,
    Object,
}

type Memo<K, V> = RefCell<HashMap<K, Option<V>>>;

pub struct TokenReader<'s> {
    stream: &'s Stream,
    /// By the `{`.
    scopes: Memo<usize, Scope>,
    /// By the first token, as are the next two.
    declarations: Memo<(usize, Suits), Rc<Declaration>>,
    statement_ends: RefCell<HashMap<usize, usize>>,
    functions: RefCell<HashMap<usize, bool>>,
    /// In C, each `{` that is in no other bracket.
    outer_braces: OnceCell<Vec<usize>>,
}

impl<'s> TokenReader<'s> {
    pub fn new(stream: &'s Stream) -> Self {
        let (scopes, declarations, statement_ends, functions, outer_braces) = Default::default();
        Self { stream, scopes, declarations, statement_ends, functions, outer_braces }
    }

    /// The subject of the specifiers at `run`. An empty run stands after a declared name.
    pub fn read(&self, run: Range<usize>, suits: Suits) -> Option<Skeleton> {
        let stream = self.stream;
        let (first, next) = (stream.rewind_attributes(run.start), stream.skip_attributes(run.end));
        if stream.language().objc {
            return None;
        }
        if matches!(stream.word_before(first), "struct" | "class" | "union") {
            return self.class(first - 1);
        }
        if let Some((_, body)) = self.lambda_around(first) {
            return Some(Skeleton::Closure(body));
        }
        let is_leading = match stream.parent(first) {
            Some(open) if stream.word(open) == "(" && !stream.is_control_head(open) => {
                return self.parameter(open, run.start);
            }
            Some(open) if stream.word(open) == "[" => return None,
            // Only a declaration takes attributes in the head of an `if` or the like.
            Some(open) if stream.word(open) == "(" => false,
            _ => self.start_of(first)? == first,
        };
        let place = self.place_of(first)?;
        if is_leading && stream.word(next) == ";" {
            return Some(Skeleton::Other(place));
        }
        let is_declaration = || match suits {
            Suits::Told(told) => Some(told != Told::Statement),
            _ => self.is_declaration(next),
        };
        if is_leading && place.scope == Scope::Block && !is_declaration()? {
            let start = stream.skip_labels(next)?;
            return (start == next).then_some(Skeleton::Statement(start..self.statement_end(start)?));
        }
        if place.scope == Scope::Namespace && self.may_be_old_parameter(first) {
            return None;
        }
        let declaration = self.declaration(place, suits)?;
        let chosen = stream.declarators_at(&declaration, run.start)?;
        Some(Skeleton::Declared(declaration, chosen))
    }

    /// The same, with clang's answer to what has more than one reading.
    pub fn read_as(&self, run: Range<usize>, told: Told) -> Option<Skeleton> {
        self.read(run, Suits::Told(told))
    }

    /// Whether a token outside all brackets may be in `int a; int b;` of a definition `f(a, b) int a; int b; { … }`.
    fn may_be_old_parameter(&self, token: usize) -> bool {
        let stream = self.stream;
        let braces = self.outer_braces.get_or_init(|| {
            let outermost = stream.siblings(0).filter(|_| !stream.language().cxx);
            outermost.filter(|&at| stream.word(at) == "{").collect()
        });
        braces.get(braces.partition_point(|&open| open < token)).is_some_and(|&open| stream.word_before(open) == ";")
    }

    fn class(&self, key: usize) -> Option<Skeleton> {
        let stream = self.stream;
        if stream.parent(key).is_some_and(|at| stream.word(at) != "{") {
            return None;
        }
        let place = self.place_of(key)?;
        if stream.word_before(key) == "enum" {
            return (place.start + 1 == key).then_some(Skeleton::Other(place));
        }
        let (name, body) = self.class_head(key)?;
        // Without a body, only `class Name;` declares a class and nothing else.
        let is_alone = || self.header(place.start).is_some_and(|header| header.end == key);
        let is_declared = body.is_some() || name.is_some_and(|name| stream.word(name + 1) == ";" && is_alone());
        is_declared.then_some(Skeleton::Class(Class { place, key, name, body }))
    }

    /// The parameter that holds the token `at`, in the parentheses at `open`.
    pub fn parameter(&self, open: usize, at: usize) -> Option<Skeleton> {
        let owner = match self.lambda_around(open) {
            Some((parameters, body)) if parameters == Some(open) => {
                Owner::Closure(self.signature(open, Some(body), &(0..0))?)
            }
            _ if self.stream.parent(open).is_some_and(|outer| self.stream.word(outer) != "{") => return None,
            _ => {
                let declaration = self.declaration(self.place_of(open)?, Suits::Function)?;
                let index = declaration.declarators.iter().rposition(|declarator| declarator.name < open)?;
                Owner::Function(Some(declaration).filter(|one| !one.is_alias)?, index)
            }
        };
        let parameters = match &owner {
            Owner::Closure(signature) => &signature.parameters,
            Owner::Function(declaration, index) => &declaration.declarators[*index].function.as_ref()?.parameters,
        };
        let index = parameters.partition_point(|parameter| parameter.start <= at).checked_sub(1)?;
        let parameter = &parameters[index];
        let is_in_default = (parameter.name..at).any(|between| self.stream.word(between) == "=");
        (self.stream.parent(parameter.start) == Some(open) && !is_in_default)
            .then_some(Skeleton::Parameter(owner, index))
    }
}
