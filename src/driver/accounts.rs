//! Reports the directives that did not arrive although clang emitted their subjects, where no mark expects them.
//!
//! This does not depend on how a directive was lost. The evidence is the module's symbols and, in an audit, the line
//! table of a compile by stock clang that has no carriers at all.

use super::again::Again;
use super::bitcode;
use super::session::Session;
use crate::clang::job::{Job, PRELUDE_OPTIONS};
use crate::clang::{Result, libclang};
use crate::diagnostic::{Diagnostic, Location, Warning};
use crate::ir::Module;
use crate::lower::{Report, Symbol};
use crate::rewrite::{Evidence, Sent};
use crate::source::ast::text::Hidden;
use crate::source::{Reader, Stream, Subjects};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

/// What was sent out in a job, with the text that the evidence refers to.
pub struct Accounts {
    pub sent: Vec<Sent>,
    /// As in [`crate::rewrite::Plan`].
    pub initialised: HashSet<Location>,
    pub stream: Stream,
    pub hidden: Hidden,
    /// The job over the user's own files.
    pub job: Job,
}

/// Whether a symbol is, or is mangled from, a name.
fn has_name(symbol: &str, name: &str) -> bool {
    symbol == name || symbol.contains(&format!("{}{name}", name.len())) || symbol.contains(&format!("{name}@"))
}

impl Accounts {
    pub fn losses(&self, session: &mut Session, report: &Report) -> Result<Vec<Diagnostic>> {
        let missing: Vec<_> = self.sent.iter().filter(|sent| !report.accounted.contains(&sent.directive.id)).collect();
        let is_audit = session.request.arguments.audit && !missing.is_empty();
        let emitted = if is_audit { self.emitted_positions(session)? } else { BTreeSet::new() };
        let has_code = |tokens: &Range<usize>| {
            let span = self.stream.own_position(tokens.start)..self.stream.own_position(tokens.end);
            !tokens.is_empty() && emitted.range(span).next().is_some()
        };
        let parse = |text: &[u8], reason: &str| session.parse(&self.job, text, reason);
        let subjects = Subjects::new(&self.stream, &self.hidden, Reader::Tokens, &parse);
        let field = |sent: &&Sent| if let Evidence::Field(token) = sent.evidence { Some(token) } else { None };
        let fields: Vec<_> = missing.iter().filter(|_| is_audit).filter_map(field).collect();
        let uses = fields.iter().zip(subjects.references_to(&fields));
        let used: HashSet<_> =
            uses.filter(|(_, uses)| uses.iter().any(|&at| has_code(&(at..at + 1)))).map(|(&field, _)| field).collect();

        let (mut losses, mut reported) = (Vec::new(), HashSet::new());
        for Sent { directive, evidence } in missing {
            let is_lost = match evidence {
                Evidence::InUse(_) => true,
                Evidence::Code(tokens) => has_code(tokens),
                Evidence::Field(token) => used.contains(token),
                Evidence::Symbol { .. } => self.is_among(evidence, &report.symbols, &subjects, is_audit),
            };
            if is_lost && reported.insert(&directive.id) {
                losses.push(match evidence {
                    Evidence::InUse(why) => directive
                        .origin
                        .warning(Warning::Unapplied, format!("'{}' has no effect: {why}", directive.text)),
                    _ => directive.lost(),
                });
            }
        }
        Ok(losses)
    }

    /// Whether the module has a function or a global. In C++ only libclang can tell it from its overloads, and it is
    /// asked only if a symbol of that name has no directive at all, or in an audit.
    fn is_among(&self, evidence: &Evidence, symbols: &[Symbol], subjects: &Subjects, is_audit: bool) -> bool {
        let Evidence::Symbol { token, name, class, is_in_template, is_function } = evidence else { return false };
        let of_its_kind = || symbols.iter().filter(|symbol| symbol.is_function == *is_function);
        if !self.stream.language().cxx {
            return of_its_kind().any(|symbol| symbol.name == *name);
        }
        // A constructor has the name of its class, and an operator has none.
        let may_be_it = |symbol: &&Symbol| {
            let parts = class.iter().chain(Some(name).filter(|name| !name.is_empty()));
            (!symbol.has_directives || is_audit) && parts.into_iter().all(|part| has_name(&symbol.name, part))
        };
        if !subjects.is_mentioned(*token) && !name.is_empty() && *is_function || of_its_kind().find(may_be_it).is_none()
        {
            return false;
        }
        // libclang has no symbols for templates. A member that is a variable has no overloads.
        if *is_in_template {
            return !is_function
                && class.is_some()
                && of_its_kind().filter(may_be_it).any(|symbol| symbol.is_member(name) && !symbol.has_directives);
        }
        let own = subjects.symbols(*token);
        of_its_kind().any(|symbol| own.contains(&symbol.name))
    }

    /// The lines and columns of the stream that stock clang emits code for.
    fn emitted_positions(&self, session: &mut Session) -> Result<BTreeSet<(u32, u32)>> {
        // One line marker in place of all, so that positions are the stream's own. It calls the whole a system header.
        let mut text = b"# 1 \"unit\" 3\n".to_vec();
        for line in self.hidden.text(&self.stream).split_inclusive(|&byte| byte == b'\n') {
            let is_marker = matches!(line, [b'#', b' ', b'0'..=b'9', ..]);
            text.extend_from_slice(if is_marker { b"\n" } else { line });
        }
        let input = session.scratch.write("text", &text)?;
        let job = self.job.clone().without(PRELUDE_OPTIONS);
        let job = job.with(["-undef", "-Wno-everything"]).with([libclang::probe_definition()]);
        let language = job.language().trim_end_matches("cpp-output").trim_end_matches('-').to_owned();
        let job = job.with_input(if language.is_empty() { "c" } else { &language }, &input);
        let bitcode = bitcode::located(session, &job, Again::Audit)?;
        let bitcode =
            bitcode.ok_or_else(|| "cannot audit: clang does not compile the unit without its directives".to_owned())?;
        let context = crate::ir::Context::create();
        let module = Module::parse(&context, &bitcode)?;
        Ok(module
            .instructions()
            .filter_map(|one| one.source_position())
            .map(|(.., line, column)| (line, column))
            .collect())
    }
}
