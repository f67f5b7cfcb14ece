//! From source to lowered bitcode.

use super::again::Again;
use super::bitcode;
use super::rewriting::{Rewriting, Route, rewrite};
use super::session::{Request, Session};
use crate::clang::Result;
use crate::clang::job::{BACK_END_OUTPUTS, DEPENDENCY_OPTIONS, Job, VERIFY};
use crate::clang::overlay::{self, main_file};
use crate::clang::process::failure;
use crate::diagnostic::render::{Format, Renderer, distinct};
use crate::diagnostic::{Diagnostic, Location, clang_output, sarif};
use crate::ir::patch;
use crate::lower::{self, Lowered, Report};
use crate::release::Feature;
use std::path::Path;
use std::process::ExitStatus;

/// What a front-end job came to.
pub struct FrontEnd {
    /// The lowered module. `None` after an error.
    pub bitcode: Option<Vec<u8>>,
    /// Its diagnostics are all of umlaut's own: the rewriter's, then the lowering's.
    pub report: Report,
    pub(super) status: ExitStatus,
    pub(super) messages: String,
    pub(super) renderer: Renderer,
    /// If all of clang's errors are in the arguments of directives, the lines of those.
    failed_lines: Vec<Location>,
}

impl FrontEnd {
    /// Adds to the messages, under the job's `-W` options.
    pub fn add(&mut self, diagnostics: &[Diagnostic]) {
        if self.renderer.style.format == Format::Sarif {
            sarif::add(&mut self.messages, diagnostics, &mut self.renderer);
        } else {
            self.messages += &self.renderer.diagnostics(diagnostics);
        }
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
    let (job, warnings) = session.only_job()?;
    let rewriting = rewrite(&session, &job, false)?;
    let mut front = lowered(&mut session, &rewriting)?;
    front.messages.insert_str(0, &warnings);
    Ok(front)
}

/// Runs a job over rewritten source, and corrects its messages.
pub(super) fn run(session: &Session, rewriting: &Rewriting, job: Job) -> Result<FrontEnd> {
    let mut renderer = rewriting.renderer(session);
    if rewriting.route == Route::Refused {
        let (report, messages, failed_lines) = Default::default();
        return Ok(FrontEnd { bitcode: None, report, status: failure(), messages, renderer, failed_lines });
    }
    // An error in a directive's argument comes once for each copy of it, and the repeats must not count.
    let limit = (renderer.style.error_limit * 64).to_string();
    let output = job.with(["-ferror-limit", &limit]).process()?.capture_messages()?;
    let text = clang_output::merged(&rewriting.messages, &String::from_utf8_lossy(&output.stderr));
    let origin = |text: &[u8]| Some(rewriting.tags.decode(text)?.ok()?.directive()?.origin.clone());
    let carriers = clang_output::Carriers { macros: &rewriting.macros, origin: Box::new(origin) };
    let messages = clang_output::front_end(&text, &mut renderer, &carriers);
    let status = if rewriting.failed && output.status.success() { failure() } else { output.status };
    let failed_lines = clang_output::failed_directives(&text, &carriers).unwrap_or_default();
    Ok(FrontEnd { bitcode: None, report: Report::default(), status, messages, renderer, failed_lines })
}

/// Runs the front end, up to bitcode with carriers.
pub(super) fn compiled(session: &Session, rewriting: &Rewriting) -> Result<FrontEnd> {
    let file = session.scratch.name("bc");
    // Only its name tells the slot of a mark from that of an unused variable, which a debugger still shows.
    let job = job_for_lowering(session, rewriting).without(VERIFY);
    let keeps_names = rewriting.tags.may_need_value_names() || job.has(&["-debug-info-kind=*"]);
    let mut front = run(session, rewriting, bitcode::emitting(job, &file, keeps_names))?;
    front.bitcode = bitcode::read(&rewriting.job, &file).filter(|_| !front.failed());
    Ok(front)
}

/// Runs the front end and the lowering.
pub(super) fn lowered(session: &mut Session, rewriting: &Rewriting) -> Result<FrontEnd> {
    let mut front = compiled(session, rewriting)?;
    let mut diagnostics = rewriting.diagnostics.clone();
    if let Some(mut bitcode) = front.bitcode.take() {
        session.load_llvm()?;
        if rewriting.job.has(&["-debug-info-kind=*"]) {
            restore_checksums(session, rewriting, &mut bitcode);
        }
        let is_described = rewriting.needs_source_types || session.request.arguments.check;
        let has_unwanted_types =
            is_described && !rewriting.job.has(&["-debug-info-kind=*"]) && !session.request.explain;
        let Lowered { bitcode, mut report } = lower_bitcode(session, rewriting, &bitcode, has_unwanted_types)?;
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
    diagnostics.extend(other_errors(session, rewriting, std::mem::take(&mut front.failed_lines))?);
    front.add(&diagnostics);
    replay(session, rewriting, &mut front)?;
    Ok(front)
}

/// The errors that the lowering finds once the directives on some lines are left out.
fn other_errors(session: &mut Session, rewriting: &Rewriting, failed_lines: Vec<Location>) -> Result<Vec<Diagnostic>> {
    let is_first_try = session.failed_lines.is_empty();
    let Some(accounts) = rewriting.accounts.as_ref().filter(|_| is_first_try && !failed_lines.is_empty()) else {
        return Ok(Vec::new());
    };
    session.failed_lines = failed_lines;
    let job = session.again(&accounts.job, Again::OtherErrors);
    let front = rewrite(session, &job, false).and_then(|rest| lowered(session, &rest));
    session.failed_lines.clear();
    Ok(front?.report.diagnostics.into_iter().filter(|diagnostic| diagnostic.warning().is_none()).collect())
}

/// Has clang itself report umlaut's diagnostics, where it does more with them than print them.
fn replay(session: &Session, rewriting: &Rewriting, front: &mut FrontEnd) -> Result<()> {
    let (job, diagnostics) = (&rewriting.job, &front.report.diagnostics);
    let is_needed = job.has(VERIFY) || !diagnostics.is_empty() && job.has(&["-serialize-diagnostic-file"]);
    if !is_needed || rewriting.route == Route::Refused {
        return Ok(());
    }
    let (mut texts, mut files) = (rewriting.texts.clone(), session.files());
    for diagnostic in distinct(diagnostics) {
        let Some(pragma) = front.renderer.style.as_pragma(diagnostic) else { continue };
        let own = Path::new(&diagnostic.location.file);
        let is_compiled = texts.contains_key(own) || rewriting.route == Route::Files && !job.has(&["-include-pch"]);
        let name = if is_compiled { own } else { main_file(job) };
        let original = || files.get(name).map(|file| file.text.clone()).unwrap_or_default();
        texts.entry(name.into()).or_insert_with(original).extend(pragma.bytes());
    }
    session.trace(job, Again::Replay.reason());
    let quiet = job.clone().without(&[DEPENDENCY_OPTIONS, BACK_END_OUTPUTS, &["-v", "-ftime-trace=*"]].concat());
    let quiet =
        quiet.with_action("-emit-llvm-only", Path::new("-")).with(["-disable-llvm-passes", "-ferror-limit", "0"]);
    let output = overlay::apply(quiet, &texts, &[], &session.scratch)?.process()?.capture()?;
    if job.has(VERIFY) {
        (front.status, front.messages) = (output.status, String::from_utf8_lossy(&output.stderr).into());
        front.renderer = rewriting.renderer(session);
        front.bitcode.take_if(|_| !output.status.success());
    }
    Ok(())
}

fn job_for_lowering(session: &Session, rewriting: &Rewriting) -> Job {
    let job = rewriting.job.clone();
    if !rewriting.needs_source_types {
        // The message of a check names the lines of accesses.
        let needs_lines = session.request.arguments.check && !job.has(&["-debug-info-kind=*"]);
        return job.with(needs_lines.then_some("-debug-info-kind=line-tables-only"));
    }
    // The declarations of a library's methods would be most of the cost.
    let may_omit = !job.has(&["-debug-info-kind=*"]) && session.request.compiler.release.has(Feature::SyclOutlining);
    bitcode::with_source_types(job).with(may_omit.then_some("-gomit-unreferenced-methods"))
}

fn lower_bitcode(
    session: &mut Session,
    rewriting: &Rewriting,
    bitcode: &[u8],
    discard_debug_information: bool,
) -> Result<Lowered> {
    let options =
        lower::Options { tags: rewriting.tags.clone(), discard_debug_information, ..session.lowering(&rewriting.job) };
    Ok(lower::lower(bitcode, &options, session.request.extensions)?)
}

/// The same module, compiled again with a line table and lowered.
pub(super) fn with_line_table(session: &mut Session, rewriting: &Rewriting) -> Result<Option<Lowered>> {
    let bitcode = bitcode::located(session, &job_for_lowering(session, rewriting), Again::LineTable)?;
    bitcode.map(|bitcode| lower_bitcode(session, rewriting, &bitcode, false)).transpose()
}

fn restore_checksums(session: &Session, rewriting: &Rewriting, bitcode: &mut [u8]) {
    let mut files = session.files();
    for (name, text) in &rewriting.texts {
        files.get(name).inspect(|original| patch::replace_checksum(bitcode, text, &original.text));
    }
}
