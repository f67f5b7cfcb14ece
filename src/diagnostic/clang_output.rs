//! Makes what clang says about rewritten files read as if it had compiled the user's own.
//!
//! The rewriter keeps lines and columns, so locations are right already. What is wrong is the quoted text, the
//! notes about our macros, and the repeats that come of writing each argument several times.

use super::render::{Level, Renderer};
use super::{Location, Origin};
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::literal::unquote;
use indexmap::IndexMap;
use std::collections::HashSet;

const RESET: &str = "\x1b[0m";

/// One message of clang's, with the lines that belong to it.
pub struct Message<'t> {
    /// `In file included from …` lines.
    pub includes: Vec<&'t str>,
    pub header: &'t str,
    pub location: Option<Location>,
    /// `None` for a line that is no diagnostic.
    pub level: Option<Level>,
    pub text: String,
    pub snippet: Vec<&'t str>,
}

impl Message<'_> {
    pub fn verbatim(&self) -> String {
        self.includes.iter().chain([&self.header]).chain(&self.snippet).flat_map(|line| [line, "\n"]).collect()
    }
}

pub fn without_colour(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let first = parts.next().unwrap_or_default();
    std::iter::once(first).chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest))).collect()
}

/// Reads `file:line:column`, or what `-fdiagnostics-format` makes of it: `file(line,column)` and `file +line:column`.
pub fn parse_location(place: &str) -> Option<Location> {
    let ((file, line), column) = match place.strip_suffix(')') {
        Some(place) => {
            let (rest, column) = place.rsplit_once(',')?;
            (rest.rsplit_once('(')?, column)
        }
        None => {
            let (rest, column) = place.rsplit_once(':')?;
            let vi = rest.rsplit_once(" +").filter(|(_, line)| line.parse::<u32>().is_ok());
            (vi.or_else(|| rest.rsplit_once(':'))?, column)
        }
    };
    Some(Location { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
}

fn parse_header(plain: &str) -> Option<(Option<Location>, Level, &str)> {
    let labels = [
        ("fatal error: ", Level::Error),
        ("error: ", Level::Error),
        ("warning: ", Level::Warning),
        ("remark: ", Level::Remark),
        ("note: ", Level::Note),
    ];
    let found = labels.into_iter().filter_map(|(label, level)| Some((plain.find(label)?, label, level)));
    let (at, label, level) = found.min_by_key(|found| found.0)?;
    let place = if at == 0 { "" } else { plain[..at].strip_suffix(": ")? };
    Some((parse_location(place), level, &plain[at + label.len()..]))
}

/// Splits clang's output into messages, leaving out its closing count.
pub fn messages(output: &str) -> Vec<Message<'_>> {
    let mut messages: Vec<Message> = Vec::new();
    let mut includes = Vec::new();
    for line in output.lines() {
        let plain = without_colour(line);
        let counts =
            plain.starts_with(|c: char| c.is_ascii_digit()) && plain.contains(" generated") && plain.ends_with('.');
        if counts || (plain.is_empty() && !line.is_empty()) {
            continue;
        }
        let quoted = quoted_line(&plain).is_some();
        match (parse_header(&plain).filter(|_| !quoted), messages.last_mut()) {
            _ if plain.starts_with("In file included from ") => includes.push(line),
            (None, Some(last))
                if last.level.is_some() && (quoted || last.location.is_some() || plain.starts_with([' ', '\t'])) =>
            {
                last.snippet.push(line);
            }
            (header, _) => {
                let (location, level, text) =
                    header.map_or((None, None, ""), |(at, level, text)| (at, Some(level), text));
                let includes = std::mem::take(&mut includes);
                messages.push(Message {
                    includes,
                    header: line,
                    location,
                    level,
                    text: text.into(),
                    snippet: Vec::new(),
                });
            }
        }
    }
    messages
}

/// Splits `  12 | text`. A caret line has no number.
fn quoted_line(plain: &str) -> Option<(Option<u32>, &str)> {
    let (gutter, text) = plain.split_once(" |")?;
    let number = if gutter.trim().is_empty() { None } else { Some(gutter.trim().parse().ok()?) };
    Some((number, text.strip_prefix(' ').unwrap_or(text)))
}

type FindOrigin<'f> = dyn Fn(&[u8]) -> Option<Origin> + 'f;

/// What it takes to recognise carriers in messages.
pub struct Carriers<'c> {
    /// The bodies of the macros that hold them.
    pub macros: &'c IndexMap<String, String>,
    /// Where the directive was written whose tag a string is.
    pub origin: Box<FindOrigin<'c>>,
}

impl Carriers<'_> {
    /// The macro of ours that a note is about.
    fn macro_of<'m>(&self, note: &'m Message) -> Option<&'m str> {
        note.text.strip_prefix("expanded from macro '")?.strip_suffix('\'').filter(|name| is_carrier_macro(name))
    }

    /// For a message about a directive's argument, the directive and the token at fault. `next` is the message after it.
    fn directive(&self, message: &Message, next: Option<&Message>) -> Option<(Origin, Vec<u8>)> {
        let (code, column) = match next.and_then(|note| Some((self.macro_of(note)?, note.location.as_ref()?))) {
            Some((name, at)) => (format!("#define {name} {}", self.macros.get(name)?), at.column),
            None => {
                (quoted_line(&without_colour(message.snippet.first()?))?.1.into(), message.location.as_ref()?.column)
            }
        };
        let code = code.as_bytes();
        let (mut origin, mut depth, mut word) = (None, None, &b""[..]);
        for token in Lexer::new(code).take_while(|token| token.start < column) {
            word = token.of(code);
            match word {
                b"__annotate__" => depth = Some(0),
                b"(" => depth = depth.map(|depth| depth + 1),
                b")" => depth = depth.map(|depth| depth - 1).filter(|&depth| depth > 0),
                _ if token.kind == Kind::Literal => origin = (self.origin)(&unquote(word)).or(origin),
                _ => {}
            }
        }
        depth.and(origin).map(|origin| (origin, word.into()))
    }

    /// The same, as the place where the user wrote that token.
    fn argument(&self, message: &Message, next: Option<&Message>, renderer: &mut Renderer) -> Option<Origin> {
        let (origin, word) = self.directive(message, next)?;
        // A token that the use does not have comes out of a macro or a definition, which the notes show.
        Some(
            renderer
                .in_arguments(&origin.location, &word)
                .map_or(origin, |location| Origin { location, notes: Vec::new() }),
        )
    }
}

/// The lines of the directives that a front end's errors are about. `None` if one is about anything else.
pub fn failed_directives(output: &str, carriers: &Carriers) -> Option<Vec<Location>> {
    let messages = messages(output);
    let errors = groups(&messages).filter(|group| group[0].level == Some(Level::Error));
    let line = |group: &[Message]| match carriers.directive(&group[0], group.get(1)) {
        Some((origin, _)) => Some(origin.location),
        None => group[0].location.clone().filter(|_| group.iter().any(|note| carriers.macro_of(note).is_some())),
    };
    errors.map(line).collect()
}

/// Corrects a front end's messages.
pub fn front_end(output: &str, renderer: &mut Renderer, carriers: &Carriers) -> String {
    let messages = messages(output);
    let mut out = String::new();
    let mut seen = HashSet::new();
    for group in groups(&messages) {
        let (first, level) = (&group[0], group[0].level.unwrap_or(Level::Ignored));
        let not_constant = first.text.contains("annotate") && first.text.ends_with("to be a constant expression");
        let text = if not_constant { "the arguments of a directive must be constant expressions" } else { &first.text };
        let argument = carriers.argument(first, group.get(1), renderer);
        let may_repeat =
            argument.is_some() || not_constant || group.iter().any(|note| carriers.macro_of(note).is_some());
        let place = argument.as_ref().map(|origin| origin.location.clone()).or(first.location.clone());
        if may_repeat && !seen.insert((place.clone(), text.to_owned())) || !renderer.admit(level, &mut out) {
            continue;
        }
        out += &match argument.is_some() || not_constant {
            true => renderer.message(place.as_ref(), level, text),
            false => requote(first, renderer),
        };
        for note in argument.iter().flat_map(|origin| &origin.notes) {
            out += &renderer.message(note.location.as_ref(), Level::Note, &note.message);
        }
        for (index, note) in group.iter().enumerate().skip(1).filter(|(_, note)| carriers.macro_of(note).is_none()) {
            out += &match carriers.argument(note, group.get(index + 1), renderer) {
                Some(origin) => renderer.message(Some(&origin.location), Level::Note, &note.text),
                None => requote(note, renderer),
            };
        }
    }
    // Clang ends the colour of a caret line on the next line, which for the last is the count.
    out + if output.lines().last().is_some_and(|count| count.starts_with(RESET)) { RESET } else { "" }
}

/// The messages of two runs over the same source, less those of the first that the second repeats.
pub fn merged(first: &str, second: &str) -> String {
    let repeated: HashSet<_> =
        messages(second).into_iter().map(|message| (message.location.map(|at| at.line), message.text)).collect();
    let first = messages(first);
    let is_new =
        |group: &&[Message]| !repeated.contains(&(group[0].location.as_ref().map(|at| at.line), group[0].text.clone()));
    groups(&first).filter(is_new).flatten().map(Message::verbatim).collect::<String>() + second
}

/// Each message with its notes.
pub fn groups<'m, 't>(messages: &'m [Message<'t>]) -> impl Iterator<Item = &'m [Message<'t>]> {
    messages.chunk_by(|_, next| next.level == Some(Level::Note))
}

/// Replaces a quotation that is not the user's text.
pub fn requote(message: &Message, renderer: &mut Renderer) -> String {
    let Some(location) = &message.location else { return message.verbatim() };
    let plain: Vec<_> = message.snippet.iter().map(|line| without_colour(line)).collect();
    let quoted: Vec<_> = match renderer.style.no_line_numbers {
        true => plain.iter().take(1).map(|line| (location.line, line.as_str())).collect(),
        false => plain.iter().filter_map(|line| quoted_line(line)).filter_map(|(at, text)| Some((at?, text))).collect(),
    };
    let is_preprocessed = renderer.is_preprocessed;
    let mut own = |line: u32| renderer.line(&location.file, line, usize::MAX);
    let is_stale = |&(line, text): &(u32, &str)| match own(line) {
        Some(own) if own.trim_end() == text.trim_end() => false,
        // Under the user's own `#line`, a quotation rightly differs from the line of that number.
        Some(own) => is_preprocessed || has_our_names(text) || is_part_of(text, &own),
        None => has_our_names(text),
    };
    if !quoted.iter().any(is_stale) {
        return message.verbatim();
    }
    let written = own(location.line).unwrap_or_default();
    let compiled = quoted.iter().find(|quoted| quoted.0 == location.line).map_or("", |quoted| quoted.1);
    // With a tab or a wide character, a column of the quotation is not one of the file.
    let mut is_plain = |bytes: usize| {
        renderer
            .line(&location.file, location.line, bytes)
            .is_some_and(|start| start.is_ascii() && start.len() == bytes)
    };
    let column = matching_column(compiled, location.column, &written).filter(|&column| is_plain(column as usize - 1));
    let moved = Location { column: column.unwrap_or(location.column), ..location.clone() };
    let header = message.header.replacen(&renderer.style.place(location), &renderer.style.place(&moved), 1);
    let head: String = message.includes.iter().chain([&header.as_str()]).flat_map(|line| [line, "\n"]).collect();
    match (&quoted[..], plain[0].strip_suffix(compiled)) {
        // The ranges and hints below the line still fit.
        ([_], Some(gutter)) if column == Some(location.column) => {
            let below: String = message.snippet[1..].iter().flat_map(|line| [line, "\n"]).collect();
            format!("{head}{gutter}{written}\n{below}")
        }
        _ => head + &renderer.snippet(&moved).unwrap_or_default(),
    }
}

/// Whether a name is that of a macro which holds carriers, of this run or of a precompiled file's.
pub fn is_carrier_macro(name: &str) -> bool {
    name.len() == 8 && name.starts_with("_U")
}

fn words(line: &str) -> impl Iterator<Item = &[u8]> {
    Lexer::new(line.as_bytes()).map(|token| token.of(line.as_bytes()))
}

fn has_our_names(line: &str) -> bool {
    let is_ours = |word: &str| is_carrier_macro(word) || word == "__annotate__" || word.starts_with("__has_umlaut_");
    line.starts_with("#line ") || words(line).flat_map(str::from_utf8).any(is_ours)
}

/// Whether leaving out tokens of `whole` gives `part`.
fn is_part_of(part: &str, whole: &str) -> bool {
    let mut whole = words(whole);
    words(part).all(|word| whole.any(|other| other == word))
}

/// The column of `written` whose tokens are most like those around `column` of `compiled`.
///
/// The two differ where a line was compiled as preprocessed text, or where a carrier did not fit.
fn matching_column(compiled: &str, column: u32, written: &str) -> Option<u32> {
    type Word<'t> = (u32, &'t [u8]);
    let words = |line| -> Vec<_> { Lexer::new(line).map(|token| (token.start + 1, token.of(line))).collect() };
    let (compiled, written) = (words(compiled.as_bytes()), words(written.as_bytes()));
    let index = compiled.iter().position(|word| word.0 == column)?;
    let likeness = |at: usize| {
        let same = |(one, other): &(&Word, &Word)| one.1 == other.1;
        let after = compiled[index..].iter().zip(&written[at..]).take_while(same).count();
        let before = compiled[..index].iter().rev().zip(written[..at].iter().rev()).take_while(same).count();
        (before + after, written[at].0 == column)
    };
    let candidates = (0..written.len()).filter(|&at| written[at].1 == compiled[index].1);
    candidates.max_by_key(|&at| likeness(at)).map(|at| written[at].0)
}
