//! The preprocessor's output as tokens that know their file and line.

use super::indices::{Brackets, Occurrences};
use super::keywords::{self, Language};
use crate::syntax::lexer::{Kind, Lexer, Lines, Token, without_digraph};
use crate::syntax::literal::{one_line, unquote};
use indexmap::IndexSet;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::ops::Range;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// What a line marker says about the text that follows it.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub first_token: usize,
    /// The line of the stream where it starts.
    stream_line: u32,
    pub line: u32,
    pub file: usize,
    /// Tells apart the times that a file was entered.
    pub inclusion: usize,
    pub is_system: bool,
}

/// A `#define` or `#undef`, which `clang -E -dD` leaves in place.
pub(super) struct MacroLine {
    pub before_token: usize,
    pub line: Range<usize>,
    pub name: Range<usize>,
    pub defines: bool,
}

pub struct Stream {
    pub text: Vec<u8>,
    pub tokens: Vec<Token>,
    /// The files that the preprocessor entered. The main file is first.
    pub files: IndexSet<PathBuf>,
    pub(super) segments: Vec<Segment>,
    pub(super) macro_lines: Vec<MacroLine>,
    pub(super) brackets: Brackets,
    lines: Lines,
    pub(super) occurrences: Occurrences,
    language: Cell<Language>,
}

impl Stream {
    /// `name` stands for the text before any line marker.
    pub fn new(text: Vec<u8>, name: &Path) -> Self {
        let lines = Lines::new(&text);
        let mut files = IndexSet::from([name.to_owned()]);
        let mut segments =
            vec![Segment { first_token: 0, stream_line: 1, line: 1, file: 0, inclusion: 0, is_system: false }];
        let (mut tokens, mut macro_lines, mut open) = (Vec::with_capacity(text.len() / 4), Vec::new(), vec![0]);
        let mut lexer = Lexer::new(&text);
        while let Some(token) = lexer.next() {
            if !token.starts_line || token.of(&text) != b"#" {
                tokens.push(token);
                // Clang does not count the lines of a raw string that it prints, and makes up for them afterwards.
                if token.kind == Kind::Literal && token.of(&text).contains(&b'\n') {
                    let (last, stream_line) = (segments[segments.len() - 1], lines.position(token.end).0);
                    let line = last.line.saturating_add(lines.position(token.start).0 - last.stream_line);
                    segments.push(Segment { first_token: tokens.len(), stream_line, line, ..last });
                }
                continue;
            }
            let end = lexer.skip_line();
            let mut words = Lexer::at(&text[..end], token.end as usize).skip_while(|word| word.of(&text) == b"line");
            let (first, second) = (words.next().unwrap_or(token), words.next().unwrap_or(token));
            match (first.of(&text), str::from_utf8(first.of(&text)).ok().and_then(|number| number.parse().ok())) {
                (kind @ (b"define" | b"undef"), _) => {
                    let line = token.start as usize..end;
                    macro_lines.push(MacroLine {
                        before_token: tokens.len(),
                        line,
                        name: second.span(),
                        defines: kind == b"define",
                    });
                }
                (_, Some(line)) => {
                    let flags: Vec<_> = words.map(|flag| flag.of(&text)).collect();
                    match flags.first().copied() {
                        Some(b"1") => open.push(segments.len()),
                        Some(b"2") if open.len() > 1 => _ = open.pop(),
                        _ => {}
                    }
                    let file = match second.kind {
                        Kind::Literal => files.insert_full(OsString::from_vec(unquote(second.of(&text))).into()).0,
                        _ => segments[segments.len() - 1].file,
                    };
                    let stream_line = lines.position(token.start).0 + 1;
                    segments.push(Segment {
                        first_token: tokens.len(),
                        stream_line,
                        line,
                        file,
                        inclusion: open[open.len() - 1],
                        is_system: flags.contains(&b"3".as_slice()),
                    });
                }
                _ => tokens.push(Token { kind: Kind::Pragma, end: end as u32, ..token }),
            }
        }
        let brackets = Brackets::new(&text, &tokens);
        Self {
            text,
            tokens,
            files,
            segments,
            macro_lines,
            brackets,
            lines,
            occurrences: Occurrences::default(),
            language: Cell::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Empty past either end, so that look-around needs no bounds checks.
    pub fn bytes(&self, index: usize) -> &[u8] {
        self.tokens.get(index).map_or(b"", |token| token.of(&self.text))
    }

    /// Says which words are keywords. The preprocessor's output does not show that.
    pub fn set_language(&self, language: Language) {
        self.language.set(language);
    }

    pub fn language(&self) -> Language {
        self.language.get()
    }

    /// The text of a name.
    pub fn name(&self, index: usize) -> &str {
        str::from_utf8(self.bytes(index)).unwrap_or_default()
    }

    /// What a token means to the readers of declarations and statements. [`Self::spell`] gives its text.
    pub fn word(&self, index: usize) -> &str {
        keywords::meaning(str::from_utf8(without_digraph(self.bytes(index))).unwrap_or("\"\""), self.language())
    }

    pub fn word_before(&self, index: usize) -> &str {
        self.word(index.wrapping_sub(1))
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    /// Tokens with a space wherever they are apart. Line markers between them are left out.
    pub fn compact(&self, tokens: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let (mut text, mut previous_end) = (Vec::new(), None);
        for token in tokens.into_iter().filter_map(|index| self.tokens.get(index)) {
            if previous_end.replace(token.end).is_some_and(|end| end != token.start) {
                text.push(b' ');
            }
            text.extend_from_slice(token.of(&self.text));
        }
        text
    }

    /// Tokens as text on one line.
    pub fn spell(&self, tokens: impl IntoIterator<Item = usize>) -> String {
        one_line(&self.compact(tokens))
    }

    /// The token that holds an offset, or the next one.
    pub fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end as usize <= offset)
    }

    pub(super) fn segment(&self, index: usize) -> Segment {
        self.segments[self.segments.partition_point(|segment| segment.first_token <= index) - 1]
    }

    /// The line of a token in its file, and its column in the stream.
    pub fn position(&self, index: usize) -> (u32, u32) {
        let segment = self.segment(index);
        let (line, column) = self.lines.position(self.tokens[index].start);
        (segment.line.saturating_add(line - segment.stream_line), column)
    }

    /// The line and the column of a token in the stream itself.
    pub fn own_position(&self, index: usize) -> (u32, u32) {
        self.lines.position(self.tokens.get(index).map_or(self.text.len() as u32, |token| token.start))
    }

    /// The files that are no system headers.
    pub fn user_files(&self) -> impl Iterator<Item = &Path> {
        let own: BTreeSet<_> = self.segments.iter().filter(|one| !one.is_system).map(|one| one.file).collect();
        own.into_iter().map(|file| self.files[file].as_path())
    }

    pub fn file_of(&self, index: usize) -> &Path {
        &self.files[self.segment(index).file]
    }

    /// What the preprocessor must read to go from its state at token `from` to that at `until`.
    pub fn directives_until(&self, from: usize, until: usize) -> Vec<u8> {
        let position = |token: usize| self.macro_lines.partition_point(|line| line.before_token < token);
        let mut text = Vec::new();
        for line in &self.macro_lines[position(from)..position(until + 1)] {
            text.extend(self.text[line.line.clone()].iter().chain(b"\n"));
        }
        text
    }

    /// The text with its `#define` lines and the given tokens turned into spaces. Offsets stay as they are.
    pub fn blanked(&self, tokens: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let mut text = self.text.clone();
        let spans = tokens.into_iter().map(|index| self.tokens[index].span());
        for span in spans.chain(self.macro_lines.iter().map(|line| line.line.clone())) {
            text[span].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        text
    }
}
