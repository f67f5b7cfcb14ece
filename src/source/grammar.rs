//! The small parts of C's and C++'s grammar that have one reading, once it is known what they are part of.
//! Both readers use them.

use super::Stream;
use super::keywords::QUALIFIERS;
use super::skeleton::Declaration;
use crate::syntax::lexer::Kind;
use std::ops::Range;

/// How many tokens the value of a `case` is looked for in.
const MAX_LABEL: usize = 64;

impl Stream {
    /// Whether parentheses are those of `if`, `for`, `while`, `switch` or `catch`.
    pub fn is_control_head(&self, open: usize) -> bool {
        match self.word_before(open) {
            // `operator""if`.
            _ if self.is(open.wrapping_sub(2), Kind::Literal) => false,
            "constexpr" => self.word(open.wrapping_sub(2)) == "if",
            "co_await" => self.word(open.wrapping_sub(2)) == "for",
            keyword => matches!(keyword, "if" | "for" | "while" | "switch" | "catch"),
        }
    }

    /// The start of what `if`, `for`, `while`, `switch` or `do` controls.
    pub fn controlled(&self, keyword: usize) -> Option<usize> {
        if self.word(keyword) == "do" {
            return Some(keyword + 1);
        }
        let head = (keyword + 1..keyword + 4).find(|&at| matches!(self.word(at), "(" | "{"))?;
        Some(if self.word(head) == "(" { self.after(head) } else { head })
    }

    /// The start of the label, `case` or access specifier that ends in a colon.
    pub fn label_before(&self, colon: usize) -> Option<usize> {
        let name = self.before(colon)?;
        let starts_afresh = match self.before(self.rewind_attributes(name)) {
            Some(at) if self.word(at) == "(" => self.is_control_head(at),
            Some(at) if self.word(at) == ":" => !self.earlier_siblings(at).take(3).any(|at| self.word(at) == "?"),
            Some(at) => matches!(self.word(at), ";" | "{" | "else" | "do"),
            None => self.parent(name).is_some_and(|open| self.word(open) == "{"),
        };
        let is_label =
            self.is_identifier(name) || matches!(self.word(name), "default" | "public" | "protected" | "private");
        if is_label && starts_afresh {
            return Some(name);
        }
        let value = self.earlier_siblings(colon).take_while(|&at| !matches!(self.word(at), ";" | "{" | ":" | "?"));
        value.take(MAX_LABEL).find(|&at| self.word(at) == "case")
    }

    /// The first token of a statement after its attributes and labels. `None` for a `case` with a `?` in it.
    pub fn skip_labels(&self, mut at: usize) -> Option<usize> {
        loop {
            at = self.skip_attributes(at);
            at = match self.word(at) {
                "case" => Some(self.find(at, &[":", "?"])).filter(|&colon| self.word(colon) == ":")? + 1,
                _ if self.is(at, Kind::Name) && self.word(at + 1) == ":" => at + 2,
                _ => return Some(at),
            };
        }
    }

    pub fn skip_handlers(&self, mut at: usize) -> usize {
        while self.word(at) == "catch" {
            at = self.after(self.after(at + 1));
        }
        at
    }

    /// Steps over the `export` and the `extern "C"` that a declaration may start with.
    pub fn skip_linkage(&self, start: usize) -> usize {
        let start = start + usize::from(self.word(start) == "export");
        let keyword = self.skip_attributes(start);
        let has_linkage = self.word(keyword) == "extern" && self.is(keyword + 1, Kind::Literal);
        if has_linkage { keyword + 2 } else { start }
    }

    /// Whether the unit imports a C++ module, and so has declarations that are not in its text.
    pub fn has_imports(&self) -> bool {
        let is_directive = |&at: &usize| self.parent(at).is_none() && self.word(at + 1) != "(";
        ["import", "module"].iter().any(|keyword| self.occurrences(keyword).iter().any(is_directive))
    }

    /// Where the declarator of a name starts: at its first `*`, `&` or `(`, or else at the name with its scope.
    pub fn declarator_start(&self, name: usize) -> usize {
        let (mut start, mut at) = (name, name);
        while at > 0 {
            at = match self.word(at - 1) {
                "*" | "&" | "&&" | "^" | "(" | "..." => at - 1,
                "::" => self.scope_start(at - 1),
                word if QUALIFIERS.contains(&word) => {
                    at -= 1;
                    continue;
                }
                _ if self.rewind_attributes(at) < at => {
                    at = self.rewind_attributes(at);
                    continue;
                }
                _ => break,
            };
            start = at;
        }
        start
    }

    /// The start of the `A` or `A<B>` before a `::`.
    pub fn scope_start(&self, colons: usize) -> usize {
        let mut depth = 0;
        for at in self.earlier_siblings(colons).take_while(|&at| self.word(at) != ";") {
            depth += i32::from(self.word(at) == ">") - i32::from(self.word(at) == "<");
            if depth == 0 && self.word(at) != "<" {
                return if self.is_identifier(at) { at } else { colons };
            }
        }
        colons
    }

    /// The declarators that an attribute at a token is for: all if it stands before them all, else the one that it
    /// is in. `None` if it is in a template's header or in an initialiser.
    pub fn declarators_at(&self, declaration: &Declaration, at: usize) -> Option<Range<usize>> {
        let all = &declaration.declarators;
        if (declaration.header.start + 1..declaration.header.end).contains(&at) {
            return None;
        }
        let is_before = |name: usize| self.rewind_attributes(self.declarator_start(name)) <= at;
        if at < self.declarator_start(all.first()?.name) {
            return Some(0..all.len());
        }
        let index = all.partition_point(|declarator| is_before(declarator.name)).checked_sub(1)?;
        let name = all[index].name;
        let after_name = if self.word(name) == "operator" { self.find(name + 2, &["("]) } else { name };
        let mut passed = self.siblings(after_name).take_while(|&token| token < at);
        (!passed.any(|token| matches!(self.word(token), "=" | ":" | "{"))).then_some(index..index + 1)
    }
}
