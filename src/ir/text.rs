//! IR as text.

use super::{Module, Value};
use std::collections::HashMap;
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

/// The text of each instruction and global of a module. To print only one, LLVM would number all the module's values.
pub struct Listing<'c>(HashMap<Value<'c>, String>);

impl<'c> Listing<'c> {
    pub fn new(module: &Module<'c>) -> Self {
        let (mut variables, mut functions) = (module.variables().into_iter(), module.functions().into_iter());
        let mut instructions = module.instructions();
        let (mut lines, mut last) = (HashMap::<_, String>::new(), None);
        for line in module.text().lines() {
            let text = line.trim();
            // An `invoke`, a `switch` and a `landingpad` go on, further indented.
            if line.starts_with("   ") || line.starts_with("  ]") {
                if let Some(start) = last.and_then(|last| lines.get_mut(&last)).filter(|_| !text.starts_with("#dbg_")) {
                    start.extend([" ", text]);
                }
                continue;
            }
            last = match line.split(' ').next() {
                Some("define" | "declare") => functions.next(),
                _ if line.starts_with("  ") => instructions.next(),
                _ if line.starts_with('@') => variables.next(),
                _ => None,
            };
            lines.extend(last.map(|value| (value, text.trim_end_matches(" {").into())));
        }
        Self(lines)
    }

    /// On one line. For a function, that is its head.
    pub fn line(&self, value: Value<'c>) -> &str {
        self.0.get(&value).map_or("", String::as_str)
    }
}
