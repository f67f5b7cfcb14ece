//! The bracket structure of a stream: stepping over groups and attributes.
//!
//! The text may be wrong in any way, as clang has yet to see it. Every step here ends and stays in bounds.

use super::Stream;
use super::indices::NONE;
use super::keywords::ATTRIBUTES;
use crate::syntax::lexer::{Kind, without_digraph};
use std::ops::Range;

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
        Some(self.partner(previous).filter(|&partner| partner < previous).unwrap_or(previous))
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
            && without_digraph(self.bytes(index + 1)) == b"["
            && self
                .partner(index + 1)
                .is_some_and(|inner| self.partner(index) == Some(inner + 1) && self.word(inner) == "]")
    }

    /// Steps over attributes of every syntax, and pragmas.
    pub fn skip_attributes(&self, mut at: usize) -> usize {
        loop {
            at = match self.word(at) {
                _ if self.is_specifier(at) || self.is(at, Kind::Pragma) => self.after(at),
                word if ATTRIBUTES.contains(&word) && self.word(at + 1) == "(" => self.after(at + 1),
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
                "(" if ATTRIBUTES.contains(&self.word_before(previous)) => previous - 1,
                "__extension__" => previous,
                _ => break,
            };
        }
        at
    }

    pub fn skip_pragmas(&self, at: usize) -> usize {
        (at..).find(|&at| !self.is(at, Kind::Pragma)).unwrap_or(at)
    }

    /// The parts between the commas of a group.
    pub fn split(&self, open: usize) -> Vec<Range<usize>> {
        let (mut parts, mut start) = (Vec::new(), open + 1);
        loop {
            let end = self.find(start, &[","]);
            parts.extend((start < end).then_some(start..end));
            if self.word(end) != "," {
                return parts;
            }
            start = end + 1;
        }
    }

    /// The brackets around a token, innermost first.
    pub fn enclosing(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(index), |&at| self.parent(at))
    }
}
