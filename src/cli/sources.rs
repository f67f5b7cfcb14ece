//! What `explain` and `advise` share: they take one file, or all of a build.

use crate::clang::process::say;
use crate::diagnostic::count;
use crate::project::{self, Database, Outcomes};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ffi::OsString;
use std::fmt::Display;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Sources {
    /// A C or C++ source. With -p, the sources or folders to take [default: all]
    #[arg(required_unless_present = "build", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take the sources and their options from the compile_commands.json in this folder
    #[arg(short = 'p', value_name = "BUILD")]
    build: Option<PathBuf>,
    /// With -p, how many sources to work on at once [default: the number of cores]
    #[arg(short, long, requires = "build", value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Arguments for clang. The default is -O2
    #[arg(last = true, value_name = "CLANG-ARGS")]
    pub clang: Vec<OsString>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// What a command makes of one source, and of several.
pub trait Report: Serialize + DeserializeOwned + Display + Send {
    fn joined(units: Vec<(PathBuf, Self)>) -> Self;
    fn summary(&self) -> String;
}

impl Sources {
    /// The one file, unless it is a build that is asked about.
    pub fn file(&self) -> Result<Option<&PathBuf>, &'static str> {
        match (&self.build, &self.files[..]) {
            (Some(_), _) => Ok(None),
            (None, [file]) => Ok(Some(file)),
            (None, _) => Err("several files need -p and a compilation database"),
        }
    }

    pub fn print(&self, report: &impl Report) -> super::Outcome {
        super::print(
            if self.json { serde_json::to_string_pretty(report)? + "\n" } else { report.to_string() }.as_bytes(),
        )
    }

    /// Runs `umlaut COMMAND` on each source of the build, and prints the summary and then the whole.
    pub fn print_build<R: Report>(&self, command: &[&str]) -> super::Outcome {
        let commands = Database::read(self.build.as_ref().ok_or("there is no -p")?)?.select(&self.files)?;
        let jobs = self.jobs.map_or_else(cores, NonZero::get);
        let Outcomes { answers, failures } =
            project::for_each::<R>(&commands, &[command, &["--json"]].concat(), &self.clang, jobs);
        let report = R::joined(answers);
        if self.json {
            let mut whole = serde_json::to_value(&report)?;
            whole["sources"] = commands.len().into();
            whole["failed_sources"] = failures.iter().map(|failure| failure.0.to_string_lossy()).collect();
            super::print(format!("{whole:#}\n").as_bytes())?;
        } else {
            let failed = if failures.is_empty() {
                String::new()
            } else {
                format!(", of which {} did not compile", failures.len())
            };
            super::print(
                format!("{}{failed}\n{}\n{report}", count(commands.len(), "source"), report.summary()).as_bytes(),
            )?;
        }
        for (source, messages) in &failures {
            say(format!("umlaut: error: in '{}':\n{messages}\n", source.display()));
        }
        Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
