//! Runs the preprocessor over files whose directives are protected from it.
//!
//! Which files need that is known only afterwards, so the first run follows a guess, and is repeated if that fell short.

use super::arguments::Kind;
use super::job::{DEPENDENCY_OPTIONS, Job, SIDE_EFFECTS, VERIFY};
use super::overlay::{self, Texts, main_file, real_name};
use super::process::{say, write_output};
use super::scan::Walk;
use super::session::Session;
use super::{Result, contains};
use crate::diagnostic::mend;
use crate::source::mention::mentions_language;
use crate::source::prepare::{self, Spellings};
use crate::source::{File, Files, MAX_BYTES, Stream};
use indexmap::IndexSet;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Output};

/// What changes the form of the preprocessor's output.
#[rustfmt::skip]
const FORMAT_OPTIONS: &[&str] = &[
    "-P", "-C", "-CC", "-dM", "-dD", "-dI", "-dE", "-frewrite-*", "-fuse-line-directives", "-fminimize-whitespace",
    "-fdirectives-only", "-fkeep-system-includes",
];

/// The files of a job that use the language.
#[derive(Default)]
pub struct Protected {
    pub files: Files,
    /// Each name by which the job reaches one.
    pub names: IndexSet<PathBuf>,
    /// The attributes that their pragmas define.
    pub defined: BTreeSet<String>,
    pub spellings: Spellings,
    without_mention: HashSet<PathBuf>,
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
        let names: Vec<_> = [main.into()].into_iter().chain(std::iter::from_fn(|| walk.next_mention())).collect();
        protected.admit(names.iter());
        protected
    }

    fn preprocess(&mut self, session: &Session, job: &Job) -> Result<Output> {
        // The comments that `-verify` reads must survive, in case the stream is what gets compiled.
        let format = ["-dD"].into_iter().chain(job.has(VERIFY).then_some("-C"));
        let job = job.clone().without(&[SIDE_EFFECTS, DEPENDENCY_OPTIONS, FORMAT_OPTIONS].concat());
        self.apply(job.with_action("-E", Path::new("-")).with(format), session)?.process()?.capture()
    }

    /// Reads the output of a run, and runs again for as long as that shows further files to protect.
    pub fn complete(mut self, session: &Session, job: &Job, mut output: Output) -> Result<Preprocessed> {
        loop {
            if output.stdout.len() > MAX_BYTES {
                return Err(format!("'{}' is too large after preprocessing", main_file(job).display()).into());
            }
            let (text, numbers) = prepare::restore(&std::mem::take(&mut output.stdout));
            let stream = Stream::new(text, main_file(job));
            if !self.admit(stream.files.iter()) {
                return Ok(Preprocessed { protected: self, stream, numbers, output });
            }
            output = self.preprocess(session, job)?;
        }
    }

    /// Adds those of `names` that need protection, and says whether there were any.
    fn admit<'n>(&mut self, names: impl Iterator<Item = &'n PathBuf> + Clone) -> bool {
        let before = self.names.len();
        for name in names.clone() {
            if self.names.contains(name) || self.without_mention.contains(name) {
                continue;
            }
            match self.files.get(name).filter(|file| mentions_language(&file.text)) {
                Some(file) => {
                    self.defined.extend(prepare::defined_names(&file));
                    self.names.insert(name.clone());
                }
                None => _ = self.without_mention.insert(name.clone()),
            }
        }
        let scopes: BTreeSet<_> = self.defined.iter().filter_map(|path| path.split("::").next()).collect();
        let asks = |file: &File| {
            scopes.iter().any(|scope| {
                contains(&file.text, &format!("{scope}::")) || contains(&file.text, &format!("{scope}__::"))
            }) && !prepare::queries(file, &self.defined).is_empty()
        };
        self.names.extend(names.filter(|name| self.files.get(name).is_some_and(|file| asks(&file))).cloned());
        self.names.len() > before
    }

    /// The job over the protected files and macros.
    pub fn apply(&mut self, mut job: Job, session: &Session) -> Result<Job> {
        self.spellings.clear();
        let (mut texts, mut seen) = (Texts::new(), HashSet::new());
        for name in self.names.iter().filter(|name| seen.insert(real_name(name))) {
            if let Some(file) = self.files.get(name) {
                let text = prepare::protect(&name.to_string_lossy(), &file, &self.defined, &mut self.spellings);
                texts.insert(name.clone(), text);
            }
        }
        for at in 1..job.arguments.len() {
            let definition = job.arguments[at].as_bytes();
            if job.arguments[at - 1] == "-D" && mentions_language(definition) {
                let text = prepare::protect(
                    "<command line>",
                    &File::new(definition.into()),
                    &self.defined,
                    &mut self.spellings,
                );
                job.arguments[at] = OsString::from_vec(text);
            }
        }
        overlay::apply(job, &texts, &Vec::from_iter(self.names.iter().cloned()), &session.scratch)
    }
}

/// Preprocesses the input of an announced job.
pub fn run(session: &Session, job: &Job) -> Result<Preprocessed> {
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

/// Runs the user's own `-E` or `-M`. The output keeps the directives, so that it compiles again.
pub fn for_user(session: &Session, job: &Job) -> Result<ExitStatus> {
    let mut protected = run(session, job)?.protected;
    let mut protected_job = protected.apply(job.clone(), session)?;
    if job.has(&["-E"]) {
        protected_job = protected_job.with_action("-E", Path::new("-"));
    }
    let output = protected_job.process()?.capture()?;
    let mut renderer = session.renderer(job);
    say(mend::front_end(
        &restored(&output.stderr),
        &mut renderer,
        &super::front::carriers(&Default::default(), &Default::default()),
    ) + &renderer.summary());
    let target = job.output().filter(|_| job.has(&["-E"])).unwrap_or(Path::new("-"));
    if output.status.success() || target == Path::new("-") {
        write_output(target, &prepare::restore(&output.stdout).0)?;
    }
    Ok(output.status)
}

/// The preprocessor's messages, with the names as the user wrote them.
pub fn restored(messages: &[u8]) -> String {
    String::from_utf8_lossy(&prepare::restore(messages).0).into()
}
