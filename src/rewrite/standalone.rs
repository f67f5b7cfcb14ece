//! Carriers for the directives that have no subject.

use super::carriers::Writer;
use super::encoded::Encoded;
use crate::carrier::{Point, Site};
use crate::catalog::Operation;
use crate::source::model::{Declaration, EnclosingClass, Place, Scope, Spot};

/// Whether a function that is added to a class gets emitted. C has no member functions, nor may an unnamed class always
/// have one, and SYCL device code emits none for being `used`.
pub fn emits_members(writer: &Writer, class: &EnclosingClass) -> bool {
    writer.dialect.language.cxx && writer.dialect.sycl_external.is_none() && class.name.is_some()
}

/// Carries directives just before a declaration, or in place of a lone `;`.
pub fn carry(writer: &mut Writer, mut place: &Place, directives: &[Encoded]) {
    let Some(first) = directives.first() else { return };
    while let Some(class) = place.class.as_deref().filter(|class| !emits_members(writer, class)) {
        place = &class.place;
    }
    let load = writer.load(directives, &Site::Module);
    let mark = match place.lone_semicolon {
        None if place.scope == Scope::Block => writer.leading_mark(Point::Inside, load, Vec::new()),
        _ => writer.mark_statement(Point::Inside, load),
    };
    let text = writer.companion(first, place.scope, mark);
    match place.lone_semicolon {
        Some(semicolon) => writer.plan.edits.replace(semicolon..semicolon + 1, &text),
        None => writer.plan.edits.insert(place.beside, &text),
    }
}

/// Gives the directives without a subject a carrier of their own, which works even if the declaration is never used.
/// In a template they stay, as their arguments may depend on it. So they do where they could name a member that is
/// not in scope before the declaration.
pub fn detach(
    writer: &mut Writer,
    declaration: &Declaration,
    is_qualified: bool,
    is_function: bool,
    directives: &mut Vec<Encoded>,
) {
    let (place, is_template) = (&declaration.place, declaration.is_template());
    let is_free = match place.class.as_deref() {
        Some(class) => !writer.dialect.language.cxx || (!is_template && !is_function && emits_members(writer, class)),
        None => place.scope == Scope::Namespace && !is_template && !is_qualified,
    };
    let detaches = |encoded: &mut Encoded| {
        let waits_for_instantiation = encoded.operation == Some(Operation::Check) && declaration.is_in_template();
        let fits_anywhere = encoded.is_literal() && place.scope != Scope::Block && !waits_for_instantiation;
        encoded.is(Operation::is_standalone)
            && !encoded.is_from_type()
            && (is_free || fits_anywhere)
            && !encoded.directive.names_call()
            && !encoded.directive.names_subject()
    };
    let standalone: Vec<_> = directives.extract_if(.., detaches).collect();
    carry(writer, place, &standalone);
}

/// The spot after a declaration.
pub fn after(declaration: &Declaration) -> Spot {
    Spot::After(declaration.last)
}
