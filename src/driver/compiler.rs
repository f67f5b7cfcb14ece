//! Finds clang, and tells whether it is one that umlaut can drive.

use super::process::Process;
use super::{Arguments, Error, Result};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The release of the LLVM that writes the lowered bitcode. An older clang cannot read that.
pub const MAJOR: u32 = 22;

/// Set while a program is asked for its version, in case it is a script that leads back here.
const PROBING: &str = "UMLAUT_PROBING";

const ADVICE: &str = "install clang 22 (on Debian: apt install clang-22), or name it with --umlaut-clang=PATH";

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
}

#[derive(Clone, Debug)]
pub struct Compiler {
    pub program: PathBuf,
    /// Intel's `icx` or `icpx`, whose LLVM is one release older.
    pub intel: bool,
}

impl Compiler {
    /// The first clang 22 on `PATH`.
    pub fn find(language: Language) -> Result<Self> {
        if std::env::var_os(PROBING).is_some() {
            return Err(Error("umlaut was run in place of clang".into()));
        }
        let name = if language == Language::C { "clang" } else { "clang++" };
        let names = [name.to_owned(), format!("{name}-{MAJOR}")];
        let candidates = || names.iter().filter_map(|name| which::which_all(name).ok()).flatten();
        if let Some(program) = candidates().find(|program| is_installed_clang(program)) {
            return Ok(Self { program, intel: false });
        }
        let mut refusal = None;
        for program in candidates().filter(|program| !is_umlaut(program)) {
            match Self::identify(program) {
                Ok(compiler) => return Ok(compiler),
                Err(error) => _ = refusal.get_or_insert(error),
            }
        }
        Err(refusal.unwrap_or_else(|| format!("neither '{}' nor '{}' is on PATH; {ADVICE}", names[0], names[1]).into()))
    }

    /// The compiler that `--umlaut-clang=` names, or else the `clang` that goes by the suffix of each source.
    pub fn for_arguments(arguments: &Arguments) -> Result<Self> {
        arguments.compiler.as_deref().map_or_else(|| Self::find(Language::C), Self::named)
    }

    /// The compiler with this name or path.
    pub fn named(name: &OsStr) -> Result<Self> {
        let program =
            which::which(name).map_err(|_| format!("cannot find the compiler '{}'; {ADVICE}", name.display()))?;
        if is_installed_clang(&program) {
            Ok(Self { program, intel: false })
        } else if is_umlaut(&program) {
            // A build may well name a drop-in binary as its compiler and `umlaut wrap` as its launcher.
            Self::find(Language::of_name(name).unwrap_or(Language::C))
        } else {
            Self::identify(program)
        }
    }

    fn identify(program: PathBuf) -> Result<Self> {
        let banner = version_of(&program)?;
        let number = |label: &str| banner.split_once(label)?.1.split('.').next()?.parse::<u32>().ok();
        let intel = number("DPC++/C++ Compiler ") == Some(2025);
        if intel || (number("clang version ") == Some(MAJOR) && !banner.starts_with("Apple")) {
            return Ok(Self { program, intel });
        }
        let what = if banner.is_empty() { "not clang" } else { &banner };
        Err(format!("'{}' is not supported: it is {what}, and umlaut needs clang {MAJOR}; {ADVICE}", program.display())
            .into())
    }

    /// The first line of `--version`.
    pub fn version(&self) -> Result<String> {
        version_of(&self.program)
    }

    /// The libclang of this installation. Intel's has none, so clang 22's serves there.
    pub fn libclang(&self) -> Result<PathBuf> {
        let names = [format!("libclang-{MAJOR}.so.1"), format!("libclang.so.{MAJOR}.1"), "libclang.so".into()];
        let beside = |program: &Path| {
            let folder = library_folder(program)?;
            names.iter().map(|name| folder.join(name)).find(|library| library.exists())
        };
        let own = beside(&self.program).filter(|_| !self.intel);
        own.or_else(|| beside(&Self::find(Language::C).ok()?.program))
            .ok_or_else(|| format!("it is not installed (on Debian: apt install libclang1-{MAJOR})").into())
    }

    /// How the compiler calls itself in its messages.
    pub(super) fn name(&self) -> String {
        self.program.file_stem().unwrap_or_default().to_string_lossy().into()
    }
}

impl Language {
    /// The mode that a program's name asks for, as `c++` and `cc` do.
    pub fn of_name(program: &OsStr) -> Option<Self> {
        let name = Path::new(program).file_name()?.to_str()?;
        match name.trim_end_matches(|last: char| last.is_ascii_digit() || matches!(last, '-' | '.')) {
            name if name.ends_with("++") || name.ends_with("cxx") => Some(Self::Cxx),
            name if name.ends_with("cc") || name.ends_with("clang") => Some(Self::C),
            _ => None,
        }
    }
}

fn version_of(program: &Path) -> Result<String> {
    let output = Process::new(program, &["--version".into()])?.variable(PROBING, "1").capture()?;
    Ok(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().into())
}

fn library_folder(program: &Path) -> Option<PathBuf> {
    Some(program.canonicalize().ok()?.parent()?.parent()?.join("lib"))
}

/// Whether the layout of an installation shows clang 22. Asking the program takes longer than a link may.
fn is_installed_clang(program: &Path) -> bool {
    program.canonicalize().is_ok_and(|real| real.ends_with("clang") || real.ends_with(format!("clang-{MAJOR}")))
        && library_folder(program).is_some_and(|folder| folder.join(format!("clang/{MAJOR}")).is_dir())
}

fn is_umlaut(program: &Path) -> bool {
    let name = |real: PathBuf| real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"umlaut"));
    program.canonicalize().is_ok_and(name)
}
