//! Texts, and the protocol's positions in them.

use crate::diagnostic::{Location, file_uri};
use crate::source::File;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::PathBuf;

/// What the columns of the protocol count.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn named(name: &Value) -> Self {
        match name.as_str() {
            Some("utf-8") => Self::Utf8,
            Some("utf-32") => Self::Utf32,
            _ => Self::Utf16,
        }
    }

    pub fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

pub struct Text {
    /// It is UTF-8.
    pub file: File,
    pub encoding: Encoding,
}

impl Text {
    pub fn new(text: String, encoding: Encoding) -> Self {
        Self { file: File::new(text.into()), encoding }
    }

    /// As an editor would show a file. Empty if it cannot be read.
    pub fn read(path: &str, encoding: Encoding) -> Self {
        Self::new(String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into(), encoding)
    }

    pub fn slice(&self, span: Range<usize>) -> &str {
        self.file.text.get(span).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    pub fn whole(&self) -> &str {
        self.slice(0..self.file.text.len())
    }

    /// The line that has an offset, without its ending.
    pub fn line_at(&self, offset: usize) -> &str {
        let line = self.file.lines().get(&self.file.text, self.file.lines().position(offset as u32).0);
        line.and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    /// A position past the end of its line is at that end.
    pub fn offset(&self, position: &Value) -> usize {
        let [line, column] = ["line", "character"].map(|name| position[name].as_u64().unwrap_or(0));
        let Some(start) = u32::try_from(line.saturating_add(1)).ok().and_then(|line| self.file.lines().start(line))
        else {
            return self.file.text.len();
        };
        let mut left = column as usize;
        let before = self.line_at(start).chars().take_while(|&character| {
            left.checked_sub(self.encoding.width(character)).inspect(|rest| left = *rest).is_some()
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn span(&self, range: &Value) -> Range<usize> {
        let start = self.offset(&range["start"]);
        start..self.offset(&range["end"]).max(start)
    }

    pub fn range(&self, span: &Range<usize>) -> Value {
        let position = |offset: usize| {
            let (line, column) = self.file.lines().position(offset as u32);
            let before = self.slice(offset + 1 - column as usize..offset);
            json!({"line": line - 1, "character": before.chars().map(|one| self.encoding.width(one)).sum::<usize>()})
        };
        json!({"start": position(span.start), "end": position(span.end)})
    }

    /// The name, with its scopes, or the other token that starts at a place.
    pub fn span_at(&self, place: &Location) -> Range<usize> {
        let line = self.file.lines().start(place.line).unwrap_or(0);
        let offset = (line + place.column.saturating_sub(1) as usize).min(line + self.line_at(line).len());
        let rest = self.slice(offset..line + self.line_at(line).len());
        let length =
            rest.find(|next: char| !next.is_alphanumeric() && !matches!(next, '_' | ':')).unwrap_or(rest.len());
        offset..offset + if length > 0 { length } else { rest.chars().next().map_or(0, char::len_utf8) }
    }
}

pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    Some(percent_decode_str(&rest[rest.find('/')?..]).decode_utf8().ok()?.as_ref().into())
}

/// A place in a file on disk, as the protocol has it.
pub fn location(place: &Location, encoding: Encoding) -> Value {
    let text = Text::read(&place.file, encoding);
    json!({"uri": file_uri(&place.file), "range": text.range(&text.span_at(place))})
}
