//! The user's files, and edits to their bytes.

pub use crate::syntax::lexer::MAX_BYTES;
use crate::syntax::lexer::{self, Lines, Token, without_digraph};
use crate::vfs::Overlays;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The name that clang gives standard input.
pub const STDIN: &str = "<stdin>";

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

/// Reads a regular file into `text`, in place of what that held. One that is too large for clang is not opened.
pub fn read_into(path: &Path, text: &mut Vec<u8>) -> io::Result<()> {
    text.clear();
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(ErrorKind::InvalidInput.into());
    }
    if about.len() >= MAX_BYTES as u64 {
        return Err(ErrorKind::FileTooLarge.into());
    }
    text.try_reserve(about.len() as usize)?;
    std::fs::File::open(path)?.take(MAX_BYTES as u64).read_to_end(text).map(drop)
}

/// The user's files by the names that clang gives them, each read once.
#[derive(Default)]
pub struct Files {
    known: HashMap<PathBuf, Option<Rc<File>>>,
    overlays: Rc<Overlays>,
}

impl Files {
    pub fn new(overlays: Rc<Overlays>) -> Self {
        Self { known: HashMap::new(), overlays }
    }

    pub fn provide(&mut self, name: &Path, text: Vec<u8>) {
        self.known.insert(name.into(), Some(Rc::new(File::new(text))));
    }

    /// From now on, there is no such file.
    pub fn hide(&mut self, name: &Path) {
        self.known.insert(name.into(), None);
    }

    /// `None` for a name that is no regular file, such as `<built-in>` or one that `#line` made up.
    pub fn get(&mut self, name: &Path) -> Option<Rc<File>> {
        if let Some(file) = self.known.get(name) {
            return file.clone();
        }
        let mut text = Vec::new();
        let file = read_into(&self.overlays.locate(name), &mut text).ok().map(|()| Rc::new(File::new(text)));
        self.known.insert(name.into(), file.clone());
        file
    }

    /// The text of a file that may be of no further interest. It is read into `buffer`, and not kept.
    pub fn glance<'f>(&'f self, name: &Path, buffer: &'f mut Vec<u8>) -> Option<&'f [u8]> {
        match self.known.get(name) {
            Some(file) => Some(&file.as_ref()?.text),
            None => read_into(&self.overlays.locate(name), buffer).ok().map(|()| &buffer[..]),
        }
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
