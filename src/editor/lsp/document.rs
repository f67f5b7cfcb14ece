//! One open file.

use super::events::{Compile, Event};
use super::text::{Encoding, Text, path_of};
use crate::clang::Result;
use crate::clang::overlay::real_name;
use crate::clang::process::{Process, Running, say};
use crate::editor::mask::Mask;
use crate::editor::vocabulary::Vocabulary;
use crate::rewrite::Outline;
use crate::source::directive_lines::lines;
use crate::source::mention::mentions_language;
use serde_json::Value;
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

pub struct Document {
    /// As the editor names it.
    pub path: PathBuf,
    /// As the editor spells it.
    pub uri: Value,
    pub language: Value,
    pub text: Text,
    pub mask: Mask,
    /// The editor's version of the text. Clangd gets numbers of umlaut's, since one text may have several masks in turn.
    pub version: Value,
    /// The numbers that clangd has not reported on yet, each with a hash of its text, and that hash for the last.
    unreported: Vec<(i64, u64)>,
    sent: u64,
    /// What its unit defines.
    pub vocabulary: Vocabulary,
    /// Clangd's last diagnostics, with the hash of their text. It gives no new ones if a change leaves the mask as it is.
    theirs: Option<(u64, Vec<Value>)>,
    /// Umlaut's, each without its range.
    pub ours: Vec<(Range<usize>, Value)>,
    pub survey: Surveys,
}

/// The state of umlaut's own runs on a document.
#[derive(Default)]
pub struct Surveys {
    /// The one under way, with its number.
    pub running: Option<(u64, Running)>,
    /// Whether that has reported once.
    pub has_reported: bool,
    /// The command of the last, unless anything has changed since.
    pub fresh_for: Option<Compile>,
    /// The preprocessor's lines when the last one reported, and whether it found nothing of the language.
    pub seen: Option<(Vec<String>, bool)>,
}

impl Document {
    pub fn open(item: &Value, encoding: Encoding) -> Self {
        let text = Text::new(item["text"].as_str().unwrap_or_default().into(), encoding);
        let mut document = Self {
            path: item["uri"].as_str().and_then(path_of).unwrap_or_default(),
            mask: Mask::none(&text.file),
            uri: item["uri"].clone(),
            language: item["languageId"].clone(),
            text,
            version: item["version"].clone(),
            unreported: Vec::new(),
            sent: 0,
            vocabulary: Vocabulary::default(),
            theirs: None,
            ours: Vec::new(),
            survey: Surveys::default(),
        };
        document.remask();
        document
    }

    /// Whether a path is of this file.
    pub fn is(&self, path: &str) -> bool {
        real_name(path.as_ref()) == real_name(&self.path)
    }

    /// Makes one of the changes of a `didChange`.
    pub fn change(&mut self, change: &Value) {
        let (old, new) = (self.text.whole(), change["text"].as_str().unwrap_or_default());
        let span =
            change.get("range").filter(|range| !range.is_null()).map_or(0..old.len(), |range| self.text.span(range));
        let new = [&old[..span.start], new, &old[span.end..]].concat();
        // Umlaut's diagnostics move with the text, until a new run replaces them.
        let same = |pairs: &mut dyn Iterator<Item = (u8, u8)>| pairs.take_while(|(one, other)| one == other).count();
        let head = same(&mut old.bytes().zip(new.bytes()));
        let tail = same(&mut old.bytes().skip(head).rev().zip(new.bytes().skip(head).rev()));
        self.ours.retain(|(span, _)| span.end < head || span.start >= old.len() - tail);
        for (span, _) in self.ours.iter_mut().filter(|(span, _)| span.end >= head) {
            *span = span.start + new.len() - old.len()..span.end + new.len() - old.len();
        }
        self.text = Text::new(new, self.text.encoding);
        (self.survey.running, self.survey.fresh_for) = (None, None);
    }

    /// Says whether the mask has changed.
    pub fn remask(&mut self) -> bool {
        let file = &self.text.file;
        let mentions = mentions_language(&file.text);
        if mentions && crate::clang::contains(&file.text, "pragma") {
            self.vocabulary.extend(Outline::all_in(&self.path.to_string_lossy(), file));
        }
        let mask = if mentions || !self.vocabulary.is_empty() {
            Mask::new(file, &self.vocabulary, true)
        } else {
            Mask::none(file)
        };
        std::mem::replace(&mut self.mask, mask).text != self.mask.text
    }

    /// The mask, with as many blanks for a character as the protocol counts.
    pub fn masked(&self) -> String {
        let text = self.text.whole();
        let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
        for span in &self.mask.hidden {
            masked += &text[done..span.start];
            for (at, character) in text[span.clone()].char_indices() {
                let bytes = &self.mask.text[span.start + at..][..self.text.encoding.width(character)];
                masked.extend(bytes.iter().copied().map(char::from));
            }
            done = span.end;
        }
        masked + &text[done..]
    }

    /// Notes a text that clangd gets. With `is_first`, clangd has forgotten the earlier ones.
    pub fn note_sent(&mut self, number: i64, text: &str, is_first: bool) {
        if is_first {
            (self.unreported, self.theirs) = (Vec::new(), None);
        }
        self.sent = foldhash::fast::FixedState::default().hash_one(text);
        self.unreported.push((number, self.sent));
    }

    pub fn note_diagnostics(&mut self, number: i64, all: Vec<Value>) {
        if let Some(index) = self.unreported.iter().position(|sent| sent.0 == number) {
            self.theirs = Some((self.unreported[index].1, all));
            self.unreported.drain(..index);
        }
    }

    /// Clangd's diagnostics, if they are for the text that it has now.
    pub fn theirs(&self) -> Option<&[Value]> {
        self.theirs.as_ref().filter(|theirs| theirs.0 == self.sent).map(|theirs| &theirs.1[..])
    }

    /// Whether anything is hidden before its first line of code. Clangd precompiles that part with the headers.
    pub fn has_masked_preamble(&self) -> bool {
        let file = &self.text.file;
        let code = lines(file).find(|line| file.word(line.start) != "#");
        self.mask.overlaps(&(0..code.map_or(file.text.len(), |line| file.tokens()[line.start].start as usize)))
    }

    pub fn preprocessor_lines(&self) -> Vec<String> {
        self.text.whole().lines().filter(|line| line.trim_start().starts_with('#')).map(Into::into).collect()
    }

    /// Whether it may include a file that has no mask yet. Clangd's diagnostics must then wait for the run under way.
    pub fn awaits_survey(&self) -> bool {
        let is_seen = || self.survey.seen.as_ref().is_some_and(|(lines, _)| *lines == self.preprocessor_lines());
        self.survey.running.is_some() && !self.survey.has_reported && !is_seen()
    }

    /// Starts a run of umlaut on the text, unless its outcome is known. `head` has the options that choose the compiler.
    pub fn start_survey(
        &mut self,
        compile: Compile,
        head: &[OsString],
        number: u64,
        events: &Sender<Event>,
    ) -> Result<()> {
        let is_plain = self.mask.hidden.is_empty() && self.survey.seen == Some((self.preprocessor_lines(), true));
        if is_plain || self.survey.fresh_for.as_ref() == Some(&compile) {
            return Ok(());
        }
        let mut line = vec!["survey".into(), "--unsaved".into()];
        line.extend(head.iter().cloned().chain([self.path.clone().into(), "--".into()]));
        line.extend(compile.arguments.iter().take_while(|word| *word != "--").map(Into::into));
        let mut running = Process::of_umlaut(&line)?.in_folder(&compile.folder).start()?;
        let child = &mut running.child;
        let ((mut input, output), mut errors) =
            child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take()).expect("all are pipes");
        let (text, events) = (self.text.file.text.clone(), events.clone());
        std::thread::spawn(move || std::io::copy(&mut errors, &mut std::io::stderr()));
        std::thread::spawn(move || {
            _ = input.write_all(&text);
            drop(input);
            for line in BufReader::new(output).lines().map_while(std::io::Result::ok) {
                match serde_json::from_str(&line) {
                    Ok(survey) => _ = events.send(Event::Surveyed(number, Some(survey))),
                    Err(error) => say(format!("umlaut: cannot read a survey: {error}\n")),
                }
            }
            _ = events.send(Event::Surveyed(number, None));
        });
        self.survey = Surveys {
            running: Some((number, running)),
            has_reported: false,
            fresh_for: Some(compile),
            seen: self.survey.seen.take(),
        };
        Ok(())
    }
}
