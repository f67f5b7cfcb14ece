//! What a name may mean, from the ways in which the unit uses it. Scopes are ignored, so a yes is only a maybe.

use super::Stream;
use super::stream::ANY_NAME;
use crate::syntax::lexer::Kind;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Type,
    Template,
}

/// How many names are searched for in the text, before an index of all becomes cheaper.
const SEARCHES: usize = 96;

pub(super) struct Names {
    searched: [OnceCell<(String, Vec<usize>)>; SEARCHES],
    places: OnceCell<HashMap<Box<str>, Vec<usize>>>,
    /// By the name's first token.
    meanings: RefCell<HashMap<(usize, Meaning), bool>>,
}

impl Default for Names {
    fn default() -> Self {
        Self { searched: [const { OnceCell::new() }; SEARCHES], places: OnceCell::new(), meanings: RefCell::default() }
    }
}

impl Stream {
    fn search(&self, name: &str) -> Vec<usize> {
        let is_whole =
            |&start: &usize| !self.text.get(start + name.len()).is_some_and(|&next| next.is_ascii_alphanumeric());
        let tokens =
            memchr::memmem::find_iter(&self.text, name).filter(is_whole).map(|start| (start, self.token_at(start)));
        let names = tokens
            .filter(|&(start, at)| self.is(at, Kind::Name) && self.tokens[at].span() == (start..start + name.len()));
        names.map(|(_, at)| at).collect()
    }

    /// Where a name occurs.
    pub fn occurrences(&self, name: &str) -> &[usize] {
        let mut searched = self.names.searched.iter().filter(|_| name != ANY_NAME);
        if let Some(slot) = searched.find(|slot| slot.get().is_none_or(|(known, _)| known == name)) {
            return &slot.get_or_init(|| (name.into(), self.search(name))).1;
        }
        let places = self.names.places.get_or_init(|| {
            let mut places: HashMap<Box<str>, Vec<usize>> = HashMap::new();
            for at in (0..self.len()).filter(|&at| self.is(at, Kind::Name)) {
                match places.get_mut(self.word(at)) {
                    Some(known) => known.push(at),
                    None => _ = places.insert(self.word(at).into(), vec![at]),
                }
            }
            places
        });
        places.get(name).map_or(&[], Vec::as_slice)
    }

    fn may_mean(&self, at: usize, meaning: Meaning, shows: impl Fn(usize, bool) -> bool) -> bool {
        let places = self.occurrences(self.word(at));
        let Some(&first) = places.first() else { return false };
        let known = self.names.meanings.borrow().get(&(first, meaning)).copied();
        let answer = known.unwrap_or_else(|| places.iter().any(|&at| shows(at, at == first)));
        self.names.meanings.borrow_mut().insert((first, meaning), answer);
        answer
    }

    pub fn may_be_type(&self, at: usize) -> bool {
        self.may_mean(at, Meaning::Type, |at, is_first| {
            let is_in_typedef = || {
                let outermost = self.enclosing(at).take_while(|&open| self.word(open) == "(").last().unwrap_or(at);
                self.earlier_siblings(outermost)
                    .take_while(|&at| self.word(at) != ";")
                    .take(16)
                    .any(|at| self.word(at) == "typedef")
            };
            matches!(self.word_before(at), "struct" | "class" | "union" | "enum" | "typename" | "using")
                || self.is(self.skip_attributes(at + 1), Kind::Name)
                // What is used with no declaration before it is built in or imported.
                || (is_first && matches!(self.word_before(at), "(" | "," | "::")) || is_in_typedef()
        })
    }

    /// Whether the name at a token is of a class that has been declared, and not yet defined.
    pub fn is_incomplete(&self, name: usize) -> bool {
        let earlier = self.occurrences(self.word(name)).iter().copied().take_while(|&at| at < name);
        let mut heads = earlier
            .filter(|&at| matches!(self.word_before(self.rewind_attributes(at)), "struct" | "class" | "union"))
            .peekable();
        let is_defined =
            |at: usize| self.qualified_name(at).is_some_and(|name| self.class_body(name.tokens.end).is_some());
        heads.peek().is_some() && !heads.any(is_defined)
    }

    pub fn may_be_template(&self, at: usize) -> bool {
        let is_declared = |at: usize| {
            let start = self.declaration_start(at);
            let head = self.siblings(start).take_while(|&before| before < at).map(|before| self.word(before));
            let mut head = head.skip_while(|&word| word == "export").peekable();
            let depth = |depth: i32, word| {
                (depth > 0 || word != "=").then(|| depth + i32::from(word == "<") - i32::from(word == ">"))
            };
            head.peek() == Some(&"template") && head.try_fold(0, depth) == Some(0)
        };
        self.word_before(at) == "template"
            || self.may_mean(at, Meaning::Template, |at, is_first| match self.word(self.skip_attributes(at + 1)) {
                "<" => is_first,
                _ if matches!(self.word_before(at), "struct" | "class" | "using") => true,
                "(" | "{" | ";" | "=" => is_declared(at),
                _ => false,
            })
    }
}
