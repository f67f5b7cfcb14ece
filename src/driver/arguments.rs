//! A wrapped command line: the little that the wrapper acts on, and the rest for clang, in order.

use crate::clang::input::{Kind, kind_of_file, kind_of_language};
use crate::clang::options::{Item, items};
use crate::clang::response::{self, Quoting};
use crate::clang::{Compiler, Context, Language, Result};
use crate::diagnostic::render::Style;
use crate::diagnostic::{nearest, suggestion};
use crate::lower::Selector;
use crate::rewrite::Loss;
use crate::source::Reader;
use crate::vfs::Overlays;
use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const OWN_OPTIONS: [&str; 8] = [
    "--umlaut-audit",
    "--umlaut-check",
    "--umlaut-clang=",
    "--umlaut-disable=",
    "--umlaut-help",
    "--umlaut-include-dir",
    "--umlaut-sycl=",
    "--umlaut-version",
];

/// How a drop-in binary tells `umlaut wrap` why the command could not go to clang whole.
pub const REASON: &str = "--umlaut-reason=";

#[derive(Clone, Copy)]
pub enum Query {
    Help,
    Version,
    IncludeDir,
}

#[derive(Clone, Default)]
pub struct Arguments {
    /// What clang gets, with response files expanded.
    pub clang: Vec<OsString>,
    /// The options that it does not get.
    pub own: Vec<OsString>,
    pub compiler: Option<OsString>,
    /// The folder of a SYCL library's headers and runtime.
    pub sycl: Option<PathBuf>,
    pub check: bool,
    pub disabled: Vec<Selector>,
    /// Whether to hold each directive that did not arrive against clang's line table.
    pub audit: bool,
    /// For tests: who reads the subjects.
    pub reader: Reader,
    /// For tests: carriers to leave out, as if clang had dropped them.
    pub loss: Option<Loss>,
    pub query: Option<Query>,
    pub reason: Option<String>,
}

/// An input that clang's front end reads.
pub struct Source<'a> {
    pub path: &'a Path,
    pub kind: Kind,
}

impl Arguments {
    pub fn parse(line: impl IntoIterator<Item = OsString>) -> Result<Self> {
        Self::parse_for(Path::new("clang"), line.into_iter().collect())
    }

    /// The same for a compiler of this name, which may be `clang-cl`.
    pub fn parse_for(program: &Path, line: Vec<OsString>) -> Result<Self> {
        let quoting = Quoting::of(program, &line);
        let expanded = response::expand(line, quoting)?;
        let mut arguments = Self::default();
        for item in items(&expanded) {
            if item.matches(&["--umlaut-*"]) {
                arguments.read_own(item)?;
            } else if !Style::default().read(item.name()) {
                arguments.clang.extend_from_slice(item.0);
                continue;
            }
            arguments.own.extend_from_slice(item.0);
        }
        Ok(arguments)
    }

    fn read_own(&mut self, item: Item) -> Result<()> {
        match item.name() {
            "--umlaut-check" => self.check = true,
            "--umlaut-audit" => self.audit = true,
            "--umlaut-subjects=libclang" => self.reader = Reader::Libclang,
            "--umlaut-subjects=compare" => self.reader = Reader::Both,
            "--umlaut-lose=annotations" => self.loss = Some(Loss::Annotations),
            "--umlaut-lose=all" => self.loss = Some(Loss::All),
            "--umlaut-help" => self.query = Some(Query::Help),
            "--umlaut-version" => self.query = Some(Query::Version),
            "--umlaut-include-dir" => self.query = Some(Query::IncludeDir),
            _ if item.value("--umlaut-clang=").is_some() => {
                self.compiler = item.value("--umlaut-clang=").map(Into::into)
            }
            _ if item.value("--umlaut-sycl=").is_some() => self.sycl = item.value("--umlaut-sycl=").map(Into::into),
            _ if let Some(list) = item.value("--umlaut-disable=") => {
                for text in list.to_string_lossy().split(',') {
                    self.disabled.push(Selector::parse(text).map_err(|why| format!("in --umlaut-disable, {why}"))?);
                }
            }
            name if name.starts_with(REASON) => self.reason = Some(name[REASON.len()..].into()),
            name => {
                let hint = suggestion(nearest(name, OWN_OPTIONS, 3));
                return Err(format!("unknown argument '{}'{hint}", item.0[0].display()).into());
            }
        }
        Ok(())
    }

    /// The compiler that `--umlaut-clang=` names, or else the `clang` that goes by the suffix of each source.
    pub fn compiler(&self) -> Result<Compiler> {
        Compiler::choose(self.compiler.as_deref(), Language::C)
    }

    /// Makes the target in the name of a link to a drop-in binary the default.
    pub fn take_target(&mut self, compiler: &Compiler, link: &OsStr) -> Result<()> {
        // A job of clang's must have its mode first.
        if !self.has(&["-cc1*"]) {
            self.clang.splice(..0, compiler.target_in_name(link)?);
        }
        Ok(())
    }

    /// The same command without its sources, its outputs and the stage that it stops at.
    pub fn only_options(&self) -> Self {
        let dropped = ["--", "-o*", "--output*", "-c", "-S", "-E", "-fsyntax-only", "-M*", "-Wp,-M*", "-save-temps*"];
        let is_kept = |item: &Item| !item.is_input() && (!item.matches(&dropped) || item.matches(&["-objc*"]));
        Self { clang: self.items().filter(is_kept).flat_map(|item| item.0).cloned().collect(), ..self.clone() }
    }

    pub fn without(mut self, patterns: &[&str]) -> Self {
        self.clang = self.items().filter(|item| !item.matches(patterns)).flat_map(|item| item.0).cloned().collect();
        self
    }

    pub fn followed_by(mut self, more: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.clang.extend(more.into_iter().map(Into::into));
        self
    }

    /// The folder of the SYCL library, if umlaut is to build the command's device code. Intel's compiler does so itself.
    pub fn sycl_prefix(&self, compiler: &Compiler) -> Option<&Path> {
        let choice = self.items().filter(|item| item.matches(&["-fsycl", "-fno-sycl"])).last();
        self.sycl.as_deref().filter(|_| choice.is_some_and(|item| item.name() == "-fsycl") && !compiler.is_intel())
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        items(&self.clang)
    }

    pub fn has(&self, patterns: &[&str]) -> bool {
        self.items().any(|item| item.matches(patterns))
    }

    /// Does to this process what `-working-directory` does to clang's, so that a relative name means one file to both.
    pub fn enter_working_directory(&mut self) -> Result<()> {
        let names = ["-working-directory=", "-working-directory"];
        let Some(folder) = self.items().filter_map(|item| item.value_of(&names)).last() else { return Ok(()) };
        let folder = std::path::absolute(folder).cannot("enter", folder)?;
        // If there is no such folder, clang says so.
        _ = std::env::set_current_dir(&folder);
        self.clang = self.with(&[names[1].into(), folder.into()]);
        Ok(())
    }

    pub fn is_verbose(&self) -> bool {
        self.has(&["-v", "--verbose"])
    }

    /// Clang's arguments with `added` among the options, which `--` would end.
    pub fn with(&self, added: &[OsString]) -> Vec<OsString> {
        let options = self.items().take_while(|item| item.name() != "--").map(|item| item.0.len()).sum();
        [&self.clang[..options], added, &self.clang[options..]].concat()
    }

    /// The arguments, followed by those that they forward to the front end, as `-Xclang` does.
    pub fn unwrapped(&self) -> Vec<OsString> {
        let forwarded = self.items().flat_map(|item| match item.value_of(&["-Wp,", "-Xclang="]) {
            Some(list) => list.as_bytes().split(|&byte| byte == b',').map(OsStr::from_bytes).collect(),
            None if item.matches(&["-Xclang", "-Xpreprocessor", "-Xarch_*"]) => {
                Vec::from_iter(item.0.get(1).map(|v| &**v))
            }
            None => Vec::new(),
        });
        self.clang.iter().cloned().chain(forwarded.map(OsStr::to_owned)).collect()
    }

    /// The user's overlays of the file system.
    pub fn overlays(&self) -> Overlays {
        Overlays::read(items(&self.unwrapped()).filter_map(Item::overlay))
    }

    pub fn sources(&self) -> Vec<Source<'_>> {
        let (mut language, mut sources) = ("none", Vec::new());
        for item in self.items() {
            if let Some(name) = item.value_of(&["-x", "--language=", "--language"]) {
                language = name.to_str().unwrap_or_default();
            } else if item.is_input() {
                let path = Path::new(&item.0[0]);
                let kind = if language == "none" { kind_of_file(path) } else { kind_of_language(language) };
                sources.extend(kind.map(|kind| Source { path, kind }));
            }
        }
        sources
    }

    /// Whether clang would colour its messages only because they go to a terminal.
    pub fn terminal_gives_colour(&self) -> bool {
        let choices =
            ["-fcolor-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-color*", "-fno-diagnostics-color"];
        let last = self.items().filter(|item| item.matches(&choices)).last();
        let automatic = match last {
            Some(choice) => choice.name().ends_with("=auto"),
            None => std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        };
        let has_colours = |term: String| {
            matches!(&*term, "ansi" | "cygwin" | "linux")
                || term.ends_with("color")
                || ["screen", "xterm", "vt100", "rxvt"].iter().any(|family| term.starts_with(family))
        };
        automatic && std::io::stderr().is_terminal() && std::env::var("TERM").is_ok_and(has_colours)
    }

    /// The files that the command writes its results to.
    pub fn outputs(&self) -> Vec<PathBuf> {
        let named = self.items().filter_map(|item| item.value_of(&["--output=", "--output", "-o"])).last();
        let each = |suffix: &str| {
            let name = |source: &Source| Some(Path::new(source.path.file_name()?).with_extension(suffix));
            self.sources().iter().filter_map(name).collect()
        };
        match (named, self.has(&["-emit-llvm"])) {
            (Some(output), _) => vec![output.into()],
            _ if self.has(&["-E", "-M", "-MM", "-fsyntax-only", "--precompile", "--analyze"]) => Vec::new(),
            (None, ir) if self.has(&["-S"]) => each(if ir { "ll" } else { "s" }),
            (None, ir) if self.has(&["-c"]) => each(if ir { "bc" } else { "o" }),
            _ => vec!["a.out".into()],
        }
    }
}
