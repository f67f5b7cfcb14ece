//! Gives a job other contents for some files, under their own names.
//!
//! So diagnostics, depfiles, `__FILE__` and debug information name the user's files, and nothing is written beside them.
//!
//! Clang has two ways. An overlay of its file system also serves for files that are not on disk, for IR and in
//! precompiled files. `-remap-file` does none of that, but leaves a file its identity.

use super::job::Job;
use super::options::{Item, items};
use super::process::Scratch;
use super::{Context, Result};
use crate::source::STDIN;
use crate::vfs::{self, Overlays};
use indexmap::{IndexMap, IndexSet};
use std::ffi::{OsStr, OsString};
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
    let is_users = |item: &Item| item.overlay().is_some_and(|file| !file.starts_with(scratch.path()));
    let users: Vec<_> = job.items().filter(is_users).flat_map(|item| item.0).cloned().collect();
    let overlays = Overlays::read(items(&users).filter_map(Item::overlay));
    let (mut overlaid, mut options) = (IndexMap::new(), Vec::<OsString>::new());
    for (name, text) in texts.iter().filter(|(name, _)| *name != Path::new(STDIN)) {
        if !needs_remapping(&job, name) {
            // Of two names for one file, the first has the edits.
            overlaid.entry(overlays.locate(name)).or_insert(&text[..]);
            continue;
        }
        let pair = [name.as_os_str(), scratch.write("text", text)?.as_os_str()].join(OsStr::new(";"));
        for word in ["-remap-file".into(), pair] {
            options.extend((!job.is_front_end()).then(|| "-Xclang".into()));
            options.push(word);
        }
    }
    if !overlaid.is_empty() {
        let aliases: Vec<_> = aliases.iter().map(|name| overlays.locate(name)).collect();
        let file = write_slices(&overlaid, &aliases, |suffix, text| scratch.write(suffix, text))?;
        options.extend(["-ivfsoverlay".into(), file.into()]);
    }
    // The user's overlays go on top of ours, so that the files which they lead to are the rewritten ones.
    Ok(job.without_items(|item| is_users(&item)).with(options).with(users))
}

/// Whether an overlay would not do for a file, and `-remap-file` will.
fn needs_remapping(job: &Job, name: &Path) -> bool {
    // OpenMP names a target region after its file's inode, and the host's job must agree on that with each device's.
    let needs_identity = job.is_front_end() && job.has(&["-fopenmp"]);
    (needs_identity || looks_absolute_on_windows(name))
        && name.is_file()
        && !name.as_os_str().as_encoded_bytes().contains(&b';')
        && job.precompiled_output().is_none()
        && !job.has(&["-include-pch"])
}

/// An overlay takes a name such as `c:\a.c` or `\\host\a.c` for an absolute one on any system, and never finds it.
fn looks_absolute_on_windows(name: &Path) -> bool {
    matches!(name.as_os_str().as_encoded_bytes(), [b'\\', b'\\', ..] | [_, b':', b'\\' | b'/', ..])
}

/// Gives a job bitcode in place of its source, whose name the module then keeps.
pub fn with_bitcode(job: Job, bitcode: &[u8], scratch: &Scratch) -> Result<Job> {
    let is_ours = |item: Item| item.overlay().is_some_and(|file| file.starts_with(scratch.path()));
    let mut input = job.input().to_owned();
    if looks_absolute_on_windows(&input) {
        input = Path::new(".").join(input);
    }
    let mut job = job.without_items(is_ours).without(&["-remap-file"]).with_input("ir", &input);
    if input == Path::new("-") {
        job.standard_input = Some(bitcode.into());
        return Ok(job);
    }
    // CodeView and `-fembed-bitcode` record the job's command line, so that must name no temporary file.
    job.standard_input = Some(description([(&input, &scratch.write("bc", bitcode)?)])?.into());
    Ok(job.with(["-ivfsoverlay", "/dev/stdin"]))
}

/// Writes the texts, and the file that maps names to them. `store` gets a suffix and the contents of each.
pub fn write(texts: &Texts, aliases: &[PathBuf], store: impl Fn(&str, &[u8]) -> Result<PathBuf>) -> Result<PathBuf> {
    let files = texts.iter().filter(|(name, _)| *name != Path::new(STDIN));
    write_slices(&files.map(|(name, text)| (name.clone(), &text[..])).collect(), aliases, store)
}

fn write_slices(
    texts: &IndexMap<PathBuf, &[u8]>,
    aliases: &[PathBuf],
    store: impl Fn(&str, &[u8]) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let mut replacements = IndexMap::new();
    for (name, text) in texts {
        let replacement = store("text", text)?;
        // A precompiled header checks the times of its files.
        if let Ok(time) = name.metadata().and_then(|about| about.modified()) {
            std::fs::File::open(&replacement).and_then(|file| file.set_modified(time)).cannot("write", &replacement)?;
        }
        replacements.entry(real_name(name)).or_insert(replacement);
    }
    let names: IndexSet<_> = texts.keys().chain(aliases).collect();
    let pairs = names.into_iter().filter_map(|name| Some((name, replacements.get(&real_name(name))?)));
    store("yaml", &description(pairs)?)
}

/// The overlay that leads each name to its replacement.
pub fn description<'p>(pairs: impl IntoIterator<Item = (&'p PathBuf, &'p PathBuf)>) -> Result<Vec<u8>> {
    let folder = vfs::working_folder().cannot("find", ".")?;
    let mut overlay = b"{version: 0, use-external-names: false, roots: [\n".to_vec();
    for (name, replacement) in pairs {
        let (name, replacement) = (quoted(&folder.join(name)), quoted(replacement));
        overlay.extend([b"{type: file, name: ", &name[..], b", external-contents: ", &replacement, b"},\n"].concat());
    }
    overlay.extend(b"]}\n");
    Ok(overlay)
}

/// A YAML string. Clang takes bytes that are not UTF-8 as they are, which no serialiser would write.
fn quoted(path: &Path) -> Vec<u8> {
    let escaped = path.as_os_str().as_encoded_bytes().iter().flat_map(|&byte| match byte {
        b'"' | b'\\' | ..b' ' => format!("\\x{byte:02x}").into_bytes(),
        _ => vec![byte],
    });
    [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
}
