//! Makes what clang says about rewritten files read as if it had compiled the user's own.
//!
//! The rewriter keeps lines and columns, so locations are right already. What is wrong is the quoted text, the
//! notes about our macros, and the repeats that come of writing each argument several times.

use super::Location;
use super::render::{Level, Renderer};
use std::collections::HashSet;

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

fn without_colour(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let first = parts.next().unwrap_or_default();
    std::iter::once(first).chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest))).collect()
}

/// Reads `file:line:column`.
pub fn parse_location(place: &str) -> Option<Location> {
    let (rest, column) = place.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    Some(Location { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
}

fn parse_header(plain: &str) -> Option<(Option<Location>, Level, &str)> {
    let labels = [
        ("fatal error: ", Level::Error),
        ("error: ", Level::Error),
        ("warning: ", Level::Warning),
        ("remark: ", Level::Ignored),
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

/// Mends a front end's messages. `is_ours` tells the macros that hold carriers.
pub fn front_end(output: &str, renderer: &mut Renderer, is_ours: impl Fn(&str) -> bool) -> String {
    let messages = messages(output);
    let mut out = String::new();
    let mut seen = HashSet::new();
    for group in groups(&messages) {
        let from_our_macro = |message: &Message| {
            message.text.strip_prefix("expanded from macro '").is_some_and(|name| is_ours(name.trim_end_matches('\'')))
        };
        let in_carrier = group.iter().any(from_our_macro);
        let mut group = group.iter().filter(|message| !from_our_macro(message)).peekable();
        let Some(first) = group.peek() else { continue };
        let not_constant = first.text.contains("annotate") && first.text.ends_with("to be a constant expression");
        let text = if not_constant { "the arguments of a directive must be constant expressions" } else { &first.text };
        if (in_carrier || not_constant) && !seen.insert((first.location.clone(), text.to_owned())) {
            continue;
        }
        if !renderer.admit(first.level.unwrap_or(Level::Ignored), &mut out) {
            continue;
        }
        if not_constant {
            out += &renderer.message(first.location.as_ref(), Level::Error, text);
            group.next();
        }
        out.extend(group.map(|message| requote(message, renderer)));
    }
    out + if renderer.style.colour && !output.is_empty() { "\x1b[0m" } else { "" }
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
fn groups<'m, 't>(messages: &'m [Message<'t>]) -> impl Iterator<Item = &'m [Message<'t>]> {
    messages.chunk_by(|_, next| next.level == Some(Level::Note))
}

/// One error in place of the stack dump of a back end that gave up on `file`.
pub fn crash(output: &str, file: &str, renderer: &mut Renderer) -> String {
    let output = without_colour(output);
    let after = |label: &str| output.lines().rev().find_map(|line| Some(line.split_once(label)?.1));
    let problem = match (after("Cannot select: intrinsic %"), after("error in backend: ")) {
        (Some(intrinsic), _) => format!("the target cannot generate code for the intrinsic '{intrinsic}'"),
        (_, Some(reason)) => format!("the back end cannot compile the lowered code: {reason}"),
        _ => "the back end crashed on the lowered code".into(),
    };
    let function = after("' on function '@").map_or_else(String::new, |name| format!(", in function '{name}"));
    format!("{file}: {}", renderer.message(None, Level::Error, &(problem + &function)))
}

/// Replaces a quotation that is not the user's text.
fn requote(message: &Message, renderer: &mut Renderer) -> String {
    let Some(location) = &message.location else { return message.verbatim() };
    let is_stale = |line: &&str| match quoted_line(&without_colour(line)) {
        Some((Some(number), text)) => {
            renderer.line(&location.file, number, usize::MAX).is_some_and(|own| own.trim_end() != text.trim_end())
        }
        _ => false,
    };
    if !message.snippet.iter().any(is_stale) {
        return message.verbatim();
    }
    let head: String = message.includes.iter().chain([&message.header]).flat_map(|line| [line, "\n"]).collect();
    head + &renderer.snippet(location).unwrap_or_default()
}
