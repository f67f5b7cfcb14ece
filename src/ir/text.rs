//! IR as text.

use crate::llvm;
use crate::release::Feature;
use inkwell::llvm_sys::core::LLVMLookupIntrinsicID;
use std::collections::HashSet;
use std::fmt::Write;

/// A string of the IR, with its quotes.
pub fn quote(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => text.push(byte as char),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

/// Zero for a name that is no intrinsic's. Overload suffixes are allowed.
pub fn intrinsic_id(name: &str) -> u32 {
    // SAFETY: the name has that many bytes, and the prefix that LLVM takes for granted.
    if name.starts_with("llvm.") { unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) } } else { 0 }
}

/// Whether a name is an intrinsic's, or that of one of its overloads.
pub fn is_intrinsic(name: &str) -> bool {
    // LLVM takes anything after an overloaded intrinsic's name for the types, even the rest of a newer one's name.
    let is_type = |part: &str| {
        let kind = part.trim_end_matches(|next: char| next.is_ascii_digit());
        matches!(kind, "i" | "f" | "bf" | "p" | "ppcf") && kind != part
            || part.trim_start_matches("nx").strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let id = intrinsic_id(name);
    match name.rsplit_once('.') {
        Some((shorter, last)) if id != 0 && intrinsic_id(shorter) == id => is_type(last) && is_intrinsic(shorter),
        _ => id != 0,
    }
}

/// IR text in which each call of an overloaded intrinsic has a name of its own, if this release's parser needs that. It
/// then corrects the names by the types.
pub fn with_overloads_apart(text: &str) -> String {
    if llvm::release().has(Feature::OverloadsByCall) {
        return text.into();
    }
    let mut parts = text.split("@llvm.");
    let mut apart = parts.next().unwrap_or_default().to_owned();
    let mut is_called = HashSet::new();
    for (index, part) in parts.enumerate() {
        let (rest, tail) = part.split_at(
            part.find(|next: char| !next.is_ascii_alphanumeric() && !"._".contains(next)).unwrap_or(part.len()),
        );
        let (name, line) = (format!("llvm.{rest}"), apart.rsplit('\n').next().unwrap_or_default());
        let is_in_string = line.matches('"').count() % 2 == 1;
        let is_overloaded = intrinsic_id(&name) != 0 && intrinsic_id(&format!("{name}.0")) == intrinsic_id(&name);
        // The first call keeps its name, and so do a declaration and a string.
        let is_plain_call = is_overloaded && !is_in_string && !line.trim_start().starts_with("declare ");
        let is_again = is_plain_call && !is_called.insert(rest);
        _ = if is_again { write!(apart, "@{name}.{index}{tail}") } else { write!(apart, "@{name}{tail}") };
    }
    apart
}

/// What the parser says of the text given to [`super::Module::parse_beside`].
pub struct ParseError {
    /// From 0.
    pub line: usize,
    /// From 0.
    pub column: usize,
    pub message: String,
}

impl ParseError {
    pub fn read(report: &str) -> Self {
        let first = report.lines().next().unwrap_or_default();
        let (place, message) = first.split_once("error: ").unwrap_or(("", first));
        let mut numbers = place.split(':').filter_map(|part| part.parse::<usize>().ok());
        let (line, column) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        Self { line: line.saturating_sub(2), column: column.saturating_sub(1), message: message.into() }
    }
}
