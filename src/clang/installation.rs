//! Where a release of clang keeps its files. Debian has a prefix for each, `/usr/lib/llvm-19`, and puts the libraries
//! with the system's. Conda-forge and most others have all under one prefix.

use crate::release::Release;
use std::path::{Path, PathBuf};

const LIBRARY_FOLDERS: [&str; 2] = ["lib", "lib64"];

#[derive(Clone, Debug)]
pub struct Installation {
    pub prefix: PathBuf,
    pub release: Release,
}

impl Installation {
    /// The one whose programs are in this folder, as the folder of clang's own headers shows. Several releases may
    /// share a prefix, and then `hint` must say which is meant.
    pub fn around(programs: &Path, hint: Option<Release>) -> Option<Self> {
        // Intel's programs are in `bin/compiler`.
        programs.ancestors().skip(1).take(2).find_map(|prefix| {
            let folders = LIBRARY_FOLDERS.iter().flat_map(|folder| prefix.join(folder).join("clang").read_dir());
            let mut releases: Vec<_> = folders.flatten().flatten().filter_map(|one| release_of(&one.path())).collect();
            releases.sort();
            releases.dedup();
            let sole = if let [only] = releases[..] { Some(only) } else { None };
            let release = hint.filter(|hint| releases.contains(hint)).or(sole)?;
            Some(Self { prefix: prefix.into(), release })
        })
    }

    /// Where Debian would have a release.
    pub fn of_system(release: Release) -> Self {
        Self { prefix: format!("/usr/lib/llvm-{release}").into(), release }
    }

    fn files(&self, names: &[String]) -> Vec<PathBuf> {
        let folders = LIBRARY_FOLDERS.map(|folder| self.prefix.join(folder));
        let paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        paths.filter(|path| path.exists()).collect()
    }

    /// The files that may be its libLLVM. The last is a name for the system's loader to look for.
    pub fn llvm(&self) -> Vec<PathBuf> {
        let release = self.release;
        let names =
            [format!("libLLVM.so.{release}.1"), format!("libLLVM-{release}.so"), format!("libLLVM-{release}.so.1")];
        let mut files = self.files(&[&names[..], &[format!("libLLVM.so.{release}.0git")]].concat());
        files.extend([&names[0], &names[2]].map(PathBuf::from));
        files
    }

    /// Its libclang, which is named after its interface where only one release is installed.
    pub fn libclang(&self) -> Option<PathBuf> {
        let release = self.release;
        let names = [
            format!("libclang-{release}.so.1"),
            format!("libclang.so.{release}.1"),
            "libclang.so.13".into(),
            "libclang.so".into(),
        ];
        self.files(&names).into_iter().next()
    }
}

/// For a folder such as `lib/clang/22`, or `lib/clang/14.0.6` before clang 16.
fn release_of(folder: &Path) -> Option<Release> {
    let number = folder.file_name()?.to_str()?.split('.').next()?.parse().ok()?;
    folder.join("include").is_dir().then_some(Release(number))
}
