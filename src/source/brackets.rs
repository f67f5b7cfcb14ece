//! The bracket structure of a stream: stepping over groups, attributes and template arguments.
//!
//! The text may be wrong in any way, as clang has yet to see it. Every step here ends and stays in bounds.

use super::Stream;
use crate::syntax::lexer::{Kind, Token, without_digraph};
use std::ops::Range;

const NONE: u32 = u32::MAX;

pub(super) struct Brackets {
    partner: Vec<u32>,
    parent: Vec<u32>,
}

impl Brackets {
    pub fn new(text: &[u8], tokens: &[Token]) -> Self {
        let (mut partner, mut parent, mut open) =
            (vec![NONE; tokens.len()], Vec::with_capacity(tokens.len()), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let first = without_digraph(token.of(text))[0];
            parent.push(open.last().copied().unwrap_or(NONE));
            if matches!(first, b')' | b']' | b'}')
                && let Some(opener) = open.pop()
            {
                (partner[index], partner[opener as usize]) = (opener, index as u32);
            }
            if matches!(first, b'(' | b'[' | b'{') {
                open.push(index as u32);
            }
        }
        Self { partner, parent }
    }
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

/// Keywords whose parentheses belong to them.
const WITH_PARENTHESES: [&str; 6] =
    ["__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "__launch_bounds__"];

impl Stream {
    pub fn partner(&self, index: usize) -> Option<usize> {
        self.brackets.partner.get(index).filter(|&&partner| partner != NONE).map(|&partner| partner as usize)
    }

    /// The innermost bracket that is open just before a token.
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.brackets.parent.get(index).filter(|&&parent| parent != NONE).map(|&parent| parent as usize)
    }

    /// The token after this one, or after the group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.partner(index).filter(|&partner| partner > index).unwrap_or(index) + 1
    }

    /// The token before this one, or the opener of the group that ends there. `None` at the start of a group.
    pub fn before(&self, index: usize) -> Option<usize> {
        let previous = index.checked_sub(1).filter(|_| !matches!(self.word_before(index), "(" | "[" | "{"))?;
        Some(self.partner(previous).unwrap_or(previous))
    }

    /// Whether a group or the stream ends here.
    pub fn is_end(&self, index: usize) -> bool {
        matches!(self.word(index), ")" | "]" | "}" | "")
    }

    /// The tokens and groups from `start` to the end of the enclosing group.
    pub fn siblings(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| Some(self.after(at))).take_while(|&at| !self.is_end(at))
    }

    /// The tokens and groups before `start`, nearest first.
    pub fn earlier_siblings(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.before(start), |&at| self.before(at))
    }

    /// The first of `words` from `start` on, outside groups, or else the end of the enclosing group.
    pub fn find(&self, start: usize, words: &[&str]) -> usize {
        let mut at = start;
        while !self.is_end(at) && !words.contains(&self.word(at)) {
            at = self.after(at);
        }
        at.min(self.len())
    }

    /// Whether `[[ … ]]` starts here.
    pub fn is_specifier(&self, index: usize) -> bool {
        without_digraph(self.bytes(index)) == b"["
            && self.word(index + 1) == "["
            && self
                .partner(index + 1)
                .is_some_and(|inner| self.partner(index) == Some(inner + 1) && self.word(inner) == "]")
    }

    /// Steps over attributes of every syntax, and pragmas.
    pub fn skip_attributes(&self, mut at: usize) -> usize {
        loop {
            at = match self.word(at) {
                _ if self.is_specifier(at) || self.is(at, Kind::Pragma) => self.after(at),
                word if WITH_PARENTHESES.contains(&word) && self.word(at + 1) == "(" => self.after(at + 1),
                "__extension__" => at + 1,
                _ => return at,
            };
        }
    }

    /// The first token of the run of attributes and pragmas that ends before `at`.
    pub fn rewind_attributes(&self, mut at: usize) -> usize {
        while let Some(previous) = self.before(at) {
            at = match self.word(previous) {
                _ if self.is_specifier(previous) || self.is(previous, Kind::Pragma) => previous,
                "(" if WITH_PARENTHESES.contains(&self.word_before(previous)) => previous - 1,
                "__extension__" => previous,
                _ => break,
            };
        }
        at
    }

    /// The token after the `>` that matches the `<` at `open`. `None` if that is a comparison.
    pub fn skip_angles(&self, open: usize) -> Option<usize> {
        let has_defaults = matches!(self.word_before(open), "template" | "]");
        let is_outside = |at: usize| match self.word(at) {
            "=" => !has_defaults && self.word_before(at) != "operator",
            "{" => self.word_before(at) == ")",
            word => word == ";",
        };
        let closing = |opens: &dyn Fn(usize) -> bool| {
            let mut depth = 0;
            self.siblings(open).take_while(|&at| !is_outside(at)).find(|&at| {
                match self.word(at) {
                    "<" if at == open => depth += 1,
                    _ if self.word_before(at) == "operator" => {}
                    "<" if self.is(at - 1, Kind::Name) && opens(at - 1) => depth += 1,
                    ">" => depth -= 1,
                    _ => {}
                }
                depth == 0
            })
        };
        // Names are looked up only when a comparison has unbalanced the angles.
        let close = closing(&|_| true).or_else(|| closing(&|name| self.may_be_template(name)));
        close.map(|close| close + 1)
    }

    /// The `<` that matches the `>` at `close`.
    pub fn rewind_angles(&self, close: usize) -> Option<usize> {
        let mut depth = 1;
        self.earlier_siblings(close).take_while(|&at| self.word(at) != ";").find(|&at| {
            depth += i32::from(self.word(at) == ">") - i32::from(self.word(at) == "<");
            depth == 0
        })
    }

    /// The parts between the commas of a group. With `angles`, commas among template arguments do not count.
    pub fn split(&self, open: usize, angles: bool) -> Vec<Range<usize>> {
        self.split_where(open, |_| angles)
    }

    /// The expressions in a group.
    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        self.split_where(open, |name| self.may_be_template(name))
    }

    fn split_where(&self, open: usize, is_template: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut at) = (Vec::new(), open + 1, open + 1);
        while !self.is_end(at) {
            if self.word(at) == "," {
                parts.push(start..at);
                start = at + 1;
            }
            let opens = self.word(at) == "<" && self.is(at - 1, Kind::Name) && is_template(at - 1);
            at = opens.then(|| self.skip_angles(at)).flatten().unwrap_or(self.after(at));
        }
        parts.push(start..at);
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// The scope that the braces at `open` make.
    pub fn scope_of(&self, open: usize) -> Scope {
        let mut at = self.rewind_attributes(open);
        if self.is(at.wrapping_sub(1), Kind::Literal) && self.word(at.wrapping_sub(2)) == "extern" {
            return Scope::Namespace;
        }
        while let Some(previous) = self.before(at) {
            at = match self.word(previous) {
                "namespace" | "export" => return Scope::Namespace,
                "enum" => return Scope::Enum,
                "struct" | "class" if self.word_before(previous) == "enum" => return Scope::Enum,
                "struct" | "class" | "union" if self.word_before(previous) != "->" => return Scope::Class,
                ">" => self.rewind_angles(previous).unwrap_or(previous),
                "(" if self.word_before(previous) == "decltype" => previous,
                "::" | ":" | "," | "..." => previous,
                _ if self.is(previous, Kind::Name) => previous,
                _ => break,
            };
            at = self.rewind_attributes(at);
        }
        Scope::Block
    }

    /// The brackets around a token, innermost first.
    pub fn enclosing(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(index), |&at| self.parent(at))
    }

    /// The scope of the innermost braces around a token.
    pub fn scope_at(&self, index: usize) -> Scope {
        self.enclosing(index).find(|&at| self.word(at) == "{").map_or(Scope::Namespace, |open| self.scope_of(open))
    }
}
