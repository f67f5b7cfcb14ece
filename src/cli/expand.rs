//! `umlaut expand`.

use crate::driver::process::{clean_up_on_signals, say};
use crate::driver::{self, Compiler, Request};
use crate::extension::Extension;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A C or C++ source
    file: PathBuf,
    /// Arguments for clang
    #[arg(last = true, value_name = "CLANG-ARGS")]
    clang: Vec<OsString>,
}

impl Arguments {
    pub(super) fn run(self, mut extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        clean_up_on_signals();
        let arguments = driver::Arguments::parse(self.clang.into_iter().chain(["-c".into(), self.file.into()]))?;
        let compiler = Compiler::for_arguments(&arguments)?;
        let (text, messages) = driver::expand(Request::new(&compiler, &arguments, &mut extensions))?;
        say(messages);
        text.map_or(Ok(ExitCode::FAILURE), |text| super::print(&text))
    }
}
