//! Finds clang, tells its release, and finds the libraries that serve it.

use super::installation::Installation;
use super::process::Process;
use super::{Error, Result};
use crate::release::Release;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// Set while a program is asked for its version, in case it is a script that leads back here.
const PROBING: &str = "UMLAUT_PROBING";

const ADVICE: &str = "install one (on Debian: apt install clang-22), or name it with --umlaut-clang=PATH";

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Vendor {
    /// LLVM's own clang, whoever built it.
    Llvm,
    /// `icx` and `icpx`, which have no libLLVM or libclang.
    Intel,
    /// Its releases have numbers of their own, and match none of LLVM's.
    Apple,
}

#[derive(Clone, Debug)]
pub struct Compiler {
    pub program: PathBuf,
    /// The release that it says it is.
    pub release: Release,
    vendor: Vendor,
    installation: Option<Installation>,
}

impl Compiler {
    /// The first clang on `PATH` that can compile directives, or else the first of any release.
    pub fn find(language: Language) -> Result<Self> {
        if std::env::var_os(PROBING).is_some() {
            return Err(Error("umlaut was run in place of clang".into()));
        }
        let mut other: Option<Result<Self>> = None;
        for found in Self::on_path(language) {
            match found {
                Ok(compiler) if compiler.check().is_ok() => return Ok(compiler),
                Ok(_) if other.as_ref().is_none_or(Result::is_err) => other = Some(found),
                _ => _ = other.get_or_insert(found),
            }
        }
        other.unwrap_or_else(|| Err(format!("there is no '{}' on PATH; {ADVICE}", language.program()).into()))
    }

    /// Each `clang` on `PATH`, and then each with a release in its name, from the newest.
    pub fn on_path(language: Language) -> impl Iterator<Item = Result<Self>> {
        let name = language.program();
        let named =
            std::iter::once(name.to_owned()).chain(Release::all().map(move |release| format!("{name}-{release}")));
        let programs = named.filter_map(|name| which::which_all(name).ok()).flatten();
        programs
            .chain(std::iter::once_with(move || of_other_releases(name)).flatten())
            .filter(|program| !is_umlaut(program))
            .map(Self::identify)
    }

    /// The compiler with this name or path, or else the first on `PATH`.
    pub fn choose(name: Option<&OsStr>, language: Language) -> Result<Self> {
        let Some(name) = name else { return Self::find(language) };
        let program =
            which::which(name).map_err(|_| format!("cannot find the compiler '{}'; {ADVICE}", name.display()))?;
        if is_umlaut(&program) {
            // A build may well name a drop-in binary as its compiler and `umlaut wrap` as its launcher.
            Self::find(Language::of_name(name).unwrap_or(Language::C))
        } else {
            Self::identify(program)
        }
    }

    fn identify(program: PathBuf) -> Result<Self> {
        // Asking the program takes longer than a link may.
        if let Some(installation) = installation_of(&program) {
            let release = installation.release;
            return Ok(Self { program, release, vendor: Vendor::Llvm, installation: Some(installation) });
        }
        let text = version_of(&program)?;
        let banner = text.lines().next().unwrap_or_default();
        let stated = banner.split_once("clang version ").and_then(|(_, rest)| leading_number(rest));
        let programs = text.lines().find_map(|line| line.strip_prefix("InstalledDir: ")).map(Path::new);
        let installation = programs.and_then(|programs| {
            // Clang 18 names the folder of the link that it was started by.
            installation_of(&programs.join("clang"))
                .filter(|found| Some(found.release) == stated)
                .or_else(|| Installation::around(programs, stated))
        });
        let (vendor, release) = match stated {
            Some(_) if banner.starts_with("Apple") => (Vendor::Apple, stated),
            None if banner.contains("DPC++/C++ Compiler") => {
                (Vendor::Intel, installation.as_ref().map(|one| one.release))
            }
            _ => (Vendor::Llvm, stated),
        };
        let what = if banner.is_empty() { "something else" } else { banner };
        let release = release.ok_or_else(|| {
            format!("'{}' is not supported: it is {what}, and umlaut needs clang; {ADVICE}", program.display())
        })?;
        // Such a prefix is the system's, and the release that it shows is another clang's.
        let installation = installation.filter(|found| found.release == release || release.is_untested());
        Ok(Self { program, release, vendor, installation })
    }

    /// Why it cannot compile directives, if it cannot.
    pub fn check(&self) -> Result<()> {
        let what = match self.vendor {
            Vendor::Apple => "Apple's clang".into(),
            _ if self.release.is_too_old() => format!("clang {}", self.release),
            _ => return Ok(()),
        };
        let (program, oldest) = (self.program.display(), Release::OLDEST);
        Err(format!("directives need clang {oldest} or later, and '{program}' is {what}; {ADVICE}").into())
    }

    pub fn is_intel(&self) -> bool {
        self.vendor == Vendor::Intel
    }

    /// The first line of `--version`.
    pub fn version(&self) -> Result<String> {
        Ok(version_of(&self.program)?.lines().next().unwrap_or_default().into())
    }

    /// The releases whose libraries suit it, from the best.
    pub fn library_releases(&self) -> Result<Vec<Release>> {
        self.check()?;
        Ok(self.installation.as_ref().map_or(self.release, |own| own.release).stand_ins(self.is_intel()))
    }

    /// Its own installation, and then the others that may lend it a library.
    fn lenders(&self) -> Result<impl Iterator<Item = Installation>> {
        let releases = self.library_releases()?;
        let of_release = |release: Release| {
            let others = Self::on_path(Language::C).flatten().filter(|other| !other.is_intel());
            let others = others.filter_map(|other| other.installation).filter(move |other| other.release == release);
            others.chain([Installation::of_system(release)])
        };
        let own = self.installation.clone().filter(|_| !self.is_intel());
        Ok(own.into_iter().chain(releases.into_iter().flat_map(of_release)))
    }

    fn lacks(&self, library: &str, debian: &str, conda_forge: &str) -> Result<String> {
        let (program, release) = (self.program.display(), self.library_releases()?[0]);
        Ok(format!(
            "'{program}' needs {library} {release}, which is not installed; on Debian: apt install {debian}{release}, or put \
             conda-forge's clang={release} with {conda_forge}={release} on PATH"
        ))
    }

    /// What `open` makes of the first libLLVM that suits this compiler.
    pub fn open_llvm<T, E: std::fmt::Display>(&self, open: impl Fn(&Path) -> std::result::Result<T, E>) -> Result<T> {
        let mut fault = None;
        for path in self.lenders()?.flat_map(|lender| lender.llvm()) {
            match open(&path) {
                Ok(library) => return Ok(library),
                Err(error) if path.is_absolute() => _ = fault.get_or_insert(format!("cannot open libLLVM: {error}")),
                Err(_) => {}
            }
        }
        Err(Error(fault.unwrap_or(self.lacks("libLLVM", "libllvm", "libclang13")?)))
    }

    /// The first libclang that suits this compiler.
    pub fn libclang(&self) -> Result<PathBuf> {
        let found = self.lenders()?.find_map(|lender| lender.libclang());
        found.map_or_else(|| Err(Error(self.lacks("libclang", "libclang1-", "libclang13")?)), Ok)
    }

    /// The option for the target that a program's name asks for, as `aarch64-linux-gnu-clang` does.
    pub fn target_in_name(&self, program: &OsStr) -> Result<Option<OsString>> {
        let name = Path::new(program).file_name().and_then(OsStr::to_str).unwrap_or_default();
        let prefix = without_release(name).rsplit_once('-').map_or("", |(prefix, _)| prefix);
        let prefix = prefix.strip_suffix("umlaut").map_or(prefix, |rest| rest.trim_end_matches('-'));
        if prefix.is_empty() {
            return Ok(None);
        }
        // Clang passes over a prefix that is none of its targets, as in `my-clang`.
        let process = Process::new(&self.program, &["-dumpmachine".into()])?;
        let triple = process.named(format!("{prefix}-clang").as_ref()).capture()?.stdout;
        let is_target = String::from_utf8_lossy(&triple).split('-').next() == prefix.split('-').next();
        Ok(is_target.then(|| format!("--target={prefix}").into()))
    }

    /// A program such as `llvm-ar` or `clangd`, of this compiler's release.
    pub fn tool(&self, name: &str) -> Option<PathBuf> {
        let own = self.installation.iter().map(|own| own.prefix.join("bin").join(name));
        let named = which::which(format!("{name}-{}", self.release));
        own.chain(named).find(|path| path.is_file() && !is_umlaut(path))
    }

    /// How the compiler calls itself in its messages.
    pub fn name(&self) -> String {
        self.program.file_stem().unwrap_or_default().to_string_lossy().into()
    }
}

impl Language {
    fn program(self) -> &'static str {
        if self == Self::C { "clang" } else { "clang++" }
    }

    /// The mode that a program's name asks for, as `c++` and `cc` do.
    pub fn of_name(program: &OsStr) -> Option<Self> {
        let name = Path::new(program).file_name()?.to_str()?;
        match without_release(name) {
            name if name.ends_with("++") || name.ends_with("cxx") => Some(Self::Cxx),
            name if name.ends_with("cc") || name.ends_with("clang") => Some(Self::C),
            _ => None,
        }
    }
}

/// `clang` for `clang-22`.
fn without_release(name: &str) -> &str {
    name.trim_end_matches(|last: char| last.is_ascii_digit() || matches!(last, '-' | '.'))
}

/// The release that one of LLVM's tools says it is.
pub fn release_of_tool(program: &Path) -> Result<Option<Release>> {
    Ok(version_of(program)?.split_once("version ").and_then(|(_, rest)| leading_number(rest)))
}

/// A tool of the usual clang's release, or else of any.
pub fn find_clang_tool(name: &str) -> Result<PathBuf> {
    let usual = Compiler::find(Language::C).ok().and_then(|compiler| compiler.tool(name));
    let names = std::iter::once(name.to_owned()).chain(Release::all().map(|release| format!("{name}-{release}")));
    let found = usual.or_else(|| names.flat_map(which::which).find(|path| !is_umlaut(path)));
    found.ok_or_else(|| format!("there is no '{name}' beside clang or on PATH").into())
}

fn version_of(program: &Path) -> Result<String> {
    let output = Process::new(program, &["--version".into()])?.variable(PROBING, "1").capture()?;
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn leading_number(text: &str) -> Option<Release> {
    text.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok().map(Release)
}

/// The programs on `PATH` such as `clang-14` and `clang-24`, whose releases are not among those tested.
fn of_other_releases(name: &str) -> Vec<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let release =
        |path: &Path| path.file_name()?.to_str()?.strip_prefix(name)?.strip_prefix('-')?.parse().ok().map(Release);
    let files = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|entry| entry.path());
    let mut programs: Vec<_> =
        files.filter(|path| release(path).is_some_and(|one| one.is_too_old() || one.is_untested())).collect();
    programs.sort_by_key(|path| std::cmp::Reverse(release(path)));
    programs
}

/// The installation that a program is the `clang` of, if the names of the files show one. A script may run any.
fn installation_of(program: &Path) -> Option<Installation> {
    use std::os::unix::fs::FileExt;
    let real = program.canonicalize().ok()?;
    let named = match real.file_name()?.to_str()?.strip_prefix("clang")? {
        "" => None,
        suffix => Some(Release(suffix.strip_prefix('-')?.parse().ok()?)),
    };
    let mut magic = [0; 4];
    std::fs::File::open(&real).and_then(|file| file.read_exact_at(&mut magic, 0)).ok()?;
    let programs = real.parent().filter(|programs| programs.ends_with("bin") && magic == *b"\x7fELF")?;
    Installation::around(programs, named).filter(|found| named.is_none_or(|named| named == found.release))
}

pub fn is_umlaut(program: &Path) -> bool {
    let name = |real: PathBuf| real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"umlaut"));
    program.canonicalize().is_ok_and(name)
}
