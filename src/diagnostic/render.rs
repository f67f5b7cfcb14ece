//! Prints diagnostics as clang does, under clang's own options.

use super::{Diagnostic, Location, Warning, count};
use crate::syntax::lexer::{BYTE_ORDER_MARK, Kind, Lexer, Lines};
use crate::syntax::literal;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Ignored,
    Note,
    Remark,
    Warning,
    Error,
}

/// The options of a front-end job that bear on diagnostics.
#[derive(Clone, Default)]
pub struct Style {
    pub colour: bool,
    no_carets: bool,
    pub no_line_numbers: bool,
    no_warnings: bool,
    all_errors: bool,
    /// Zero is no limit.
    pub error_limit: usize,
    /// In CUDA and HIP, `host` or the device's architecture.
    pub side: Option<String>,
    disabled: HashSet<Warning>,
    as_error: HashMap<Warning, bool>,
}

impl Style {
    /// Takes one option into account. Returns whether it is one of ours, which clang must not see.
    pub fn read(&mut self, option: &str) -> bool {
        match option {
            "-fcolor-diagnostics" => self.colour = true,
            "-fno-color-diagnostics" => self.colour = false,
            "-fno-caret-diagnostics" => self.no_carets = true,
            "-fno-diagnostics-show-line-numbers" => self.no_line_numbers = true,
            "-w" => self.no_warnings = true,
            "-Werror" => self.all_errors = true,
            "-Wno-error" => self.all_errors = false,
            "-Wno-everything" => self.disabled.extend(Warning::ALL),
            _ => {}
        }
        let Some(name) = option.strip_prefix("-W") else { return false };
        let (on, name) = name.strip_prefix("no-").map_or((true, name), |name| (false, name));
        let (error, name) = name.strip_prefix("error=").map_or((false, name), |name| (true, name));
        let named: Vec<_> =
            Warning::ALL.into_iter().filter(|warning| name == warning.name() || name == "umlaut").collect();
        for &warning in &named {
            if error {
                self.as_error.insert(warning, on);
            }
            if on {
                self.disabled.remove(&warning);
            } else if !error {
                self.disabled.insert(warning);
            }
        }
        !named.is_empty()
    }

    pub fn level(&self, diagnostic: &Diagnostic) -> Level {
        match diagnostic.warning {
            None => Level::Error,
            Some(warning) if self.no_warnings || self.disabled.contains(&warning) => Level::Ignored,
            Some(warning) if *self.as_error.get(&warning).unwrap_or(&self.all_errors) => Level::Error,
            Some(_) => Level::Warning,
        }
    }

    /// Lines for the end of a file, which make clang report a diagnostic in its place.
    pub fn as_pragma(&self, diagnostic: &Diagnostic) -> Option<String> {
        let kind = match self.level(diagnostic) {
            Level::Ignored => return None,
            Level::Error => "error",
            _ => "warning",
        };
        let Location { file, line, column } = &diagnostic.location;
        let [file, message] =
            [file, &diagnostic.message].map(|text| format!("{:?}", text.replace(char::is_control, " ")));
        // Clang points at the kind, which a splice moves to the right column.
        let (line, gap) = if *line > 1 {
            (line - 1, format!("\\\n{:1$}", "", column.saturating_sub(1) as usize))
        } else {
            (1, String::new())
        };
        Some(format!("\n\n#line {line} {file}\n#pragma GCC {gap}{kind} {message}\n"))
    }
}

/// Each diagnostic once, in source order.
pub fn distinct(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let mut seen = HashSet::new();
    let mut distinct: Vec<_> = diagnostics.iter().filter(|d| seen.insert((&d.location, &d.message))).collect();
    distinct.sort_by_key(|diagnostic| &diagnostic.location);
    distinct
}

/// Renders messages, reading the user's files to quote them.
pub struct Renderer {
    pub style: Style,
    files: HashMap<String, Option<(Vec<u8>, Lines)>>,
    /// Whether clang quotes preprocessed text, rather than files with a few changes.
    pub is_preprocessed: bool,
    pub warnings: usize,
    pub errors: usize,
}

impl Renderer {
    pub fn new(style: Style) -> Self {
        Self { style, files: HashMap::new(), is_preprocessed: false, warnings: 0, errors: 0 }
    }

    /// Supplies the text of a file that cannot be read again, such as standard input.
    pub fn provide(&mut self, name: &str, text: Vec<u8>) {
        let lines = Lines::new(&text);
        self.files.insert(name.into(), Some((text, lines)));
    }

    fn file(&mut self, name: &str) -> Option<&(Vec<u8>, Lines)> {
        let text =
            || Some(std::path::Path::new(name)).filter(|path| path.is_file()).and_then(|path| std::fs::read(path).ok());
        let read = || text().map(|text| (Lines::new(&text), text)).map(|(lines, text)| (text, lines));
        self.files.entry(name.into()).or_insert_with(read).as_ref()
    }

    /// Counts a message, and says whether it is still within `-ferror-limit`.
    pub fn admit(&mut self, level: Level, out: &mut String) -> bool {
        let limit = if self.style.error_limit == 0 { usize::MAX - 1 } else { self.style.error_limit };
        if self.errors > limit {
            return false;
        }
        self.warnings += usize::from(level == Level::Warning);
        self.errors += usize::from(level == Level::Error);
        if self.errors > limit {
            *out += "fatal error: too many errors emitted, stopping now [-ferror-limit=]\n";
        }
        self.errors <= limit
    }

    /// Renders each distinct diagnostic once, in source order.
    pub fn diagnostics(&mut self, diagnostics: &[Diagnostic]) -> String {
        let mut out = String::new();
        for diagnostic in distinct(diagnostics) {
            let level = self.style.level(diagnostic);
            if level == Level::Ignored || !self.admit(level, &mut out) {
                continue;
            }
            let option = match diagnostic.warning {
                Some(warning) if level == Level::Error => format!(" [-Werror,-W{}]", warning.name()),
                Some(warning) => format!(" [-W{}]", warning.name()),
                None => String::new(),
            };
            let inside = diagnostic.string_offset.and_then(|offset| self.inside_string(&diagnostic.location, offset));
            out += &self.message(
                Some(inside.as_ref().unwrap_or(&diagnostic.location)),
                level,
                &(diagnostic.message.clone() + &option),
            );
            for note in &diagnostic.notes {
                out += &self.message(note.location.as_ref(), Level::Note, &note.message);
            }
        }
        out
    }

    /// `2 warnings and 1 error generated.`
    pub fn summary(&self) -> String {
        let parts = [(self.warnings, "warning"), (self.errors, "error")];
        let parts: Vec<_> =
            parts.into_iter().filter(|part| part.0 > 0).map(|(number, noun)| count(number, noun)).collect();
        if parts.is_empty() || self.style.no_carets {
            return String::new();
        }
        let side = self.style.side.as_ref().map_or_else(String::new, |side| format!(" when compiling for {side}"));
        format!("{} generated{side}.\n", parts.join(" and "))
    }

    pub fn message(&mut self, location: Option<&Location>, level: Level, message: &str) -> String {
        let (colour, label) = match level {
            Level::Error => ("0;1;31", "error: "),
            Level::Warning => ("0;1;35", "warning: "),
            Level::Remark => ("0;1;34", "remark: "),
            Level::Note | Level::Ignored => ("0;1;36", "note: "),
        };
        let place = location.map_or_else(String::new, |location| self.paint("1", &format!("{location}: ")));
        let message = if level == Level::Note { message.into() } else { self.paint("1", message) };
        let snippet = location.and_then(|location| self.snippet(location)).unwrap_or_default();
        format!("{place}{}{message}\n{snippet}", self.paint(colour, label))
    }

    fn paint(&self, code: &str, text: &str) -> String {
        if self.style.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }

    /// The first `bytes` of a line of the user's, as clang prints it.
    pub fn line(&mut self, file: &str, line: u32, bytes: usize) -> Option<String> {
        let (text, lines) = self.file(file)?;
        let line = lines.get(text, line)?;
        let line = &line[..bytes.min(line.len())];
        let (mut shown, mut width) = (String::new(), 0);
        for chunk in line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).utf8_chunks() {
            for character in chunk.valid().chars() {
                let repeat = if character == '\t' { 8 - width % 8 } else { 1 };
                shown.extend(std::iter::repeat_n(if character.is_control() { ' ' } else { character }, repeat));
                width += repeat;
            }
            chunk.invalid().iter().for_each(|byte| _ = write!(shown, "<{byte:02X}>"));
            width += 4 * chunk.invalid().len();
        }
        Some(shown)
    }

    pub fn snippet(&mut self, location: &Location) -> Option<String> {
        if self.style.no_carets {
            return None;
        }
        let line = self.line(&location.file, location.line, usize::MAX)?;
        let indent =
            self.line(&location.file, location.line, location.column.saturating_sub(1) as usize)?.chars().count();
        let number = format!("{:5}", location.line);
        let (gutter, caret) = (" ".repeat(number.len()), self.paint("0;1;32", &format!("{}^", " ".repeat(indent))));
        if self.style.no_line_numbers {
            return Some(format!("{line}\n{caret}\n"));
        }
        Some(format!("{number} | {line}\n{gutter} | {caret}\n"))
    }

    /// The tokens from a location on, with the file that they are in.
    fn tokens_from(&mut self, location: &Location) -> Option<(Lexer<'_>, &[u8], &Lines)> {
        let (text, lines) = self.file(&location.file)?;
        let start = (lines.start(location.line)? + location.column.saturating_sub(1) as usize).min(text.len());
        Some((Lexer::at(text, start), text, lines))
    }

    /// Finds a token among the arguments of the name at `location`.
    pub fn in_arguments(&mut self, location: &Location, word: &[u8]) -> Option<Location> {
        let (tokens, text, lines) = self.tokens_from(location)?;
        let mut depth = 0;
        let mut inside = tokens.skip(1).take_while(|token| {
            depth += i32::from(token.of(text) == b"(") - i32::from(token.of(text) == b")");
            depth > 0
        });
        let (line, column) =
            lines.position(inside.find(|token| token.of(text) == word && !matches!(word, b"(" | b","))?.start);
        Some(Location { file: location.file.clone(), line, column })
    }

    /// Finds byte `offset` of the string that is the argument of the name at `location`.
    fn inside_string(&mut self, location: &Location, offset: usize) -> Option<Location> {
        let (tokens, text, lines) = self.tokens_from(location)?;
        let literals = tokens.skip(2).take_while(|token| token.kind == Kind::Literal);
        let mut offsets = literals.flat_map(|token| {
            literal::contents(token.of(text)).into_iter().map(move |(_, at)| token.start + at as u32)
        });
        let (line, column) = lines.position(offsets.nth(offset)?);
        Some(Location { file: location.file.clone(), line, column })
    }
}
