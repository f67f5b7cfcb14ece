//! `umlaut list`.

use crate::catalog::{self, suggest};
use crate::clang::process::say;
use crate::clang::{Compiler, Language};
use crate::diagnostic::suggestion;
use crate::llvm;
use crate::reference::search::Search;
use crate::reference::{directives, page};
use crate::release::Release;
use std::ffi::OsString;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// What to search the directives, the bundled headers and LLVM's intrinsics for. The start of a path, such as
    /// `llvm::metadata::loop`, gives one line for each directive there
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Show all that is found, and not only the first 20 of each kind
    #[arg(long)]
    all: bool,
    /// List what this clang has [default: the first on PATH]
    #[arg(long = "umlaut-clang", visible_alias = "clang", value_name = "PATH")]
    clang: Option<OsString>,
    /// Print the reference page, which covers all releases
    #[arg(long, conflicts_with_all = ["words", "clang"])]
    markdown: bool,
}

impl Arguments {
    pub(super) fn run(self) -> super::Outcome {
        if self.markdown {
            return super::print(page::markdown().as_bytes());
        }
        let compiler = Compiler::choose(self.clang.as_deref(), Language::C);
        let compiler = match compiler.and_then(|compiler| compiler.check().map(|()| compiler)) {
            Err(error) if self.clang.is_some() => return Err(error.into()),
            // The list is worth reading before any clang is installed.
            compiler => compiler,
        };
        let release = compiler.as_ref().map_or(Release::NEWEST, |compiler| compiler.release);
        let prefix = self.words.join(" ");
        let mut text = directives::list(&prefix, release);
        if text.is_empty() {
            let search = Search::new(&self.words, self.all);
            text = search.in_directives(release) + &search.in_headers();
            match compiler.and_then(|compiler| Ok(llvm::load(&compiler)?)) {
                Ok(()) => text += &search.in_intrinsics()?,
                Err(error) => say(format!("umlaut: warning: intrinsics are not searched, as {error}\n")),
            }
        }
        if !text.is_empty() {
            return super::print(text.as_bytes());
        }
        let lacking = catalog::all().find(|spec| spec.path.starts_with(&prefix));
        Err(match lacking.and_then(|spec| Some((spec, spec.availability()?.check(release).err()?))) {
            Some((spec, why)) => format!("'{}' {why}", spec.path).into(),
            None => format!("nothing is found for '{prefix}'{}", suggestion(suggest(&prefix, None))).into(),
        })
    }
}
