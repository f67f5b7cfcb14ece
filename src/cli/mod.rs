//! The command lines of `umlaut`, `umlaut-cc` and `umlaut-cxx`.

mod advise;
mod build;
mod doctor;
mod editor;
mod expand;
mod explain;
mod install;
mod list;
mod sources;
mod test;
mod tool;
mod wrap;

use crate::extension::Extension;
use clap::{CommandFactory, Parser};
use std::process::ExitCode;

pub use tool::drop_in_tool;
pub use wrap::*;

/// Extends stock Clang from a header.
///
/// `umlaut-cc` and `umlaut-cxx` are the drop-in replacements for `clang` and `clang++`.
#[derive(Parser)]
#[command(name = "umlaut", version)]
enum Command {
    /// Runs a compiler's command line, lowering the directives in its sources
    Wrap(wrap::Arguments),
    /// Compiles a file for one or more targets, with the right flags chosen
    Build(build::Arguments),
    /// Prints the rewritten source that clang is given
    Expand(expand::Arguments),
    /// Shows where each directive landed, and whether the optimiser kept it
    Explain(explain::Arguments),
    /// Finds the facts that would let the optimiser do more, by trying them
    Advise(sources::Sources),
    /// Searches the directives, the bundled headers and LLVM's intrinsics
    List(list::Arguments),
    /// Serves an editor, in front of clangd
    Lsp(editor::Lsp),
    /// Runs clang-tidy on sources that have directives
    Tidy(editor::Tidy),
    #[command(hide = true)]
    Survey(editor::Survey),
    #[command(hide = true)]
    Tool(tool::Arguments),
    /// Runs lit-style tests
    Test(test::Arguments),
    /// Shows the compilers and tools found, and what is missing for each target
    Doctor(doctor::Arguments),
    /// Writes the man pages and the CMake module
    InstallSupport(install::Arguments),
    /// Prints a script of completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the `umlaut` command on this process's arguments, with `extensions` beside the bundled ones.
pub fn main(mut extensions: Vec<Box<dyn Extension>>) -> ExitCode {
    extensions.extend(crate::vendor::extensions());
    let result = match Command::parse() {
        Command::Wrap(arguments) => arguments.run(extensions),
        Command::Build(arguments) => arguments.run(extensions),
        Command::Expand(arguments) => arguments.run(extensions),
        Command::Explain(arguments) => arguments.run(extensions),
        Command::Advise(sources) => advise::run(&sources, extensions),
        Command::Lsp(arguments) => arguments.run(),
        Command::Tidy(arguments) => arguments.run(),
        Command::Survey(arguments) => arguments.run(extensions),
        Command::Tool(arguments) => arguments.run(),
        Command::List(arguments) => arguments.run(),
        Command::Test(arguments) => arguments.run(),
        Command::Doctor(arguments) => arguments.run(),
        Command::InstallSupport(arguments) => arguments.run(Command::command()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "umlaut", &mut script);
            print(&script)
        }
    };
    result.unwrap_or_else(|error| {
        eprintln!("umlaut: error: {error}");
        ExitCode::FAILURE
    })
}

/// How a command ends. An error is printed after `umlaut: error:`.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
fn print(text: &[u8]) -> Outcome {
    use std::io::{ErrorKind, Write};
    let mut out = std::io::stdout().lock();
    match out.write_all(text).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
