//! Keeps the masks of files on disk, and gives the options that make clang read them.

use super::mask::{self, Mask};
use super::survey::Survey;
use super::vocabulary::Vocabulary;
use crate::clang::overlay::{description, real_name};
use crate::clang::process::Scratch;
use crate::clang::{Context, Result};
use crate::driver::{ANNOUNCEMENT, headers};
use crate::release::Release;
use crate::source::mention::mentions_language;
use crate::source::{File, read_into};
use indexmap::IndexMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Overlay {
    pub(super) scratch: Scratch,
    /// What any of the units defines.
    pub(super) vocabulary: Vocabulary,
    /// By each name that a unit has for them.
    files: IndexMap<PathBuf, Known>,
    may_add_statements: bool,
}

#[derive(Default)]
struct Known {
    /// Its time and size when it was read.
    stamp: Option<(SystemTime, u64)>,
    /// `None` if it has nothing of umlaut's.
    masked: Option<Masked>,
}

pub(super) struct Masked {
    pub original: Vec<u8>,
    pub mask: Mask,
    stored: PathBuf,
}

impl Masked {
    /// `None` if clang can read the original.
    fn new_text(&self) -> Option<&[u8]> {
        (!self.mask.hidden.is_empty()).then_some(&self.mask.text)
    }
}

impl Overlay {
    /// The argument is as for [`Mask::new`].
    pub fn new(may_add_statements: bool) -> Result<Self> {
        let overlay = Self {
            scratch: Scratch::new()?,
            vocabulary: Vocabulary::default(),
            files: IndexMap::new(),
            may_add_statements,
        };
        overlay.write_description().map(|()| overlay)
    }

    /// The file for `-ivfsoverlay`.
    pub fn description(&self) -> PathBuf {
        self.scratch.path().join("overlay.yaml")
    }

    /// The further options for a tool of some release.
    pub fn options(release: Release) -> Result<Vec<String>> {
        let own = [format!("-D{ANNOUNCEMENT}"), format!("-idirafter{}", headers::include_dir()?.display())];
        Ok(own.into_iter().chain(mask::macros(release)).collect())
    }

    pub(super) fn masked(&self) -> impl Iterator<Item = (&PathBuf, &Masked)> {
        self.files.iter().filter_map(|(name, known)| Some((name, known.masked.as_ref()?)))
    }

    /// Takes in the files and the definitions of a unit. Says whether that changes any mask.
    pub fn add(&mut self, survey: &Survey) -> Result<bool> {
        let has_new_names = survey.add_to(&mut self.vocabulary);
        if has_new_names {
            self.files.values_mut().for_each(|known| known.stamp = None);
        }
        Ok(self.update(survey.files.clone())? | (has_new_names && self.refresh()?))
    }

    /// Reads again those of all files that have changed.
    pub fn refresh(&mut self) -> Result<bool> {
        self.update(self.files.keys().cloned().collect())
    }

    /// The same for some files, which may be new.
    pub fn update(&mut self, names: Vec<PathBuf>) -> Result<bool> {
        let (may_use_definitions, mut has_changed) = (self.vocabulary.finder(), false);
        for name in names {
            let stamp = name.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())));
            if stamp.is_some() && self.files.get(&name).is_some_and(|known| known.stamp == stamp) {
                continue;
            }
            let mut text = Vec::new();
            _ = read_into(&name, &mut text);
            let file = (mentions_language(&text) || may_use_definitions(&text)).then(|| File::new(text));
            let mask = file
                .map(|file| (Mask::new(&file, &self.vocabulary, self.may_add_statements), file.text))
                .filter(|(mask, _)| !mask.is_empty());
            let mut masked = None;
            if let Some(((mask, original), (time, _))) = mask.zip(stamp) {
                // All names of a file lead to one mask, or `#pragma once` would see two files.
                let stored = self
                    .scratch
                    .path()
                    .join(format!("{:x}", md5::compute(real_name(&name).as_os_str().as_encoded_bytes())));
                // With the size and the time of the original, clangd's precompiled headers stay valid.
                self.replace(&stored, &mask.text, time)?;
                masked = Some(Masked { original, mask, stored });
            }
            let old = self.files.entry(name).or_default();
            has_changed |= old.masked.as_ref().and_then(Masked::new_text) != masked.as_ref().and_then(Masked::new_text);
            *old = Known { stamp, masked };
        }
        if has_changed {
            self.write_description()?;
        }
        Ok(has_changed)
    }

    fn write_description(&self) -> Result<()> {
        let text = description(
            self.masked()
                .filter(|(_, masked)| masked.new_text().is_some())
                .map(|(name, masked)| (name, &masked.stored)),
        )?;
        self.replace(&self.description(), &text, SystemTime::now())
    }

    /// A tool that reads meanwhile sees the old file or the new.
    pub(super) fn replace(&self, path: &Path, text: &[u8], time: SystemTime) -> Result<()> {
        let write = || {
            let mut new = tempfile::NamedTempFile::new_in(self.scratch.path())?;
            new.write_all(text)?;
            new.as_file().set_modified(time)?;
            std::io::Result::Ok(new.persist(path)?)
        };
        write().map(drop).cannot("write", path)
    }
}
