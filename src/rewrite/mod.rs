//! Turns specifiers into carriers that stock clang takes into IR. Starts no process and writes no file.
//!
//! [`resolve`] makes checked directives of a specifier's attributes. Then one function for each kind of subject turns
//! its [model](crate::source::model) and those directives into edits, with the text that [`carriers`] writes.
//!
//! Invariants: every attribute of ours leaves here as a carrier or as an error, and a carrier is inert. It does not use
//! its subject, instantiates nothing, and leaves constant expressions constant.

mod accounts;
mod allocation;
mod carriers;
mod declarations;
mod definitions;
mod edits;
mod encode;
mod encoded;
mod functions;
mod linkage;
mod objects;
pub mod output;
mod parameters;
mod pseudo;
mod resolve;
mod standalone;
mod statements;
mod substitution;
#[cfg(test)]
mod tests;
mod types;

pub use accounts::{Evidence, Sent};

use crate::carrier::Table;
use crate::diagnostic::{Diagnostic, Location};
use crate::release::Release;
use crate::source::align::Aligner;
use crate::source::ast::text::Hidden;
use crate::source::model::{Definition, Spot, Subject};
use crate::source::specifiers::{Entry, Push, Run};
use crate::source::{Language, Parse, Reader, Refusal, Stream, Subjects};
use carriers::Writer;
use definitions::Definitions;
use edits::Edits;
use encoded::Encoded;
use resolve::{Resolved, Resolver};
use std::collections::HashSet;
use std::ops::Range;

/// What carriers must know about the language and options of a job.
#[derive(Clone, Default)]
pub struct Dialect {
    pub release: Release,
    pub language: Language,
    /// CUDA or HIP, where a function must say on which side it exists.
    pub cuda: bool,
    /// In SYCL device code that clang emits only in part, the attribute that gets a function emitted. `used` does not.
    pub sycl_external: Option<&'static str>,
    /// Whether this is the device's side of a source that has host code too, which clang then does not emit.
    pub is_device: bool,
    /// Whether Microsoft's ABI gives a constructor its hidden parameter, which goes last.
    pub microsoft: bool,
    /// The width of `int`.
    pub int_bits: u32,
    /// Whether warnings are on that carriers would draw. Pragmas then turn them off, at a cost to clang.
    pub strict: bool,
    /// Whether clang warns of a declaration that follows a statement, as for C89.
    pub declarations_first: bool,
    /// Whether clang maps its counters to the source.
    pub coverage: bool,
    /// Whether marks must cast to [`crate::carrier::TRACEABLE_INTEGER`].
    pub describes_casts: bool,
    /// Whether no other unit shares this one's declarations, through a precompiled header or a module.
    pub is_alone: bool,
    /// Whether tags can be numbers, as only this run's lowering will read them.
    pub numbers_tags: bool,
    /// The namespaces of extensions.
    pub namespaces: Vec<String>,
    pub reader: Reader,
    pub loss: Option<Loss>,
}

/// Which carriers a test leaves out, to see that their directives are reported.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    /// What travels by `annotate`.
    Annotations,
    /// What travels in marks too.
    All,
}

/// The changes to one translation unit.
#[derive(Default)]
pub struct Plan {
    edits: Edits,
    /// The tokens that are `#pragma umlaut` lines.
    definitions: Vec<usize>,
    /// What stock clang cannot parse.
    pub hidden: Hidden,
    pub tags: Table,
    pub diagnostics: Vec<Diagnostic>,
    pub sent: Vec<Sent>,
    /// Where directives stand on a variable with an initialiser. The IR does not tell `static int n = 0;` from `static int n;`.
    pub initialised: HashSet<Location>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.definitions.is_empty()
    }

    /// Whether it does more than take definitions out.
    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }
}

struct Rewriter<'r, 's> {
    resolver: Resolver<'r, 's>,
    subjects: &'r Subjects<'r>,
    writer: Writer<'r>,
    types: types::Types,
    pseudo_intrinsics: pseudo::Supplied,
}

pub fn plan<'s>(stream: &'s Stream, aligner: &mut Aligner<'s>, dialect: &Dialect, parse: &Parse) -> Plan {
    stream.set_language(dialect.language);
    let mut plan = Plan::default();
    let definitions = Definitions::read(stream, aligner, &mut plan);
    let resolver = Resolver { stream, aligner, dialect, definitions: &definitions };
    let (mut runs, mut pushes) = (stream.runs(), stream.pushes());
    runs.retain(|run| run.is_generic || run.entries.iter().any(|entry| resolver.is_ours(entry)));
    pushes.retain(|push| push.entries.iter().any(|entry| resolver.is_ours(entry)));
    let hidden = Hidden {
        runs: runs.iter().map(|run| run.tokens.clone()).collect(),
        pushed: pushes.iter().map(|push| push.span.clone()).collect(),
    };

    let subjects = Subjects::new(stream, &hidden, dialect.reader, parse);
    let (types, pseudo_intrinsics) = Default::default();
    let mut rewriter =
        Rewriter { resolver, subjects: &subjects, writer: Writer::new(dialect, plan), types, pseudo_intrinsics };
    (0..runs.len()).for_each(|index| rewriter.rewrite_run(&runs, index));
    pushes.iter().for_each(|push| rewriter.rewrite_push(push));
    rewriter.decorate_uses();
    if let Some((token, message)) = subjects.failure() {
        rewriter.error(token, &message);
    }
    let mut plan = rewriter.writer.finish();
    definitions.check_unused(&mut plan.diagnostics);
    Plan { hidden: hidden.clone(), ..plan }
}

impl Rewriter<'_, '_> {
    fn error(&mut self, token: usize, message: &str) {
        let location = self.resolver.aligner.location(token);
        self.writer.plan.diagnostics.push(Diagnostic::error(&location, message));
    }

    fn rewrite_run(&mut self, runs: &[Run], index: usize) {
        let Run { tokens, entries, .. } = &runs[index];
        self.writer.plan.edits.replace(tokens.clone(), "");
        let subjects = match self.subjects.of(tokens, self.resolver.suits(entries)) {
            Ok(subjects) => subjects,
            Err(Refusal { place: Some(place), .. }) if entries.iter().all(resolve::is_standalone) => {
                vec![Subject::Other(place)]
            }
            Err(_) if self.subjects.failure().is_some() => return,
            Err(refusal) => return self.error(tokens.start, &refusal.reason),
        };
        for (number, subject) in subjects.iter().enumerate() {
            // Any specifier of a function can make a marker of it, and so give the other directives another subject.
            let is_on_it = |run: &&Run| matches!(subject, Subject::Function(function) if function.head.contains(&run.tokens.start));
            let neighbours =
                runs[..index].iter().rev().take_while(is_on_it).chain(runs[index..].iter().take_while(is_on_it));
            let marker = self.resolver.marker(neighbours.flat_map(|run| &run.entries));
            let mut resolved = self.resolver.resolve(entries, subject.kind(), marker, self.subjects, &mut self.writer);
            resolved.kept.retain(|_| number == 0);
            self.attach(subject, Some(tokens), resolved);
        }
    }

    fn rewrite_push(&mut self, push: &Push) {
        let (ours, theirs): (Vec<Entry>, Vec<Entry>) =
            push.entries.iter().cloned().partition(|entry| self.resolver.is_ours(entry));
        let rest = match theirs.iter().map(resolve::spell).collect::<Vec<_>>().join(", ") {
            list if !list.is_empty() => format!("{}([[{list}]]{}", push.head, push.tail),
            _ if push.head.ends_with("push") => push.head.clone(),
            _ => String::new(),
        };
        let text = if rest.is_empty() { rest } else { output::pragma_operator(&rest) };
        self.writer.plan.edits.replace(push.pragma..push.pragma + 1, &text);
        self.resolver.check_names(&ours, &mut self.writer);
        for subject in self.subjects.pushed_onto(push.pragma) {
            // Clang's own attributes do nothing there either, and the pragma has no way to leave them out.
            let has_no_code = match &subject {
                Subject::Function(function) | Subject::Parameter(_, _, Some(function)) => {
                    matches!(function.definition, Definition::Pure | Definition::Deleted | Definition::Defaulted)
                }
                Subject::Class(class) => class.body.is_none(),
                _ => false,
            };
            if !has_no_code {
                let resolved = self.resolver.resolve(&ours, subject.kind(), None, self.subjects, &mut self.writer);
                self.attach(&subject, None, resolved);
            }
        }
    }

    /// Puts directives on a subject. Clang's own attributes stay where the specifiers at `run` were.
    fn attach(&mut self, subject: &Subject, run: Option<&Range<usize>>, Resolved { kept, directives }: Resolved) {
        if let (Subject::Statement(statement), Some(run)) = (subject, run) {
            return statements::carry(&mut self.writer, self.subjects, statement, run.start, kept, directives);
        }
        if let Some(spot) = place_of_kept(subject, run).filter(|_| !kept.is_empty()) {
            self.writer.plan.edits.insert(spot, &format!("[[{}]]", kept.join(", ")));
        }
        if !directives.is_empty() {
            self.carry(subject, directives);
        }
    }

    fn carry(&mut self, subject: &Subject, directives: Vec<Encoded>) {
        if let Some(other) = self.on_unreached_definition(subject, &directives) {
            return self.carry(&other, directives);
        }
        let (writer, subjects) = (&mut self.writer, self.subjects);
        match subject {
            Subject::Statement(_) => {}
            Subject::Closure(body) => functions::carry_on_closure(writer, subjects, body, directives),
            Subject::Function(function) => {
                functions::carry(writer, subjects, &mut self.pseudo_intrinsics, function, directives)
            }
            Subject::Parameter(signature, index, function) => {
                parameters::carry(writer, subjects, signature, *index, function.as_deref(), directives)
            }
            Subject::Object(object) => objects::carry(writer, subjects, object, directives),
            Subject::Class(class) => self.types.decorate_class(writer, subjects, class, directives),
            Subject::Alias(alias) => self.types.decorate_alias(writer, alias, directives),
            Subject::Other(place) => standalone::carry(writer, place, &directives),
        }
    }

    /// The same subject in the definition of a template that is declared again. Arguments that are no literals might
    /// mean something else there, so those directives are reported.
    fn on_unreached_definition(&mut self, subject: &Subject, directives: &[Encoded]) -> Option<Subject> {
        let (Subject::Function(function) | Subject::Parameter(_, _, Some(function))) = subject else { return None };
        let definition = self.subjects.unreached_definition(function)?;
        if !directives.iter().all(Encoded::is_literal) {
            self.writer.account(
                directives,
                &Evidence::InUse(
                    "clang takes no attribute from this declaration of a template; put it on the definition",
                ),
            );
            return None;
        }
        Some(match subject {
            Subject::Parameter(_, index, _) => {
                Subject::Parameter(definition.signature.clone(), *index, Some(definition))
            }
            _ => Subject::Function(definition),
        })
    }

    /// Gives the uses of decorated types their carriers.
    fn decorate_uses(&mut self) {
        for found in self.subjects.uses(&self.types.decorated(self.writer.dialect.language.cxx)) {
            let location = self.resolver.aligner.location(found.token);
            let directives = self.types.directives_for(&mut self.writer, &found, location);
            if !directives.is_empty() {
                self.carry(&found.subject, directives);
            }
        }
        let aligner = &mut *self.resolver.aligner;
        self.types.finish(&mut self.writer, self.subjects, |token| aligner.location(token));
    }
}

/// Where clang's own attributes go, also those that a definition expands to.
fn place_of_kept(subject: &Subject, run: Option<&Range<usize>>) -> Option<Spot> {
    let own = run.map(|run| Spot::After(run.start));
    match subject {
        // A defined attribute may stand where a fork's GNU attribute did. `[[…]]` there would not be the function's.
        Subject::Function(function) => {
            let specifiers = function.declaration.specifiers;
            let is_amid = run.is_none_or(|run| run.end != specifiers && run.start < function.name.token);
            function.after_name.filter(|_| is_amid).map(Spot::After).or(own).or(Some(Spot::Before(specifiers)))
        }
        Subject::Object(object) => own.or(Some(Spot::After(object.name.token))),
        Subject::Alias(alias) => own.or(Some(Spot::After(alias.name.token))),
        Subject::Parameter(signature, index, _) => {
            own.or(Some(Spot::Before(signature.parameters[*index].tokens.start)))
        }
        Subject::Class(class) => own.or(class.name.as_ref().map(|_| Spot::Before(class.token))),
        _ => own,
    }
}
