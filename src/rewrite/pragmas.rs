//! Finds the uses of defined pragmas, and carries those that stand inside their subjects.
//!
//! The arguments of such a pragma may name what is declared just before it. So they are evaluated where it stands,
//! and the marks of its subject only expect them:
//!
//! ```cpp
//! BEFORE; for (…) { constexpr int n = 2; { ANNOTATED(n) char mark; } … }
//! ```

use super::carriers::{Load, Writer};
use super::definitions::{Stance, Use};
use super::encoded::Encoded;
use super::pragma_macros::{Expand, expand_macros};
use super::resolve::{Resolved, Resolver, Standing};
use super::{Evidence, standalone, statements};
use crate::carrier::{Point, Site};
use crate::catalog::{self, Operation};
use crate::diagnostic::Diagnostic;
use crate::source::Subjects;
use crate::source::model::Statement;
use crate::source::placement::{Holder, Placement, Room};

/// Takes the claimed pragmas out of the source, and gives what they use.
pub fn uses(
    resolver: &mut Resolver,
    pragmas: &[(usize, String)],
    expand: &Expand,
    writer: &mut Writer,
) -> Vec<(Use, Stance)> {
    pragmas.iter().for_each(|&(token, _)| writer.plan.edits.replace(token..token + 1, ""));
    let texts = expand_macros(resolver.stream, resolver.aligner, resolver.definitions, pragmas, expand);
    let texts = texts.unwrap_or_else(|why| {
        let message = format!("cannot expand the macros in the pragmas from here on: {why}");
        writer.plan.diagnostics.push(Diagnostic::error(&resolver.aligner.location(pragmas[0].0), message));
        Vec::new()
    });
    let mut uses = Vec::new();
    for (&(token, ref written), text) in pragmas.iter().zip(texts) {
        if resolver.definitions.ignores_pragma(written, token) {
            continue;
        }
        let origin = resolver.aligner.origin(token..token + 1);
        match text.and_then(|text| resolver.definitions.read_pragma(&text, written, token)) {
            Ok(pragma) => uses.extend(pragma.map(|pragma| {
                let (attribute, condition) = (pragma.attribute, pragma.condition);
                (Use { attribute, origin, token, condition, is_on_pointee: false }, pragma.stance)
            })),
            Err(message) => writer.plan.diagnostics.push(origin.error(message)),
        }
    }
    uses
}

/// What a pragma inside its subject leaves in its own place.
pub struct InPlace {
    pragma: usize,
    room: Room,
    /// Those that are only evaluated here, with where the lowering finds their subject.
    evaluated: (Vec<Encoded>, Site),
    /// Those that need no subject but this place.
    own: Vec<Encoded>,
}

/// Resolves a pragma that stands inside its subject, or alone. Gives the directives that go on that subject.
pub fn resolve_inside(
    resolver: &Resolver,
    subjects: &Subjects,
    writer: &mut Writer,
    usage: &Use,
) -> Option<(Holder, Vec<Encoded>, InPlace)> {
    let refuse = |writer: &mut Writer, why: &str| {
        writer.plan.diagnostics.push(usage.origin.error(format!("'{}' {why}", usage.attribute.text)));
    };
    let placement = subjects.placement(usage.token).map_err(|why| refuse(writer, why)).ok()?;
    let subject = match placement {
        Placement::Inside(Holder::Function(_), _) => catalog::Subject::Function,
        Placement::Inside(Holder::Loop(_), _) => catalog::Subject::Loop,
        Placement::Inside(Holder::Statement(_), _) => catalog::Subject::Statement,
        Placement::Outside(_) => catalog::Subject::Other,
    };
    let mut resolved = Resolved::default();
    let has_room = matches!(placement, Placement::Inside(..));
    let errors = writer.plan.diagnostics.len();
    resolver.resolve(usage, Standing { has_room, ..Standing::on(subject) }, subjects, writer, &mut resolved);
    if writer.plan.diagnostics.len() > errors {
        return None;
    }
    let changes_source =
        |encoded: &Encoded| catalog::find(&encoded.directive.path).is_some_and(catalog::Spec::changes_source);
    if !resolved.kept.is_empty() || resolved.directives.iter().any(changes_source) {
        refuse(writer, "stands inside its subject, which is too late for what clang itself must be told");
        return None;
    }
    let is_own = |encoded: &Encoded| encoded.directive.clause.target.is_some() || encoded.is(Operation::is_standalone);
    let (own, mut directives): (Vec<_>, Vec<_>) = resolved.directives.into_iter().partition(is_own);
    match placement {
        Placement::Outside(place) if own.iter().all(|encoded| encoded.directive.clause.target.is_none()) => {
            standalone::carry(writer, &place, &own);
            directives.first().inspect(|_| refuse(writer, "cannot stand outside a function"));
            None
        }
        Placement::Outside(_) => {
            refuse(writer, "cannot stand outside a function");
            None
        }
        Placement::Inside(holder, room) => {
            let is_evaluated = |encoded: &&mut Encoded| !encoded.values.is_empty() || !encoded.objects.is_empty();
            let mut evaluated = Vec::new();
            for encoded in directives.iter_mut().filter(is_evaluated) {
                evaluated.push(encoded.clone());
                encoded.is_evaluated_apart = true;
            }
            let site = if subject == catalog::Subject::Function { Site::Function } else { Site::Expected };
            Some((holder, directives, InPlace { pragma: usage.token, room, evaluated: (evaluated, site), own }))
        }
    }
}

impl InPlace {
    pub fn carry(self, writer: &mut Writer, subjects: &Subjects) {
        let Self { pragma, room, evaluated: (evaluated, site), own } = self;
        if evaluated.is_empty() && own.is_empty() {
            return;
        }
        let objects = statements::operand_marks(writer, &evaluated) + &statements::operand_marks(writer, &own);
        let mut load = writer.load(&own, &Site::Module);
        load.add_annotations(writer.annotations(&evaluated, &site));
        let marks = objects + &writer.leading_mark(Point::Inside, load, Vec::new());
        // Clang emits nothing for a pragma that follows a `return`.
        let acting: Vec<_> = own.into_iter().filter(|encoded| encoded.operation != Some(Operation::Check)).collect();
        if let Some(block) = subjects.block_around(pragma).filter(|_| !acting.is_empty()) {
            writer.account(&acting, &Evidence::Code(block.tokens));
            writer.enter(block.entry, Load::expecting(&acting));
        }
        match room {
            Room::At(spot) => writer.plan.edits.insert(spot, &marks),
            Room::With(statement) => {
                statements::surround(writer, &Statement { is_assignment: false, ..*statement }, &[], &marks)
            }
        }
    }
}
