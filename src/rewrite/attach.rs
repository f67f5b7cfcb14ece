//! Hands resolved directives to the carriers for their kind of subject.

use super::carriers::specifier;
use super::encoded::Encoded;
use super::resolve::Resolved;
use super::{Evidence, Rewriter, functions, objects, parameters, standalone, statements};
use crate::source::model::{Spot, Subject};
use std::ops::Range;

impl Rewriter<'_, '_> {
    /// Puts directives on a subject. Clang's own attributes stay where the specifiers at `run` were.
    pub(super) fn attach(&mut self, subject: &Subject, run: Option<&Range<usize>>, resolved: Resolved) {
        let Resolved { kept, directives, on_parameters } = resolved;
        if let Subject::Statement(statement) = subject {
            let touching = run.map_or(Spot::Before(statement.tokens.start), |run| Spot::After(run.start));
            return statements::carry(&mut self.writer, self.subjects, statement, touching, kept, directives);
        }
        if let Some(spot) = place_of_kept(subject, run) {
            self.writer.plan.edits.insert(spot, &specifier(&kept, false));
        }
        if !directives.is_empty() {
            self.carry(subject, directives);
        }
        if let Subject::Function(function) = subject {
            for (index, resolved) in on_parameters {
                self.attach(
                    &Subject::Parameter(function.signature.clone(), index, Some(function.clone())),
                    None,
                    resolved,
                );
            }
        }
    }

    fn carry(&mut self, subject: &Subject, mut directives: Vec<Encoded>) {
        if let Some(other) = self.on_unreached_definition(subject, &directives) {
            return self.carry(&other, directives);
        }
        let (writer, subjects) = (&mut self.writer, self.subjects);
        self.pointer_types.carry(writer, subjects, subject, &mut directives);
        match subject {
            Subject::Statement(_) => {}
            _ if directives.is_empty() => {}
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
    pub(super) fn decorate_uses(&mut self) {
        let (uses, casts) = self.subjects.uses(&self.types.decorated(self.writer.dialect.language.cxx));
        for found in uses {
            let location = self.resolver.aligner.location(found.token);
            let directives = self.types.directives_for(&mut self.writer, &found, location);
            if !directives.is_empty() {
                self.carry(&found.subject, directives);
            }
        }
        for cast in casts {
            self.types.decorate_cast(&mut self.writer, &cast, self.resolver.aligner.location(cast.tokens.start));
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
