//! Runs each file under `tests/lit` as a test, with the runner of `umlaut test`.
//!
//! By default all run with clang 22, and the core of them with 19 and 23 too. `UMLAUT_TEST_RELEASES=18,21` runs all with
//! each of those.

#[path = "../src/suite/mod.rs"]
mod suite;

use libtest_mimic::{Completion, Trial};
use std::env::var_os;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The release whose tools, such as FileCheck, serve where another brings none.
const USUAL: u32 = 22;
const CORE_RELEASES: [u32; 2] = [19, 23];
const CORE: [&str; 4] = ["carriers", "core", "language", "releases"];
/// These test the packages and the docs, with whatever clang they find.
const ONCE: [&str; 2] = ["docs", "install"];

/// Where `./dev` installs the tools that Debian lacks.
fn installed_tools() -> PathBuf {
    let cache = var_os("XDG_CACHE_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    var_os("UMLAUT_DEV_TOOLS").map_or(cache.join("umlaut-dev"), PathBuf::from)
}

/// A folder with the programs of a release. `./dev` makes one for conda-forge's, to leave out their linker and assembler.
fn programs(release: u32) -> PathBuf {
    let debian = PathBuf::from(format!("/usr/lib/llvm-{release}/bin"));
    if debian.join("clang").exists() { debian } else { installed_tools().join(format!("clang-{release}/llvm-bin")) }
}

/// The features for what not every release comes with. Each is there if its variable names a folder.
fn own_parts(release: u32) -> [(&'static str, PathBuf); 2] {
    let programs = programs(release);
    let tools = if programs.join("llvm-dis").exists() { programs.clone() } else { PathBuf::new() };
    [("UMLAUT_OWN_TOOLS", tools), ("UMLAUT_OWN_HEADERS", programs.join("../include/llvm"))]
}

fn may_lack(feature: &str) -> bool {
    var_os("CI").is_none()
        || matches!(feature, "gpu" | "dpcpp" | "own-tools" | "own-headers")
        || feature.ends_with("-or-later")
}

fn trials(release: u32, is_wanted: impl Fn(&str) -> bool) -> Vec<Trial> {
    if !programs(release).is_dir() {
        let why = format!("clang {release} is not installed");
        let run = move || if may_lack("clang") { Ok(Completion::ignored_with(why)) } else { Err(why.into()) };
        return vec![Trial::ignorable_test(format!("clang {release}"), run)];
    }
    let installed = installed_tools();
    let binaries = Path::new(env!("CARGO_BIN_EXE_umlaut")).parent().unwrap();
    let prefixes = [
        ("UMLAUT_POCL", "pocl"),
        ("UMLAUT_SPIRV_TRANSLATOR", "spirv-translator"),
        ("UMLAUT_DPCPP", "dpcpp"),
        ("UMLAUT_NEW_CMAKE", "cmake"),
    ];
    let suite = suite::Suite {
        tools: vec![
            binaries.into(),
            binaries.join("examples"),
            programs(release),
            programs(USUAL),
            installed.join("maturin/bin"),
            installed.join("ptxas/nvidia/cuda_nvcc/bin"),
        ],
        variables: prefixes
            .map(|(variable, folder)| (variable.into(), var_os(variable).unwrap_or(installed.join(folder).into())))
            .into_iter()
            .chain([("UMLAUT_BUILD_DIR".into(), binaries.with_file_name("").into())])
            .chain(own_parts(release).map(|(variable, folder)| (variable.into(), folder.into())))
            .chain((18..=23).map(|release| (format!("UMLAUT_CLANG_{release}"), programs(release).into())))
            .collect(),
        release,
        timeout: 240,
        may_lack,
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lit");
    let folders = root.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut folders: Vec<_> = folders.filter(|name| name != "Inputs" && is_wanted(name)).collect();
    folders.sort();
    let label = if release == USUAL { String::new() } else { format!("clang-{release}:") };
    let name = |file: &Path| format!("{label}{}", file.strip_prefix(&root).unwrap().display());
    suite.trials(&folders.iter().map(|folder| root.join(folder)).collect::<Vec<_>>(), name).unwrap()
}

fn main() -> ExitCode {
    let whole = |release| trials(release, |folder| release == USUAL || !ONCE.contains(&folder));
    let core = |release| trials(release, |folder| CORE.contains(&folder));
    let trials = match std::env::var("UMLAUT_TEST_RELEASES") {
        Ok(list) => {
            list.split(',').flat_map(|release| whole(release.parse().expect("a release is a number"))).collect()
        }
        Err(_) => whole(USUAL).into_iter().chain(CORE_RELEASES.into_iter().flat_map(core)).collect(),
    };
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
