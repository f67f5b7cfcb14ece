//! Precompiled headers and modules that were made from rewritten source.
//!
//! Their users need lowering, and a header's need its rewritten files again, although their own text may have no
//! directive. So such a file ends in a mark.

use super::options::items;
use super::scan::FORCED;
use super::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

/// A well-formed block of LLVM's bitstream, which readers skip as they do not know it. Its first word opens a block
/// with the id 117 and 2-bit abbreviations; the second is the number of words that follow.
const MARK: &[u8; 24] = b"\xd5\x09\0\0\x04\0\0\0umlaut carriers\0";

pub fn mark(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    File::options().append(true).open(path).and_then(|mut file| file.write_all(MARK)).cannot("write", path)
}

pub fn is_marked(path: &Path) -> bool {
    let Some(length) = path.metadata().ok().filter(|about| about.is_file()).map(|about| about.len()) else {
        return false;
    };
    let mut end = [0; MARK.len()];
    File::open(path).and_then(|file| file.read_exact_at(&mut end, length.saturating_sub(MARK.len() as u64))).is_ok()
        && end == *MARK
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
