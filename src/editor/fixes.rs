//! Passes on those of clang-tidy's fixes that are right for the user's text.
//!
//! Their offsets are. But clang-tidy has not seen the directives, so a fix may delete one, or rename what one names.

use super::overlay::{Masked, Overlay};
use crate::clang::overlay::real_name;
use crate::syntax::lexer::is_name_byte;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};

/// The file of `--export-fixes`.
#[derive(Clone)]
pub struct Fixes(Yaml);

/// Which of the fixes in notes are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Notes {
    All,
    Sole,
    None,
}

struct Replacement {
    file: PathBuf,
    span: Range<usize>,
    new: String,
}

fn list(value: &Yaml) -> &[Yaml] {
    value.as_vec().map_or(&[], Vec::as_slice)
}

fn field<'y>(owner: &'y mut Yaml, name: &str) -> Option<&'y mut Yaml> {
    owner.as_mut_hash()?.get_mut(&Yaml::String(name.into()))
}

fn replacements(message: &Yaml, folder: &Path) -> Vec<Replacement> {
    let read = |one: &Yaml| {
        let (start, length) = (one["Offset"].as_i64()? as usize, one["Length"].as_i64()? as usize);
        Some(Replacement {
            file: real_name(&folder.join(one["FilePath"].as_str()?)),
            span: start..start + length,
            new: one["ReplacementText"].as_str().unwrap_or_default().into(),
        })
    };
    list(&message["Replacements"]).iter().filter_map(read).collect()
}

/// Why some replacements must not be made, if they must not.
fn objection(all: &[Replacement], masks: &HashMap<PathBuf, &Masked>, overlay: &Overlay) -> Option<String> {
    for Replacement { file, span, new } in all {
        let text = std::fs::read(file).ok()?;
        let old = text.get(span.clone())?;
        if masks
            .get(file)
            .is_some_and(|masked| masked.mask.overlaps(span) || masked.mask.loses_subject(&masked.original, span, new))
        {
            return Some("it would change a directive or its subject".into());
        }
        if overlay.vocabulary.is_included_by(&String::from_utf8_lossy(old)) {
            return Some("that header defines attributes or pragmas".into());
        }
        if old.first().is_some_and(|first| !first.is_ascii_digit()) && old.iter().copied().all(is_name_byte) {
            let is_left = |(name, masked): (&PathBuf, &&Masked)| {
                let is_replaced = |span: &Range<usize>| all.iter().any(|one| one.file == *name && one.span == *span);
                !masked.mask.uses_of(&masked.original, old).iter().all(is_replaced)
            };
            if masks
                .iter()
                .filter(|(name, _)| all.iter().any(|one| one.file == **name) || !is_bundled(name))
                .any(is_left)
            {
                return Some(format!(
                    "a directive names '{}' where clang-tidy does not see it",
                    String::from_utf8_lossy(old)
                ));
            }
        }
    }
    None
}

fn is_bundled(file: &Path) -> bool {
    crate::driver::headers::include_dir().is_ok_and(|folder| file.starts_with(real_name(&folder)))
}

impl Fixes {
    pub fn read(text: &str) -> Result<Self, String> {
        let mut documents =
            YamlLoader::load_from_str(text).map_err(|error| format!("cannot read clang-tidy's fixes: {error}"))?;
        Ok(Self(documents.pop().unwrap_or(Yaml::Null)))
    }

    pub fn has_compiler_errors(&self) -> bool {
        list(&self.0["Diagnostics"]).iter().any(|one| one["DiagnosticName"].as_str() == Some("clang-diagnostic-error"))
    }

    /// Takes out the fixes that would do harm, and gives a line about each.
    pub fn sift(&mut self, overlay: &Overlay, notes: Notes) -> Vec<String> {
        let masks: HashMap<_, _> = overlay.masked().map(|(name, masked)| (real_name(name), masked)).collect();
        let mut said = Vec::new();
        for diagnostic in field(&mut self.0, "Diagnostics").and_then(Yaml::as_mut_vec).into_iter().flatten() {
            let [folder, check] = ["BuildDirectory", "DiagnosticName"]
                .map(|name| diagnostic[name].as_str().unwrap_or_default().to_owned());
            let mut sift = |message: &mut Yaml, is_wanted: bool| {
                let all = replacements(message, folder.as_ref());
                let why = objection(&all, &masks, overlay).filter(|_| is_wanted);
                if let Some(why) = &why {
                    let text = std::fs::read(&all[0].file).unwrap_or_default();
                    let (line, column) = crate::syntax::lexer::Lines::new(&text).position(all[0].span.start as u32);
                    said.push(format!(
                        "{}:{line}:{column}: note: umlaut leaves out the fix of {check}, as {why}\n",
                        all[0].file.display()
                    ));
                }
                if let Some(own) = field(message, "Replacements").filter(|_| why.is_some() || !is_wanted) {
                    *own = Yaml::Array(Vec::new());
                }
            };
            // As for clang-tidy, the fix of a note counts only if there is no other to choose.
            let has_fix = |note: &&Yaml| !list(&note["Replacements"]).is_empty();
            let is_sole = list(&diagnostic["Notes"]).iter().filter(has_fix).count() == 1;
            let keeps_notes = notes == Notes::All || notes == Notes::Sole && is_sole;
            field(diagnostic, "DiagnosticMessage").into_iter().for_each(|message| sift(message, true));
            for note in field(diagnostic, "Notes").and_then(Yaml::as_mut_vec).into_iter().flatten() {
                sift(note, keeps_notes);
            }
        }
        said
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        YamlEmitter::new(&mut text).dump(&self.0).expect("a string takes anything");
        text + "\n...\n"
    }
}
