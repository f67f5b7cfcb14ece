//! `umlaut doctor`.

use crate::clang::process::Process;
use crate::clang::{Compiler, Language, find_clang_tool};
use crate::dpcpp::{self, Part};
use crate::driver::headers;
use crate::library::find_tool;
use crate::target::{ALL, Route, Target, Tool};
use crate::{Emit, Error, llvm};
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A kernel that needs the bundled headers and the standard ones.
const TRIAL: &str = "#include <array>\n#include <umlaut/device.hpp>\n\
    extern \"C\" [[umlaut::kernel]] void trial(std::array<int, 2> *out) { (*out)[0] = umlaut::global_id(0); }\n";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Examine this clang alone [default: the first on PATH, and the others in brief]
    #[arg(long = "umlaut-clang", visible_alias = "clang", value_name = "PATH")]
    clang: Option<OsString>,
    /// Also examine this folder of DPC++'s headers and runtime library
    #[arg(long = "sycl", alias = "umlaut-sycl", value_name = "PREFIX")]
    sycl: Option<PathBuf>,
    /// Print only the row of that clang. A process has one LLVM, so `doctor` runs itself for each.
    #[arg(long, hide = true)]
    brief: bool,
}

impl Arguments {
    /// Fails if something is missing that every compile needs.
    pub(super) fn run(self) -> super::Outcome {
        crate::clang::process::clean_up_on_signals();
        let clang = Compiler::choose(self.clang.as_deref(), Language::C).map_err(|error| error.to_string());
        if self.brief {
            return super::print(brief(&clang?).as_bytes());
        }
        let usable = clang.and_then(|clang| clang.check().map(|()| clang).map_err(|error| error.to_string()));
        let of_clang = |ask: fn(&Compiler) -> Result<String, String>| {
            usable.as_ref().map_err(|_| "it comes with clang".to_owned()).and_then(ask)
        };
        let described =
            |clang: Compiler| format!("{} ({})", clang.program.display(), clang.version().unwrap_or_default());
        let llvm = of_clang(llvm_version);
        let mut text = format!("umlaut {}", env!("CARGO_PKG_VERSION"));
        text += &llvm.as_ref().map_or("\n".into(), |version| format!(", with LLVM {version}\n"));
        let essentials = [
            ("clang", usable.clone().map(described)),
            ("libclang", of_clang(|clang| shown(clang.libclang()))),
            ("libLLVM", llvm),
            ("headers", shown(headers::include_dir())),
        ];
        text.extend(essentials.iter().map(|(name, state)| row(name, state.as_ref())));
        let filecheck = Tool { name: "FileCheck", source: "LLVM (on Debian: apt install llvm-22-tools)" };
        text += &tool_row(&filecheck, "for 'umlaut test'");
        for (name, command) in [("clangd", "lsp"), ("clang-tidy", "tidy")] {
            let said = |state| format!("{state}, for 'umlaut {command}'");
            text += &row(name, shown(find_clang_tool(name)).map(said).map_err(said));
        }
        text.extend(in_parallel(ALL, |&target| section(target, usable.as_ref().ok())));
        let (library, is_whole) =
            self.sycl.as_deref().map_or((String::new(), true), |prefix| sycl_section(prefix, usable.as_ref().ok()));
        text += &library;
        if self.clang.is_none() {
            text += &each_clang();
        }
        super::print(text.as_bytes())?;
        Ok(if is_whole && essentials.iter().all(|(_, state)| state.is_ok()) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
    })
}

fn shown(path: crate::clang::Result<PathBuf>) -> Result<String, String> {
    path.map(|path| path.display().to_string()).map_err(|error| error.to_string())
}

fn llvm_version(clang: &Compiler) -> Result<String, String> {
    llvm::load(clang)?;
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    Ok(format!("{major}.{minor}.{patch}"))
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

fn section(target: &dyn Target, clang: Option<&Compiler>) -> String {
    let compiles = clang.ok_or("it needs clang".to_owned().into()).and_then(|clang| trial(target, clang));
    let mut text = format!("{}\n{}", target.name(), row("compiler", compiles.map_err(first_error)));
    text.extend(target.translator().map(|tool| tool_row(&tool, "for '--emit obj'")));
    text.extend(target.consumers().iter().map(|(tool, purpose)| tool_row(tool, purpose)));
    text
}

/// The rows for a SYCL library, and whether it has all that a build needs.
fn sycl_section(prefix: &Path, clang: Option<&Compiler>) -> (String, bool) {
    const SOURCE: &str =
        "#include <sycl/sycl.hpp>\nvoid trial(sycl::queue &queue, int *p) { queue.single_task([=] { *p = 1; }); }\n";
    let mut text = format!("SYCL library in {}\n", prefix.display());
    let mut is_whole = true;
    for Part { name, file, purpose, is_for_building } in dpcpp::PARTS {
        let path = prefix.join(file);
        let said = format!("{}, {purpose}", path.display());
        is_whole &= path.is_file() || !is_for_building;
        text += &row(name, if path.is_file() { Ok(said) } else { Err(said) });
    }
    let trial = |clang: &Compiler| {
        let library = [OsStr::new("--umlaut-sycl"), prefix.as_os_str()].join(OsStr::new("="));
        let mut compiler = crate::Compiler::new("spirv".parse()?).arguments([choosing(clang), library]);
        compiler.compile_text("trial.cpp", SOURCE)?.emit(Emit::Obj).map(|_| "a trial kernel builds")
    };
    let compiles = clang.ok_or("it needs clang".to_owned().into()).and_then(trial).map_err(first_error);
    (text + &row("compiler", compiles.as_ref()), is_whole && compiles.is_ok())
}

fn first_error(error: Error) -> String {
    let text = error.to_string();
    text.lines().find(|line| line.contains("error")).unwrap_or(&text).to_owned()
}

fn choosing(clang: &Compiler) -> OsString {
    [OsStr::new("--umlaut-clang"), clang.program.as_os_str()].join(OsStr::new("="))
}

/// Takes a kernel as far as clang alone can.
fn trial(target: &dyn Target, clang: &Compiler) -> Result<&'static str, Error> {
    let has_back_end = matches!(target.route(Emit::Asm, target.default_arch()), Route::BackEnd);
    let mut compiler = crate::Compiler::new(target.name().parse()?).arguments([choosing(clang)]);
    let program = compiler.compile_text("trial.cpp", TRIAL)?;
    program.emit(if has_back_end { Emit::Asm } else { Emit::Bc }).map(|_| "a trial kernel builds")
}

/// The row that says what works with a clang.
fn brief(clang: &Compiler) -> String {
    let program = clang.program.display();
    let state = llvm::load(clang).and_then(|()| shown(clang.libclang())).map(|_| {
        let trials = in_parallel(ALL, |&target| (target.name(), trial(target, clang).is_ok()));
        let names = |is_ok| trials.iter().filter(|trial| trial.1 == is_ok).map(|trial| trial.0).collect::<Vec<_>>();
        let lacking =
            if names(false).is_empty() { String::new() } else { format!("; not {}", names(false).join(", ")) };
        let untested = if clang.release.is_untested() { ", which is newer than umlaut knows" } else { "" };
        format!("{program}{untested}: {}{lacking}", names(true).join(", "))
    });
    row(
        &format!("clang {}", clang.release),
        state.map_err(|why| format!("{program}: only files without directives; {why}")),
    )
}

/// A row for each clang on `PATH`, however many names it has.
fn each_clang() -> String {
    let mut seen = HashSet::new();
    let all = Compiler::on_path(Language::C).flatten().filter(|clang| seen.insert(clang.program.canonicalize().ok()));
    let ask = |clang: Compiler| {
        let run = || -> Result<_, Box<dyn std::error::Error>> {
            let arguments = ["doctor".into(), "--brief".into(), choosing(&clang)];
            let output = Process::of_umlaut(&arguments)?.capture()?;
            if !output.status.success() {
                return Err(format!("the trial failed ({})", output.status).into());
            }
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        };
        let name = format!("clang {}", clang.release);
        run().unwrap_or_else(|why| row(&name, Err::<&str, _>(format!("{}: {why}", clang.program.display()))))
    };
    let rows: String = all.map(ask).collect();
    if rows.is_empty() { rows } else { format!("each clang on PATH, and its targets\n{rows}") }
}
