//! The jobs that clang's driver would run, as `-###` prints them, and changes to their arguments.

use super::input::{Kind, kind_of_language};
use super::options::{Item, items};
use super::process::Process;
use super::{Result, contains};
use crate::source::Language;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const CODE_ACTIONS: &[&str] =
    &["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", "-emit-llvm-only", "-emit-codegen-only"];
const PREPROCESSOR_ACTIONS: &[&str] = &["-E", "-Eonly"];
const PRECOMPILING_ACTIONS: &[&str] =
    &["-emit-pch", "-emit-module", "-emit-module-interface", "-emit-reduced-module-interface", "-emit-header-unit"];
#[rustfmt::skip]
const OTHER_ACTIONS: &[&str] = &[
    "-analyze", "-ast-dump", "-ast-dump=*", "-ast-dump-all*", "-ast-list", "-ast-print", "-dump-tokens", "-dump-raw-tokens",
    "-emit-interface-stubs", "-extract-api", "-module-file-info", "-plugin", "-rewrite-*", "-verify-pch", "-fixit*",
];

/// What writes the list of a job's dependencies, or prints its headers.
#[rustfmt::skip]
pub const DEPENDENCY_OPTIONS: &[&str] = &[
    "-dependency-file", "-dependency-dot", "-MT", "-MP", "-MG", "-MV", "-sys-header-deps", "-module-file-deps", "-H",
    "-header-include-*", "--show-includes", "-fdepfile-entry=*", "-dependency-filter",
];

/// What puts text before a job's input.
#[rustfmt::skip]
pub const PRELUDE_OPTIONS: &[&str] =
    &["-D*", "-U*", "-include", "-include-pch", "-imacros", "-chain-include", "-finclude-default-header", "-include-internal-*"];

/// What a further run of a job must not do again.
#[rustfmt::skip]
pub const SIDE_EFFECTS: &[&str] = &[
    "-v", "-verify", "-verify=*", "-serialize-diagnostic-file", "-diagnostic-log-file", "-ftime-trace=*", "-ftime-report*",
    "-print-stats", "-stats-file=*", "-add-plugin", "-fmodule-output=*", "-fmodules-reduced-bmi", "-fdump-*",
    "-fsycl-int-*",
];

/// The files that a back end writes beside its output.
pub const BACK_END_OUTPUTS: &[&str] =
    &["-opt-record-file", "-stack-usage-file", "-fthin-link-bitcode=*", "-split-dwarf-output"];

/// What links other bitcode into the module: before the optimiser, or with [`LINKS_LATE`] after it.
pub const LINK_OPTIONS: &[&str] = &["-mlink-bitcode-file", "-mlink-builtin-bitcode"];
pub const LINKS_LATE: &str = "-mlink-builtin-bitcode-postopt";

pub const VERIFY: &[&str] = &["-verify", "-verify=*"];

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Preprocess,
    /// Goes through IR.
    Generate,
    CheckSyntax,
    Precompile,
    Other,
}

#[derive(Clone)]
pub struct Job {
    pub program: PathBuf,
    /// For a front-end job, the last three are `-x`, the language and the input.
    pub arguments: Vec<OsString>,
    pub standard_input: Option<Rc<[u8]>>,
}

/// Splits off a word, which may be in quotes.
fn split_word(text: &[u8]) -> (Vec<u8>, &[u8]) {
    let Some(quoted) = text.strip_prefix(b"\"") else {
        let (word, rest) = text.split_at(memchr::memchr2(b' ', b'\n', text).unwrap_or(text.len()));
        return (word.into(), rest);
    };
    let (mut word, mut bytes) = (Vec::new(), quoted.iter());
    while let Some(&byte) = bytes.next().filter(|&&byte| byte != b'"') {
        word.push(if byte == b'\\' { bytes.next().copied().unwrap_or(byte) } else { byte });
    }
    (word, bytes.as_slice())
}

/// Splits the output of `-###` or `-v` into jobs and the lines that are not.
pub fn parse(mut text: &[u8]) -> (Vec<Job>, Vec<&[u8]>) {
    let (mut jobs, mut lines) = (Vec::new(), Vec::new());
    while !text.is_empty() {
        let mut words = Vec::new();
        while text.starts_with(if words.is_empty() { b" \"" } else { b" " }) {
            let word;
            (word, text) = split_word(&text[1..]);
            words.push(OsString::from_vec(word));
        }
        let line;
        (line, text) = text.split_at(memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1));
        if !words.is_empty() {
            jobs.push(Job { program: words.remove(0).into(), arguments: words, standard_input: None });
        } else if line != b" (in-process)\n" {
            lines.push(line);
        }
    }
    (jobs, lines)
}

impl Job {
    pub fn is_front_end(&self) -> bool {
        matches!(&self.arguments[..], [first, .., x, _, _] if first == "-cc1" && x == "-x")
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        items(&self.arguments)
    }

    pub fn has(&self, patterns: &[&str]) -> bool {
        self.items().any(|item| item.matches(patterns))
    }

    /// The last value of an option.
    pub fn value(&self, name: &str) -> Option<&OsStr> {
        self.items().filter(|item| item.0.len() > 1 || name.ends_with('=')).filter_map(|item| item.value(name)).last()
    }

    pub fn input(&self) -> &Path {
        self.arguments[self.arguments.len() - 1].as_ref()
    }

    pub fn language(&self) -> &str {
        self.arguments[self.arguments.len() - 2].to_str().unwrap_or_default()
    }

    /// What decides how its source is read.
    pub fn source_language(&self) -> Language {
        let name = self.language();
        let standard = self.value("-std=").or(self.value("-cl-std=")).unwrap_or_default().to_string_lossy();
        let is_cxx = ["cuda", "hip", "clcpp"].iter().any(|start| name.starts_with(start)) || name.contains("++");
        Language {
            cxx: is_cxx || standard.contains("++"),
            opencl: name.starts_with("cl"),
            objc: name.starts_with("obj"),
        }
    }

    /// `None` for a job that reads nothing that could hold a directive.
    pub fn kind(&self) -> Option<Kind> {
        self.is_front_end().then(|| kind_of_language(self.language())).flatten()
    }

    pub fn output(&self) -> Option<&Path> {
        self.value("-o").map(Path::new)
    }

    /// The precompiled header or module that the job writes.
    pub fn precompiled_output(&self) -> Option<&Path> {
        self.output().filter(|_| self.action() == Action::Precompile).or(self.value("-fmodule-output=").map(Path::new))
    }

    /// The last action counts.
    pub fn action(&self) -> Action {
        let kinds = [
            (CODE_ACTIONS, Action::Generate),
            (PREPROCESSOR_ACTIONS, Action::Preprocess),
            (PRECOMPILING_ACTIONS, Action::Precompile),
            (OTHER_ACTIONS, Action::Other),
            (&["-fsyntax-only"], Action::CheckSyntax),
        ];
        let kind = |item: Item| kinds.iter().find(|kind| item.matches(kind.0)).map(|kind| kind.1);
        self.items().filter_map(kind).last().unwrap_or(Action::Other)
    }

    pub fn is_optimising(&self) -> bool {
        self.is_for_optimiser() && !self.has(&["-disable-llvm-passes", "-disable-llvm-optzns"])
    }

    /// Whether the IR is written to be optimised, by this job or a later one.
    pub fn is_for_optimiser(&self) -> bool {
        let level = self.items().filter(|item| item.matches(&["-O*"])).last();
        level.is_some_and(|level| level.name() != "-O0") || self.is_optimised_by_default()
    }

    /// OpenCL is compiled at `-O2` unless the job says otherwise.
    pub fn is_optimised_by_default(&self) -> bool {
        self.language().starts_with("cl") && !self.has(&["-O*", "-cl-opt-disable"])
    }

    /// Whether it runs LLVM's code generator.
    pub fn emits_machine_code(&self) -> bool {
        self.has(&["-emit-obj", "-S", "-emit-codegen-only"]) && !self.has(&["-emit-llvm*"])
    }

    /// Whether it reads a file that an earlier job writes.
    pub fn needs(&self, file: &Path) -> bool {
        let name = file.to_string_lossy();
        name != "-"
            && self
                .items()
                .filter(|item| item.name() != "-o")
                .flat_map(|item| item.0)
                .any(|argument| argument == file || file.is_absolute() && contains(argument.as_encoded_bytes(), &name))
    }

    pub fn without(self, patterns: &[&str]) -> Self {
        self.without_items(|item| item.matches(patterns))
    }

    pub fn without_items(mut self, is_dropped: impl Fn(Item) -> bool) -> Self {
        let mut kept = Vec::with_capacity(self.arguments.len());
        for item in self.items() {
            kept.resize(kept.len() + item.0.len(), !is_dropped(item));
        }
        let mut kept = kept.into_iter();
        self.arguments.retain(|_| kept.next() == Some(true));
        self
    }

    /// Adds options to a front-end job, after its own.
    pub fn with(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let end = self.arguments.len() - 3;
        self.arguments.splice(end..end, options.into_iter().map(Into::into));
        self
    }

    pub fn with_action(self, action: &str, output: &Path) -> Self {
        let actions =
            [CODE_ACTIONS, PREPROCESSOR_ACTIONS, PRECOMPILING_ACTIONS, OTHER_ACTIONS, &["-fsyntax-only", "-o"]];
        self.without(&actions.concat()).with([OsStr::new(action), "-o".as_ref(), output.as_ref()])
    }

    pub fn with_input(mut self, language: &str, input: &Path) -> Self {
        let end = self.arguments.len() - 2;
        self.arguments.splice(end.., [language.into(), input.into()]);
        self
    }

    pub fn process(&self) -> Result<Process> {
        Process::new(&self.program, &self.arguments)?.with_huge_pages().input(self.standard_input.as_deref())
    }

    /// The job as `-v` prints it.
    pub fn echo(&self) -> String {
        let quoted = |word: &OsStr| shlex::try_quote(&word.to_string_lossy()).unwrap_or_default().into_owned();
        let arguments: String = self.arguments.iter().map(|argument| format!(" {}", quoted(argument))).collect();
        format!(" \"{}\"{arguments}\n", self.program.display())
    }
}
