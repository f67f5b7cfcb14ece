//! Reads `compile_commands.json`.

use crate::clang::input::{Kind, kind_of_file};
use crate::clang::overlay::real_name;
use crate::clang::{Compiler, Context, Language, Result, is_umlaut};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "compile_commands.json";

/// The programs that a build may put before its compiler.
const LAUNCHERS: [&str; 5] = ["ccache", "sccache", "distcc", "icecc", "umlaut"];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// One compile, as the database's JSON has it.
#[derive(Clone, Serialize)]
pub struct Command {
    pub directory: PathBuf,
    pub file: PathBuf,
    /// The compiler first, with no launcher before it.
    pub arguments: Vec<String>,
}

pub struct Database(pub Vec<Command>);

impl Database {
    /// `place` is the file or its folder.
    pub fn read(place: &Path) -> Result<Self> {
        let path = if place.is_dir() { place.join(FILE_NAME) } else { place.into() };
        let text = std::fs::read(&path).cannot("read", &path)?;
        let entries: Vec<Entry> = serde_json::from_str(String::from_utf8_lossy(&text).trim_start_matches('\u{feff}'))
            .cannot("read", &path)?;
        let home = real_name(&path).with_file_name("");
        let command = |Entry { directory, file, arguments, command }| {
            let words = arguments
                .or_else(|| shlex::split(&command?))
                .map(without_launchers)
                .map(without_precompiled_header)
                .filter(|words| !words.is_empty());
            let arguments = words.ok_or_else(|| format!("the entry for '{}' has no command", file.display()));
            Ok(Command { directory: home.join(directory), file, arguments: arguments.cannot("read", &path)? })
        };
        let mut all = entries.into_iter().map(command).collect::<Result<Vec<_>>>()?;
        all.retain(|command| {
            !command.arguments.iter().any(|word| word == "-emit-pch")
                && !command.file.to_string_lossy().contains("cmake_pch.")
        });
        Ok(Self(all))
    }

    /// The nearest folder, from that of a source upwards, that has a file of this name.
    pub fn look_up(source: &Path, name: &str) -> Option<PathBuf> {
        real_name(source).ancestors().skip(1).map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    /// The compiles of C and its kin, or of those sources among them that are at or under some paths.
    pub fn select(&self, paths: &[PathBuf]) -> Result<Vec<Command>> {
        let is_source = |command: &&Command| kind_of_file(&command.file).is_some_and(|kind| kind != Kind::Precompiled);
        let all: Vec<_> = self.0.iter().filter(is_source).map(|command| (command.source(), command)).collect();
        let wanted: Vec<_> = paths.iter().map(|path| real_name(path)).collect();
        if let Some(path) = wanted.iter().find(|path| !all.iter().any(|(source, _)| source.starts_with(path))) {
            return Err(format!("the compilation database has no source at '{}'", path.display()).into());
        }
        let is_wanted = |source: &Path| wanted.is_empty() || wanted.iter().any(|path| source.starts_with(path));
        Ok(all.into_iter().filter(|(source, _)| is_wanted(source)).map(|(_, command)| command.clone()).collect())
    }

    /// The command for a file, or else that of the source whose path is most like its own.
    pub fn nearest(&self, given: &Path) -> Option<Command> {
        let (file, given) = (real_name(given), crate::vfs::working_folder().ok()?.join(given));
        let likeness =
            |command: &&Command| command.source().iter().zip(&file).take_while(|(one, other)| one == other).count();
        let nearest = self.0.iter().max_by_key(likeness)?.clone();
        Some(if nearest.source() == file { nearest } else { Command { file: given, ..nearest } })
    }
}

fn without_launchers(words: Vec<String>) -> Vec<String> {
    let is_before = |word: &String| {
        let name = Path::new(word).file_name().unwrap_or_default();
        LAUNCHERS.iter().any(|launcher| name == *launcher) || word == "wrap" || word.starts_with("--umlaut-")
    };
    let (before, rest) = words.split_at(words.iter().take_while(|word| is_before(word)).count());
    let own = before.iter().filter(|word| word.starts_with("--umlaut-"));
    rest.iter().take(1).chain(own.filter(|_| !rest.is_empty())).chain(rest.iter().skip(1)).cloned().collect()
}

/// A precompiled header fits only the options and the texts that it was built with. CMake includes its text too.
pub fn without_precompiled_header(mut words: Vec<String>) -> Vec<String> {
    let has_text = words.iter().any(|word| word == "-include");
    while let Some(at) = words.iter().position(|word| word == "-include-pch").filter(|_| has_text) {
        let is_forwarded = at > 0 && words[at - 1] == "-Xclang";
        words.drain(if is_forwarded { at - 1..words.len().min(at + 3) } else { at..words.len().min(at + 2) });
    }
    words
}

impl Command {
    pub fn source(&self) -> PathBuf {
        real_name(&self.directory.join(&self.file))
    }

    /// Its arguments, after those that make umlaut act as its compiler does. Any but a clang gives way to the usual one.
    pub fn for_umlaut(&self) -> Result<Vec<OsString>> {
        let name = OsString::from(&self.arguments[0]);
        let program = which::which_in(&name, std::env::var_os("PATH"), &self.directory).ok();
        let is_clang = |program: &&PathBuf| {
            let name = program.canonicalize().unwrap_or_default();
            let name = name.file_name().unwrap_or_default().to_string_lossy();
            ["clang", "icx", "icpx"].iter().any(|start| name.starts_with(start))
        };
        let mut line = Vec::new();
        match program.as_ref().filter(|program| !is_umlaut(program)).filter(is_clang) {
            Some(clang) => {
                line.push(["--umlaut-clang=".as_ref(), clang.as_os_str()].join("".as_ref() as &std::ffi::OsStr))
            }
            None => line.extend(Compiler::find(Language::C)?.target_in_name(&name)?),
        }
        line.extend((Language::of_name(&name) == Some(Language::Cxx)).then(|| "--driver-mode=g++".into()));
        line.extend(self.arguments[1..].iter().map(Into::into));
        Ok(line)
    }
}
