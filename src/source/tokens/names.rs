//! Qualified names and template arguments, in places where a `<` after a name cannot be a comparison.

use super::TokenReader;
use crate::source::Stream;
use crate::source::keywords::{self, is_keyword};
use crate::syntax::lexer::Kind;

/// `a::b<c>::d<e>`.
pub struct Name {
    /// The first token of the last part: `d`, `operator` or `~`.
    pub last: usize,
    pub end: usize,
}

impl Stream {
    /// Whether a token is a name that is no keyword.
    pub fn is_identifier(&self, at: usize) -> bool {
        self.is(at, Kind::Name) && !is_keyword(self.word(at))
    }

    /// The token after the `>` that closes the template arguments or parameters at `open`.
    ///
    /// Each `<` in them is taken to open a further list. One that is a comparison leaves the list open up to a `;` or
    /// an initialiser, and there is then no answer.
    pub fn skip_angles(&self, open: usize) -> Option<usize> {
        let takes_defaults = matches!(self.word_before(open), "template" | "]");
        let (mut depth, mut has_default) = (0, false);
        for at in self.siblings(open) {
            match self.word(at) {
                "<" if at == open || self.is(at - 1, Kind::Name) => depth += 1,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                "," if depth == 1 => has_default = false,
                "=" if takes_defaults && depth == 1 && !has_default => has_default = true,
                "{" if matches!(self.word(self.after(at)), ">" | ",") => {}
                "<" | "=" | ";" | "{" | "operator" => return None,
                _ => {}
            }
        }
        None
    }

    pub fn qualified_name(&self, start: usize) -> Option<Name> {
        let mut at = start + usize::from(self.word(start) == "::");
        loop {
            at += usize::from(self.word(at) == "template" && at > start);
            let last = at;
            if self.word(at) == "operator" {
                let symbol_end = if self.word(at + 1) == "(" { at + 3 } else { at + 1 };
                let ends = |&at: &usize| matches!(self.word(at), "(" | ";") || self.is_specifier(at);
                let end = self.siblings(symbol_end).find(ends)?;
                // The parentheses of `operator decltype(x)()` are not its parameters.
                return (!keywords::TYPE_OPERATORS.contains(&self.word(end - 1))).then_some(Name { last, end });
            }
            at += usize::from(self.word(at) == "~");
            if !self.is_identifier(at) {
                return None;
            }
            at = if self.word(at + 1) == "<" { self.skip_angles(at + 1)? } else { at + 1 };
            if self.word(at) != "::" {
                return Some(Name { last, end: at });
            }
            at += 1;
        }
    }
}

impl TokenReader<'_> {
    /// Whether a name is no type's, so that `name(x);` is a call. That is so if the unit declares it as a function, and
    /// has it nowhere that could declare a type: each time it has a `(` after it, and is in no `typedef`.
    pub(super) fn is_only_called(&self, name: usize) -> bool {
        let stream = self.stream;
        let all = stream.namesakes(name);
        let Some(&first) = all.first() else { return false };
        let is_in_typedef = |at: usize| {
            let outermost = stream.enclosing(at).take_while(|&open| stream.word(open) == "(").last().unwrap_or(at);
            let earlier = stream.earlier_siblings(outermost).map(|at| stream.word(at));
            let limit = 256;
            let mut head = earlier.take_while(|&word| word != ";").enumerate();
            head.any(|(count, word)| word == "typedef" || count == limit)
        };
        *self.functions.borrow_mut().entry(first).or_insert_with(|| {
            let before = stream.word_before(first);
            let is_declared = keywords::is_type(before) || before == "*" || stream.is_identifier(first.wrapping_sub(1));
            is_declared
                && !stream.has_imports()
                && all.iter().all(|&at| stream.word(stream.skip_attributes(at + 1)) == "(" && !is_in_typedef(at))
        })
    }
}
