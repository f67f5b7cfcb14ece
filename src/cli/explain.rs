//! `umlaut explain`.

use super::sources::{Report, Sources};
use crate::clang::process::{clean_up_on_signals, say};
use crate::driver::{Request, Unit};
use crate::explain::Explanation;
use crate::extension::Extension;
use crate::remarks::{Optimised, Optimiser};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// Compile and print nothing if the unit has no directive
    #[arg(long, hide = true)]
    skip_plain: bool,
}

impl Report for Explanation {
    fn joined(units: Vec<(PathBuf, Self)>) -> Self {
        Self::joined(units)
    }

    fn summary(&self) -> String {
        self.summary()
    }
}

impl Arguments {
    pub(super) fn run(self, mut extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        clean_up_on_signals();
        let Some(file) = self.sources.file()? else {
            return self.sources.print_build::<Explanation>(&["explain", "--skip-plain"]);
        };
        let optimiser = Optimiser::new(file, self.sources.clang.clone())?;
        let arguments = optimiser.arguments(&[]);
        let request = Request { explain: true, ..Request::new(&optimiser.compiler, &arguments, &mut extensions) };
        let mut unit = Unit::read(request, &[])?;
        if self.skip_plain && unit.is_plain() {
            return Ok(ExitCode::SUCCESS);
        }
        let front = unit.lower()?;
        say(front.messages());
        let Some(lowered) = &front.bitcode else { return Ok(ExitCode::FAILURE) };
        let Optimised { bitcode, remarks, messages } = optimiser.run(lowered, &front.report.landings)?;
        say(messages);
        let Some(optimised) = bitcode else { return Ok(ExitCode::FAILURE) };
        self.sources.print(&Explanation::new(&front.report, lowered, &optimised, &remarks)?)
    }
}
