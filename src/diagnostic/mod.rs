//! Errors and warnings as data, and their rendering in clang's format.

pub(crate) mod back_end;
pub(crate) mod clang_output;
pub(crate) mod pragmas;
pub(crate) mod render;
pub(crate) mod sarif;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use std::fmt;

/// An absolute path, as editors and SARIF name a file.
pub(crate) fn file_uri(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    format!("file://{}", utf8_percent_encode(path, ESCAPED))
}

/// A place in the user's source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The file, spelled as clang spells it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

impl Location {
    /// With the whole path of a file whose name starts from a folder.
    pub(crate) fn within(&self, folder: &std::path::Path) -> Self {
        let path = folder.join(&self.file);
        path.canonicalize().map_or_else(|_| self.clone(), |real| Self { file: real.to_string_lossy().into(), ..*self })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A family of warnings, which `-W` options control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// A directive reached no instruction, or cannot reach the output.
    Unapplied,
    /// A directive landed, but is known to do nothing without another one.
    Inert,
    /// The clang is newer than any that umlaut knows. `-Werror` alone leaves this a warning.
    Untested,
    /// `-Wumlaut-vendor`: a header's own warning.
    Vendor,
    /// The body of a function plainly breaks a promise that is made of it.
    Contradicted,
}

impl Warning {
    pub(crate) const ALL: [Self; 5] = [Self::Unapplied, Self::Inert, Self::Untested, Self::Vendor, Self::Contradicted];

    /// The name that follows `-W`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unapplied => "umlaut-unapplied",
            Self::Inert => "umlaut-inert",
            Self::Untested => "umlaut-untested",
            Self::Vendor => "umlaut-vendor",
            Self::Contradicted => "umlaut-contradicted",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Note {
    pub location: Option<Location>,
    pub message: String,
}

const IN_DEFINITION: &str = "in the definition of '";

impl Note {
    /// Says that a directive came out of the attribute or pragma of this name.
    pub fn in_definition(location: Option<Location>, name: impl fmt::Display) -> Self {
        Self { location, message: format!("{IN_DEFINITION}{name}'") }
    }

    pub fn definition(&self) -> Option<&str> {
        self.message.strip_prefix(IN_DEFINITION)?.strip_suffix('\'')
    }
}

/// An error or a warning at a place in the user's source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub(crate) warning: Option<Warning>,
    pub(crate) location: Location,
    /// An offset into the first string literal after `location`, where the fault lies.
    pub(crate) string_offset: Option<usize>,
    pub(crate) message: String,
    pub(crate) notes: Vec<Note>,
}

impl Diagnostic {
    pub(crate) fn error(location: &Location, message: impl Into<String>) -> Self {
        Self {
            warning: None,
            location: location.clone(),
            string_offset: None,
            message: message.into(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn with_note(mut self, location: Option<&Location>, message: impl Into<String>) -> Self {
        self.notes.push(Note { location: location.cloned(), message: message.into() });
        self
    }

    /// The family of a warning; `None` for an error.
    pub fn warning(&self) -> Option<Warning> {
        self.warning
    }

    /// Where it points.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What it says, without its notes.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Where a directive was written: the use, then the macros and definitions that it came out of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub location: Location,
    pub notes: Vec<Note>,
}

impl Origin {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { notes: self.notes.clone(), ..Diagnostic::error(&self.location, message) }
    }

    pub fn warning(&self, warning: Warning, message: impl Into<String>) -> Diagnostic {
        Diagnostic { warning: Some(warning), ..self.error(message) }
    }
}

/// The candidate that `name` is most likely a typo of.
pub(crate) fn nearest<'c>(
    name: &str,
    candidates: impl IntoIterator<Item = &'c str>,
    most_edits: usize,
) -> Option<&'c str> {
    // An edit takes away at most one letter, and brings at most one. That is far quicker to test than the distance.
    let letters = |text: &str| text.bytes().fold(0u128, |set, byte| set | 1 << (byte % 128));
    let own = letters(name);
    let close = candidates.into_iter().filter(|candidate| {
        candidate.len().abs_diff(name.len()) <= most_edits
            && (letters(candidate) ^ own).count_ones() as usize <= 2 * most_edits
    });
    let ranked = close.map(|candidate| (strsim::osa_distance(name, candidate), candidate));
    ranked.min().filter(|&(edits, _)| edits <= most_edits).map(|(_, candidate)| candidate)
}

/// `; did you mean 'x'?`, or nothing.
pub(crate) fn suggestion(name: Option<&str>) -> String {
    name.map_or_else(String::new, |name| format!("; did you mean '{name}'?"))
}

/// `1 thing`, `2 things`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
