//! `umlaut expand`.

use crate::clang::process::{clean_up_on_signals, say};
use crate::driver::{self, Request};
use crate::extension::Extension;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A C or C++ source
    file: PathBuf,
    /// Write the files here, with an overlay.yaml for the --vfsoverlay of clang-tidy and other tools
    #[arg(long, value_name = "FOLDER")]
    overlay: Option<PathBuf>,
    /// Arguments for clang
    #[arg(last = true, value_name = "CLANG-ARGS")]
    clang: Vec<OsString>,
}

impl Arguments {
    pub(super) fn run(self, mut extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        clean_up_on_signals();
        let arguments = driver::Arguments::parse(self.clang.into_iter().chain(["-c".into(), self.file.into()]))?;
        let compiler = arguments.compiler()?;
        let (expansion, messages) = driver::expand(Request::new(&compiler, &arguments, &mut extensions))?;
        say(messages);
        match (expansion, self.overlay) {
            (None, _) => Ok(ExitCode::FAILURE),
            (Some(expansion), None) => super::print(&expansion.text()),
            (Some(expansion), Some(folder)) => Ok(expansion.write_overlay(&folder).map(|()| ExitCode::SUCCESS)?),
        }
    }
}
