//! Gives a job other contents for some files, under their own names.
//!
//! So diagnostics, depfiles, `__FILE__` and debug information name the user's files, and nothing is written beside them.

use super::job::Job;
use super::process::Scratch;
use super::{Context, Result};
use crate::source::STDIN;
use indexmap::IndexMap;
use serde_json::json;
use std::path::{Path, PathBuf};

/// New contents, by the names that clang gives the files.
pub type Texts = IndexMap<PathBuf, Vec<u8>>;

/// The name that clang gives a job's input.
pub fn main_file(job: &Job) -> &Path {
    if job.input() == Path::new("-") { Path::new(STDIN) } else { job.input() }
}

pub fn real_name(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// `aliases` are further names by which the job may reach these files, as through a symbolic link. Each must lead to
/// the same replacement, or `#pragma once` would see two files.
pub fn apply(mut job: Job, texts: &Texts, aliases: &[PathBuf], scratch: &Scratch) -> Result<Job> {
    if let Some(text) = texts.get(Path::new(STDIN)) {
        job.standard_input = Some(text[..].into());
    }
    if texts.keys().all(|name| name == Path::new(STDIN)) {
        return Ok(job);
    }
    Ok(job.with(["-ivfsoverlay".into(), write(texts, aliases, |suffix, text| scratch.write(suffix, text))?]))
}

/// Writes the texts, and the file that maps names to them. `store` gets a suffix and the contents of each.
pub fn write(texts: &Texts, aliases: &[PathBuf], store: impl Fn(&str, &[u8]) -> Result<PathBuf>) -> Result<PathBuf> {
    let mut replacements = IndexMap::new();
    for (name, text) in texts.iter().filter(|(name, _)| *name != Path::new(STDIN)) {
        let replacement = store("text", text)?;
        // A precompiled header checks the times of its files.
        if let Ok(time) = name.metadata().and_then(|about| about.modified()) {
            std::fs::File::open(&replacement).and_then(|file| file.set_modified(time)).cannot("write", &replacement)?;
        }
        replacements.insert(real_name(name), replacement);
    }
    let mut roots = IndexMap::new();
    for name in texts.keys().chain(aliases) {
        if let Some(replacement) = replacements.get(&real_name(name)) {
            roots.insert(name, json!({"type": "file", "name": utf8(name)?, "external-contents": utf8(replacement)?}));
        }
    }
    // Clang resolves relative names against its own idea of the working folder.
    let roots: Vec<_> = roots.into_values().collect();
    let overlay = json!({"version": 0, "use-external-names": false, "roots": roots});
    store("yaml", overlay.to_string().as_bytes())
}

fn utf8(path: &Path) -> Result<&str> {
    path.to_str().ok_or("clang can only replace files whose names are UTF-8").cannot("rewrite", path)
}
