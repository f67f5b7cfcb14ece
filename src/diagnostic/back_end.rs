//! Gives a back end's messages their places in the source.
//!
//! A clang that reads IR has no source to point at. With a line table it puts the place in the message's text;
//! without, it says `<unknown>`. For inline assembly and `__attribute__((error))` it points into the bitcode. Places
//! that are lost can be borrowed from another run that gave the same messages.

use super::Location;
use super::clang_output::{self, parse_location};
use super::pragmas::Pragmas;
use super::render::{Level, Renderer};
use std::collections::{HashMap, VecDeque};

/// What follows each failure to assemble, and only when the input is IR.
const AFTER_ASSEMBLY: &str = "cannot compile inline asm";

struct Entry {
    level: Option<Level>,
    text: String,
    location: Option<Location>,
    /// The whole message as it is to be printed, where that is known.
    printed: Option<String>,
    /// Whether `printed` and `location` miss a place that the source has.
    is_lost: bool,
}

impl Entry {
    /// What is the same in the message of another run. Frame sizes are not, nor are the names of their functions.
    fn key(&self) -> &str {
        if self.text.starts_with("stack frame size") { "stack frame size" } else { self.without_option() }
    }

    fn without_option(&self) -> &str {
        self.text.rsplit_once(" [-W").map_or(&self.text, |(text, _)| text)
    }

    /// The option that controls a warning, as in `… [-Werror,-Wattribute-warning]`.
    fn option(&self) -> Option<&str> {
        let (_, options) = self.text.strip_suffix(']')?.rsplit_once(" [")?;
        options.rsplit(',').next().filter(|option| option.starts_with("-W"))
    }
}

pub struct Messages(Vec<Entry>);

impl Messages {
    /// Reads the messages of a run on bitcode.
    pub fn of_bitcode(output: &str) -> Self {
        let messages = clang_output::messages(output);
        let entry = |group: &[clang_output::Message]| {
            let first = &group[0];
            let (place, rest) = first.text.split_once(": ").unwrap_or_default();
            let (level, text) = (first.level, first.text.clone());
            let verbatim = || Some(group.iter().map(clang_output::Message::verbatim).collect());
            match (parse_location(place), &first.location) {
                (Some(at), _) => {
                    let is_lost = at.column == 0;
                    Entry { level, text: rest.into(), location: (at.line > 0).then_some(at), printed: None, is_lost }
                }
                (None, Some(at)) if at.file != "<inline asm>" => {
                    Entry { level, text, location: None, printed: None, is_lost: true }
                }
                (None, at) => {
                    let is_lost =
                        at.is_some() || ["call to '", "asm", "constraint"].iter().any(|sign| text.contains(sign));
                    Entry { level, text, location: None, printed: verbatim(), is_lost }
                }
            }
        };
        Self(clang_output::groups(&messages).filter(|group| group[0].text != AFTER_ASSEMBLY).map(entry).collect())
    }

    /// Reads the messages of a run on rewritten source.
    pub fn of_source(output: &str, renderer: &mut Renderer) -> Self {
        let messages = clang_output::messages(output);
        let entry = |group: &[clang_output::Message]| {
            let (level, text, location) = (group[0].level, group[0].text.clone(), group[0].location.clone());
            let mut entry = Entry { level, text, is_lost: location.is_none(), location, printed: None };
            if entry.key() == entry.without_option() {
                entry.printed = Some(group.iter().map(|message| clang_output::requote(message, renderer)).collect());
            }
            entry
        };
        Self(clang_output::groups(&messages).map(entry).collect())
    }

    pub fn has_lost(&self) -> bool {
        self.0.iter().any(|entry| entry.is_lost)
    }

    /// What they say, without their places.
    pub fn text(&self) -> String {
        self.0.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|entry| entry.level == Some(Level::Error))
    }

    /// Whether a pragma could have a say in any of them.
    pub fn has_warnings(&self) -> bool {
        self.0.iter().any(|entry| entry.option().is_some())
    }

    /// Gives each warning the level that the pragmas at its place ask for.
    pub fn obey(&mut self, pragmas: &Pragmas) {
        for entry in &mut self.0 {
            let (Some(at), Some(option)) = (&entry.location, entry.option()) else { continue };
            let Some(level) = pragmas.level(at, option).filter(|&level| Some(level) != entry.level) else { continue };
            let prefix = if level == Level::Error { "-Werror," } else { "" };
            entry.text = format!("{} [{prefix}{option}]", entry.without_option());
            (entry.level, entry.printed) = (Some(level), None);
        }
        self.0.retain(|entry| entry.level != Some(Level::Ignored));
    }

    /// Takes warnings that pragmas govern from a run on source, which has obeyed them. This is for the warnings that
    /// not even a line table places, and that no directive causes.
    pub fn adopt_governed(&mut self, other: &mut Self, pragmas: &Pragmas) {
        let is_governed = |entry: &Entry| {
            entry.option().is_some_and(|option| !option.starts_with("-Wpass-failed") && pragmas.mention(option))
        };
        self.0.retain(|entry| !is_governed(entry));
        self.0.extend(other.0.extract_if(.., |entry| is_governed(entry)));
    }

    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// Leaves out what the front end has said, as both do about a wrong option.
    pub fn leave_out(&mut self, said: &str) {
        self.0.retain(|entry| {
            entry.is_lost || entry.printed.as_ref().is_none_or(|printed| !said.contains(printed.as_str()))
        });
    }

    /// Takes the places of the messages that the other run gave just as often.
    pub fn borrow_places(&mut self, other: Self) {
        let mut found = HashMap::<String, VecDeque<Entry>>::new();
        for entry in other.0.into_iter().filter(|entry| entry.location.is_some()) {
            found.entry(entry.key().into()).or_default().push_back(entry);
        }
        let mut lost = HashMap::<String, Vec<&mut Entry>>::new();
        for entry in self.0.iter_mut().filter(|entry| entry.is_lost) {
            lost.entry(entry.key().into()).or_default().push(entry);
        }
        for (key, lost) in lost {
            let found = found.remove(&key).filter(|found| found.len() == lost.len()).unwrap_or_default();
            for (entry, Entry { location, printed, .. }) in lost.into_iter().zip(found) {
                (entry.location, entry.printed, entry.is_lost) = (location, printed, false);
            }
        }
    }

    /// A message that has no place still names `file`.
    pub fn render(self, file: &str, renderer: &mut Renderer) -> String {
        let mut out = String::new();
        for Entry { level, text, location, printed, .. } in self.0 {
            let level = level.unwrap_or(Level::Ignored);
            if renderer.admit(level, &mut out) {
                out += &printed.unwrap_or_else(|| match location {
                    Some(at) => renderer.message(Some(&Location { column: at.column.max(1), ..at }), level, &text),
                    None => format!("{file}: {}", renderer.message(None, level, &text)),
                });
            }
        }
        out
    }

    pub fn error(location: Option<Location>, text: String) -> Self {
        Self(vec![Entry { level: Some(Level::Error), text, location, printed: None, is_lost: false }])
    }
}
