//! From lowered bitcode to the output.

use super::again::Again;
use super::arguments::Arguments;
use super::front::{self, FrontEnd};
use super::preprocess::FORMAT_OPTIONS;
use super::rewriting::Rewriting;
use super::session::{Request, Session};
use super::{crash, probe};
use crate::clang::job::{BACK_END_OUTPUTS, DEPENDENCY_OPTIONS, Job, LINK_OPTIONS, LINKS_LATE, PRELUDE_OPTIONS};
use crate::clang::overlay::{self, main_file};
use crate::clang::process::{self, failure};
use crate::clang::{Compiler, Context, Result, back_end};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::back_end::Messages;
use crate::diagnostic::pragmas::Pragmas;
use crate::ir::names::text_without_value_names;
use crate::ir::{codegen, nvvm};
use crate::lower::Landing;
use serde_json::Value;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitStatus;

/// What the front end has done already.
#[rustfmt::skip]
const FRONT_END_OPTIONS: &[&str] = &[
    "-v", "-verify", "-verify=*", "-serialize-diagnostic-file", "-add-plugin", "-fmodule-output=*", "-fmodules-reduced-bmi",
    "-fmodule-file=*", "-fmodule-map-file=*", "-fmodules", "-fmodules-embed-file=*", "-fembed-offload-object=*",
    "-fsycl-int-*",
];

/// What a back end came to.
pub struct BackEnd {
    status: ExitStatus,
    /// For standard error.
    pub messages: String,
}

impl BackEnd {
    pub fn failed(&self) -> bool {
        !self.status.success()
    }
}

/// Optimises and emits bitcode. `arguments` are for clang's driver, and name neither input nor output. `source` becomes
/// the module's identifier. `located` gives the module with a line table. A failure leaves no output.
pub fn back_end(
    compiler: &Compiler,
    bitcode: &[u8],
    (landings, located): (&[Landing], &dyn Fn() -> Option<Vec<u8>>),
    source: &Path,
    arguments: &Arguments,
    output: &Path,
) -> Result<BackEnd> {
    let mut arguments = arguments.clone();
    let added = ["-Qunused-arguments".as_ref(), "-o".as_ref(), output.as_os_str(), "-xir".as_ref(), "-".as_ref()];
    arguments.clang.extend(added.map(OsString::from));
    let session = Session::new(Request::new(compiler, &arguments, &mut []))?;
    session.load_llvm()?;
    let listing = session.list()?;
    let mut back = BackEnd { status: listing.status, messages: String::from_utf8_lossy(&listing.messages).into() };
    for (index, job) in listing.jobs.into_iter().enumerate() {
        if back.failed() {
            break;
        }
        if index == 0 && job.is_front_end() {
            let job = job.with(["-main-file-name".as_ref(), source.file_name().unwrap_or_default()]);
            let (status, messages) = run(&session, &job.clone().with_input("ir", source), bitcode, landings)?;
            let mut renderer = session.renderer(&job);
            let said = messages.render(&source.to_string_lossy(), &mut session.renderer(&job));
            let module = may_be_refused_call(status, landings).then(located).flatten();
            back.messages += &match refused_calls(&session, &job.with_input("ir", source), module, &said) {
                errors if errors.is_empty() => said,
                errors => renderer.diagnostics(&errors),
            };
            back.status = status;
        } else {
            let output = job.process()?.capture_messages()?;
            back.messages += &String::from_utf8_lossy(&output.stderr);
            back.status = output.status;
        }
    }
    if back.failed() {
        process::remove_output(output);
    }
    Ok(back)
}

/// Runs the rest of a job whose front end has given `bitcode`, and adds the outcome to `front`.
pub(super) fn finish(session: &mut Session, rewriting: &Rewriting, front: &mut FrontEnd, bitcode: &[u8]) -> Result<()> {
    let job = &rewriting.job;
    let trace = job.value("-ftime-trace=").map(|file| (Path::new(file), read_trace(file.as_ref())));
    let (mut status, mut messages) = run(session, job, bitcode, &front.report.landings)?;
    if may_be_refused_call(status, &front.report.landings) {
        let located = front::with_line_table(session, rewriting)?.and_then(|lowered| lowered.bitcode);
        let errors = refused_calls(session, job, located, &messages.text());
        if !errors.is_empty() {
            front.add(&errors);
            return Ok(());
        }
    }
    messages.leave_out(&front.messages());
    let had_errors = messages.has_errors();
    let pragmas = if messages.has_warnings() { read_pragmas(session, job)? } else { Pragmas::default() };
    find_places(session, rewriting, &pragmas, &mut messages)?;
    messages.obey(&pragmas);
    if messages.has_errors() && status.success() {
        status = failure();
    } else if had_errors && !messages.has_errors() {
        // They were warnings under `-Werror`, which pragmas have turned off.
        status = run(session, &job.clone().with(["-w"]), bitcode, &[])?.0;
    }
    if let Some((file, Some(earlier))) = trace {
        join_traces(file, earlier)?;
    }
    let text = messages.render(&main_file(job).to_string_lossy(), &mut front.renderer);
    front.add_text(&text);
    front.status = status;
    Ok(())
}

fn may_be_refused_call(status: ExitStatus, landings: &[Landing]) -> bool {
    let is_expansion = |landing: &Landing| matches!(&*landing.path, "llvm::function::intrinsic" | "llvm::function::ir");
    !status.success() && landings.iter().any(is_expansion)
}

fn refused_calls(session: &Session, job: &Job, located: Option<Vec<u8>>, said: &str) -> Vec<Diagnostic> {
    let Some(located) = located else { return Vec::new() };
    let job = session.again(job, Again::Probes).without(BACK_END_OUTPUTS).with_action("-S", Path::new("/dev/null"));
    let job = job.with(["-disable-llvm-passes", "-w"]);
    probe::refused_calls(&located, said, |probe| match run_as_it_is(session, &job, probe, &[]) {
        Ok((status, messages)) if !status.success() => Err(messages.text()),
        _ => Ok(()),
    })
}

fn read_pragmas(session: &Session, job: &Job) -> Result<Pragmas> {
    let job = session.again(job, Again::Pragmas).without(FORMAT_OPTIONS);
    Ok(Pragmas::read(&job.with_action("-E", Path::new("-")).process()?.capture()?.stdout))
}

/// Runs one clang on bitcode in place of a job's source.
fn run_as_it_is(session: &Session, job: &Job, bitcode: &[u8], landings: &[Landing]) -> Result<(ExitStatus, Messages)> {
    let mut rest = job.clone().without(&[FRONT_END_OPTIONS, PRELUDE_OPTIONS, DEPENDENCY_OPTIONS].concat());
    if !job.has(&[LINKS_LATE]) {
        rest = rest.without(LINK_OPTIONS);
    }
    rest = rest.with(back_end::back_end_options(job));
    let rest = if back_end::needs_language(job, session.request.compiler.release) {
        let linked = ["-mlink-bitcode-file".into(), session.scratch.write("bc", bitcode)?];
        rest.with(linked).with(["-Wno-empty-translation-unit"]).with_input(job.language(), Path::new("/dev/null"))
    } else {
        overlay::with_bitcode(rest, bitcode, &session.scratch)?
    };
    let output = rest.process()?.capture_messages()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    if process::crashed(output.status) || messages.contains("error in backend: ") && !messages.contains("IO failure") {
        return Ok((failure(), crash::explain(&messages, landings)));
    }
    Ok((output.status, Messages::of_bitcode(&messages)))
}

/// Runs a job on bitcode in place of its source.
fn run(session: &Session, job: &Job, bitcode: &[u8], landings: &[Landing]) -> Result<(ExitStatus, Messages)> {
    if session.request.compiler.is_intel() {
        return run_as_it_is(session, job, bitcode, landings);
    }
    let is_nvptx = job.value("-triple").is_some_and(|triple| triple.as_encoded_bytes().starts_with(b"nvptx"));
    let annotated = if is_nvptx { nvvm::move_to_annotations(bitcode)? } else { None };
    let bitcode = annotated.as_deref().unwrap_or(bitcode);
    let fused = if back_end::fuses_everywhere(job) { codegen::allow_fusion(bitcode)? } else { None };
    let bitcode = fused.as_deref().unwrap_or(bitcode);
    // Clang keeps the names of values when its input is IR, whatever it is told.
    let names_would_show = job.has(&["-emit-llvm"]) && back_end::discards_value_names(job) && !job.has(&["-flto*"]);
    let Some(output) = job.output().filter(|_| names_would_show || back_end::lowers_atomics(job)) else {
        return run_as_it_is(session, job, bitcode, landings);
    };

    // Both need a change after the optimiser.
    let file = session.scratch.name("bc");
    let optimiser = job.clone().with_action("-emit-llvm-bc", &file).with(["-emit-llvm-uselists"]);
    let (status, mut messages) = run_as_it_is(session, &optimiser, bitcode, landings)?;
    if !status.success() {
        return Ok((status, messages));
    }
    let optimised = std::fs::read(&file).cannot("read", &file)?;
    if names_would_show {
        let text = text_without_value_names(&optimised, &job.input().to_string_lossy())?;
        process::write_output(output, text.as_bytes())?;
        return Ok((status, messages));
    }
    let generator = job.clone().without(&["-opt-record-file", LINKS_LATE]).with(["-disable-llvm-passes"]);
    let (status, later) = run_as_it_is(session, &generator, &codegen::lower_atomics(&optimised)?, landings)?;
    messages.append(later);
    Ok((status, messages))
}

/// Compiles again, without output, until the messages have their places.
fn find_places(session: &mut Session, rewriting: &Rewriting, pragmas: &Pragmas, messages: &mut Messages) -> Result<()> {
    let silent = |session: &Session| {
        let job = session.again(&rewriting.job, Again::Places).without(BACK_END_OUTPUTS);
        job.with_action(if rewriting.job.has(&["-emit-obj"]) { "-emit-obj" } else { "-S" }, Path::new("/dev/null"))
    };
    let whole = |session: &Session, job: Job| -> Result<_> {
        let output = job.process()?.capture()?;
        Ok(Messages::of_source(&String::from_utf8_lossy(&output.stderr), &mut rewriting.renderer(session)))
    };
    if messages.has_lost() {
        // In one piece, clang says just what it would say of a file without directives.
        let mut of_source = whole(session, silent(session))?;
        messages.adopt_governed(&mut of_source, pragmas);
        messages.borrow_places(of_source);
    }
    // That run lacks the messages that a directive caused.
    if messages.has_lost()
        && let Some(bitcode) = front::with_line_table(session, rewriting)?.and_then(|lowered| lowered.bitcode)
    {
        messages.borrow_places(run(session, &silent(session), &bitcode, &[])?.1);
    }
    // Its optimiser may also have removed the assembly that follows a pseudo-intrinsic, whose body is not yet real.
    if messages.has_lost() && rewriting.job.is_optimising() {
        messages.borrow_places(whole(session, silent(session).with(["-disable-llvm-passes"]))?);
    }
    Ok(())
}

fn read_trace(file: &Path) -> Option<Value> {
    serde_json::from_slice(&std::fs::read(file).ok()?).ok()
}

/// Puts the front end's events of `-ftime-trace` back into the file that the back end has written over.
fn join_traces(file: &Path, mut earlier: Value) -> Result<()> {
    let Some(mut later) = read_trace(file).filter(|later| *later != earlier) else { return Ok(()) };
    let start = |trace: &Value| trace["beginningOfTime"].as_i64().unwrap_or(0);
    let delay = start(&later) - start(&earlier);
    if let (Some(events), Some(more)) = (earlier["traceEvents"].as_array_mut(), later["traceEvents"].as_array_mut()) {
        more.iter_mut().for_each(|event| event["ts"] = (event["ts"].as_i64().unwrap_or(0) + delay).into());
        events.append(more);
    }
    process::write_output(file, earlier.to_string().as_bytes())
}
