//! The user's own overlays of the file system, which clang takes by `-ivfsoverlay`.
//!
//! Clang may name a file that is not on disk under that name. [`Overlays::locate`] says which file it then reads, by
//! the rules of LLVM's `RedirectingFileSystem`.

use std::path::{Component, Path, PathBuf};
use yaml_rust2::{Yaml, YamlLoader};

/// In the order of the command line: each lies on top of those before it.
#[derive(Default)]
pub struct Overlays(Vec<Overlay>);

struct Overlay {
    working_folder: PathBuf,
    is_case_sensitive: bool,
    /// Whether a file that exists under its own name goes before the one that the overlay gives.
    is_fallback: bool,
    redirections: Vec<Redirection>,
}

/// A file or a folder under another name. Both names are absolute.
struct Redirection {
    name: PathBuf,
    target: PathBuf,
}

impl Overlays {
    /// Leaves out a file that is missing or malformed, which clang reports.
    pub fn read<'f>(files: impl IntoIterator<Item = &'f Path>) -> Self {
        let mut overlays = Self::default();
        for file in files {
            if let Some(overlay) = Overlay::read(file, &overlays) {
                overlays.0.push(overlay);
            }
        }
        overlays
    }

    /// The file on disk that clang reads for a name.
    pub fn locate(&self, name: &Path) -> PathBuf {
        locate(&self.0, name)
    }
}

fn locate(overlays: &[Overlay], name: &Path) -> PathBuf {
    let Some((top, below)) = overlays.split_last() else { return name.into() };
    let own = locate(below, name);
    if top.is_fallback && own.exists() {
        return own;
    }
    let name = without_dots(&top.working_folder.join(name));
    for redirection in &top.redirections {
        if let Some(target) = redirection.follow(&name, top.is_case_sensitive) {
            let found = locate(below, &target);
            if found.exists() {
                return found;
            }
        }
    }
    own
}

impl Overlay {
    fn read(file: &Path, below: &Overlays) -> Option<Self> {
        let text = std::fs::read(below.locate(file)).ok()?;
        let documents =
            YamlLoader::load_from_str(String::from_utf8_lossy(&text).trim_start_matches('\u{feff}')).ok()?;
        let document = documents.first()?;
        let working_folder = working_folder().ok()?;
        let own_folder = working_folder.join(file.parent()?);
        let is_root_relative = document["root-relative"].as_str() == Some("overlay-dir");
        let mut reader = EntryReader {
            working_folder: &working_folder,
            prefix: (boolean(&document["overlay-relative"]) == Some(true)).then_some(&own_folder),
            redirections: Vec::new(),
        };
        reader.read(&document["roots"], if is_root_relative { &own_folder } else { &working_folder });
        Some(Self {
            is_case_sensitive: boolean(&document["case-sensitive"]).unwrap_or(true),
            is_fallback: document["redirecting-with"].as_str() == Some("fallback"),
            redirections: reader.redirections,
            working_folder,
        })
    }
}

struct EntryReader<'r> {
    working_folder: &'r Path,
    /// What goes before each target, even before an absolute one.
    prefix: Option<&'r Path>,
    redirections: Vec<Redirection>,
}

impl EntryReader<'_> {
    /// Reads a list of entries, whose names are relative to `folder`.
    fn read(&mut self, entries: &Yaml, folder: &Path) {
        for entry in entries.as_vec().into_iter().flatten() {
            let Some(name) = scalar(&entry["name"]) else { continue };
            let name = without_dots(&folder.join(name));
            self.read(&entry["contents"], &name);
            if let Some(target) = scalar(&entry["external-contents"]) {
                let target = match self.prefix {
                    Some(prefix) => prefix.join(target.trim_start_matches('/')),
                    None => self.working_folder.join(target),
                };
                self.redirections.push(Redirection { name, target: without_dots(&target) });
            }
        }
    }
}

impl Redirection {
    /// Where `name` leads, if it is this file or lies in this folder.
    fn follow(&self, name: &Path, is_case_sensitive: bool) -> Option<PathBuf> {
        let mut rest = name.iter();
        for own in &self.name {
            let part = rest.next()?;
            let is_same = if is_case_sensitive { part == own } else { part.eq_ignore_ascii_case(own) };
            if !is_same {
                return None;
            }
        }
        Some(self.target.iter().chain(rest).collect())
    }
}

/// LLVM's YAML has no types: a folder may be called `2024` without quotes.
fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

fn boolean(value: &Yaml) -> Option<bool> {
    Some(matches!(&*scalar(value)?.to_ascii_lowercase(), "true" | "on" | "yes" | "1"))
}

/// Takes `.` and `..` out of an absolute path by its text alone, as an overlay does.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// The working folder as clang names it, which may be through a symbolic link.
pub fn working_folder() -> std::io::Result<PathBuf> {
    let real = std::env::current_dir()?;
    let named = std::env::var_os("PWD").map(PathBuf::from);
    Ok(named.filter(|named| named.is_absolute() && named.canonicalize().is_ok_and(|it| it == real)).unwrap_or(real))
}
