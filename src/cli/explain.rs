//! `umlaut explain`.

use crate::clang::process::{Scratch, clean_up_on_signals, say};
use crate::driver::{self, Request};
use crate::explain::{self, Explanation};
use crate::extension::Extension;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// What picks a language or a side of an offloading compile, and so does not suit IR.
const FOR_SOURCE: &[&str] =
    &["-std=*", "-cl-std=*", "-x*", "-fsycl*", "--offload*", "--cuda-device-only", "--cuda-gpu-arch=*"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A C or C++ source
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Arguments for clang. The default is -O2
    #[arg(last = true, value_name = "CLANG-ARGS")]
    clang: Vec<OsString>,
}

impl Arguments {
    pub(super) fn run(self, mut extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        clean_up_on_signals();
        let user = driver::Arguments::parse(std::iter::once("-O2".into()).chain(self.clang))?;
        let compiler = user.compiler()?;
        let with = |added: &[&OsString]| {
            let own = user
                .items()
                .filter(|item| !item.is_input() && !item.matches(&["-o", "-S", "-M*"]))
                .flat_map(|item| item.0);
            let fixed = ["-c", "-emit-llvm", "-gline-tables-only", "-fno-discard-value-names"].map(OsString::from);
            driver::Arguments {
                clang: own.chain(&fixed).chain(added.iter().copied()).cloned().collect(),
                check: false,
                ..user.clone()
            }
        };
        let arguments = with(&[&self.file.clone().into()]);
        let mut request = Request::new(&compiler, &arguments, &mut extensions);
        request.explain = true;
        let front = driver::front_end(request)?;
        say(front.messages());
        let Some(lowered) = &front.bitcode else { return Ok(ExitCode::FAILURE) };
        let scratch = Scratch::new()?;
        let output = scratch.path().join("optimised.bc");
        let mut arguments = with(&[&format!("--target={}", explain::triple(lowered)?).into()]);
        arguments.clang =
            arguments.items().filter(|item| !item.matches(FOR_SOURCE)).flat_map(|item| item.0).cloned().collect();
        let back =
            driver::back_end(&compiler, lowered, (&front.report.landings, &|| None), &self.file, &arguments, &output)?;
        say(&back.messages);
        if back.failed() {
            return Ok(ExitCode::FAILURE);
        }
        let explanation = Explanation::new(&front.report, lowered, &std::fs::read(output)?)?;
        super::print(
            if self.json { serde_json::to_string_pretty(&explanation)? + "\n" } else { explanation.to_string() }
                .as_bytes(),
        )
    }
}
