//! Precompiled headers and modules that were made from rewritten source.
//!
//! Their users need lowering, and a header's need its rewritten files again, although their own text may have no
//! directive. So such a file ends in a mark, which also says which rewriter made it.

use super::job::Job;
use super::options::{FORCED, items};
use super::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

/// The mark is a well-formed block of LLVM's bitstream, which readers skip as they do not know it. Its first word opens
/// a block with the id 117 and 2-bit abbreviations; the second is the number of words that follow.
const HEAD: &[u8] = b"\xd5\x09\0\0\x08\0\0\0";
/// The end of the mark, in every release.
const NAME: &[u8] = b"umlaut carriers\0";

fn own_mark() -> Vec<u8> {
    [HEAD, env!("UMLAUT_REWRITER_HASH").as_bytes(), NAME].concat()
}

pub fn mark(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    File::options().append(true).open(path).and_then(|mut file| file.write_all(&own_mark())).cannot("write", path)
}

fn ends_with(path: &Path, text: &[u8]) -> bool {
    let Some(length) = path.metadata().ok().filter(|about| about.is_file()).map(|about| about.len()) else {
        return false;
    };
    let mut end = vec![0; text.len()];
    File::open(path).and_then(|file| file.read_exact_at(&mut end, length.saturating_sub(text.len() as u64))).is_ok()
        && end == text
}

pub fn is_marked(path: &Path) -> bool {
    ends_with(path, NAME)
}

/// Whether a job loads a precompiled header that another release made. Clang would refuse that, since the files that
/// it was made of are now rewritten in another way.
pub fn has_foreign_header(job: &Job) -> bool {
    let is_foreign = |path: &PathBuf| is_marked(path) && !ends_with(path, &own_mark());
    let headers = job.items().filter(|item| item.matches(&["-include-pch"]));
    headers.flat_map(|item| inputs(item.0)).any(|path| is_foreign(&path))
}

/// The precompiled headers and modules that a command may load.
pub fn inputs(arguments: &[OsString]) -> Vec<PathBuf> {
    let inside = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths = Vec::new();
    for item in items(arguments) {
        if let Some(path) = item.value("-include-pch") {
            paths.push(path.into());
        } else if let Some(value) = item.value("-fmodule-file=") {
            let path = value.as_bytes().splitn(2, |&byte| byte == b'=').last().unwrap_or_default();
            paths.push(OsStr::from_bytes(path).into());
        } else if let Some(folder) = item.value("-fprebuilt-module-path=") {
            paths.extend(inside(folder.as_ref()).filter(|path| path.extension().is_some_and(|kind| kind == "pcm")));
        } else if let Some(header) = item.value_of(FORCED) {
            paths.extend([".pch", ".gch"].map(|suffix| [header, suffix.as_ref()].join(OsStr::new("")).into()));
        }
    }
    paths.into_iter().flat_map(|path: PathBuf| inside(&path).chain([path])).collect()
}
