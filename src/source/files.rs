//! The user's files, and edits to their bytes.

use crate::syntax::lexer::{self, Lines, Token, without_digraph};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The name that clang gives standard input.
pub const STDIN: &str = "<stdin>";

/// Offsets are 32 bits wide, as clang's own are.
pub const MAX_BYTES: usize = i32::MAX as usize;

/// The bytes of one of the user's files.
pub struct File {
    pub text: Vec<u8>,
    tokens: OnceCell<Vec<Token>>,
    lines: OnceCell<Lines>,
}

impl File {
    pub fn new(text: Vec<u8>) -> Self {
        Self { text, tokens: OnceCell::new(), lines: OnceCell::new() }
    }

    pub fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| lexer::tokens(&self.text))
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }

    /// The text of a token; empty past the end, and for a literal that is not UTF-8.
    pub fn word(&self, index: usize) -> &str {
        self.tokens()
            .get(index)
            .and_then(|token| str::from_utf8(without_digraph(token.of(&self.text))).ok())
            .unwrap_or("")
    }
}

/// The user's files by the names that clang gives them, each read once.
#[derive(Default)]
pub struct Files(HashMap<PathBuf, Option<Rc<File>>>);

impl Files {
    pub fn provide(&mut self, name: &Path, text: Vec<u8>) {
        self.0.insert(name.into(), Some(Rc::new(File::new(text))));
    }

    /// `None` for a name that is no regular file, such as `<built-in>` or one that `#line` made up.
    pub fn get(&mut self, name: &Path) -> Option<Rc<File>> {
        let read = || {
            let regular = name.metadata().is_ok_and(|about| about.is_file() && about.len() < MAX_BYTES as u64);
            regular.then(|| std::fs::read(name).ok()).flatten().map(|text| Rc::new(File::new(text)))
        };
        self.0.entry(name.into()).or_insert_with(read).clone()
    }
}

/// Replaces some bytes of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

/// Applies edits in the order of their spans. One that overlaps an earlier one is left out.
pub fn apply(text: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut out, mut at) = (Vec::with_capacity(text.len()), 0);
    for edit in edits {
        if edit.span.start >= at {
            out.extend_from_slice(&text[at..edit.span.start]);
            out.extend_from_slice(edit.text.as_bytes());
            at = edit.span.end;
        }
    }
    out.extend_from_slice(&text[at..]);
    out
}

/// The line endings of `text` alone, to keep the lines that follow where they are.
pub fn line_endings(text: &[u8]) -> String {
    let breaks =
        text.iter().enumerate().filter(|&(at, byte)| matches!(byte, b'\n' | b'\r') && !text[at..].starts_with(b"\r\n"));
    breaks.map(|(at, _)| if text[..=at].ends_with(b"\r\n") { "\r\n" } else { "\n" }).collect()
}
