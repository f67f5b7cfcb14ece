//! Carriers for variables and fields.

use super::carriers::{Load, Writer};
use super::declarations::{refuse_if_alias, symbol};
use super::encoded::Encoded;
use super::resolve::with_constants_read;
use super::{Evidence, linkage, standalone, statements};
use crate::carrier::{Payload, Point, Site, THREAD_LOCAL};
use crate::catalog::Operation;
use crate::diagnostic::Location;
use crate::source::Subjects;
use crate::source::model::{Local, Loop, Name, Object, Reference, Scope, Spot, Statement, Storage};
use crate::syntax::literal::quote;
use std::ops::Range;

pub fn carry(writer: &mut Writer, subjects: &Subjects, object: &Object, mut directives: Vec<Encoded>) {
    let declaration = &*object.declaration;
    standalone::detach(writer, declaration, object.name.is_qualified, false, &mut directives);
    if directives.is_empty() || refuse_if_alias(writer, declaration, &directives) {
        return;
    }
    if object.is_initialised {
        writer.plan.initialised.extend(directives.iter().map(|encoded| encoded.directive.origin.location.clone()));
    }
    match &object.storage {
        Storage::Field { is_bit_field: true } => {
            writer.refuse(&directives, "cannot stand on a bit-field: clang offers no way to tell its accesses")
        }
        Storage::Field { .. } => {
            writer.account(&directives, &Evidence::Field(object.name.token));
            writer.carry_at(object.anchor, &directives, &Site::Field);
        }
        Storage::Local(local) if !declaration.has("extern") => {
            carry_on_local(writer, subjects, object, local, &directives)
        }
        _ => carry_on_global(writer, subjects, object, &directives),
    }
}

/// Where no mark can ask clang, libclang says what a type's name stands for.
fn is_reference(subjects: &Subjects, object: &Object, directives: &[Encoded]) -> bool {
    let matters = || directives.iter().any(|encoded| encoded.follows_references() && !encoded.is_from_type());
    object.reference == Reference::Yes
        || (object.reference == Reference::Maybe && matters() && subjects.is_reference(&object.name))
}

fn carry_on_global(writer: &mut Writer, subjects: &Subjects, object: &Object, directives: &[Encoded]) {
    let (declaration, name) = (&*object.declaration, &object.name);
    let is_member = declaration.place.scope == Scope::Class;
    let is_definition = match is_member {
        true => declaration.has("inline") || declaration.has("constexpr"),
        false => object.is_initialised || !declaration.has("extern"),
    };
    let sets_symbol = |operation| matches!(operation, Operation::Linkage(_) | Operation::Visibility(_));
    let matters = writer.dialect.language.cxx && directives.iter().any(|encoded| encoded.is(sets_symbol));
    let is_mutable = matters && !(object.may_be_const && subjects.is_const(name));
    let is_constant = writer.dialect.language.cxx && !is_mutable && !declaration.has("extern") && !is_member;
    let is_external = linkage::may_be_external(declaration) && !name.is_of_class_template && !is_constant;
    let certain = linkage::Symbol { is_external, is_definition, is_mutable };
    linkage::tell_clang(writer, declaration, object.anchor, certain, directives);
    writer.account(directives, &symbol(declaration, name, false));
    if !is_definition && declaration.is_template() {
        let reason = "cannot stand on a declaration of a variable template; put it on the definition";
        return writer.refuse(directives, reason);
    }
    if declaration.is_template() && !name.is_qualified && subjects.is_used_since_declared(name, "extern") {
        let reason = "the template is used before this definition; put it on the first declaration";
        writer.account(directives, &Evidence::InUse(reason));
    }
    // Clang drops an annotation on a variable that is only declared, so a function of ours takes its address. That
    // would instantiate the definition of a template's member, and run its initialiser. A definition inherits them.
    let may_instantiate = declaration.is_in_template()
        && (object.is_initialised || !writer.dialect.is_alone || subjects.may_be_defined_outside(name));
    let has_room = declaration.place.class.as_ref().is_none_or(|class| standalone::emits_members(writer, class));
    if is_definition || may_instantiate || !has_room {
        let reference = is_reference(subjects, object, directives);
        return writer.carry_at(
            object.anchor,
            directives,
            &Site::Variable { initialised: false, end: None, reference },
        );
    }
    let annotations = writer.annotations(directives, &Site::Address);
    let mark = format!("{};", writer.address_of(&annotations, &name.identifier));
    let companion = writer.companion(&directives[0], declaration.place.scope, mark);
    writer.plan.edits.close(declaration.last, &companion);
}

fn carry_on_local(writer: &mut Writer, subjects: &Subjects, object: &Object, local: &Local, directives: &[Encoded]) {
    let (declaration, name) = (&*object.declaration, &object.name);
    let is_static =
        ["static", "thread_local", "_Thread_local", "__thread"].iter().any(|keyword| declaration.has(keyword));
    let is_statement = matches!(local, Local::Statement) && declaration.has_semicolon;
    let reaches_initialiser = |encoded: &Encoded| encoded.is(Operation::takes_region) && !encoded.is_from_type();
    let initialised = object.is_initialised && !is_static && directives.iter().any(reaches_initialiser);
    let end = (initialised && (is_statement || object.next.is_some())).then(|| writer.id_for(&directives[0]));
    let asks_clang = is_statement && !is_static && object.reference == Reference::Maybe && !name.identifier.is_empty();
    let reference = !asks_clang && is_reference(subjects, object, directives);
    writer.carry_at(object.anchor, directives, &Site::Variable { initialised, end: end.clone(), reference });
    writer.account(directives, &Evidence::Code(object.declarator.clone()));

    // The initialiser ends where the next declarator is annotated, or at the mark after the declaration.
    let mut point = Point::Inside;
    match (end, object.next) {
        (Some(key), Some(next)) => {
            let signal = writer.signal(&directives[0], Payload::Next(key));
            writer.annotate(next, &signal);
        }
        (Some(key), None) => point = Point::End(key),
        _ => {}
    }
    let expected = Load::expecting(directives);
    match local {
        Local::Statement if is_statement => {
            let is_asked = asks_clang && directives.iter().any(Encoded::follows_references);
            let typed = is_asked.then(|| writer.typed_mark(directives, &name.identifier));
            let mark = writer.leading_mark(point, expected, Vec::from_iter(typed));
            writer.plan.edits.close(declaration.last, &mark);
        }
        Local::Head(statement) => match &statement.looping {
            // OpenMP gives each thread a variable of its own, without the annotations.
            Some(Loop::ByBody(body)) if body.is_openmp => {
                let annotations = writer.annotations(directives, &Site::Copy);
                let marks = format!(
                    "{}; {}",
                    writer.address_of(&annotations, &name.identifier),
                    writer.mark_statement(point, expected)
                );
                statements::start_body(writer, body, &marks);
            }
            _ => {
                let mark = writer.mark_statement(point, expected);
                // A guard before the statement must control the mark and the statement both.
                let is_controlled = statement.is_controlled || statement.has_jumps;
                statements::surround(writer, &Statement { is_controlled, ..(**statement).clone() }, &[], &mark);
            }
        },
        Local::Handler(entry) => writer.enter(*entry, expected),
        Local::Statement | Local::Elsewhere => {}
    }
    if !is_static {
        carry_into_lambdas(writer, subjects, name, subjects.scope_of(name), directives);
    }
}

/// A device gets the code of a lambda without that of the host function which declares what it captures.
pub fn carry_into_lambdas(
    writer: &mut Writer,
    subjects: &Subjects,
    name: &Name,
    scope: Range<usize>,
    directives: &[Encoded],
) {
    let on_accesses: Vec<_> = directives.iter().filter(|encoded| encoded.follows_references()).collect();
    if !writer.dialect.is_device || on_accesses.is_empty() {
        return;
    }
    // Each use is marked, rather than the lambda, so that it captures what it did, and in the same order.
    for token in subjects.captures(name, scope) {
        let here: Vec<_> =
            on_accesses.iter().map(|&encoded| with_constants_read(encoded.clone(), subjects, token)).collect();
        let annotations = writer.annotations(&here, &Site::Copy);
        let mark = writer.address_of(&annotations, &name.identifier);
        writer.plan.edits.insert(Spot::Before(token), &format!("({mark},"));
        writer.plan.edits.close(token, ")");
    }
}

/// Makes a static of each `thread_local` variable, in a section by which the target knows it.
pub fn without_threads(writer: &mut Writer, subjects: &Subjects, mut locate: impl FnMut(usize) -> Location) {
    for (keyword, start, implies_static) in subjects.thread_local_keywords() {
        let Location { file, line, .. } = locate(keyword);
        let section = quote(format!("{THREAD_LOCAL}{line}:{file}").as_bytes());
        writer.plan.edits.insert(Spot::Before(start), &format!("__attribute__((__section__({section})))"));
        writer.plan.edits.replace(keyword..keyword + 1, if implies_static { "static" } else { "" });
    }
}
