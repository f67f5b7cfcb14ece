//! Splits C and C++ text into preprocessing tokens.
//!
//! It works on bytes, because comments and strings may be in any encoding, and it accepts anything, because text
//! under `#if 0` need not be code. libclang has a tokeniser too, but loading it costs more than the drop-in
//! binaries may spend on a file without directives.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// A string or character literal.
    Literal,
    Punctuation,
    /// A whole `#pragma` line. Only preprocessed text has these.
    Pragma,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Whether it is the first of a logical line, which comments and splices do not end.
    pub starts_line: bool,
    pub start: u32,
    pub end: u32,
}

impl Token {
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn of(self, text: &[u8]) -> &[u8] {
        &text[self.span()]
    }
}

/// Offsets are 32 bits wide, as clang's own are. It refuses a file of this size.
pub const MAX_BYTES: usize = i32::MAX as usize;

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub struct Lexer<'t> {
    text: &'t [u8],
    at: usize,
    starts_line: bool,
}

pub fn tokens(text: &[u8]) -> Vec<Token> {
    Lexer::new(text).collect()
}

pub fn mentions(text: &str, name: &str) -> bool {
    Lexer::new(text.as_bytes()).any(|token| &text[token.span()] == name)
}

/// Which bytes are in ASCII and may be part of a name. Most of a text is names, so this is a table.
static ASCII_NAME_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

pub fn is_name_byte(byte: u8) -> bool {
    ASCII_NAME_BYTES[byte as usize] || !byte.is_ascii()
}

/// The token that a digraph stands for, or else the token itself.
#[inline]
pub fn without_digraph(token: &[u8]) -> &[u8] {
    match token {
        b"<:" => b"[",
        b":>" => b"]",
        b"<%" => b"{",
        b"%>" => b"}",
        b"%:" => b"#",
        _ => token,
    }
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self::at(text, if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 })
    }

    /// Starts at `offset`, which counts as the start of a line.
    pub fn at(text: &'t [u8], offset: usize) -> Self {
        Self { text, at: offset, starts_line: true }
    }

    /// Moves to the end of the physical line and returns that offset.
    pub fn skip_line(&mut self) -> usize {
        self.at = memchr::memchr2(b'\n', b'\r', &self.text[self.at..]).map_or(self.text.len(), |n| self.at + n);
        self.at
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    /// Steps over a backslash that joins two lines. Like clang, allows blanks after it.
    fn skip_splice(&mut self) -> bool {
        let blanks = self.text[self.at + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let newline = match (self.peek(1 + blanks), self.peek(2 + blanks)) {
            (b'\r', b'\n') => 2,
            (b'\r' | b'\n', _) => 1,
            _ => return false,
        };
        self.at += 1 + blanks + newline;
        true
    }

    fn skip_space(&mut self) {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b'\n' | b'\r' => {
                    self.starts_line = true;
                    self.at += 1;
                }
                b' ' | b'\t' | 0x0B | 0x0C | 0 => self.at += 1,
                b'\\' if self.skip_splice() => {}
                b'/' if self.peek(1) == b'/' => self.skip_until(b'\n'),
                b'/' if self.peek(1) == b'*' => {
                    let length = memchr::memmem::find(&self.text[self.at + 2..], b"*/");
                    self.at = length.map_or(self.text.len(), |n| self.at + n + 4);
                }
                0x80.. if self.wide_space() > 0 => self.at += self.wide_space(),
                _ => return,
            }
        }
    }

    /// The length of the white space outside ASCII that is here, which clang takes for a space.
    fn wide_space(&self) -> usize {
        match self.text[self.at..] {
            [0xC2, 0x85 | 0xA0, ..] => 2,
            [0xE1, 0x9A, 0x80, ..] | [0xE1, 0xA0, 0x8E, ..] | [0xE2, 0x81, 0x9F, ..] | [0xE3, 0x80, 0x80, ..] => 3,
            [0xE2, 0x80, 0x80..=0x8A | 0xA8 | 0xA9 | 0xAF, ..] => 3,
            _ => 0,
        }
    }

    /// Stops after an unescaped `close`, or before the end of the logical line.
    fn skip_until(&mut self, close: u8) {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b'\n' | b'\r' => return,
                b'\\' if self.skip_splice() => {}
                b'\\' if close != b'\n' => self.at = (self.at + 2).min(self.text.len()),
                byte => {
                    self.at += 1;
                    if byte == close {
                        return;
                    }
                }
            }
        }
    }

    fn quoted(&mut self) -> Kind {
        let quote = self.peek(0);
        self.at += 1;
        self.skip_until(quote);
        Kind::Literal
    }

    fn raw_string(&mut self) -> Kind {
        let rest = &self.text[self.at + 1..];
        let Some(length) = rest.iter().take(17).position(|&byte| byte == b'(') else { return self.quoted() };
        let close = [b")", &rest[..length], b"\""].concat();
        self.at = memchr::memmem::find(rest, &close).map_or(self.text.len(), |n| self.at + 1 + n + close.len());
        Kind::Literal
    }

    fn name_or_prefixed_literal(&mut self) -> Kind {
        let start = self.at;
        while is_name_byte(self.peek(0)) && (self.peek(0).is_ascii() || self.wide_space() == 0) {
            self.at += 1;
        }
        match (self.peek(0), &self.text[start..self.at]) {
            (b'"', b"R" | b"u8R" | b"uR" | b"UR" | b"LR") => self.raw_string(),
            (b'"' | b'\'', b"u8" | b"u" | b"U" | b"L") => self.quoted(),
            _ => Kind::Name,
        }
    }

    fn number(&mut self) -> Kind {
        loop {
            self.at += match (self.peek(0), self.peek(1)) {
                (b'e' | b'E' | b'p' | b'P', b'+' | b'-') => 2,
                (b'\'', next) if is_name_byte(next) => 2,
                (byte, _) if is_name_byte(byte) || byte == b'.' => 1,
                _ => return Kind::Number,
            };
        }
    }

    /// `>` stays single, so that `>>` closes two template argument lists.
    fn punctuation(&mut self) -> Kind {
        self.at += match (self.peek(0), self.peek(1), self.peek(2)) {
            (b'.', b'.', b'.') | (b'<', b'=', b'>') | (b'<', b'<', b'=') => 3,
            (first @ (b':' | b'#' | b'&' | b'|' | b'+' | b'-' | b'<'), second, _) if first == second => 2,
            (b'<', b':', b':') if !matches!(self.peek(3), b':' | b'>') => 1,
            (b'-' | b':' | b'%', b'>', _) | (b'<', b':' | b'%', _) | (b'%', b':', _) => 2,
            (b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', _) => 2,
            _ => 1,
        };
        Kind::Punctuation
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    /// Takes the plain names and the punctuation of one character itself, which are nine tokens in ten.
    #[inline]
    fn next(&mut self) -> Option<Token> {
        let text = self.text;
        let mut start = self.at;
        while text.get(start) == Some(&b' ') {
            start += 1;
        }
        let mut end = start;
        while text.get(end).is_some_and(|&byte| ASCII_NAME_BYTES[byte as usize]) {
            end += 1;
        }
        let kind = match (text.get(start), text.get(end)) {
            (Some(b'(' | b')' | b',' | b';' | b'{' | b'}' | b'[' | b']'), _) => {
                end += 1;
                Kind::Punctuation
            }
            (Some(first), Some(&after))
                if end > start && !first.is_ascii_digit() && after.is_ascii() && !matches!(after, b'"' | b'\'') =>
            {
                Kind::Name
            }
            _ => {
                self.at = start;
                return self.any_token();
            }
        };
        self.at = end;
        Some(Token { kind, starts_line: std::mem::take(&mut self.starts_line), start: start as u32, end: end as u32 })
    }
}

impl Lexer<'_> {
    fn any_token(&mut self) -> Option<Token> {
        self.skip_space();
        let start = self.at;
        let kind = match *self.text.get(start)? {
            b'0'..=b'9' => self.number(),
            b'.' if self.peek(1).is_ascii_digit() => self.number(),
            b'"' | b'\'' => self.quoted(),
            byte if is_name_byte(byte) => self.name_or_prefixed_literal(),
            _ => self.punctuation(),
        };
        let starts_line = std::mem::take(&mut self.starts_line);
        Some(Token { kind, starts_line, start: start as u32, end: self.at as u32 })
    }
}

/// Where each line of a text starts. `\n`, `\r\n` and `\r` end a line, as they do for clang.
pub struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n"));
        Self(std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect())
    }

    /// The line and byte column of an offset, both from 1.
    #[inline]
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.0.partition_point(|&start| start <= offset);
        (line as u32, offset - self.0[line - 1] + 1)
    }

    pub fn start(&self, line: u32) -> Option<usize> {
        self.0.get((line as usize).checked_sub(1)?).map(|&start| start as usize)
    }

    /// A line without its ending.
    pub fn get<'t>(&self, text: &'t [u8], line: u32) -> Option<&'t [u8]> {
        let whole = &text[self.start(line)?..self.start(line.saturating_add(1)).unwrap_or(text.len())];
        let whole = whole.strip_suffix(b"\n").unwrap_or(whole);
        Some(whole.strip_suffix(b"\r").unwrap_or(whole))
    }
}

/// The index of the `)` that closes the first of some words, or 0 if that is no parenthesis.
pub fn closing<'w>(words: impl IntoIterator<Item = &'w str>) -> Option<usize> {
    let mut depth = 0;
    words.into_iter().position(|word| {
        depth += i32::from(word == "(") - i32::from(word == ")");
        depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn the_short_way_gives_the_same_tokens(text in "[ \\n\\\\aRu8_1.(,:<\"'/*é\u{a0}]{0,24}") {
            let mut general = Lexer::new(text.as_bytes());
            let expected: Vec<_> = std::iter::from_fn(|| general.any_token()).collect();
            assert_eq!(format!("{:?}", tokens(text.as_bytes())), format!("{expected:?}"));
        }
    }
}
