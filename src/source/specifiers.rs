//! Finds the specifiers `[[…]]` in a stream, also those in `#pragma clang attribute`, and splits them into attributes.

use super::Stream;
use super::keywords::OPERATOR_WORDS;
use super::tokens::TokenReader;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::plain_name;
use std::ops::Range;
use std::path::Path;

/// The namespace after `using` that makes each attribute of a specifier a directive.
const GENERIC: &str = "clang::attribute::generic";

/// One attribute of a specifier.
#[derive(Clone)]
pub struct Entry {
    pub tokens: Range<usize>,
    /// The token after its path.
    pub path_end: usize,
    /// With the namespace of a `using`.
    pub path: String,
    /// What that namespace puts before the text.
    pub prefix: String,
    pub is_generic: bool,
    pub text: Vec<u8>,
    /// Its arguments, if a `<` and a `>` in them may be taken for the brackets of a template's.
    pub arguments: Option<Vec<String>>,
}

/// Specifiers with nothing between them.
pub struct Run {
    pub tokens: Range<usize>,
    pub entries: Vec<Entry>,
    /// Whether one has the generic namespace. It may be empty.
    pub is_generic: bool,
    /// Whether it is one `__attribute__((…))`.
    pub is_gnu: bool,
}

/// `#pragma clang attribute push([[…]], apply_to = …)`.
pub struct Push {
    pub pragma: usize,
    /// The specifier, as bytes of the stream.
    pub span: Range<usize>,
    pub entries: Vec<Entry>,
    /// The pragma up to its `(`, and from the end of the specifier on.
    pub head: String,
    pub tail: String,
    pub is_gnu: bool,
}

impl Stream {
    pub fn runs(&self) -> Vec<Run> {
        let (mut runs, mut at) = (Vec::new(), 0);
        while at < self.len() {
            let start = at;
            while self.is_specifier(at) {
                at = self.after(at);
            }
            if at == start {
                at += 1;
                continue;
            }
            let specifiers: Vec<_> = self.siblings(start).take_while(|&open| open < at).collect();
            let is_generic = specifiers.iter().any(|&open| self.using(open).is_some_and(|(name, _)| name == GENERIC));
            let entries = specifiers.into_iter().flat_map(|open| self.entries(open)).collect();
            runs.push(Run { tokens: start..at, entries, is_generic, is_gnu: false });
        }
        runs
    }

    pub fn gnu_runs(&self) -> Vec<Run> {
        let keywords = ["__attribute__", "__attribute"].into_iter().flat_map(|keyword| self.occurrences(keyword));
        let is_closed = |&&at: &&usize| {
            self.word(at + 1) == "(" && self.word(at + 2) == "(" && self.after(at + 2) + 1 == self.after(at + 1)
        };
        let run = |&at: &usize| Run {
            tokens: at..self.after(at + 1),
            entries: self.entries(at + 1),
            is_generic: false,
            is_gnu: true,
        };
        keywords.filter(is_closed).map(run).collect()
    }

    pub fn pushes(&self) -> Vec<Push> {
        let mut pushes = Vec::new();
        for pragma in (0..self.len()).filter(|&at| self.is(at, Kind::Pragma)) {
            let line = self.bytes(pragma);
            let words: Vec<_> = Lexer::new(line).skip(2).take(2).collect();
            if !matches!(words[..], [clang, attribute] if clang.of(line) == b"clang" && attribute.of(line) == b"attribute")
            {
                continue;
            }
            let inner = Self::new(line[words[0].start as usize..].into(), Path::new(""));
            let gnu = inner.gnu_runs().into_iter().find(|run| inner.word_before(run.tokens.start) == "(");
            let is_gnu = gnu.is_some();
            let standard = || {
                let open = (1..inner.len()).find(|&at| inner.word_before(at) == "(" && inner.is_specifier(at))?;
                Some((open..inner.after(open), inner.entries(open)))
            };
            let Some((Range { start: open, end }, entries)) =
                gnu.map(|run| (run.tokens, run.entries)).or_else(standard)
            else {
                continue;
            };
            let base = self.tokens[pragma].start as usize + words[0].start as usize;
            let in_pragma = |entry: Entry| Entry { tokens: pragma..pragma + 1, path_end: pragma + 1, ..entry };
            pushes.push(Push {
                pragma,
                span: base + inner.tokens[open].start as usize..base + inner.tokens[end - 1].end as usize,
                entries: entries.into_iter().map(in_pragma).collect(),
                is_gnu,
                head: inner.spell(0..open - 1),
                tail: inner.spell(end..inner.len()),
            });
        }
        pushes
    }

    /// `a::b::c`, and the token after it.
    fn path_at(&self, start: usize) -> (String, usize) {
        let is_part = |&at: &usize| self.is(at, Kind::Name) && (at == start || self.word(at - 1) == "::");
        let names: Vec<_> = (start..).step_by(2).take_while(is_part).map(|at| plain_name(self.name(at))).collect();
        (names.join("::"), start + (2 * names.len()).max(2) - 1)
    }

    /// The namespace in `[[using namespace: …]]`, and the colon.
    fn using(&self, open: usize) -> Option<(String, usize)> {
        (self.bytes(open + 2) == b"using").then(|| self.path_at(open + 3)).filter(|&(_, colon)| self.word(colon) == ":")
    }

    fn entries(&self, open: usize) -> Vec<Entry> {
        let using = self.using(open);
        let is_generic = using.as_ref().is_some_and(|(name, _)| name == GENERIC);
        let prefix = using.as_ref().filter(|_| !is_generic).map_or_else(String::new, |(name, _)| format!("{name}::"));
        let mut entries = Vec::new();
        for part in self.split(open + 1) {
            let tokens = using.as_ref().map_or(part.start, |(_, colon)| part.start.max(colon + 1))..part.end;
            if !tokens.is_empty() {
                let (path, path_end) = self.path_at(tokens.start);
                let (path, text) = (prefix.clone() + &path, self.compact(tokens.clone()));
                let arguments = (self.word(path_end) == "(").then(|| self.arguments_with_angles(path_end)).flatten();
                entries.push(Entry { tokens, path_end, path, prefix: prefix.clone(), is_generic, text, arguments });
            }
        }
        entries
    }

    /// The expressions in the parentheses at `open`, if a comma between a `<` and a `>` parts two of them, as it does
    /// in `a < b, c > -d` where `a` is no template.
    fn arguments_with_angles(&self, open: usize) -> Option<Vec<String>> {
        let (mut parts, mut start, mut at, mut is_needed) = (Vec::new(), open + 1, open + 1, false);
        while !self.is_end(at) {
            if self.word(at) == "," {
                parts.push(start..at);
                start = at + 1;
            }
            let end = (self.word(at) == "<" && self.is(at - 1, Kind::Name)).then(|| self.skip_angles(at)).flatten();
            let is_operand = |end: usize| {
                matches!(self.word(end), "-" | "+" | "*" | "&" | "!" | "~" | "(" | "::")
                    || (!self.is(end, Kind::Punctuation) && !OPERATOR_WORDS.contains(&self.word(end)))
            };
            at = match end {
                Some(end) if !is_operand(end) || self.may_be_template(at - 1) => end,
                _ => {
                    is_needed |= end.is_some();
                    self.after(at)
                }
            };
        }
        parts.push(start..at);
        is_needed.then(|| parts.into_iter().map(|part| self.spell(part)).collect())
    }

    /// False only if the unit declares no template of this name. Clang refuses the argument if a yes is wrong.
    fn may_be_template(&self, name: usize) -> bool {
        let reader = TokenReader::new(self);
        let may_declare = |&at: &usize| {
            let is_top = self.parent(at).is_none_or(|open| self.word(open) == "{");
            let is_template = |start: usize| {
                self.word(self.skip_linkage(self.skip_pragmas(start))) == "template"
                    && reader.header(start).is_none_or(|header| {
                        (header.end..self.find(header.end, &["=", ";"])).contains(&at)
                            || self.word_before(at) == "class"
                    })
            };
            is_top && self.word(at + 1) != "<" && reader.start_of(at).is_none_or(is_template)
        };
        let all = self.namesakes(name);
        !self.is_identifier(name) || all.iter().all(|&at| self.word(at + 1) == "<") || all.iter().any(may_declare)
    }
}
