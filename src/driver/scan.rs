//! Looks for the language in a command's files without running clang.
//!
//! [`before`] is a guess: it follows `#include` lines through the user's folders, live or not. [`after`] makes up for
//! what that misses, from the files that clang really read.

use super::arguments::Arguments;
use crate::clang::input::Kind;
use crate::clang::options::{FORCED, items};
use crate::clang::precompiled;
use crate::source::mention::mentions_language;
use crate::source::read_into;
use crate::syntax::literal::unquote;
use indexmap::IndexSet;
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

const USER_FOLDERS: &[&str] = &["-iquote", "-isystem", "--include-directory=", "--include-directory", "-I"];

/// Walks through the files that some sources seem to include.
pub struct Walk {
    folders: Vec<PathBuf>,
    pub files: IndexSet<PathBuf>,
    /// The same files, by their real names, which ends a cycle through `..`.
    real: IndexSet<PathBuf>,
    next: usize,
}

impl Walk {
    /// Starts at the files that `arguments` force in. The error is one of those that is not in the user's folders.
    pub fn new(arguments: &[OsString], more_folders: &[&Path]) -> (Self, Option<PathBuf>) {
        let named = items(arguments).filter_map(|item| item.value_of(USER_FOLDERS)).map(Path::new);
        let folders = named.chain(more_folders.iter().copied()).map(Path::to_owned).collect();
        let mut walk = Self { folders, files: IndexSet::new(), real: IndexSet::new(), next: 0 };
        let forced =
            items(arguments).filter(|item| !item.matches(&["--include-*"])).filter_map(|item| item.value_of(FORCED));
        let missing = forced.map(Path::new).filter(|name| !walk.include(name, Some(Path::new(".")))).last();
        (walk, missing.map(Path::to_owned))
    }

    pub fn add(&mut self, path: PathBuf) {
        if path.canonicalize().is_ok_and(|real| self.real.insert(real)) {
            self.files.insert(path);
        }
    }

    fn include(&mut self, name: &Path, beside: Option<&Path>) -> bool {
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let found = folders.map(|folder| folder.join(name)).find(|path| self.files.contains(path) || path.is_file());
        let is_found = found.is_some();
        found.filter(|path| !self.files.contains(path)).into_iter().for_each(|path| self.add(path));
        is_found
    }

    /// Adds the files that a text includes.
    pub fn follow(&mut self, path: &Path, text: &[u8]) {
        let beside = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        for at in memchr::memmem::find_iter(text, "include").filter(|&at| text[..at].trim_ascii_end().ends_with(b"#")) {
            let rest = &text[at + "include".len()..];
            let (rest, is_next) = rest.strip_prefix(b"_next").map_or((rest, false), |rest| (rest, true));
            let Some((&open @ (b'"' | b'<'), rest)) = rest.trim_ascii_start().split_first() else { continue };
            let name = &rest[..memchr::memchr3(b'"', b'>', b'\n', rest).unwrap_or(0)];
            let name = Path::new(OsStr::from_bytes(name));
            if is_next {
                let namesakes: Vec<_> = self.folders.iter().map(|folder| folder.join(name)).collect();
                namesakes.into_iter().filter(|path| path.is_file()).for_each(|path| self.add(path));
            } else {
                self.include(name, (open == b'"').then_some(beside));
            }
        }
    }

    /// The next file that mentions the language.
    pub fn next_mention(&mut self) -> Option<PathBuf> {
        let mut text = Vec::new();
        loop {
            let path = self.files.get_index(self.next)?.clone();
            self.next += 1;
            // Clang reports a file that cannot be read.
            _ = read_into(&path, &mut text);
            self.follow(&path, &text);
            if mentions_language(&text) {
                return Some(path);
            }
        }
    }
}

fn mention(path: &Path) -> String {
    format!("{} mentions the language", path.display())
}

/// The files that were found free of the language, or why the command needs more than clang.
pub fn before(arguments: &Arguments, input: Option<&[u8]>) -> Result<IndexSet<PathBuf>, String> {
    let unwrapped = arguments.unwrapped();
    let mut definitions = items(&unwrapped).filter_map(|item| item.value_of(&["-D", "--define-macro"]));
    if definitions.any(|definition| mentions_language(definition.as_bytes())) {
        return Err("a macro on the command line mentions the language".into());
    }
    if items(&unwrapped).any(|item| item.overlay().is_some()) {
        return Err("an overlay may give the files other contents".into());
    }
    let (mut walk, missing) = Walk::new(&unwrapped, &[]);
    if let Some(name) = missing {
        return Err(format!("only clang can find {}", name.display()));
    }
    let mut precompiled = precompiled::inputs(&unwrapped);
    for source in arguments.sources() {
        match input.filter(|_| source.path == Path::new("-")) {
            Some(text) if mentions_language(text) => return Err("the standard input mentions the language".into()),
            Some(text) => walk.follow(source.path, text),
            None if source.kind == Kind::Precompiled => precompiled.push(source.path.into()),
            None if is_stream(source.path) => return Err(format!("{} can be read only once", source.path.display())),
            None => walk.add(source.path.into()),
        }
    }
    if let Some(path) = walk.next_mention() {
        return Err(mention(&path));
    }
    match precompiled.iter().find(|path| precompiled::is_marked(path)) {
        Some(path) => Err(format!("{} was precompiled with directives", path.display())),
        None => Ok(walk.files),
    }
}

/// Whether a path names a pipe or the like.
pub fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/stdin")
        || path != Path::new("/dev/null") && path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Why a run of plain clang does not count, given the graphs that `-dependency-dot` wrote in it.
pub fn after(arguments: &Arguments, graphs: &[u8], clean: &IndexSet<PathBuf>) -> Option<String> {
    // Clang takes the system root, which is `/` by default, off the front of each name.
    let roots: Vec<_> =
        arguments.items().filter_map(|item| item.value_of(&["--sysroot=", "--sysroot", "-isysroot"])).collect();
    let labels = graphs.split(|&byte| byte == b'\n').filter_map(|line| {
        let start = memchr::memmem::find(line, b"label=\"")? + "label=".len();
        Some(OsString::from_vec(unquote(line[start..].strip_suffix(b"];")?)))
    });
    let mut text = Vec::new();
    labels.collect::<IndexSet<_>>().into_iter().find_map(|label| {
        let roots = ["", "/"].map(OsStr::new).into_iter().chain(roots.iter().copied());
        let paths = roots.map(|root| PathBuf::from([root, &label].join(OsStr::new(""))));
        let mut found = paths.filter(|path| path.is_file()).peekable();
        if found.peek().is_none() {
            return Some(format!("only clang can find {}", label.display()));
        }
        let mentions = |path: &PathBuf| match read_into(path, &mut text) {
            Ok(()) => mentions_language(&text),
            // Clang has refused it, whatever it holds.
            Err(error) => error.kind() != ErrorKind::FileTooLarge,
        };
        found.filter(|path| !clean.contains(path)).find(mentions).map(|path| mention(&path))
    })
}
