//! What a unit includes and defines, and umlaut's messages about it.

use super::mask::Mask;
use super::vocabulary::Vocabulary;
use crate::clang::overlay::{Texts, real_name};
use crate::clang::{Compiler, Context, Result};
use crate::diagnostic::render::{Level, Style, distinct};
use crate::diagnostic::{Diagnostic, Location, Note};
use crate::driver::{Arguments, Request, Unit};
use crate::extension::Extension;
use crate::rewrite::Outline;
use crate::source::File;
use crate::source::directive_lines::{directive, lines, span};
use crate::vfs;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// To open a file in an editor must not run a program that its project names. These options of the driver would.
const RUN_PROGRAMS: &[&str] =
    &["-B*", "--prefix*", "--offload-arch-tool*", "--amdgpu-arch-tool*", "--nvptx-arch-tool*", "--config*"];

/// The same for the front end, with what would write a file or need one that may not be built.
#[rustfmt::skip]
const NOT_FOR_SURVEYS: &[&str] = &[
    "-load", "-plugin*", "-fpass-plugin=*", "-include-pch", "-opt-record-file", "-coverage-notes-file*", "-module-dependency-dir",
    "-dump-*", "-code-completion-at*",
];

#[derive(Serialize, Deserialize)]
pub struct Survey {
    /// All paths are absolute.
    pub files: Vec<PathBuf>,
    pub definitions: Vec<Outline>,
    /// Those that expand to anything of umlaut's.
    pub macros: Vec<String>,
    pub messages: Vec<Message>,
    pub is_plain: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Message {
    pub location: Location,
    pub is_error: bool,
    /// The name of its `-W` option.
    pub warning: Option<String>,
    pub text: String,
    pub notes: Vec<Note>,
}

fn messages(diagnostics: &[Diagnostic], style: &Style) -> Vec<Message> {
    let shown = distinct(diagnostics).into_iter().filter(|one| style.level(one) != Level::Ignored);
    let note =
        |note: &Note| Note { location: note.location.as_ref().map(|place| place.within(".".as_ref())), ..note.clone() };
    let message = |one: &Diagnostic| Message {
        location: one.location.within(".".as_ref()),
        is_error: style.level(one) == Level::Error,
        warning: one.warning.map(|warning| warning.name().into()),
        text: one.message.clone(),
        notes: one.notes.iter().map(note).collect(),
    };
    shown.map(message).collect()
}

/// `file` has the `#define` lines of a unit.
fn own_macros(file: &File, definitions: &[Outline]) -> Vec<String> {
    let mut vocabulary = Vocabulary::default();
    vocabulary.extend(definitions.iter().cloned());
    let mask = Mask::new(file, &vocabulary, false);
    let defines: Vec<_> =
        lines(file).filter(|line| !mask.hidden.is_empty() && directive(file, line) == "define").collect();
    loop {
        let is_own = |line: &&std::ops::Range<usize>| {
            mask.overlaps(&span(file, (*line).clone()))
                || (line.start + 3..line.end).any(|at| vocabulary.macros.contains(file.word(at)))
        };
        let found: Vec<_> = defines.iter().filter(is_own).map(|line| file.word(line.start + 2).to_owned()).collect();
        let count = vocabulary.macros.len();
        vocabulary.macros.extend(found);
        if vocabulary.macros.len() == count {
            return vocabulary.macros.into_iter().collect();
        }
    }
}

/// Calls `report` once the unit is preprocessed. With `unsaved`, that text stands in for the source, and a second call
/// has the messages of the lowering too.
pub fn survey(
    compiler: &Compiler,
    (source, unsaved): (&Path, Option<Vec<u8>>),
    arguments: &Arguments,
    extensions: &mut [Box<dyn Extension>],
    mut report: impl FnMut(&Survey) -> Result<()>,
) -> Result<()> {
    let arguments = Arguments { check: false, ..arguments.only_options().without(RUN_PROGRAMS) };
    let arguments = arguments.followed_by(["-fsyntax-only".as_ref(), source.as_os_str()]);
    let goes_on = unsaved.is_some();
    let texts = Texts::from_iter(unsaved.map(|text| (source.into(), text)));
    let mut unit = Unit::read(Request { texts, ..Request::new(compiler, &arguments, extensions) }, NOT_FOR_SURVEYS)?;
    let placed = |outline: Outline| Outline { location: outline.location.within(".".as_ref()), ..outline };
    let here = vfs::working_folder().cannot("find", ".")?;
    let is_nameable = |path: &PathBuf| path.is_file() && path.to_str().is_some();
    let definitions: Vec<_> = unit.definitions().into_iter().map(placed).collect();
    let survey = Survey {
        files: unit
            .files()
            .into_iter()
            .flat_map(|name| [here.join(&name), real_name(&name)])
            .filter(is_nameable)
            .collect(),
        macros: own_macros(&File::new(unit.macro_lines()), &definitions),
        definitions,
        messages: messages(unit.diagnostics(), &unit.style()),
        is_plain: unit.is_plain(),
    };
    report(&survey)?;
    if goes_on && !survey.is_plain {
        let diagnostics = unit.lower()?.report.diagnostics;
        report(&Survey { messages: messages(&diagnostics, &unit.style()), ..survey })?;
    }
    Ok(())
}

impl Survey {
    /// Says whether any of its names is new there.
    pub(super) fn add_to(&self, vocabulary: &mut Vocabulary) -> bool {
        let count = vocabulary.macros.len();
        vocabulary.macros.extend(self.macros.iter().cloned());
        vocabulary.extend(self.definitions.iter().cloned()) | (vocabulary.macros.len() > count)
    }
}
