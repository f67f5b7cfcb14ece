//! C string literals, to and from bytes.

use super::lexer::{Kind, Lexer};
use std::fmt::Write;

/// A C literal for `bytes`, on one line and in ASCII. `?` is escaped because of trigraphs.
pub fn quote(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b'"' | b'\\' | b'?' => text.extend(['\\', byte as char]),
            b' '..=b'~' => text.push(byte as char),
            _ => _ = write!(text, "\\{byte:03o}"),
        }
    }
    text + "\""
}

/// The bytes that a string literal stands for, each with its offset in the literal.
pub fn contents(literal: &[u8]) -> Vec<(u8, usize)> {
    let Some(quote) = memchr::memchr(b'"', literal) else { return Vec::new() };
    if literal[..quote].ends_with(b"R") {
        let open = memchr::memchr(b'(', literal).unwrap_or(quote);
        let close = literal.len().saturating_sub(open - quote + 1);
        return (open + 1..close)
            .filter(|&at| !literal[at..].starts_with(b"\r\n"))
            .map(|at| (literal[at], at))
            .collect();
    }
    let mut bytes = Vec::new();
    let mut at = quote + 1;
    while at + 1 < literal.len() {
        let digits = |from: usize, radix: u32, most: usize| {
            let digits = literal[from..].iter().take(most).map_while(|&byte| (byte as char).to_digit(radix));
            digits.fold((0u8, from - at), |(value, length), digit| {
                (value.wrapping_mul(radix as u8) + digit as u8, length + 1)
            })
        };
        let (byte, length) = match (literal[at], literal[at + 1]) {
            (b'\\', b'0'..=b'7') => digits(at + 1, 8, 3),
            (b'\\', b'x') => digits(at + 2, 16, 2),
            (b'\\', b'n') => (b'\n', 2),
            (b'\\', b't') => (b'\t', 2),
            (b'\\', b'r') => (b'\r', 2),
            (b'\\', other) => (other, 2),
            (plain, _) => (plain, 1),
        };
        bytes.push((byte, at));
        at += length;
    }
    bytes
}

pub fn unquote(literal: &[u8]) -> Vec<u8> {
    // A preprocessed unit has thousands of line markers, and hardly any has an escape.
    if let [b'"', inside @ .., _] = literal
        && !inside.contains(&b'\\')
    {
        return inside.into();
    }
    contents(literal).into_iter().map(|(byte, _)| byte).collect()
}

/// The same tokens as `code`, on one line and in UTF-8, as a macro's body must be.
pub fn one_line(code: &[u8]) -> String {
    let mut text = String::new();
    let mut previous_end = None;
    for token in Lexer::at(code, 0) {
        if previous_end.replace(token.end).is_some_and(|end| end != token.start) {
            text.push(' ');
        }
        let spelling = token.of(code);
        let prefix = &spelling[..memchr::memchr2(b'"', b'\'', spelling).unwrap_or(0)];
        if token.kind == Kind::Literal && prefix.ends_with(b"R") && spelling.contains(&b'\n') {
            text += &String::from_utf8_lossy(&prefix[..prefix.len() - 1]);
            text += &quote(&unquote(spelling));
            continue;
        }
        for chunk in spelling.utf8_chunks() {
            text += chunk.valid();
            chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\{byte:03o}"));
        }
    }
    text
}
