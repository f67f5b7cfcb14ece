//! What a pair of braces is, and where the declaration around a token starts.

use super::TokenReader;
use crate::source::keywords::{self, CLASS_KEYS, OPERATOR_WORDS};
use crate::source::skeleton::{Place, Scope};
use crate::syntax::lexer::Kind;
use std::rc::Rc;

/// To know where a declaration starts takes knowing what the braces before it were, and so on. This ends that.
const MAX_LOOKBACK: usize = 32;

impl TokenReader<'_> {
    /// Braces that are not those of a namespace, a class or an enumeration count as a block.
    pub fn scope_of(&self, open: usize) -> Option<Scope> {
        self.scope_within(open, MAX_LOOKBACK)
    }

    /// The scope of the innermost braces around a token.
    pub fn scope_at(&self, at: usize) -> Option<Scope> {
        let open = self.stream.enclosing(at).find(|&open| self.stream.word(open) == "{");
        open.map_or(Some(Scope::Namespace), |open| self.scope_of(open))
    }

    /// The first token of the declaration or statement that holds `at`, which is not inside any group of it.
    pub fn start_of(&self, at: usize) -> Option<usize> {
        self.start_within(at, MAX_LOOKBACK)
    }

    pub fn place_of(&self, at: usize) -> Option<Place> {
        let stream = self.stream;
        let start = stream.skip_pragmas(self.start_of(at)?);
        let Some(open) = stream.parent(at) else { return Some(Place { start, scope: Scope::Namespace, class: None }) };
        match if stream.word(open) == "{" { self.scope_of(open)? } else { Scope::Block } {
            Scope::Enum => None,
            Scope::Class if stream.enclosing(open).nth(MAX_LOOKBACK).is_some() => None,
            Scope::Class if stream.parent(open).is_some_and(|outer| stream.word(outer) != "{") => None,
            Scope::Class => {
                Some(Place { start, scope: Scope::Class, class: Some((open, Rc::new(self.place_of(open)?))) })
            }
            scope => Some(Place { start, scope, class: None }),
        }
    }

    fn scope_within(&self, open: usize, lookback: usize) -> Option<Scope> {
        let stream = self.stream;
        match stream.word_before(open) {
            "(" | ";" | "{" | "}" | ":" | "=" | "," | "else" | "do" | "try" | "const" | "noexcept" | "mutable" => {
                return Some(Scope::Block);
            }
            // These are the parentheses of a function or a statement, and not those of `decltype(x)` or the like.
            ")" if stream.partner(open - 1).is_some_and(|head| {
                let word = stream.word_before(head);
                stream.is_control_head(head) || !(keywords::is_keyword(word) || keywords::is_reserved(word))
            }) =>
            {
                return Some(Scope::Block);
            }
            "]" if stream.partner(open - 1).and_then(|captures| self.lambda(captures)).is_some() => {
                return Some(Scope::Block);
            }
            _ if stream.word(open.wrapping_sub(2)) == "namespace" => return Some(Scope::Namespace),
            _ => {}
        }
        if let Some(&known) = self.scopes.borrow().get(&open) {
            return known;
        }
        let scope = lookback.checked_sub(1).and_then(|lookback| self.scope_by_head(open, lookback));
        self.scopes.borrow_mut().insert(open, scope);
        scope
    }

    fn scope_by_head(&self, open: usize, lookback: usize) -> Option<Scope> {
        let stream = self.stream;
        let start = self.start_within(open, lookback)?;
        let head = || stream.siblings(start).take_while(|&at| at < open);
        let is_linkage =
            stream.is(open.wrapping_sub(1), Kind::Literal) && stream.word(open.wrapping_sub(2)) == "extern";
        if is_linkage || stream.word_before(open) == "export" || head().any(|at| stream.word(at) == "namespace") {
            return Some(Scope::Namespace);
        }
        if head().any(|at| matches!(stream.word(at), "@" | "__interface")) {
            return None;
        }
        if !head().any(|at| CLASS_KEYS.contains(&stream.word(at))) {
            return Some(Scope::Block);
        }
        let after_header = self.header(start)?.end;
        for key in head().filter(|&at| at >= after_header && CLASS_KEYS.contains(&stream.word(at))) {
            if stream.word_before(key) != "->" && self.class_head(key)?.1 == Some(open) {
                return Some(if stream.word(key) == "enum" { Scope::Enum } else { Scope::Class });
            }
        }
        Some(Scope::Block)
    }

    /// The name and the `{` of the class or enumeration that a `struct` or the like starts, as far as it has them.
    pub(super) fn class_head(&self, key: usize) -> Option<(Option<usize>, Option<usize>)> {
        let stream = self.stream;
        let mut at = stream.skip_attributes(key + 1 + usize::from(CLASS_KEYS.contains(&stream.word(key + 1))));
        let mut name = None;
        if !matches!(stream.word(at), "{" | ":") {
            let found = stream.qualified_name(at)?;
            (name, at) = (Some(found.last), found.end);
        }
        let follows = |at: usize| matches!(stream.word(at), "{" | ":");
        if stream.is(at, Kind::Name) && follows(at + 1) {
            // `struct S s{}` is an object. Any other word there may be a keyword like `final`.
            match stream.word(at) {
                "final" => at += 1,
                word if keywords::is_reserved(word) || matches!(word, "sealed" | "abstract") => return None,
                _ => return Some((name, None)),
            }
        }
        if stream.word(at) == ":" {
            at = stream.find(at, &["{", ";"]);
            // The braces may be in the template arguments of a base.
            let next = stream.word(stream.after(at));
            let goes_on = matches!(next, ";" | "*" | "&") || stream.is(stream.after(at), Kind::Name);
            if stream.word(at) == "{" && (!goes_on || OPERATOR_WORDS.contains(&next)) {
                return None;
            }
        }
        Some((name, Some(at).filter(|&at| stream.word(at) == "{")))
    }

    fn start_within(&self, at: usize, lookback: usize) -> Option<usize> {
        let stream = self.stream;
        let mut start = at;
        for previous in stream.earlier_siblings(at) {
            let is_boundary = match stream.word(previous) {
                ";" | "else" | "do" => true,
                ":" => stream.label_before(previous).is_some(),
                "(" => stream.is_control_head(previous),
                "{" => self.ends_declaration(previous, lookback)?,
                _ => false,
            };
            if is_boundary {
                break;
            }
            start = previous;
        }
        Some(start)
    }

    /// Whether what follows a pair of braces starts afresh. A wrong no is harmless: no declaration then parses.
    fn ends_declaration(&self, open: usize, lookback: usize) -> Option<bool> {
        let stream = self.stream;
        let next = stream.after(open);
        let word = stream.word(next);
        let may_start = stream.is(next, Kind::Name) || stream.is(next, Kind::Pragma) || stream.is_specifier(next);
        if !(may_start || matches!(word, "~" | "::")) || OPERATOR_WORDS.contains(&word) {
            return Some(false);
        }
        // `template <class T> requires requires(T t) { … } void f();`
        let keyword = stream.earlier_siblings(open).take(2).find(|&at| stream.word(at) != "(");
        if keyword.is_some_and(|at| stream.word(at) == "requires" && stream.word_before(at) != ")") {
            return None;
        }
        // `int a{1} __attribute__((unused)), b;`
        if stream.word_before(open) != ")" && matches!(stream.word(stream.skip_attributes(next)), "," | ";") {
            return stream.is_specifier(next).then_some(self.scope_within(open, lookback)? != Scope::Class);
        }
        Some(matches!(self.scope_within(open, lookback)?, Scope::Block | Scope::Namespace))
    }
}
