//! Prints diagnostics as clang does, under clang's own options.

use super::{Diagnostic, Location, Warning, count};
use crate::syntax::lexer::{BYTE_ORDER_MARK, Kind, Lexer, Lines, MAX_BYTES};
use crate::syntax::literal;
use crate::vfs::Overlays;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

/// Clang quotes no line that has more bytes than this.
const LONGEST_LINE: usize = 4096;

/// How many bytes of a long line a message quotes.
const WINDOW: usize = 240;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Ignored,
    Note,
    Remark,
    Warning,
    Error,
}

/// How a place is written, by `-fdiagnostics-format`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Clang,
    Msvc,
    Vi,
    Sarif,
}

/// The options of a front-end job that bear on diagnostics.
#[derive(Clone, Default)]
pub struct Style {
    pub colour: bool,
    pub format: Format,
    no_columns: bool,
    no_places: bool,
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
            "-fno-show-column" => self.no_columns = true,
            "-fno-show-source-location" => self.no_places = true,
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

    pub fn place(&self, Location { file, line, column }: &Location) -> String {
        let column = |separator: char| if self.no_columns { String::new() } else { format!("{separator}{column}") };
        match self.format {
            Format::Clang | Format::Sarif => format!("{file}:{line}{}", column(':')),
            Format::Msvc => format!("{file}({line}{})", column(',')),
            Format::Vi => format!("{file} +{line}{}", column(':')),
        }
    }

    pub fn level(&self, diagnostic: &Diagnostic) -> Level {
        match diagnostic.warning {
            None => Level::Error,
            Some(warning) if self.no_warnings || self.disabled.contains(&warning) => Level::Ignored,
            Some(warning) if self.as_error.get(&warning) == Some(&true) => Level::Error,
            Some(Warning::Untested) => Level::Warning,
            Some(warning) if self.all_errors && !self.as_error.contains_key(&warning) => Level::Error,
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

/// The bytes of a line to quote around `caret`. No character is cut in two.
fn window(line: &[u8], caret: usize) -> Range<usize> {
    let mut start = caret.saturating_sub(WINDOW / 2).min(line.len().saturating_sub(WINDOW));
    let mut end = line.len().min(start + WINDOW);
    let is_inside_character = |at: usize| at > 0 && line.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
    while start < caret && is_inside_character(start) {
        start += 1;
    }
    while end > caret && is_inside_character(end) {
        end -= 1;
    }
    start..end
}

/// Text with its tabs expanded, and with `<E9>` for a byte that is not UTF-8.
fn printable(line: &[u8]) -> String {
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
    shown
}

/// Renders messages, reading the user's files to quote them.
pub struct Renderer {
    pub style: Style,
    files: HashMap<String, Option<(Vec<u8>, Lines)>>,
    /// Whether clang quotes preprocessed text, rather than files with a few changes.
    pub is_preprocessed: bool,
    pub overlays: Rc<Overlays>,
    pub warnings: usize,
    pub errors: usize,
}

impl Renderer {
    pub fn new(style: Style) -> Self {
        Self { style, files: HashMap::new(), is_preprocessed: false, overlays: Rc::default(), warnings: 0, errors: 0 }
    }

    /// Supplies the text of a file that cannot be read again, such as standard input.
    pub fn provide(&mut self, name: &str, text: Vec<u8>) {
        let lines = Lines::new(&text);
        self.files.insert(name.into(), Some((text, lines)));
    }

    fn file(&mut self, name: &str) -> Option<&(Vec<u8>, Lines)> {
        if !self.files.contains_key(name) {
            let path = self.overlays.locate(name.as_ref());
            let is_source = path.metadata().is_ok_and(|about| about.is_file() && about.len() < MAX_BYTES as u64);
            self.files.insert(name.into(), None);
            if is_source && let Ok(text) = std::fs::read(path) {
                self.provide(name, text);
            }
        }
        self.files[name].as_ref()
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
        let place = location.filter(|_| !self.style.no_places);
        let place = place.map_or_else(String::new, |place| self.paint("1", &(self.style.place(place) + ": ")));
        let message = if level == Level::Note { message.into() } else { self.paint("1", message) };
        let snippet = location.and_then(|location| self.snippet(location)).unwrap_or_default();
        format!("{place}{}{message}\n{snippet}", self.paint(colour, label))
    }

    fn paint(&self, code: &str, text: &str) -> String {
        if self.style.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }

    pub(super) fn raw_line(&mut self, file: &str, line: u32) -> Option<&[u8]> {
        let (text, lines) = self.file(file)?;
        lines.get(text, line)
    }

    /// The first `bytes` of a line of the user's, as clang prints it. `None` if it is too long for clang to print.
    pub fn line(&mut self, file: &str, line: u32, bytes: usize) -> Option<String> {
        let line = self.raw_line(file, line).filter(|line| line.len() <= LONGEST_LINE)?;
        Some(printable(&line[..bytes.min(line.len())]))
    }

    /// The line of a location, or a window of it if it is long, with a caret below.
    pub fn snippet(&mut self, location: &Location) -> Option<String> {
        if self.style.no_carets {
            return None;
        }
        let whole = self.raw_line(&location.file, location.line)?;
        let caret = whole.len().min(location.column.saturating_sub(1) as usize);
        let shown = window(whole, caret);
        let [before, after] = [shown.start > 0, shown.end < whole.len()].map(|is_cut| if is_cut { "..." } else { "" });
        let line = format!("{before}{}{after}", printable(&whole[shown.clone()]));
        let indent = before.len() + printable(&whole[shown.start..caret]).chars().count();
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
