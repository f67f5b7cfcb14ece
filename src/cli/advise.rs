//! `umlaut advise`.

use super::sources::{Report, Sources};
use crate::advise::{Advice, advise};
use crate::clang::process::{clean_up_on_signals, say};
use crate::extension::Extension;
use crate::remarks::Optimiser;
use std::path::PathBuf;
use std::process::ExitCode;

impl Report for Advice {
    fn joined(units: Vec<(PathBuf, Self)>) -> Self {
        Self::joined(units)
    }

    fn summary(&self) -> String {
        self.summary()
    }
}

pub(super) fn run(sources: &Sources, mut extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
    clean_up_on_signals();
    let Some(file) = sources.file()? else { return sources.print_build::<Advice>(&["advise"]) };
    match advise(&Optimiser::new(file, sources.clang.clone())?, &mut extensions)? {
        Ok(advice) => sources.print(&advice),
        Err(messages) => {
            say(messages);
            Ok(ExitCode::FAILURE)
        }
    }
}
