//! `umlaut wrap`, and the drop-in binaries that lead to it.

use crate::clang::process::{end_as, say};
use crate::clang::{Compiler, Language, is_umlaut};
use crate::driver::direct::{self, Attempt};
use crate::driver::{self, Query, Request, headers};
use crate::extension::Extension;
use crate::source::STDIN;
use std::ffi::{OsStr, OsString};
use std::process::ExitCode;

pub(super) const DROP_IN_HELP: &str = "\
Compiles like clang and clang++, and lowers umlaut's directives. Takes all of clang's arguments, and these:

  --umlaut-check        Turn promises into checks at run time
  --umlaut-clang=PATH   Use this clang, rather than the first on PATH
  --umlaut-disable=LIST Turn promises off: all, or by NAME, FILE, FILE:LINE or FILE:FIRST-LAST
  --umlaut-help         Print this text; --help prints clang's
  --umlaut-include-dir  Print the folder of the bundled headers, for tools that run no wrapper
  --umlaut-sycl=PREFIX  With -fsycl, build a SYCL program on the DPC++ headers and runtime in this folder
  --umlaut-version      Print the versions of umlaut and of clang; --version prints clang's
  -W[no-]umlaut-unapplied, -W[no-]umlaut-inert, -W[no-]umlaut-untested, -W[no-]error=umlaut-...
                        Control umlaut's warnings
  -v                    Also say which route each source takes, and why
";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A clang or icpx, then its arguments; see `umlaut-cc --umlaut-help` for the wrapper's own
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMPILER ARGS")]
    command: Vec<OsString>,
}

impl Arguments {
    pub(super) fn run(mut self, mut extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        let is_own = |word: &OsString| word.as_encoded_bytes().starts_with(b"--umlaut-");
        let name = self.command.iter().position(|word| !is_own(word)).map(|at| self.command.remove(at));
        let mut arguments = driver::Arguments::parse_for(name.as_deref().unwrap_or_default().as_ref(), self.command)?;
        let link = name.clone().filter(|name| which::which(name).is_ok_and(|program| is_umlaut(&program)));
        let name = arguments.compiler.take().or(name);
        let compiler = || Compiler::choose(name.as_deref(), Language::C);
        compile(arguments, link.as_deref(), compiler, |compiler, arguments, reason, input| {
            if arguments.is_verbose() {
                say(format!("umlaut: running clang's jobs, as {reason}\n"));
            }
            if let Some(prefix) = arguments.sycl_prefix(compiler) {
                return Ok(end_as(crate::library::sycl::run(compiler, arguments, prefix, input, extensions)?));
            }
            let mut request = Request::new(compiler, arguments, &mut extensions);
            request.texts.extend(input.map(|text| (STDIN.into(), text)));
            Ok(end_as(driver::wrap::run(request, None)?))
        })
    }
}

/// Runs `umlaut-cc` on this process's arguments.
pub fn drop_in_cc() -> ExitCode {
    drop_in(Language::C)
}

/// Runs `umlaut-cxx` on this process's arguments.
pub fn drop_in_cxx() -> ExitCode {
    drop_in(Language::Cxx)
}

fn drop_in(default: Language) -> ExitCode {
    let mut line = std::env::args_os();
    let link = line.next();
    let language = link.as_deref().and_then(Language::of_name).unwrap_or(default);
    let run = || {
        let mut arguments = driver::Arguments::parse(line)?;
        let named = arguments.compiler.take();
        if language == Language::Cxx && named.as_ref().is_some_and(|name| Language::of_name(name) == Some(Language::C))
        {
            arguments.clang.insert(0, "--driver-mode=g++".into());
        }
        let compiler = || Compiler::choose(named.as_deref(), language);
        compile(arguments, link.as_deref(), compiler, |compiler, arguments, reason, input| {
            Err(direct::hand_over(compiler, arguments, &reason, input.as_deref()).into())
        })
    };
    run().unwrap_or_else(|error| {
        say(format!("umlaut: error: {error}\n"));
        ExitCode::FAILURE
    })
}

/// Answers a query, or gives the command to clang, or else to `otherwise`, with the reason and the standard input.
/// `link` is the name by which the build knows a drop-in binary.
fn compile(
    mut arguments: driver::Arguments,
    link: Option<&OsStr>,
    compiler: impl FnOnce() -> crate::clang::Result<Compiler>,
    otherwise: impl FnOnce(&Compiler, &driver::Arguments, String, Option<Vec<u8>>) -> super::Outcome,
) -> super::Outcome {
    match arguments.query {
        Some(Query::Help) => super::print(DROP_IN_HELP.as_bytes()),
        Some(Query::IncludeDir) => {
            super::print(&[headers::include_dir()?.as_os_str().as_encoded_bytes(), b"\n"].concat())
        }
        Some(Query::Version) => {
            let own = concat!("umlaut ", env!("CARGO_PKG_VERSION"), " (headers ", env!("UMLAUT_HEADERS_HASH"), ")");
            super::print(format!("{own}\n{}\n", compiler()?.version()?).as_bytes())
        }
        None => {
            let compiler = compiler()?;
            if let Some(link) = link {
                arguments.take_target(&compiler, link)?;
            }
            arguments.enter_working_directory()?;
            match direct::attempt(&compiler, &arguments)? {
                Attempt::Done(status) => Ok(end_as(status)),
                Attempt::Declined { reason, input } => otherwise(&compiler, &arguments, reason, input),
            }
        }
    }
}
