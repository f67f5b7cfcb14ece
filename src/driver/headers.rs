//! The bundled headers, which are part of the binary and are unpacked on first use.
//!
//! Depfiles and precompiled headers name them, so they need a folder that lasts. It is named after their contents
//! and checked on each use, and each file appears by one rename: no race, kill or stray edit leaves a wrong header.

use crate::clang::{Context, Result};
use include_dir::{Dir, DirEntry, include_dir};
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/headers");

/// How many releases' headers are kept. The least recently used go first.
const KEPT: usize = 8;

/// The folder to search for `<umlaut/…>`.
pub fn include_dir() -> Result<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|cache| cache.is_absolute());
    let cache = named.or_else(|| std::env::home_dir().filter(|home| home.is_dir()).map(|home| home.join(".cache")));
    if let Some(folder) = cache.and_then(|cache| unpacked(&cache.join("umlaut")).ok()) {
        return Ok(folder);
    }
    let cache = std::env::temp_dir().join(format!("umlaut-cache-{}", rustix::process::getuid().as_raw()));
    private_folder(&cache)
        .and_then(|()| unpacked(&std::path::absolute(&cache)?))
        .cannot("unpack the headers in", &cache)
}

/// Makes a folder in a shared place, and refuses one that another user has put there.
fn private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    match folder.symlink_metadata()?.uid() == rustix::process::getuid().as_raw() {
        true => Ok(()),
        false => Err(io::Error::other("it belongs to another user")),
    }
}

/// The text of each, by the name that includes it.
pub fn all() -> impl Iterator<Item = (&'static Path, &'static str)> {
    files(&BUNDLED).into_iter().filter_map(|file| Some((file.path(), file.contents_utf8()?)))
}

fn files(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
    let below = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(folder) => files(folder),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(below).collect()
}

fn unpacked(cache: &Path) -> io::Result<PathBuf> {
    let folder = cache.join(concat!("headers-", env!("UMLAUT_HEADERS_HASH")));
    let is_new = !folder.is_dir();
    for file in files(&BUNDLED) {
        let path = folder.join(file.path());
        if fs::read(&path).is_ok_and(|text| text == file.contents()) {
            continue;
        }
        let parent = path.parent().unwrap_or(&folder);
        fs::create_dir_all(parent)?;
        let mut partial = tempfile::NamedTempFile::new_in(parent)?;
        io::Write::write_all(&mut partial, file.contents())?;
        // A fixed time, so that unpacking a header again makes no object or precompiled header stale.
        partial.as_file().set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))?;
        partial.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
        partial.persist(&path)?;
    }
    // A cache that is read-only still serves.
    _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    if is_new {
        evict(cache)?;
    }
    Ok(folder)
}

fn evict(cache: &Path) -> io::Result<()> {
    let entries =
        fs::read_dir(cache)?.flatten().filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"headers-"));
    let mut folders: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    folders.sort();
    folders.iter().rev().skip(KEPT).for_each(|(_, folder)| _ = fs::remove_dir_all(folder));
    Ok(())
}
