//! Gives a job other contents for some files, under their own names.
//!
//! So diagnostics, depfiles, `__FILE__` and debug information name the user's files, and nothing is written beside them.

use super::job::Job;
use super::process::Scratch;
use super::{Context, Result};
use crate::source::STDIN;
use indexmap::{IndexMap, IndexSet};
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
    let mut overlay = b"{version: 0, use-external-names: false, roots: [\n".to_vec();
    let folder = working_folder()?;
    for name in texts.keys().chain(aliases).collect::<IndexSet<_>>() {
        if let Some(replacement) = replacements.get(&real_name(name)) {
            let (name, replacement) = (quoted(&folder.join(name)), quoted(replacement));
            overlay
                .extend([b"{type: file, name: ", &name[..], b", external-contents: ", &replacement, b"},\n"].concat());
        }
    }
    overlay.extend(b"]}\n");
    store("yaml", &overlay)
}

/// The working folder as clang names it, which may be through a symbolic link.
fn working_folder() -> Result<PathBuf> {
    let real = std::env::current_dir().cannot("find", ".")?;
    Ok(std::env::var_os("PWD")
        .map(PathBuf::from)
        .filter(|named| named.is_absolute() && real_name(named) == real)
        .unwrap_or(real))
}

/// A YAML string. Clang takes bytes that are not UTF-8 as they are, which no serialiser would write.
fn quoted(path: &Path) -> Vec<u8> {
    let escaped = path.as_os_str().as_encoded_bytes().iter().flat_map(|&byte| match byte {
        b'"' | b'\\' | ..b' ' => format!("\\x{byte:02x}").into_bytes(),
        _ => vec![byte],
    });
    [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
}
