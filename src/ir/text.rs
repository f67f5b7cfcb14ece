//! IR as text.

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
    // LLVM takes the prefix for granted.
    if name.starts_with("llvm.") {
        ffi!(inkwell::llvm_sys::core::LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()))
    } else {
        0
    }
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
