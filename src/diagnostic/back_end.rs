//! Gives a back end's messages their places in the source.
//!
//! A clang that reads IR has no source to point at. With a line table it puts the place in the message's text;
//! without, it says `<unknown>`. For inline assembly and `__attribute__((error))` it points into the bitcode. Places
//! that are lost can be borrowed from another run that gave the same messages.

use super::Location;
use super::mend::{self, parse_location};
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
        if self.text.starts_with("stack frame size") { "stack frame size" } else { &self.text }
    }
}

pub struct Messages(Vec<Entry>);

impl Messages {
    /// Reads the messages of a run on bitcode.
    pub fn of_bitcode(output: &str) -> Self {
        let messages = mend::messages(output);
        let entry = |group: &[mend::Message]| {
            let first = &group[0];
            let (place, rest) = first.text.split_once(": ").unwrap_or_default();
            let (level, text) = (first.level, first.text.clone());
            let verbatim = || Some(group.iter().map(mend::Message::verbatim).collect());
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
        Self(mend::groups(&messages).filter(|group| group[0].text != AFTER_ASSEMBLY).map(entry).collect())
    }

    /// Reads the messages of a run on rewritten source.
    pub fn of_source(output: &str, renderer: &mut Renderer) -> Self {
        let messages = mend::messages(output);
        let entry = |group: &[mend::Message]| {
            let (level, text, location) = (group[0].level, group[0].text.clone(), group[0].location.clone());
            let mut entry = Entry { level, text, is_lost: location.is_none(), location, printed: None };
            if entry.key() == entry.text {
                entry.printed = Some(group.iter().map(|message| mend::requote(message, renderer)).collect());
            }
            entry
        };
        Self(mend::groups(&messages).map(entry).collect())
    }

    pub fn has_lost(&self) -> bool {
        self.0.iter().any(|entry| entry.is_lost)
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
