//! The routes on which clang gets the whole command. Nothing here may need LLVM.
//!
//! A command that compiles nothing becomes clang. One whose files do not seem to mention the language is run on
//! trust, with its output held back until the files that it really read bear that out.

use super::arguments::{Arguments, REASON};
use super::{headers, scan};
use crate::clang::input::Kind;
use crate::clang::options::items;
use crate::clang::process::{self, Process, Unfinished, say};
use crate::clang::response::Quoting;
use crate::clang::{Compiler, Context, Error, Result, contains};
use indexmap::IndexSet;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Output};

/// With these, an added argument would show in the output, or there are arguments that only clang sees.
#[rustfmt::skip]
const NEEDS_JOBS: &[&str] = &[
    "-MJ*", "-gen-cdb-fragment-path", "-grecord-command-line", "-grecord-gcc-switches", "-frecord-command-line",
    "-frecord-gcc-switches", "-gcodeview", "-fdebug-macro", "-fembed-bitcode*", "-dependency-dot", "--config*",
];

pub enum Attempt {
    Done(ExitStatus),
    /// The command needs [`super::wrap`]. `input` is the standard input, if that has been read.
    Declined {
        reason: String,
        input: Option<Vec<u8>>,
    },
}

pub fn compiles_nothing(arguments: &Arguments) -> bool {
    arguments.sources().is_empty()
        || arguments.has(&["-###", "-cc1*", "--version", "-dumpmachine", "-dumpversion", "--help"])
}

pub fn attempt(compiler: &Compiler, arguments: &Arguments) -> Result<Attempt> {
    let sources = arguments.sources();
    if arguments.sycl_prefix(compiler).is_some() {
        return Ok(Attempt::Declined { reason: "SYCL has a device's side".into(), input: None });
    }
    if compiles_nothing(arguments) {
        return Err(Process::new(&compiler.program, &arguments.clang)?.exec());
    }
    let input = sources.iter().any(|source| source.path == Path::new("-")).then(process::read_input).transpose()?;
    let obstacle = arguments.reason.clone().or_else(|| {
        let option = arguments.items().find(|item| item.matches(NEEDS_JOBS))?;
        Some(format!("'{}' needs the command as it is", option.name()))
    });
    let outcome = match obstacle.map_or_else(|| scan::before(arguments, input.as_deref()), Err) {
        Ok(clean) => on_trust(compiler, arguments, input.as_deref(), &clean)?,
        Err(reason) => Err(reason),
    };
    Ok(outcome.map_or_else(|reason| Attempt::Declined { reason, input }, Attempt::Done))
}

/// Runs plain clang. The inner error says why that run does not count.
fn on_trust(
    compiler: &Compiler,
    arguments: &Arguments,
    input: Option<&[u8]>,
    clean: &IndexSet<PathBuf>,
) -> Result<std::result::Result<ExitStatus, String>> {
    process::clean_up_on_signals();
    // A pipe, because each front-end job writes its graph anew. Clang's other lists of headers change the depfile.
    let (mut reader, writer) = std::io::pipe().cannot("make", "a pipe")?;
    let mut added = Vec::<OsString>::new();
    if arguments.sources().iter().any(|source| source.kind == Kind::Text) {
        added.extend(["-D__UMLAUT__", "-Xclang", "-dependency-dot", "-Xclang"].map(OsString::from));
        added.push(process::share(&writer)?);
    }
    // Bazel asks so for the compiler's own folders, and refuses a header from any other.
    if arguments.has(&["-E"]) && items(&arguments.unwrapped()).any(|item| item.matches(&["-v", "--verbose"])) {
        added.extend(["-idirafter".into(), headers::include_dir()?.into()]);
    }
    added.extend(arguments.terminal_gives_colour().then(|| "-fcolor-diagnostics".into()));
    let clang = Process::new(&compiler.program, &arguments.with(&added))?.input(input)?;
    let graphs = std::thread::spawn(move || {
        let mut graphs = Vec::new();
        reader.read_to_end(&mut graphs).map(|_| graphs)
    });
    let unfinished = Unfinished::new(&arguments.outputs());
    let output = clang.capture()?;
    drop(writer);
    let graphs = graphs.join().expect("reading does not panic").cannot("read", "a pipe")?;
    if let Some(reason) = scan::after(arguments, &graphs, clean).or_else(|| rejection(&output)) {
        unfinished.discard();
        return Ok(Err(reason));
    }
    say(&output.stderr);
    if arguments.is_verbose() {
        say("umlaut: plain clang, as no file mentions the language\n");
    }
    process::write_output(Path::new("-"), &output.stdout)?;
    Ok(Ok(output.status))
}

/// Stock clang rejects each directive, also one that only token pasting spells out.
fn rejection(output: &Output) -> Option<String> {
    let signs = ["expected ']'", "expected ','", "cannot follow default scope specifier", "'umlaut/"];
    let is_ours =
        output.status.code().is_some_and(|code| code != 0) && signs.iter().any(|sign| contains(&output.stderr, sign));
    is_ours.then(|| "clang rejected what may be a directive".into())
}

/// Becomes `umlaut wrap`, which has the pipeline. Returns only if that fails.
pub fn hand_over(compiler: &Compiler, arguments: &Arguments, reason: &str, input: Option<&[u8]>) -> Error {
    let process = || {
        let umlaut = process::main_binary()?;
        let head = ["wrap".into(), compiler.program.clone().into(), format!("{REASON}{reason}").into()];
        let line = [&arguments.own[..], &arguments.clang].concat();
        Process::with_head(&umlaut, &head, &line, Quoting::of(&compiler.program, &[]))?.input(input)
    };
    process().map_or_else(|error| error, Process::exec)
}
