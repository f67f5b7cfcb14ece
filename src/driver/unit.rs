//! One compile, step by step, for the tools that look at a unit and write none of its outputs.

use super::front::{self, FrontEnd};
use super::rewriting::{Rewriting, rewrite};
use super::session::{Request, Session};
use crate::clang::Result;
use crate::clang::job::{DEPENDENCY_OPTIONS, SIDE_EFFECTS};
use crate::diagnostic::render::Style;
use crate::diagnostic::{Diagnostic, Location};
use crate::lower::{self, Lowered};
use crate::rewrite::Outline;
use crate::source::Stream;
use std::collections::HashSet;
use std::path::PathBuf;

/// A source that has been preprocessed and rewritten.
pub struct Unit<'r> {
    session: Session<'r>,
    rewriting: Rewriting,
    /// What clang's driver has said.
    warnings: String,
}

impl<'r> Unit<'r> {
    /// Reads the one source of a command, without the options of its job that are `dropped`.
    pub fn read(request: Request<'r>, dropped: &[&str]) -> Result<Self> {
        let session = Session::new(request)?;
        let (job, warnings) = session.only_job()?;
        let rewriting = rewrite(&session, &job.without(&[SIDE_EFFECTS, DEPENDENCY_OPTIONS, dropped].concat()), false)?;
        Ok(Self { session, rewriting, warnings })
    }

    fn stream(&self) -> Option<&Stream> {
        self.rewriting.accounts.as_ref().map(|accounts| &accounts.stream)
    }

    /// The source and all that it includes.
    pub fn files(&self) -> Vec<PathBuf> {
        self.stream().into_iter().flat_map(|stream| stream.files.iter().cloned()).collect()
    }

    /// Those of them that are no system headers.
    pub fn user_files(&self) -> Vec<PathBuf> {
        self.stream().into_iter().flat_map(Stream::user_files).map(Into::into).collect()
    }

    /// Each `#define` and `#undef` that the preprocessor has obeyed.
    pub fn macro_lines(&self) -> Vec<u8> {
        self.stream().map_or_else(Vec::new, |stream| stream.directives_until(0, stream.len()))
    }

    pub fn definitions(&self) -> Vec<Outline> {
        self.rewriting.defined.outlines()
    }

    /// What the rewriter has found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.rewriting.diagnostics
    }

    pub fn style(&self) -> Style {
        self.session.renderer(&self.rewriting.job).style
    }

    /// Whether the preprocessor has read all of it, and has found no directive.
    pub fn is_plain(&self) -> bool {
        self.rewriting.is_whole && !self.rewriting.has_carriers && self.rewriting.diagnostics.is_empty()
    }

    /// Runs the front end and the lowering.
    pub fn lower(&mut self) -> Result<FrontEnd> {
        let mut front = front::lowered(&mut self.session, &self.rewriting)?;
        front.messages.insert_str(0, &self.warnings);
        Ok(front)
    }

    /// Runs the front end alone. The bitcode that it gives has its carriers, and is for [`Self::lower_without`].
    pub fn compile(&self) -> Result<FrontEnd> {
        front::compiled(&self.session, &self.rewriting)
    }

    /// Lowers all directives but those at some places.
    pub fn lower_without(&mut self, bitcode: &[u8], is_left_out: impl Fn(&Location) -> bool) -> Result<Lowered> {
        let sent = self.rewriting.accounts.iter().flat_map(|accounts| &accounts.sent).map(|sent| &sent.directive);
        let skipped: HashSet<_> =
            sent.filter(|one| is_left_out(&one.origin.location)).map(|one| one.id.clone()).collect();
        let options =
            lower::Options { tags: self.rewriting.tags.clone(), skipped, ..self.session.lowering(&self.rewriting.job) };
        self.session.load_llvm()?;
        Ok(lower::lower(bitcode, &options, self.session.request.extensions)?)
    }
}
