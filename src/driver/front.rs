//! From source to lowered bitcode.

use super::arguments::Kind;
use super::job::{Action, BACK_END_OUTPUTS, DEPENDENCY_OPTIONS, Job, LINK_OPTIONS, LINKS_LATE, SIDE_EFFECTS, VERIFY};
use super::overlay::{self, main_file};
use super::process::failure;
use super::rewriting::{Rewriting, rewrite};
use super::session::{Request, Session};
use super::{Error, Result, annotations};
use crate::carrier::Table;
use crate::diagnostic::render::{Renderer, distinct};
use crate::diagnostic::{Diagnostic, mend};
use crate::lower::{self, Lowered, Report};
use indexmap::IndexMap;
use std::collections::HashMap;
use std::path::Path;
use std::process::ExitStatus;

/// What a front-end job came to.
pub struct FrontEnd {
    /// The lowered module. `None` after an error.
    pub bitcode: Option<Vec<u8>>,
    /// Its diagnostics are all of umlaut's own: the rewriter's, then the lowering's.
    pub report: Report,
    pub(super) status: ExitStatus,
    messages: String,
    pub(super) renderer: Renderer,
}

impl FrontEnd {
    /// Adds to the messages, under the job's `-W` options.
    pub fn add(&mut self, diagnostics: &[Diagnostic]) {
        self.messages += &self.renderer.diagnostics(diagnostics);
        self.report.diagnostics.extend_from_slice(diagnostics);
        if self.renderer.errors > 0 && self.status.success() {
            (self.status, self.bitcode) = (failure(), None);
        }
    }

    pub fn failed(&self) -> bool {
        !self.status.success()
    }

    /// Clang's messages and umlaut's, for standard error.
    pub fn messages(&self) -> String {
        self.messages.clone() + &self.renderer.summary()
    }

    pub(super) fn add_text(&mut self, text: &str) {
        self.messages += text;
    }
}

/// Compiles and lowers the one source of a command. If there are several jobs, the first counts: the device's.
pub fn front_end(request: Request) -> Result<FrontEnd> {
    let mut session = Session::new(request)?;
    let (job, warnings) = only_job(&session)?;
    let rewriting = rewrite(&session, &job, false)?;
    let mut front = lowered(&mut session, &rewriting)?;
    front.messages.insert_str(0, &warnings);
    Ok(front)
}

/// The job for a command's source, and the driver's warnings.
pub(super) fn only_job(session: &Session) -> Result<(Job, String)> {
    let listing = session.list()?;
    let messages = String::from_utf8_lossy(&listing.messages).into_owned();
    if !listing.status.success() {
        let prefix = format!("{}: error: ", session.request.compiler.name());
        return Err(Error(messages.trim_end().trim_start_matches(&prefix).into()));
    }
    let job = listing
        .jobs
        .into_iter()
        .find(|job| job.kind().is_some_and(|kind| kind != Kind::Precompiled) && job.action() != Action::Preprocess);
    Ok((job.ok_or_else(|| Error("the command compiles no C or C++ source".into()))?, messages))
}

/// Runs a job over rewritten source, and mends its messages.
pub(super) fn run(session: &Session, rewriting: &Rewriting, job: Job) -> Result<FrontEnd> {
    let mut renderer = session.renderer(&job);
    // An error in a directive's argument comes once for each copy of it, and the repeats must not count.
    let limit = (renderer.style.error_limit * 64).to_string();
    let output = job.with(["-ferror-limit", &limit]).process()?.capture_messages()?;
    let text = mend::merged(&rewriting.messages, &String::from_utf8_lossy(&output.stderr));
    let messages = mend::front_end(&text, &mut renderer, &carriers(&rewriting.macros, &rewriting.tags));
    let status = if rewriting.failed && output.status.success() { failure() } else { output.status };
    Ok(FrontEnd { bitcode: None, report: Report::default(), status, messages, renderer })
}

pub(super) fn carriers<'c>(macros: &'c IndexMap<String, String>, tags: &'c Table) -> mend::Carriers<'c> {
    let origin = |text: &[u8]| Some(tags.decode(text)?.ok()?.directive()?.origin.clone());
    mend::Carriers { macros, origin: Box::new(origin) }
}

fn emitting_bitcode(job: Job, file: &Path, keeps_names: bool) -> Job {
    let job = job.without(BACK_END_OUTPUTS).without(&["-fpass-plugin=*", "-fembed-bitcode=*", "-emit-llvm-uselists"]);
    // Clang acts on these after its optimiser, also when that is off.
    let job = if job.has(&[LINKS_LATE]) { job.without(LINK_OPTIONS) } else { job }.without(&["-funified-lto"]);
    // The process ends where its back end would start, so freeing memory is wasted.
    let job = job.without(&["-clear-ast-before-backend"]).with(["-disable-llvm-passes"]);
    // The lowering takes the names off again.
    let job = if keeps_names { job.without(&["-discard-value-names"]) } else { job };
    match annotations::may_be_ill_typed(&job) {
        true => job.with_action("-emit-llvm", file),
        false => job.with_action("-emit-llvm-bc", file).with(["-emit-llvm-uselists"]),
    }
}

/// Runs the front end and the lowering.
pub(super) fn lowered(session: &mut Session, rewriting: &Rewriting) -> Result<FrontEnd> {
    let file = session.scratch.name("bc");
    let job = emitting_bitcode(rewriting.job.clone().without(VERIFY), &file, rewriting.tags.may_need_value_names());
    let mut front = run(session, rewriting, job)?;
    let mut diagnostics = rewriting.diagnostics.clone();
    if let Some(mut bitcode) = std::fs::read(&file).ok().filter(|_| !front.failed()) {
        if rewriting.job.has(&["-debug-info-kind=*"]) {
            restore_checksums(session, rewriting, &mut bitcode);
        }
        let Lowered { bitcode, mut report } = lower_bitcode(session, rewriting, &readable(&rewriting.job, bitcode))?;
        if report.wants_line_table
            && let Some(located) = with_line_table(session, rewriting)?
        {
            report.diagnostics = located.report.diagnostics;
        }
        diagnostics.append(&mut report.diagnostics);
        if let Some(accounts) = &rewriting.accounts {
            diagnostics.extend(accounts.losses(session, &report)?);
            for landing in &mut report.landings {
                landing.has_initialiser = accounts.initialised.contains(&landing.origin.location);
            }
        }
        (front.bitcode, front.report) = (bitcode, report);
    }
    front.add(&diagnostics);
    replay(session, rewriting, &mut front)?;
    Ok(front)
}

/// Has clang itself report umlaut's diagnostics, where it does more with them than print them.
fn replay(session: &Session, rewriting: &Rewriting, front: &mut FrontEnd) -> Result<()> {
    let (job, diagnostics) = (&rewriting.job, &front.report.diagnostics);
    if !job.has(VERIFY) && (diagnostics.is_empty() || !job.has(&["-serialize-diagnostic-file"])) {
        return Ok(());
    }
    let (mut texts, mut files) = (rewriting.texts.clone(), session.files());
    for diagnostic in distinct(diagnostics) {
        let Some(pragma) = front.renderer.style.as_pragma(diagnostic) else { continue };
        let own = Path::new(&diagnostic.location.file);
        let is_compiled = texts.contains_key(own) || !job.has(&["-undef"]) && !job.has(&["-include-pch"]);
        let name = if is_compiled { own } else { main_file(job) };
        let original = || files.get(name).map(|file| file.text.clone()).unwrap_or_default();
        texts.entry(name.into()).or_insert_with(original).extend(pragma.bytes());
    }
    let quiet = job.clone().without(&[DEPENDENCY_OPTIONS, BACK_END_OUTPUTS, &["-v", "-ftime-trace=*"]].concat());
    let quiet =
        quiet.with_action("-emit-llvm-only", Path::new("-")).with(["-disable-llvm-passes", "-ferror-limit", "0"]);
    let output = overlay::apply(quiet, &texts, &[], &session.scratch)?.process()?.capture()?;
    if job.has(VERIFY) {
        (front.status, front.messages) = (output.status, String::from_utf8_lossy(&output.stderr).into());
        front.renderer = session.renderer(job);
        front.bitcode.take_if(|_| !output.status.success());
    }
    Ok(())
}

/// What a front end wrote, as LLVM can read it.
fn readable(job: &Job, bitcode: Vec<u8>) -> Vec<u8> {
    if annotations::may_be_ill_typed(job) { annotations::mend(&bitcode) } else { bitcode }
}

fn lower_bitcode(session: &mut Session, rewriting: &Rewriting, bitcode: &[u8]) -> Result<Lowered> {
    let options = lower::Options { tags: rewriting.tags.clone(), ..session.lowering(&rewriting.job) };
    Ok(lower::lower(bitcode, &options, session.request.extensions)?)
}

/// The module of a job, compiled so that its instructions know their lines and columns. `None` after an error.
pub(super) fn located_bitcode(session: &Session, job: Job) -> Result<Option<Vec<u8>>> {
    let file = session.scratch.name("bc");
    let paths = ["-debug-info-kind=*", "-gno-column-info", "-fdebug-prefix-map=*", "-fdebug-compilation-dir=*"];
    let job = job.without(&[SIDE_EFFECTS, DEPENDENCY_OPTIONS, &paths].concat());
    let job = job.with(["-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.", "-w"]);
    emitting_bitcode(job.clone(), &file, true).process()?.capture()?;
    Ok(std::fs::read(&file).ok().map(|bitcode| readable(&job, bitcode)))
}

/// The same module, compiled again with a line table and lowered.
pub(super) fn with_line_table(session: &mut Session, rewriting: &Rewriting) -> Result<Option<Lowered>> {
    let bitcode = located_bitcode(session, rewriting.job.clone())?;
    bitcode.map(|bitcode| lower_bitcode(session, rewriting, &bitcode)).transpose()
}

/// Debug information holds the MD5 of each file that clang read. In bitcode these are plain text, and all as long.
fn restore_checksums(session: &Session, rewriting: &Rewriting, bitcode: &mut [u8]) {
    let mut files = session.files();
    let checksum = |text: &[u8]| format!("{:x}", md5::compute(text));
    let pairs =
        rewriting.texts.iter().filter_map(|(name, text)| Some((checksum(text), checksum(&files.get(name)?.text))));
    for (rewritten, original) in pairs.collect::<HashMap<_, _>>() {
        if let Some(at) = memchr::memmem::find(bitcode, rewritten.as_bytes()) {
            bitcode[at..at + original.len()].copy_from_slice(original.as_bytes());
        }
    }
}
