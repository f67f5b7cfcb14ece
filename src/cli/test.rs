//! `umlaut test`.

use crate::clang::{Compiler, Language};
use crate::library::llvm_tools;
use crate::suite::Suite;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Test files, and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The seconds that one file may take
    #[arg(long, default_value_t = 120, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// How many files run at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

impl Arguments {
    pub(super) fn run(self) -> super::Outcome {
        let program = std::env::current_exe()?;
        let tools = program.parent().map(Path::to_owned).into_iter().chain(llvm_tools()).collect();
        let release = Compiler::find(Language::C).map_or(0, |compiler| compiler.release.0);
        let suite = Suite { tools, release, variables: Default::default(), timeout: self.timeout, may_lack: |_| true };
        let arguments = libtest_mimic::Arguments { test_threads: self.jobs.map(usize::from), ..Default::default() };
        let conclusion = libtest_mimic::run(&arguments, suite.trials(&self.paths, |file| file.display().to_string())?);
        Ok(if conclusion.has_failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
