//! What the jobs of one command share.

use super::again::Again;
use super::arguments::{Arguments, Source};
use super::{headers, scan};
use crate::clang::input::Kind;
use crate::clang::job::{self, Action, DEPENDENCY_OPTIONS, Job, SIDE_EFFECTS};
use crate::clang::overlay::{self, Texts, main_file};
use crate::clang::process::{self, Process, Scratch, say};
use crate::clang::{Compiler, Context, Result, back_end, contains, libclang};
use crate::diagnostic::Location;
use crate::diagnostic::render::{Format, Renderer, Style};
use crate::extension::Extension;
use crate::ir::text;
use crate::release::Feature;
use crate::source::ast::libclang::Cursor;
use crate::source::availability::{Answers, Defined};
use crate::source::{Files, STDIN};
use crate::vfs::Overlays;
use crate::{llvm, lower};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::rc::Rc;

/// What stands for the cache's folder in debug information and `__FILE__`, so that objects do not depend on where it is.
const BUNDLED_PREFIX: &str = "/umlaut/include";

/// The macro that the wrapper defines.
pub const ANNOUNCEMENT: &str = "__UMLAUT__";

/// A command of clang's to run.
pub struct Request<'r> {
    pub compiler: &'r Compiler,
    pub arguments: &'r Arguments,
    /// Files that are not on disk, or not to be read from there. The input `-` is named `<stdin>`.
    pub texts: Texts,
    /// Whether the lowering leaves the traces that `umlaut explain` follows.
    pub explain: bool,
    /// As in [`crate::rewrite::Dialect`].
    pub lacks_threads: bool,
    pub extensions: &'r mut [Box<dyn Extension>],
}

impl<'r> Request<'r> {
    pub fn new(compiler: &'r Compiler, arguments: &'r Arguments, extensions: &'r mut [Box<dyn Extension>]) -> Self {
        Self { compiler, arguments, texts: Texts::new(), explain: false, lacks_threads: false, extensions }
    }
}

pub struct Session<'r> {
    pub request: Request<'r>,
    pub scratch: Scratch,
    pub headers: PathBuf,
    pub overlays: Rc<Overlays>,
    /// As in [`crate::rewrite::Dialect`]. Empty but for [`Again::OtherErrors`].
    pub failed_lines: Vec<Location>,
}

/// What clang's driver makes of a command.
#[derive(Default)]
pub struct Listing {
    pub status: ExitStatus,
    pub messages: Vec<u8>,
    /// What an option such as `-print-resource-dir` asked for.
    pub answer: Vec<u8>,
    pub jobs: Vec<Job>,
}

impl<'r> Session<'r> {
    pub fn new(mut request: Request<'r>) -> Result<Self> {
        for Source { path, .. } in request.arguments.sources() {
            if path == Path::new("-") && !request.texts.contains_key(Path::new(STDIN)) {
                request.texts.insert(STDIN.into(), process::read_input()?);
            } else if scan::is_stream(path) {
                request
                    .texts
                    .insert(path.into(), process::read_stream(std::fs::File::open(path).cannot("read", path)?, path)?);
            }
        }
        let overlays = Rc::new(request.arguments.overlays());
        Ok(Self {
            request,
            scratch: Scratch::new()?,
            headers: headers::include_dir()?,
            overlays,
            failed_lines: Vec::new(),
        })
    }

    /// Runs clang's driver with an option that keeps it from running the jobs.
    pub fn dry_run(&self, option: &str) -> Result<std::process::Output> {
        let Request { compiler, arguments, .. } = &self.request;
        let mut line = vec![option.into()];
        for item in arguments.items() {
            match self.stand_in(item.0[0].as_ref()).filter(|_| item.is_input()) {
                Some(file) => line.push(std::fs::write(&file, "").cannot("write", &file).map(|()| file.into())?),
                None => line.extend_from_slice(item.0),
            }
        }
        Process::new(&compiler.program, &line)?.variable("TMPDIR", self.scratch.path()).capture()
    }

    /// The driver heeds no overlay, so it gets an empty file for a source that is not on disk.
    fn stand_in(&self, source: &Path) -> Option<PathBuf> {
        (self.request.texts.contains_key(source) && !source.exists())
            .then(|| Some(self.scratch.path().join(source.file_name()?)))?
    }

    pub fn list(&self) -> Result<Listing> {
        let output = self.dry_run("-###")?;
        let (jobs, mut lines) = job::parse(&output.stderr);
        if !self.request.arguments.is_verbose() {
            let banner = ["Target: ", "Thread model: ", "InstalledDir: ", "Build config: ", "Configuration file: "];
            let version = lines.iter().position(|line| line.starts_with(b"Target: ")).and_then(|at| at.checked_sub(1));
            version.map(|at| lines.remove(at));
            lines.retain(|line| !banner.iter().any(|start| line.starts_with(start.as_bytes())));
        }
        let messages = lines.concat();
        let jobs = jobs.into_iter().map(|job| self.prepare(job)).collect::<Result<_>>()?;
        Ok(Listing { status: output.status, messages, answer: output.stdout, jobs })
    }

    /// The job for a command's source, and the driver's warnings. If there are several, the first counts: the device's.
    pub fn only_job(&self) -> Result<(Job, String)> {
        let listing = self.list()?;
        let messages = String::from_utf8_lossy(&listing.messages).into_owned();
        if !listing.status.success() {
            let prefix = format!("{}: error: ", self.request.compiler.name());
            return Err(messages.trim_end().trim_start_matches(&prefix).to_owned().into());
        }
        let compiles =
            |job: &Job| job.kind().is_some_and(|kind| kind != Kind::Precompiled) && job.action() != Action::Preprocess;
        let job = listing.jobs.into_iter().find(compiles);
        Ok((job.ok_or_else(|| "the command compiles no C or C++ source".to_owned())?, messages))
    }

    /// Adds what every job of the wrapper has.
    pub fn prepare(&self, mut job: Job) -> Result<Job> {
        // The driver has removed the temporary folders that it named.
        let outputs = job.arguments.iter().map(Path::new).filter(|path| path.starts_with(self.scratch.path()));
        for folder in outputs.filter_map(Path::parent) {
            std::fs::create_dir_all(folder).cannot("make", folder)?;
        }
        if !job.is_front_end() {
            return Ok(job);
        }
        if let Some(source) =
            self.request.texts.keys().find(|name| self.stand_in(name).is_some_and(|file| file == job.input()))
        {
            let language = job.language().to_owned();
            job = job.with_input(&language, source);
        }
        for at in 1..job.arguments.len() {
            if job.arguments[at - 1] == "-dwarf-debug-flags" || job.arguments[at - 1] == "-record-command-line" {
                job.arguments[at] = job.arguments[at].to_string_lossy().replacen(" -###", "", 1).into();
            }
        }
        if self.request.arguments.terminal_gives_colour() {
            job = job.with(["-fcolor-diagnostics"]);
        }
        overlay::apply(job, &self.request.texts, &[], &self.scratch)
    }

    /// Lets a job's source see that it is compiled by umlaut, and find the bundled headers.
    pub fn announced(&self, job: Job) -> Job {
        let maps = ["-fdebug-prefix-map", "-fmacro-prefix-map"];
        // Clang would build implicit modules by itself, out of reach of the rewriter. Their headers are read as text.
        let job = job
            .without(&["-fmodules", "-fimplicit-module-maps"])
            .with(maps.map(|map| format!("{map}={}={BUNDLED_PREFIX}", self.headers.display())));
        // A borrowed LLVM may write these calls in a form that the compiler's own cannot read back.
        let compiler = self.request.compiler;
        let is_too_new = |release: &crate::release::Release| {
            release.has(Feature::UnsizedLifetimes) && !compiler.release.has(Feature::UnsizedLifetimes)
        };
        let loses_sizes = compiler.library_releases().is_ok_and(|releases| releases.iter().any(is_too_new));
        let job = job.with(loses_sizes.then_some("-disable-lifetime-markers"));
        if job.kind() != Some(Kind::Text) {
            return job;
        }
        job.with(["-D".as_ref(), ANNOUNCEMENT.as_ref(), "-idirafter".as_ref(), self.headers.as_os_str()])
    }

    /// Whether a text could tell that its job was [`Self::announced`].
    pub fn notices_announcement(text: &[u8]) -> bool {
        contains(text, ANNOUNCEMENT) || contains(text, "umlaut/")
    }

    pub fn files(&self) -> Files {
        let mut files = Files::new(self.overlays.clone());
        self.request.texts.iter().for_each(|(name, text)| files.provide(name, text.clone()));
        files
    }

    pub fn renderer(&self, job: &Job) -> Renderer {
        let mut style = Style::default();
        let own = self.request.arguments.own.iter().filter_map(|option| option.to_str());
        job.items().map(|item| item.name()).chain(own).for_each(|option| _ = style.read(option));
        style.format = match job.value("-fdiagnostics-format").and_then(|format| format.to_str()) {
            Some("msvc") => Format::Msvc,
            Some("vi") => Format::Vi,
            Some("sarif" | "SARIF") => Format::Sarif,
            _ => Format::Clang,
        };
        style.error_limit = job.value("-ferror-limit").and_then(|limit| limit.to_str()?.parse().ok()).unwrap_or(0);
        if job.language().starts_with("cuda") || job.language().starts_with("hip") {
            let device = job.value("-target-cpu").filter(|_| job.has(&["-fcuda-is-device"]));
            style.side = Some(device.map_or("host".into(), |device| device.to_string_lossy().into()));
        }
        let mut renderer = Renderer::new(style);
        renderer.overlays = self.overlays.clone();
        self.request.texts.iter().for_each(|(name, text)| renderer.provide(&name.to_string_lossy(), text.clone()));
        renderer
    }

    pub fn lowering(&self, job: &Job) -> lower::Options {
        lower::Options {
            cxx: job.source_language().cxx,
            makes_machine_code: job.has(&["-emit-obj", "-S"]) && !job.has(&["-emit-llvm*"]),
            is_for_optimiser: job.is_for_optimiser(),
            optimising: job.is_optimising(),
            check: self.request.arguments.check,
            bundled_headers: self.headers.clone(),
            disabled: self.request.arguments.disabled.clone(),
            explain: self.request.explain,
            discard_names: back_end::discards_value_names(job),
            discard_debug_information: false,
            tags: Default::default(),
            skipped: Default::default(),
            compiler: Some(self.request.compiler.clone()),
        }
    }

    /// What libclang makes of preprocessed text in a job's language. The reason is for `-v`.
    pub fn parse(&self, job: &Job, text: &[u8], reason: &str) -> std::result::Result<Cursor, String> {
        self.trace(job, &format!("a parse by libclang, as {reason}"));
        libclang::parse(self.request.compiler, &self.scratch, job, text)
    }

    /// Must come before any use of IR.
    pub fn load_llvm(&self) -> Result<()> {
        Ok(llvm::load(self.request.compiler)?)
    }

    /// What `__has_cpp_attribute` says where pragmas define these attributes.
    pub fn answers<'a>(&'a self, defined: &'a Defined) -> Answers<'a> {
        let has_intrinsic = Box::new(|name: &str| self.load_llvm().is_ok() && text::is_intrinsic(name));
        Answers { defined, release: self.request.compiler.release, has_intrinsic }
    }

    /// A job for a further run, which leaves no trace of its own.
    pub fn again(&self, job: &Job, why: Again) -> Job {
        self.trace(job, why.reason());
        job.clone().without(&[SIDE_EFFECTS, DEPENDENCY_OPTIONS].concat())
    }

    /// Says under `-v` which route a job takes.
    pub fn trace(&self, job: &Job, route: &str) {
        if self.request.arguments.is_verbose() {
            say(format!("umlaut: {}: {route}\n", main_file(job).display()));
        }
    }
}
