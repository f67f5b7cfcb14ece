//! `umlaut doctor`.

use crate::clang::{Compiler, Language};
use crate::driver::headers;
use crate::library::find_tool;
use crate::target::{ALL, Route, Target, Tool};
use crate::{Emit, Error};
use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

/// A kernel that needs the bundled headers and the standard ones.
const TRIAL: &str = "#include <array>\n#include <umlaut/device.hpp>\n\
    extern \"C\" [[umlaut::kernel]] void trial(std::array<int, 2> *out) { (*out)[0] = umlaut::global_id(0); }\n";

#[derive(clap::Args)]
pub(super) struct Arguments {}

impl Arguments {
    /// Fails if something is missing that every compile needs.
    pub(super) fn run(self) -> super::Outcome {
        crate::clang::process::clean_up_on_signals();
        let clang = Compiler::find(Language::C).map_err(|error| error.to_string());
        let shown = |path: crate::clang::Result<PathBuf>| {
            path.map(|path| path.display().to_string()).map_err(|error| error.to_string())
        };
        let described =
            |clang: Compiler| format!("{} ({})", clang.program.display(), clang.version().unwrap_or_default());
        let essentials = [
            ("clang", clang.clone().map(described)),
            (
                "libclang",
                clang.clone().map_err(|_| "it comes with clang".into()).and_then(|clang| shown(clang.libclang())),
            ),
            ("headers", shown(headers::include_dir())),
        ];
        let (major, minor, patch) = inkwell::support::get_llvm_version();
        let mut text = format!("umlaut {}, with LLVM {major}.{minor}.{patch}\n", env!("CARGO_PKG_VERSION"));
        text.extend(essentials.iter().map(|(name, state)| row(name, state.as_ref())));
        let filecheck = Tool { name: "FileCheck", source: "LLVM (on Debian: apt install llvm-22-tools)" };
        text += &tool_row(&filecheck, "for 'umlaut test'");
        std::thread::scope(|scope| {
            let has_clang = clang.is_ok();
            let threads: Vec<_> = ALL.iter().map(|&target| scope.spawn(move || section(target, has_clang))).collect();
            text.extend(threads.into_iter().filter_map(|thread| thread.join().ok()));
        });
        super::print(text.as_bytes())?;
        Ok(if essentials.iter().all(|(_, state)| state.is_ok()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn row(name: &str, state: Result<impl Display, impl Display>) -> String {
    match state {
        Ok(found) => format!("  ok       {name:12} {found}\n"),
        Err(why) => format!("  missing  {name:12} {why}\n"),
    }
}

fn tool_row(tool: &Tool, purpose: &str) -> String {
    let found = find_tool(tool.name).map(|path| format!("{}, {purpose}", path.display()));
    row(tool.name, found.ok_or_else(|| format!("{purpose}; get it from {}", tool.source)))
}

fn section(target: &dyn Target, has_clang: bool) -> String {
    let compiles = if has_clang { trial(target) } else { Err("it needs clang".to_owned().into()) };
    let first_error = |error: Error| {
        let text = error.to_string();
        text.lines().find(|line| line.contains("error")).unwrap_or(&text).to_owned()
    };
    let mut text = format!("{}\n{}", target.name(), row("compiler", compiles.map_err(first_error)));
    text.extend(target.translator().map(|tool| tool_row(&tool, "for '--emit obj'")));
    text.extend(target.consumers().iter().map(|(tool, purpose)| tool_row(tool, purpose)));
    text
}

/// Takes a kernel as far as clang alone can.
fn trial(target: &dyn Target) -> Result<&'static str, Error> {
    let has_back_end = matches!(target.route(Emit::Asm, target.default_arch()), Route::BackEnd);
    let program = crate::Compiler::new(target.name().parse()?).compile_text("trial.cpp", TRIAL)?;
    program.emit(if has_back_end { Emit::Asm } else { Emit::Bc }).map(|_| "a trial kernel builds")
}
