//! Runs each file under `tests/lit` as a test, with the runner of `umlaut test`.

#[path = "../src/suite/mod.rs"]
mod suite;

use std::env::var_os;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Where `./dev` installs the tools that Debian lacks.
fn installed_tools() -> PathBuf {
    let cache = var_os("XDG_CACHE_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    var_os("UMLAUT_DEV_TOOLS").map_or(cache.join("umlaut-dev"), PathBuf::from)
}

fn main() -> ExitCode {
    let installed = installed_tools();
    let binaries = Path::new(env!("CARGO_BIN_EXE_umlaut")).parent().unwrap();
    let prefixes =
        [("UMLAUT_POCL", "pocl"), ("UMLAUT_SPIRV_TRANSLATOR", "spirv-translator"), ("UMLAUT_DPCPP", "dpcpp")];
    let suite = suite::Suite {
        tools: vec![
            binaries.into(),
            binaries.join("examples"),
            "/usr/lib/llvm-22/bin".into(),
            installed.join("ptxas/nvidia/cuda_nvcc/bin"),
        ],
        variables: prefixes
            .map(|(variable, folder)| (variable.into(), var_os(variable).unwrap_or(installed.join(folder).into())))
            .into_iter()
            .chain([("UMLAUT_BUILD_DIR".into(), binaries.with_file_name("").into())])
            .collect(),
        timeout: 240,
        may_lack: |feature| var_os("CI").is_none() || matches!(feature, "gpu" | "dpcpp"),
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lit");
    let trials = suite.trials(std::slice::from_ref(&root), &root).unwrap();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
