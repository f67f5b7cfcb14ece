//! What a unit includes and defines, and umlaut's messages about it.

use crate::clang::overlay::Texts;
use crate::clang::{Compiler, Result};
use crate::diagnostic::render::{Level, Style, distinct};
use crate::diagnostic::{Diagnostic, Location, Note};
use crate::driver::{Arguments, Request, Unit};
use crate::extension::Extension;
use crate::rewrite::Outline;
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

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    /// All paths are absolute.
    pub files: Vec<PathBuf>,
    pub definitions: Vec<Outline>,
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
    let is_nameable = |path: &PathBuf| path.is_file() && path.to_str().is_some();
    let survey = Survey {
        files: unit.files().into_iter().flat_map(std::path::absolute).filter(is_nameable).collect(),
        definitions: unit.definitions().into_iter().map(placed).collect(),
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
