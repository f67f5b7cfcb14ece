//! Runs the jobs of a command in place of clang's driver.

use super::preprocess::Preprocessed;
use super::rewriting::{rewrite, rewrite_preprocessed};
use super::session::{Listing, Request, Session};
use super::{back, combined, front, preprocess};
use crate::clang::input::Kind;
use crate::clang::job::{Action, Job, VERIFY};
use crate::clang::overlay::{self, Texts};
use crate::clang::process::{self, Unfinished, failure, say};
use crate::clang::{Result, contains, precompiled};
use crate::release::Feature;
use crate::target;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

const DRIVER_ONLY: &str = "-fdriver-only";

/// What makes the jobs for C++ the host's side of SYCL.
pub struct SyclHost {
    /// For the preprocessor. They go before the user's.
    pub flags: Vec<OsString>,
    /// The header through which a source learns of its device code.
    pub unit: PathBuf,
    /// Each source, and what that header holds for it.
    pub texts: Vec<(PathBuf, Vec<u8>)>,
}

impl SyclHost {
    fn prepare(&self, session: &mut Session, job: &Job) -> Result<Job> {
        let mut job = job.clone();
        if job.kind().is_none() || !job.source_language().cxx {
            return Ok(job);
        }
        let language = ["-fsycl-is-host", "-sycl-std=2020"].map(OsString::from);
        let flags = self.flags.iter().filter(|_| job.kind() == Some(Kind::Text)).cloned();
        job.arguments.splice(1..1, language.into_iter().chain(flags).collect::<Vec<_>>());
        let own = self.texts.iter().find(|(source, _)| source == job.input());
        let texts = Texts::from([(self.unit.clone(), own.map(|(_, text)| text.clone()).unwrap_or_default())]);
        session.request.texts.extend(texts.clone());
        overlay::apply(job, &texts, &[], &session.scratch)
    }
}

pub fn run(request: Request, sycl: Option<&SyclHost>) -> Result<ExitStatus> {
    process::clean_up_on_signals();
    let arguments = request.arguments;
    let mut session = Session::new(request)?;
    let (listing, mut preprocessed) = match if sycl.is_none() { combined::list_and_preprocess(&session)? } else { None }
    {
        Some((job, preprocessed)) => (Listing { jobs: vec![job], ..Listing::default() }, Some(preprocessed)),
        None => (session.list()?, None),
    };
    say(&listing.messages);
    process::write_output(Path::new("-"), &listing.answer)?;
    if !listing.status.success() || listing.jobs.is_empty() {
        return Ok(listing.status);
    }
    if arguments.has(&["-MJ*", "-gen-cdb-fragment-path"]) && !write_database(&session)? {
        return Ok(failure());
    }
    if arguments.has(&[DRIVER_ONLY]) {
        return Ok(listing.status);
    }
    // Like clang, go on with the other inputs after an error, but not with the other sides of one that is offloaded.
    let offloads = listing.jobs.iter().any(|job| job.has(&["-aux-triple"]));
    let (mut status, mut missing) = (ExitStatus::default(), Vec::<PathBuf>::new());
    for job in &listing.jobs {
        let job = &sycl.map_or_else(|| Ok(job.clone()), |side| side.prepare(&mut session, job))?;
        let outputs: Vec<_> = job.output().into_iter().chain(job.precompiled_output()).map(Path::to_owned).collect();
        if missing.iter().any(|file| job.needs(file)) || offloads && !status.success() {
            missing.extend(outputs);
            continue;
        }
        if arguments.is_verbose() {
            say(job.echo());
        }
        let _unfinished = Unfinished::new(&outputs);
        let ended = run_job(&mut session, job, preprocessed.take());
        if !ended.as_ref().is_ok_and(ExitStatus::success) {
            outputs.iter().for_each(|output| process::remove_output(output));
            missing.extend(outputs);
        }
        match ended? {
            ended if process::crashed(ended) => {
                let as_shell = ExitStatus::from_raw((128 + ended.signal().unwrap_or(0)) << 8);
                let names_signal = session.request.compiler.release.has(Feature::CrashesBySignal);
                report_failure(&session, "clang frontend", if names_signal { ended } else { as_shell });
                status = as_shell;
            }
            ended if ended.signal().is_some() => return Ok(ended),
            ended if status.success() => status = ended,
            _ => {}
        }
    }
    Ok(status)
}

/// Has the driver write the entries for a compilation database, which `-###` does not. Says whether it did.
fn write_database(session: &Session) -> Result<bool> {
    let output = session.dry_run(DRIVER_ONLY)?;
    if !output.status.success() {
        say(&output.stderr);
        return Ok(false);
    }
    let as_given = |text: &[u8]| String::from_utf8_lossy(text).replace(&format!("\"{DRIVER_ONLY}\", "), "");
    process::write_output(Path::new("-"), as_given(&output.stdout).as_bytes())?;
    let places = session.request.arguments.items().filter_map(|item| item.value_of(&["-MJ", "-gen-cdb-fragment-path"]));
    let entries = places.flat_map(|place| walkdir::WalkDir::new(place).max_depth(1)).flatten();
    for file in entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()) {
        if let Some(text) = std::fs::read(&file).ok().filter(|text| contains(text, DRIVER_ONLY)) {
            process::write_output(&file, as_given(&text).as_bytes())?;
        }
    }
    Ok(true)
}

fn run_job(session: &mut Session, job: &Job, preprocessed: Option<Preprocessed>) -> Result<ExitStatus> {
    if job.kind().is_none() {
        return run_tool(session, job);
    }
    if job.action() == Action::Preprocess {
        return preprocess::for_user(session, &session.announced(job.clone()));
    }
    let rewriting = if job.kind() == Some(Kind::Precompiled) {
        rewrite(session, job, false)?
    } else {
        let preprocessed = match preprocessed {
            Some(preprocessed) => preprocessed,
            None => preprocess::attempt(session, &session.announced(job.clone()))?,
        };
        if preprocess::has_died(&preprocessed.output) {
            say(preprocess::restored(&preprocessed.output.stderr));
            return Ok(preprocessed.output.status);
        }
        rewrite_preprocessed(session, job, preprocessed, false)?
    };
    if rewriting.is_plain() {
        return rewriting.job.process()?.run();
    }
    let generates = matches!(job.action(), Action::Generate | Action::CheckSyntax);
    let mut front;
    if generates && (rewriting.has_carriers || !rewriting.diagnostics.is_empty() || job.has(VERIFY)) {
        front = front::lowered(session, &rewriting)?;
        let [triple, arch] =
            ["-triple", "-target-cpu"].map(|option| job.value(option).and_then(|value| value.to_str()));
        if let (Some(triple), Some(bitcode)) = (triple, &front.bitcode) {
            front.add(&target::warnings(triple, arch, bitcode, &front.report.landings));
        }
        if let Some(bitcode) = front.bitcode.take().filter(|_| job.action() == Action::Generate) {
            back::finish(session, &rewriting, &mut front, &bitcode)?;
        }
    } else {
        front = front::run(session, &rewriting, rewriting.job.clone())?;
        front.add(&rewriting.diagnostics);
    }
    say(front.messages());
    if !front.failed() {
        job.precompiled_output().map(precompiled::mark).transpose()?;
    }
    Ok(front.status)
}

/// Runs a job that reads no source, and reports its failure as clang's driver does.
fn run_tool(session: &Session, job: &Job) -> Result<ExitStatus> {
    let status = job.process()?.run()?;
    if status.success() || job.has(&["-cc1", "-cc1as"]) {
        return Ok(status);
    }
    let program = job.program.file_name().unwrap_or_default().to_string_lossy();
    let tool = match &*program {
        "as" => "assembler",
        name if name.starts_with("ld") || name.ends_with("ld") || name.contains("link") => "linker",
        name => name,
    };
    Ok(report_failure(session, tool, status))
}

fn report_failure(session: &Session, tool: &str, status: ExitStatus) -> ExitStatus {
    let how = status.code().map_or("due to signal".into(), |code| format!("with exit code {code}"));
    say(format!(
        "{}: error: {tool} command failed {how} (use -v to see invocation)\n",
        session.request.compiler.name()
    ));
    if status.code().is_some() { status } else { failure() }
}
