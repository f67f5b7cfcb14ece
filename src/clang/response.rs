//! Response files, read as clang's driver reads them.

use super::{Context, Result};
use crate::syntax::lexer::BYTE_ORDER_MARK;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

/// Response files that nest deeper than this include each other.
const MAX_NESTING: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Posix,
    Windows,
}

impl Quoting {
    /// The quoting that clang chooses by its own name and its command line, before it opens any response file.
    pub fn of(program: &Path, line: &[OsString]) -> Self {
        let last = |option: &str| line.iter().rev().find_map(|word| word.to_str()?.strip_prefix(option));
        let is_cl = match last("--driver-mode=") {
            Some(mode) => mode == "cl",
            None => program.file_name().unwrap_or_default().to_string_lossy().contains("clang-cl"),
        };
        match last("--rsp-quoting=") {
            Some("windows") => Self::Windows,
            None if is_cl => Self::Windows,
            _ => Self::Posix,
        }
    }

    /// A response file that holds `arguments`.
    pub fn write(self, arguments: &[OsString]) -> Vec<u8> {
        let mut text = Vec::new();
        for argument in arguments {
            text.push(b'"');
            for (at, &byte) in argument.as_bytes().iter().enumerate() {
                // On Windows a backslash is special only in a run that ends at a quote, such as the closing one.
                let ends_at_quote =
                    || argument.as_bytes()[at..].iter().find(|&&it| it != b'\\').is_none_or(|&it| it == b'"');
                if byte == b'"' || byte == b'\\' && (self == Self::Posix || ends_at_quote()) {
                    text.push(b'\\');
                }
                text.push(byte);
            }
            // In clang-cl, the end of a line would end `/link`.
            text.extend(b"\" ");
        }
        text
    }
}

/// Puts the contents of each `@file` in its place. Like clang, leaves `@name` as it is if there is no such file.
pub fn expand(line: Vec<OsString>, quoting: Quoting) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for argument in line {
        expand_one(argument, quoting, 0, &mut expanded)?;
    }
    Ok(expanded)
}

fn expand_one(argument: OsString, quoting: Quoting, depth: usize, out: &mut Vec<OsString>) -> Result<()> {
    let file = argument.as_bytes().strip_prefix(b"@").map(|name| Path::new(OsStr::from_bytes(name)));
    let Some(file) = file.filter(|file| file.exists()) else {
        out.push(argument);
        return Ok(());
    };
    if depth == MAX_NESTING {
        return Err(format!("recursive expansion of: '{}'", file.display()).into());
    }
    let bytes = std::fs::read(file).cannot("read", file)?;
    let text = decode(bytes).ok_or("it starts as UTF-16, but is not").cannot("read", file)?;
    let words = match quoting {
        Quoting::Posix => split_posix(&text),
        Quoting::Windows => split_windows(&text),
    };
    for mut word in words {
        // Clang keeps each as a C string.
        word.truncate(memchr::memchr(0, &word).unwrap_or(word.len()));
        expand_one(OsString::from_vec(word), quoting, depth + 1, out)?;
    }
    Ok(())
}

/// Clang takes UTF-16 after a byte order mark, and any other file as the bytes that it has.
fn decode(bytes: Vec<u8>) -> Option<Vec<u8>> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return Some(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes).into()),
    };
    let (pairs, []) = bytes[2..].as_chunks() else { return None };
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok().map(String::into_bytes)
}

/// These are not a shell's rules: a backslash escapes within any quotes, and `""` is no argument.
fn split_posix(text: &[u8]) -> Vec<Vec<u8>> {
    let (mut words, mut word, mut quote) = (Vec::new(), Vec::new(), None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word.push(bytes.next().unwrap_or(byte)),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            b' ' | b'\t' | b'\r' | b'\n' if quote.is_none() => words.push(std::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// Backslashes count only before a quote, where each pair gives one and an odd one escapes the quote. Within quotes,
/// `""` gives a quote too.
fn split_windows(mut text: &[u8]) -> Vec<Vec<u8>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<Vec<u8>>, false);
    while let Some(&byte) = text.first() {
        if !is_quoted && matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | 0) {
            words.extend(word.take());
            text = &text[1..];
            continue;
        }
        let word = word.get_or_insert_default();
        let backslashes = text.iter().take_while(|&&byte| byte == b'\\').count();
        let mut length = backslashes.max(1);
        if text.get(backslashes) != Some(&b'"') {
            word.extend_from_slice(&text[..length]);
        } else if backslashes > 0 {
            word.extend_from_slice(&text[..backslashes / 2]);
            if backslashes % 2 == 1 {
                word.push(b'"');
                length += 1;
            }
        } else if is_quoted && text.starts_with(b"\"\"") {
            word.push(b'"');
            length = 2;
        } else {
            is_quoted = !is_quoted;
        }
        text = &text[length..];
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn what_is_written_is_read_back(words in proptest::collection::vec("[a \\\\\"'\n]{1,8}", 0..4)) {
            let arguments: Vec<_> = words.iter().map(OsString::from).collect();
            let bytes: Vec<_> = words.into_iter().map(String::into_bytes).collect();
            assert_eq!(split_posix(&Quoting::Posix.write(&arguments)), bytes);
            assert_eq!(split_windows(&Quoting::Windows.write(&arguments)), bytes);
        }
    }
}
