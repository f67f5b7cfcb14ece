//! Turns specifiers into carriers that stock clang takes into IR. Starts no process and writes no file.
//!
//! [`resolve`] makes checked directives of a specifier's attributes. Then one function for each kind of subject turns
//! its [model](crate::source::model) and those directives into edits, with the text that [`carriers`] writes.
//!
//! Invariants: every attribute of ours leaves here as a carrier or as an error, and a carrier is inert. It does not use
//! its subject, instantiates nothing, and leaves constant expressions constant.

mod accounts;
mod allocation;
mod attach;
mod carriers;
mod declarations;
mod definitions;
mod dialect;
mod edits;
mod encode;
mod encoded;
mod functions;
mod linkage;
mod objects;
pub mod output;
mod parameters;
mod pointer_types;
mod pragma_macros;
mod pragmas;
mod pseudo;
mod resolve;
mod standalone;
mod statements;
mod sycl;
#[cfg(test)]
mod tests;
mod types;

pub use accounts::{Evidence, Sent};
pub use definitions::{Definitions, Form, Outline};
pub use dialect::{Dialect, Loss};
pub use pragma_macros::expanded_pragmas;

use crate::carrier::Table;
use crate::catalog;
use crate::diagnostic::{Diagnostic, Location, Origin};
use crate::source::align::Aligner;
use crate::source::ast::text::Hidden;
use crate::source::model::{Definition, Spot, Subject};
use crate::source::placement::Holder;
use crate::source::specifiers::{Entry, Push, Run};
use crate::source::{Parse, Refusal, Stream, Subjects};
use crate::syntax::literal::quote;
use crate::syntax::{Argument, Attribute};
use carriers::{Writer, specifier};
use definitions::{Stance, Use};
use edits::Edits;
use encoded::Encoded;
use pragma_macros::Expand;
use resolve::{Resolved, Resolver, Standing, plain_use};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// The changes to one translation unit.
#[derive(Default)]
pub struct Plan {
    /// Whether the lowering must read classes from debug information.
    pub needs_source_types: bool,
    edits: Edits,
    /// The tokens that are `#pragma umlaut` lines.
    definitions: Vec<usize>,
    /// What those define.
    pub defined: Definitions,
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
    pointer_types: pointer_types::PointerTypes,
}

/// Something to put carriers in for. These are done in the order of their tokens, so outer constructs come first.
enum Step {
    /// By its index.
    Run(usize),
    /// A pragma before its subject.
    Before(Use),
    /// What the pragmas inside a subject, and its label, put on it.
    Held(Holder, Vec<Encoded>),
    InPlace(pragmas::InPlace),
    /// The name of a function that a definition gives a meaning to.
    Named(String),
}

pub fn plan<'s>(
    stream: &'s Stream,
    aligner: &mut Aligner<'s>,
    dialect: &Dialect,
    parse: &Parse,
    expand: &Expand,
) -> Plan {
    stream.set_language(dialect.language);
    let mut plan = Plan::default();
    let definitions = Definitions::read(stream, aligner, &mut plan);
    let resolver = Resolver { stream, aligner, dialect, definitions: &definitions };
    let (mut runs, mut pushes) = (stream.runs(), stream.pushes());
    if definitions.have_gnu_spelling() {
        runs.extend(stream.gnu_runs());
        runs.sort_by_key(|run| run.tokens.start);
        for run in &mut runs {
            run.entries.iter_mut().for_each(|entry| resolver.recognise(entry, run.is_gnu));
        }
        for push in &mut pushes {
            push.entries.iter_mut().for_each(|entry| resolver.recognise(entry, push.is_gnu));
        }
    }
    runs.retain(|run| run.is_generic || run.entries.iter().any(|entry| resolver.is_ours(entry)));
    pushes.retain(|push| push.entries.iter().any(|entry| resolver.is_ours(entry)));
    let has = |form| definitions.of_form(&[form]).next().is_some();
    let claimed = if has(Form::Pragma) { pragma_macros::claimed(stream, &definitions) } else { Vec::new() };
    let mut labels = if has(Form::Label) { stream.labelled_loops() } else { Vec::new() };
    labels.retain(|&(label, _)| definitions.is_defined(&Form::Label.key(""), label));
    let hidden = Hidden {
        runs: runs.iter().map(|run| run.tokens.clone()).collect(),
        pushed: pushes.iter().map(|push| push.span.clone()).collect(),
        first_other: claimed.iter().map(|pragma| pragma.0).chain(labels.iter().map(|label| label.0)).min(),
    };

    let subjects = Subjects::new(stream, &hidden, dialect.reader, parse);
    let (types, pseudo_intrinsics, pointer_types) = Default::default();
    let mut rewriter = Rewriter {
        resolver,
        subjects: &subjects,
        writer: Writer::new(dialect, plan),
        types,
        pseudo_intrinsics,
        pointer_types,
    };
    let uses = pragmas::uses(&mut rewriter.resolver, &claimed, expand, &mut rewriter.writer);
    let mut steps = rewriter.steps(uses, &labels);
    steps.extend(runs.iter().enumerate().map(|(index, run)| (run.tokens.start, Step::Run(index))));
    steps.sort_by_key(|step| step.0);
    for (token, step) in steps {
        match step {
            Step::Run(index) => rewriter.rewrite_run(&runs, index),
            Step::Before(usage) => rewriter.rewrite_pragma(&usage),
            Step::Held(holder, directives) => rewriter.rewrite_holder(holder, directives),
            Step::InPlace(pragma) => pragma.carry(&mut rewriter.writer, &subjects),
            Step::Named(path) => rewriter.rewrite_function(token, &path),
        }
    }
    pushes.iter().for_each(|push| rewriter.rewrite_push(push));
    rewriter.decorate_uses();
    std::mem::take(&mut rewriter.pointer_types).finish(&mut rewriter.writer, &subjects);
    if dialect.lacks_threads {
        objects::without_threads(&mut rewriter.writer, &subjects, |token| rewriter.resolver.aligner.location(token));
    }
    if let Some((token, message)) = subjects.failure() {
        rewriter.error(token, &message);
    }
    let mut plan = rewriter.writer.finish();
    definitions.check_unused(&mut plan.diagnostics);
    Plan { hidden: hidden.clone(), defined: definitions, ..plan }
}

fn standing(subject: &Subject) -> Standing {
    let parameters = match subject {
        Subject::Function(function) => {
            Some(function.signature.parameters.iter().take_while(|one| !one.is_pack).count())
        }
        _ => None,
    };
    Standing { parameters, ..Standing::on(subject.kind()) }
}

impl Rewriter<'_, '_> {
    fn error(&mut self, token: usize, message: &str) {
        let location = self.resolver.aligner.location(token);
        self.writer.plan.diagnostics.push(Diagnostic::error(&location, message));
    }

    /// The steps for all that is no specifier, each with its token. A label comes with the keyword of its loop.
    fn steps(&mut self, pragmas: Vec<(Use, Stance)>, labels: &[(usize, usize)]) -> Vec<(usize, Step)> {
        let (mut steps, mut held) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for &(label, keyword) in labels {
            let name = Argument::Expression(quote(self.resolver.stream.bytes(label)));
            let text = format!("{}:", self.resolver.stream.name(label));
            let attribute = Attribute { text, ..Attribute::new(&Form::Label.key(""), vec![name]) };
            let usage = plain_use(attribute, self.resolver.aligner.origin(label..label + 1), label);
            let directives = self.resolve(&[usage], Standing::on(catalog::Subject::Loop)).directives;
            held.entry(Holder::Loop(keyword)).or_default().extend(directives);
        }
        for (usage, stance) in pragmas {
            if stance == Stance::Before {
                steps.push((usage.token, Step::Before(usage)));
            } else if let Some((holder, directives, in_place)) =
                pragmas::resolve_inside(&self.resolver, self.subjects, &mut self.writer, &usage)
            {
                held.entry(holder).or_default().extend(directives);
                steps.push((usage.token, Step::InPlace(in_place)));
            }
        }
        held.retain(|_, directives| !directives.is_empty());
        steps.extend(held.into_iter().map(|(holder, directives)| (holder.token(), Step::Held(holder, directives))));
        for (path, defined_at) in self.resolver.definitions.of_form(&[Form::Function, Form::Builtin]) {
            let (before, after): (Vec<_>, Vec<_>) =
                self.subjects.namings(path).into_iter().partition(|&at| at < defined_at);
            let key = Form::Function.key(path);
            if after.is_empty() && !before.is_empty() && self.resolver.definitions.acts(&key) {
                self.error(defined_at, &format!("'{path}' is declared before this definition, which must come first"));
            }
            let after = after.into_iter().filter(|_| self.resolver.definitions.acts(&key));
            steps.extend(after.map(|name| (name, Step::Named(path.into()))));
        }
        steps
    }

    fn resolve(&mut self, uses: &[Use], standing: Standing) -> Resolved {
        let mut resolved = Resolved::default();
        for usage in uses {
            self.resolver.resolve(usage, standing, self.subjects, &mut self.writer, &mut resolved);
        }
        resolved
    }

    /// Those of some entries that are ours and that parse.
    fn uses(&mut self, entries: &[Entry]) -> Vec<Use> {
        let mut uses = Vec::new();
        for entry in entries {
            match self.resolver.is_ours(entry).then(|| self.resolver.use_of(entry)) {
                Some(Ok(usage)) => uses.push(usage),
                Some(Err(error)) => self.writer.plan.diagnostics.push(error),
                None => {}
            }
        }
        uses
    }

    /// The subjects of what stands at some tokens. None after an error.
    fn subjects_at(&mut self, tokens: &Range<usize>, uses: &[Use], is_standalone: bool) -> Vec<Subject> {
        let suits = self.resolver.suits(uses.iter().map(|usage| (usage.attribute.path.as_str(), usage.token)));
        match self.subjects.of(tokens, suits) {
            Ok(subjects) => return subjects,
            Err(Refusal { place: Some(place), .. }) if is_standalone => return vec![Subject::Other(place)],
            Err(_) if self.subjects.failure().is_some() => {}
            Err(refusal) => self.error(tokens.start, &refusal.reason),
        }
        Vec::new()
    }

    fn rewrite_run(&mut self, runs: &[Run], index: usize) {
        let Run { tokens, entries, is_gnu, .. } = &runs[index];
        self.writer.plan.edits.replace(tokens.clone(), "");
        let mut uses = self.uses(entries);
        let mut theirs: Vec<_> =
            entries.iter().filter(|entry| !self.resolver.is_ours(entry)).map(resolve::spell).collect();
        let levels = self.subjects.pointer_levels_after(tokens);
        for usage in &mut uses {
            usage.is_on_pointee = levels > 0
                && self.resolver.definitions.has_subject(&usage.attribute.path, catalog::Subject::Pointee, usage.token);
        }
        // These may stand in any type, where nothing is declared.
        let on_types: Vec<_> =
            uses.extract_if(.., |usage| usage.is_on_pointee && self.resolver.is_only_clangs(usage)).collect();
        theirs.extend(self.resolve(&on_types, Standing::on(catalog::Subject::Other)).kept);
        if levels > 1 && uses.iter().any(|usage| usage.is_on_pointee) {
            return self
                .error(tokens.start, "a directive for a pointee needs a pointer that points directly to that type");
        }
        if uses.is_empty() && !on_types.is_empty() {
            return self.writer.plan.edits.insert(Spot::After(tokens.start), &specifier(&theirs, *is_gnu));
        }
        let class = self.subjects.class_before(tokens).filter(|_| *is_gnu).map(|after_key| after_key..after_key);
        let stream = self.resolver.stream;
        if class.as_ref().is_some_and(|at| (1..=2).any(|back| stream.word(at.start.wrapping_sub(back)) == "enum")) {
            return self
                .error(tokens.start, "this attribute is the enumeration's, and a directive cannot stand on one");
        }
        let subjects =
            self.subjects_at(class.as_ref().unwrap_or(tokens), &uses, entries.iter().all(resolve::is_standalone));
        for (number, subject) in subjects.iter().enumerate() {
            // Any specifier of a function can make a marker of it, and so give the other directives another subject.
            let is_on_it = |run: &&Run| matches!(subject, Subject::Function(function) if function.head.contains(&run.tokens.start));
            let neighbours =
                runs[..index].iter().rev().take_while(is_on_it).chain(runs[index..].iter().take_while(is_on_it));
            let marker = self.resolver.marker_of_entries(neighbours.flat_map(|run| &run.entries));
            let mut resolved = self.resolve(&uses, Standing { marker, ..standing(subject) });
            resolved.kept.splice(..0, theirs.iter().cloned());
            resolved.kept.retain(|_| number == 0);
            if *is_gnu {
                self.writer
                    .plan
                    .edits
                    .insert(Spot::After(tokens.start), &specifier(&std::mem::take(&mut resolved.kept), true));
            }
            self.attach(subject, Some(tokens), resolved);
        }
    }

    fn rewrite_pragma(&mut self, usage: &Use) {
        let uses = std::slice::from_ref(usage);
        // The place of the pragma itself may be before others that must touch the subject, or before its label.
        let start = self.resolver.stream.subject_after(usage.token);
        if self.resolver.stream.is_end(start) {
            return self.error(usage.token, &format!("'{}' must stand before its subject", usage.attribute.text));
        }
        let is_for_type =
            self.resolver.definitions.has_subject(&usage.attribute.path, catalog::Subject::Type, usage.token);
        let start = self.subjects.class_at(start).filter(|_| is_for_type).unwrap_or(start);
        for subject in self.subjects_at(&(start..start), uses, false) {
            let resolved = self.resolve(uses, Standing { marker: self.resolver.marker(usage), ..standing(&subject) });
            self.attach(&subject, None, resolved);
        }
    }

    fn rewrite_holder(&mut self, holder: Holder, directives: Vec<Encoded>) {
        if let Some(subject) = self.subjects.held_by(holder) {
            self.attach(&subject, None, Resolved { directives, ..Resolved::default() });
        }
    }

    /// The parameters of the definition are the arguments of each call.
    fn rewrite_function(&mut self, name: usize, path: &str) {
        let Some(subject) = self.subjects.function_named(name) else { return };
        let mut arguments = Vec::new();
        if let Subject::Function(function) = &subject {
            for (index, parameter) in function.signature.parameters.iter().enumerate() {
                let text = if parameter.is_pack {
                    format!("umlaut::args({index})...")
                } else {
                    format!("umlaut::arg({index})")
                };
                arguments.push(Argument::Expression(text));
            }
        }
        let attribute = Attribute { text: path.into(), ..Attribute::new(&Form::Function.key(path), arguments) };
        let origin = Origin { location: self.resolver.aligner.location(name), notes: Vec::new() };
        let usage = plain_use(attribute, origin, name);
        let resolved = self.resolve(
            std::slice::from_ref(&usage),
            Standing { marker: self.resolver.marker(&usage), ..standing(&subject) },
        );
        self.attach(&subject, None, resolved);
    }

    fn rewrite_push(&mut self, push: &Push) {
        let (ours, theirs): (Vec<Entry>, Vec<Entry>) =
            push.entries.iter().cloned().partition(|entry| self.resolver.is_ours(entry));
        let rest = match specifier(&theirs.iter().map(resolve::spell).collect::<Vec<_>>(), push.is_gnu) {
            list if !list.is_empty() => format!("{}({list}{}", push.head, push.tail),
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
                let uses = self.uses(&ours);
                let resolved = self.resolve(&uses, standing(&subject));
                self.attach(&subject, None, resolved);
            }
        }
    }
}
