//! `umlaut lsp`, `umlaut tidy`, and the hidden `umlaut survey` that both run.

use super::sources::cores;
use crate::clang::process::{Process, clean_up_on_signals, end_as, read_input, write_output};
use crate::clang::{Compiler, Context, Language, find_clang_tool};
use crate::driver;
use crate::editor::{lsp, survey, tidy};
use crate::extension::Extension;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Lsp {
    /// The clangd to run [default: the one beside clang]
    #[arg(long, value_name = "PATH")]
    clangd: Option<PathBuf>,
    /// The clang that finds umlaut's own errors [default: the first on PATH]
    #[arg(long = "umlaut-clang", value_name = "PATH")]
    clang: Option<OsString>,
    /// Arguments for clangd
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "CLANGD-ARGS")]
    arguments: Vec<OsString>,
}

impl Lsp {
    pub(super) fn run(self) -> super::Outcome {
        clean_up_on_signals();
        let program = self.clangd.map_or_else(|| find_clang_tool("clangd"), Ok)?;
        // Editors ask this of what they take for clangd.
        if self.arguments.iter().any(|word| word == "--version") {
            return Ok(end_as(Process::new(&program, &self.arguments)?.run()?));
        }
        let compiler = self.clang.into_iter().flat_map(|clang| ["--clang".into(), clang]).collect();
        Ok(if lsp::serve(&program, &self.arguments, compiler)? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

#[derive(clap::Args)]
pub(super) struct Tidy {
    /// The clang-tidy to run [default: the one beside clang]
    #[arg(long, value_name = "PATH")]
    clang_tidy: Option<PathBuf>,
    /// Its usual arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "CLANG-TIDY-ARGS")]
    arguments: Vec<OsString>,
}

impl Tidy {
    pub(super) fn run(self) -> super::Outcome {
        clean_up_on_signals();
        let program = self.clang_tidy.map_or_else(|| find_clang_tool("clang-tidy"), Ok)?;
        Ok(end_as(tidy::run(&program, self.arguments, cores())?))
    }
}

#[derive(clap::Args)]
pub(super) struct Survey {
    file: PathBuf,
    /// Read its text from standard input, and lower it too. The command does not choose the compiler then
    #[arg(long)]
    unsaved: bool,
    #[arg(long)]
    clang: Option<OsString>,
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

impl Survey {
    pub(super) fn run(self, mut extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        clean_up_on_signals();
        let arguments = driver::Arguments::parse(self.arguments)?;
        let unsaved = self.unsaved.then(read_input).transpose()?;
        let compiler =
            if self.unsaved { Compiler::choose(self.clang.as_deref(), Language::C) } else { arguments.compiler() }?;
        if self.unsaved {
            // Clangd's answers matter more to one who types.
            _ = rustix::process::nice(10);
        }
        survey::survey(&compiler, (&self.file, unsaved), &arguments, &mut extensions, |survey| {
            write_output("-".as_ref(), (serde_json::to_string(survey).cannot("write", "-")? + "\n").as_bytes())
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
