//! The rewritten source, for people and for tools that parse it with stock clang.

use super::front;
use super::rewriting::rewrite;
use super::session::{Request, Session};
use crate::clang::job::DEPENDENCY_OPTIONS;
use crate::clang::overlay::{self, Texts, main_file};
use crate::clang::process::write_output;
use crate::clang::{Context, Result};
use std::path::Path;

/// The main file, and then each other file that changed.
pub struct Expansion(Texts);

/// Rewrites the one source of a command. Gives `None` after an error, and the messages.
pub fn expand(request: Request) -> Result<(Option<Expansion>, String)> {
    let session = Session::new(request)?;
    let (job, warnings) = session.only_job()?;
    let rewriting = rewrite(&session, &job, true)?;
    let check = rewriting.job.clone().without(DEPENDENCY_OPTIONS).with_action("-Eonly", Path::new("-"));
    let mut front = front::run(&session, &rewriting, check)?;
    front.add(&rewriting.diagnostics);
    let main = main_file(&rewriting.job);
    let original = session.files().get(main).map(|file| file.text.clone()).unwrap_or_default();
    let texts = [(main.to_owned(), original)].into_iter().chain(rewriting.texts).collect();
    Ok(((!front.failed()).then_some(Expansion(texts)), warnings + &front.messages()))
}

impl Expansion {
    /// The main file, and after it the others under `#if 0`.
    pub fn text(&self) -> Vec<u8> {
        let mut all = self.0[0].clone();
        for (name, text) in self.0.iter().skip(1) {
            all.extend(format!("\n#if 0 // {} becomes:\n", name.display()).bytes());
            all.extend(text.iter().chain(b"\n#endif\n"));
        }
        all
    }

    /// Writes the files, and an `overlay.yaml` that puts them in place of the originals.
    pub fn write_overlay(&self, folder: &Path) -> Result<()> {
        let folder = std::fs::create_dir_all(folder).and(folder.canonicalize()).cannot("make", folder)?;
        let count = std::cell::Cell::new(0);
        let store = |suffix: &str, text: &[u8]| {
            let stem = if suffix == "yaml" { "overlay".into() } else { count.replace(count.get() + 1).to_string() };
            let path = folder.join(stem).with_extension(suffix);
            write_output(&path, text).map(|()| path)
        };
        // A compilation database names the files from elsewhere.
        let absolute: Vec<_> = self.0.keys().map(|name| overlay::real_name(name)).collect();
        overlay::write(&self.0, &absolute, store).map(drop)
    }
}
