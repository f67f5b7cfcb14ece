//! Runs the preprocessor over files whose directives are protected from it.
//!
//! Which files need that is known only afterwards, so the first run follows a guess, and is repeated if that fell short.

use super::again::Again;
use super::scan::Walk;
use super::session::Session;
use crate::clang::Result;
use crate::clang::input::Kind;
use crate::clang::job::{DEPENDENCY_OPTIONS, Job, PRELUDE_OPTIONS, SIDE_EFFECTS, VERIFY};
use crate::clang::overlay::{self, Texts, main_file, real_name};
use crate::clang::process::{say, write_output};
use crate::diagnostic::clang_output;
use crate::rewrite;
use crate::source::align::Aligner;
use crate::source::availability::{self, Defined};
use crate::source::mention::mentions_language;
use crate::source::prepare::{self, Spellings};
use crate::source::{File, Files, MAX_BYTES, Stream};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Output};

/// What changes the form of the preprocessor's output.
#[rustfmt::skip]
pub const FORMAT_OPTIONS: &[&str] = &[
    "-P", "-C", "-CC", "-dM", "-dD", "-dI", "-dE", "-frewrite-*", "-fuse-line-directives", "-fminimize-whitespace",
    "-fdirectives-only", "-fkeep-system-includes",
];

/// The files of a job that use the language.
#[derive(Default)]
pub struct Protected {
    pub files: Files,
    /// Each name by which the job reaches one.
    pub names: IndexSet<PathBuf>,
    pub defined: Defined,
    pub spellings: Spellings,
    without_mention: HashSet<PathBuf>,
    /// The names that line markers in other files give to their lines.
    claimed: HashSet<PathBuf>,
}

pub struct Preprocessed {
    pub protected: Protected,
    pub stream: Stream,
    pub numbers: HashMap<u32, usize>,
    /// How the preprocessor ended, and what it printed.
    pub output: Output,
}

impl Protected {
    /// The files that a job seems to use.
    pub fn guess(session: &Session, job: &Job) -> Self {
        let mut protected = Self { files: session.files(), ..Self::default() };
        let (main, (mut walk, _)) = (main_file(job), Walk::new(&job.arguments, &[&session.headers]));
        protected.files.get(main).inspect(|file| walk.follow(main, &file.text));
        let mentions: Vec<_> = [main.into()].into_iter().chain(std::iter::from_fn(|| walk.next_mention())).collect();
        protected.admit(session, mentions.iter());
        // The others may ask about what those define.
        let names: Vec<_> = walk.files.into_iter().filter(|_| !protected.defined.is_empty()).collect();
        protected.admit(session, names.iter());
        protected
    }

    fn preprocess(&mut self, session: &Session, job: &Job) -> Result<Output> {
        // The comments that `-verify` reads must survive, in case the stream is what gets compiled.
        let format = ["-dD"].into_iter().chain(job.has(VERIFY).then_some("-C"));
        let job = job.clone().without(&[SIDE_EFFECTS, DEPENDENCY_OPTIONS, FORMAT_OPTIONS].concat());
        self.apply(job.with_action("-E", Path::new("-")).with(format), session)?.process()?.capture_at_most(MAX_BYTES)
    }

    /// Reads the output of a run, and runs again for as long as that shows further files to protect.
    pub fn complete(mut self, session: &Session, job: &Job, mut output: Output) -> Result<Preprocessed> {
        loop {
            check_size(main_file(job), &output)?;
            if has_died(&output) {
                output.stdout.clear();
            }
            let (text, numbers) = prepare::restore(&std::mem::take(&mut output.stdout));
            let stream = Stream::new(text, main_file(job));
            if !self.admit(session, stream.files.iter()) {
                // Such a file may well hold the very same line, but rewriting it would not change what clang reads.
                for name in &self.claimed {
                    self.files.hide(name);
                }
                return Ok(Preprocessed { protected: self, stream, numbers, output });
            }
            session.trace(job, Again::MoreFiles.reason());
            output = self.preprocess(session, job)?;
        }
    }

    /// Adds those of `names` that need protection, and says whether the preprocessor must run again.
    fn admit<'n>(&mut self, session: &Session, names: impl Iterator<Item = &'n PathBuf> + Clone) -> bool {
        let (before, mut buffer) = (self.names.len(), Vec::new());
        for name in names.clone() {
            if self.names.contains(name) || self.without_mention.contains(name) {
                continue;
            }
            let text = self.files.glance(name, &mut buffer).unwrap_or_default();
            self.claimed.extend(prepare::claimed_names(text).into_iter().filter(|claimed| claimed != name));
            if mentions_language(text)
                && let Some(file) = self.files.get(name)
            {
                self.defined.add_definitions(&file);
                self.names.insert(name.clone());
            } else {
                self.without_mention.insert(name.clone());
            }
        }
        if self.defined.is_empty() {
            return self.names.len() > before;
        }
        let mut wrappers = Vec::new();
        let has_bare_names = self.defined.has_bare_names();
        for name in names.clone().filter(|_| has_bare_names) {
            wrappers.extend(self.defined.add_wrappers(self.files.glance(name, &mut buffer).unwrap_or_default()));
        }
        let has_new_query = self.names.iter().any(|name| {
            let text = self.files.glance(name, &mut buffer).unwrap_or_default();
            wrappers.iter().any(|wrapper| self.defined.is_asked_by(wrapper, text))
        });
        // A file with no mention may still ask about an attribute that another defines.
        let may_ask = self.defined.finder();
        for name in names {
            if self.files.glance(name, &mut buffer).is_some_and(&may_ask)
                && self
                    .files
                    .get(name)
                    .is_some_and(|file| !availability::queries(&file, &session.answers(&self.defined)).is_empty())
            {
                self.names.insert(name.clone());
            }
        }
        self.names.len() > before || has_new_query
    }

    /// The job over the protected files and macros.
    pub fn apply(&mut self, mut job: Job, session: &Session) -> Result<Job> {
        self.spellings.clear();
        let answers = session.answers(&self.defined);
        let (mut texts, mut seen) = (Texts::new(), HashSet::new());
        for name in self.names.iter().filter(|name| seen.insert(real_name(&session.overlays.locate(name)))) {
            if let Some(file) = self.files.get(name) {
                let text = prepare::protect(&name.to_string_lossy(), &file, &answers, &mut self.spellings);
                texts.insert(name.clone(), text);
            }
        }
        for at in 1..job.arguments.len() {
            let definition = job.arguments[at].as_bytes();
            if job.arguments[at - 1] == "-D" && mentions_language(definition) {
                let text =
                    prepare::protect("<command line>", &File::new(definition.into()), &answers, &mut self.spellings);
                job.arguments[at] = OsString::from_vec(text);
            }
        }
        overlay::apply(job, &texts, &Vec::from_iter(self.names.iter().cloned()), &session.scratch)
    }
}

/// Refuses the output of a preprocessor that was stopped at the limit.
pub fn check_size(source: &Path, output: &Output) -> Result<()> {
    if output.stdout.len() >= MAX_BYTES {
        return Err(format!("'{}' is too large after preprocessing: the limit is 2 GiB", source.display()).into());
    }
    Ok(())
}

/// Whether the preprocessor crashed or was killed. Errors in the source are not that: the compile reports them.
pub fn has_died(output: &Output) -> bool {
    !matches!(output.status.code(), Some(0 | 1))
}

/// Preprocesses the input of an announced job.
pub fn run(session: &Session, job: &Job) -> Result<Preprocessed> {
    let preprocessed = attempt(session, job)?;
    if has_died(&preprocessed.output) {
        let Output { status, stderr, .. } = &preprocessed.output;
        let name = main_file(job).display();
        return Err(
            format!("clang died while preprocessing '{name}' ({status})\n{}", restored(stderr).trim_end()).into()
        );
    }
    Ok(preprocessed)
}

/// The same, but if the preprocessor [`has_died`], that is for the caller to report.
pub fn attempt(session: &Session, job: &Job) -> Result<Preprocessed> {
    if job.kind() == Some(Kind::Preprocessed) {
        let mut protected = Protected { files: session.files(), ..Protected::default() };
        let text = protected.files.get(main_file(job)).map(|file| file.text.clone()).unwrap_or_default();
        let output = Output { status: ExitStatus::default(), stdout: Vec::new(), stderr: Vec::new() };
        return Ok(Preprocessed {
            protected,
            stream: Stream::new(text, main_file(job)),
            numbers: HashMap::new(),
            output,
        });
    }
    let mut protected = Protected::guess(session, job);
    let output = protected.preprocess(session, job)?;
    protected.complete(session, job, output)
}

/// Expands the macros of a text that defines all of them itself.
pub fn macros_in(session: &Session, job: &Job, text: &[u8]) -> Result<Vec<u8>> {
    let job = session.again(job, Again::PragmaMacros).without(&[PRELUDE_OPTIONS, FORMAT_OPTIONS, VERIFY].concat());
    let language = job.language().trim_end_matches("cpp-output").trim_end_matches('-').to_owned();
    let job = job.with_input(if language.is_empty() { "c" } else { &language }, &session.scratch.write("text", text)?);
    Ok(job.with_action("-E", Path::new("-")).with(["-undef", "-w", "-P"]).process()?.capture()?.stdout)
}

/// Runs the user's own `-E` or `-M`. The output keeps the directives, so that it compiles again.
pub fn for_user(session: &Session, job: &Job) -> Result<ExitStatus> {
    let Preprocessed { mut protected, output, stream, numbers } = attempt(session, job)?;
    if has_died(&output) {
        say(restored(&output.stderr));
        return Ok(output.status);
    }
    let (mut protected_job, mut pragmas) = (protected.apply(job.clone(), session)?, Vec::new());
    if job.has(&["-E"]) {
        let mut aligner = Aligner::new(&stream, &mut protected.files, &protected.spellings, &numbers);
        let expand = |text: &[u8]| macros_in(session, job, text).map_err(|error| error.to_string());
        pragmas = rewrite::expanded_pragmas(&stream, &mut aligner, &expand);
        protected_job = protected_job.with_action("-E", Path::new("-"));
    }
    let output = protected_job.process()?.capture()?;
    let mut renderer = session.renderer(job);
    let none = clang_output::Carriers { macros: &Default::default(), origin: Box::new(|_| None) };
    say(clang_output::front_end(&restored(&output.stderr), &mut renderer, &none) + &renderer.summary());
    let target = job.output().filter(|_| job.has(&["-E"])).unwrap_or(Path::new("-"));
    if output.status.success() || target == Path::new("-") {
        write_output(target, &with_lines_replaced(&prepare::restore(&output.stdout).0, &pragmas))?;
    }
    Ok(output.status)
}

/// Replaces lines that come in this order. A later compile has no macros, and a cache must see their values.
fn with_lines_replaced(text: &[u8], replacements: &[(&[u8], String)]) -> Vec<u8> {
    let mut replacements = replacements.iter().peekable();
    let replace = |line| match replacements.next_if(|(old, _)| *old == <[u8]>::trim_ascii(line)) {
        Some((_, new)) => [new.as_bytes(), b"\n"],
        None => [line, b""],
    };
    text.split_inclusive(|&byte| byte == b'\n').flat_map(replace).collect::<Vec<_>>().concat()
}

/// The preprocessor's messages, with the names as the user wrote them.
pub fn restored(messages: &[u8]) -> String {
    String::from_utf8_lossy(&prepare::restore_messages(messages)).into()
}
