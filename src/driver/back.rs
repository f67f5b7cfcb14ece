//! From lowered bitcode to the output.

use super::job::{DEPENDENCY_OPTIONS, Job, PRELUDE_OPTIONS};
use super::overlay::{self, Texts, main_file};
use super::process::{self, failure};
use super::session::{Request, Session};
use super::{Arguments, Compiler, Result};
use crate::diagnostic::mend;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

/// What the front end has done already.
#[rustfmt::skip]
const FRONT_END_OPTIONS: &[&str] = &[
    "-v", "-verify", "-verify=*", "-serialize-diagnostic-file", "-add-plugin", "-fmodule-output=*", "-fmodules-reduced-bmi",
    "-fmodule-file=*", "-fmodule-map-file=*", "-fmodules", "-fmodules-embed-file=*", "-mlink-bitcode-file",
    "-mlink-builtin-bitcode", "-fembed-offload-object=*", "-ivfsoverlay",
];

/// The signals by which a program ends itself: SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
const CRASHES: [i32; 6] = [4, 5, 6, 7, 8, 11];

/// What a back end came to.
pub struct BackEnd {
    pub(super) status: ExitStatus,
    /// For standard error.
    pub messages: String,
}

impl BackEnd {
    pub fn failed(&self) -> bool {
        !self.status.success()
    }
}

/// Optimises and emits bitcode. `arguments` are for clang's driver, and name neither input nor output. `source` becomes
/// the module's identifier. A failure leaves no output.
pub fn back_end(
    compiler: &Compiler,
    bitcode: &[u8],
    source: &Path,
    arguments: &Arguments,
    output: &Path,
) -> Result<BackEnd> {
    let mut arguments = arguments.clone();
    let added = ["-Qunused-arguments".as_ref(), "-o".as_ref(), output.as_os_str(), "-xir".as_ref(), "-".as_ref()];
    arguments.clang.extend(added.map(OsString::from));
    let session = Session::new(Request::new(compiler, &arguments, &mut []))?;
    let listing = session.list()?;
    let mut back = BackEnd { status: listing.status, messages: String::from_utf8_lossy(&listing.messages).into() };
    for (index, job) in listing.jobs.into_iter().enumerate() {
        if back.failed() {
            break;
        }
        let step = if index == 0 && job.is_front_end() {
            let name = source.file_name().unwrap_or_default();
            run(&session, &job.with(["-main-file-name".as_ref(), name]).with_input("ir", source), bitcode)?
        } else {
            let output = job.process()?.capture_messages()?;
            BackEnd { status: output.status, messages: String::from_utf8_lossy(&output.stderr).into() }
        };
        back = BackEnd { status: step.status, messages: back.messages + &step.messages };
    }
    if back.failed() {
        process::remove_output(output);
    }
    Ok(back)
}

/// Runs the rest of a front-end job. The bitcode stands in for its source, whose name the module then keeps.
pub(super) fn run(session: &Session, job: &Job, bitcode: &[u8]) -> Result<BackEnd> {
    let texts = Texts::from([(main_file(job).to_owned(), bitcode.to_vec())]);
    let rest = job.clone().without(&[FRONT_END_OPTIONS, PRELUDE_OPTIONS, DEPENDENCY_OPTIONS].concat());
    let rest = overlay::apply(rest.with_input("ir", job.input()), &texts, &[], &session.scratch)?;
    let output = rest.process()?.capture_messages()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let crashed = output.status.signal().is_some_and(|signal| CRASHES.contains(&signal));
    if crashed || messages.contains("error in backend: ") {
        let messages = mend::crash(&messages, &main_file(job).to_string_lossy(), &mut session.renderer(job));
        return Ok(BackEnd { status: failure(), messages });
    }
    Ok(BackEnd { status: output.status, messages: messages.into() })
}
