//! The tools that CMake looks for under the compiler's prefix, as in `umlaut-llvm-ar`.

use crate::clang::process::{Process, clean_up_on_signals, end_as, main_binary, say};
use crate::clang::{Compiler, Language, find_clang_tool, is_umlaut};
use crate::driver::{self, headers, scan};
use crate::editor::overlay::Overlay;
use crate::editor::survey::survey;
use std::ffi::OsString;
use std::process::ExitCode;

/// With this before `--`, a command is umlaut's only if it names the bundled headers, as the CMake module has it.
const ONLY_ENABLED: &str = "--umlaut-only-enabled";

/// Runs the binary for one of those tools on this process's arguments.
#[doc(hidden)]
pub fn drop_in_tool(name: &str) -> ExitCode {
    let hand_over = || {
        let umlaut = main_binary()?;
        let head = ["tool".into(), "--".into(), name.into()];
        Process::new(&umlaut, &Vec::from_iter(head.into_iter().chain(std::env::args_os().skip(1))))
    };
    say(format!("umlaut: error: {}\n", hand_over().map_or_else(|error| error, Process::exec)));
    ExitCode::FAILURE
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The tool, and its arguments
    #[arg(last = true, required = true)]
    line: Vec<OsString>,
}

impl Arguments {
    pub(super) fn run(mut self) -> super::Outcome {
        let name = self.line.remove(0).to_string_lossy().into_owned();
        let Some(plain) = name.strip_prefix("llvm-") else { return scan_dependencies(self.line) };
        // An archiver reads the bitcode of its own release and of older ones. CMake takes this one for any archive.
        let clangs = Compiler::on_path(Language::C).flatten();
        let newest = clangs.filter_map(|clang| Some((clang.release, clang.tool(&name)?))).max_by_key(|found| found.0);
        let program = newest.map(|found| found.1).or_else(|| which::which(&name).or_else(|_| which::which(plain)).ok());
        Err(Process::new(&program.ok_or(format!("there is no '{name}' beside clang or on PATH"))?, &self.line)?
            .exec()
            .into())
    }
}

/// Runs `clang-scan-deps OPTIONS -- COMPILER ARGUMENTS` so that it sees what the compile will.
fn scan_dependencies(line: Vec<OsString>) -> super::Outcome {
    clean_up_on_signals();
    let dashes = line.iter().position(|word| word == "--").unwrap_or(line.len());
    let [_, name, command @ ..] = &line[dashes..] else {
        return Err(Process::new(&find_clang_tool("clang-scan-deps")?, &line)?.exec().into());
    };
    let mut arguments = driver::Arguments::parse(command.iter().cloned())?;
    let compiler = Compiler::choose(Some(arguments.compiler.as_ref().unwrap_or(name)), Language::C)?;
    let program = compiler.tool("clang-scan-deps").map_or_else(|| find_clang_tool("clang-scan-deps"), Ok)?;
    let is_drop_in = which::which(name).is_ok_and(|program| is_umlaut(&program));
    if is_drop_in {
        arguments.take_target(&compiler, name)?;
    }
    let folder = headers::include_dir()?;
    let is_ours = is_drop_in
        || !line[..dashes].contains(&ONLY_ENABLED.into())
        || arguments.clang.iter().any(|word| *word == folder);
    let (mut overlay, mut added) = (Overlay::new(false)?, Vec::new());
    let mut options: Vec<_> = line[..dashes].iter().filter(|word| *word != ONLY_ENABLED).cloned().collect();
    if is_ours {
        added.extend(Overlay::options(compiler.release)?.into_iter().map(OsString::from));
        // A condition may ask about a directive, which stock clang cannot read.
        if let (Err(_), [source]) = (scan::before(&arguments, None), &arguments.sources()[..]) {
            survey(&compiler, (source.path, None), &arguments, &mut [], |found| overlay.add(found).map(drop))?;
            added.extend(["-ivfsoverlay".into(), overlay.description().into()]);
            // Its faster mode reads the lines of the preprocessor from under the overlay.
            options.push("-mode=preprocess".into());
        }
    }
    let line: Vec<_> =
        options.into_iter().chain(["--".into(), compiler.program.into()]).chain(arguments.with(&added)).collect();
    Ok(end_as(Process::new(&program, &line)?.run()?))
}
