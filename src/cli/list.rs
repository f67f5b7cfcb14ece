//! `umlaut list`.

use crate::catalog::{self, reference, suggest};
use crate::clang::{Compiler, Language};
use crate::diagnostic::suggestion;
use crate::release::Release;
use std::ffi::OsString;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Only the directives that start so, such as `llvm::metadata::loop`
    prefix: Option<String>,
    /// List what this clang has [default: the first on PATH]
    #[arg(long = "umlaut-clang", visible_alias = "clang", value_name = "PATH")]
    clang: Option<OsString>,
    /// Print the reference page, which covers all releases
    #[arg(long, conflicts_with_all = ["prefix", "clang"])]
    markdown: bool,
}

impl Arguments {
    pub(super) fn run(self) -> super::Outcome {
        if self.markdown {
            return super::print(reference::markdown().as_bytes());
        }
        let compiler = Compiler::choose(self.clang.as_deref(), Language::C);
        let release = match compiler.and_then(|compiler| compiler.check().map(|()| compiler.release)) {
            // The list is worth reading before any clang is installed.
            Err(_) if self.clang.is_none() => Release::NEWEST,
            release => release?,
        };
        let prefix = self.prefix.unwrap_or_default();
        let text = reference::list(&prefix, release);
        if !text.is_empty() {
            return super::print(text.as_bytes());
        }
        let lacking = catalog::all().find(|spec| spec.path.starts_with(&prefix));
        Err(match lacking.and_then(|spec| Some((spec, spec.availability()?.check(release).err()?))) {
            Some((spec, why)) => format!("'{}' {why}", spec.path).into(),
            None => format!("no directive starts with '{prefix}'{}", suggestion(suggest(&prefix, None))).into(),
        })
    }
}
