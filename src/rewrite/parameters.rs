//! Carriers for parameters. Clang keeps an annotation on one only where it emits the function from that declaration.

use super::carriers::{Load, Writer, silent};
use super::declarations::{emit_referenced, refuse_abi_changes, symbol};
use super::encoded::Encoded;
use super::objects::carry_into_lambdas;
use super::{Evidence, standalone};
use crate::carrier::{Payload, Prototype, Site};
use crate::catalog::Operation;
use crate::source::Subjects;
use crate::source::ast::Passing;
use crate::source::model::{Block, Definition, Function, Parameter, Reference, Scope, Signature, Spot};

/// `function` is `None` for a lambda.
pub fn carry(
    writer: &mut Writer,
    subjects: &Subjects,
    signature: &Signature,
    index: usize,
    function: Option<&Function>,
    mut directives: Vec<Encoded>,
) {
    let parameter = &signature.parameters[index];
    function.inspect(|function| refuse_abi_changes(writer, subjects, function, &mut directives));
    writer.carry_at(
        parameter.anchor,
        &directives,
        &Site::Parameter { reference: parameter.reference == Reference::Yes },
    );
    match (&signature.body, function) {
        _ if directives.is_empty() => {}
        (Some(_), Some(function)) if function.declaration.has_attribute(&["naked"]) => {
            carry_on_prototype(writer, subjects, function, index, directives)
        }
        (Some(body), _) => carry_in_body(writer, subjects, (parameter, index), function, body, directives),
        (None, Some(function)) => carry_on_prototype(writer, subjects, function, index, directives),
        (None, None) => {}
    }
}

fn carry_in_body(
    writer: &mut Writer,
    subjects: &Subjects,
    (parameter, index): (&Parameter, usize),
    function: Option<&Function>,
    body: &Block,
    mut directives: Vec<Encoded>,
) {
    let redeclared = function.filter(|function| function.may_follow_declaration);
    if parameter.is_pack {
        // A pack may be empty, so no mark can expect its directives.
        match redeclared {
            Some(function) if function.name.is_of_class_template => {
                directives.retain(|encoded| !encoded.is_from_type());
                writer.refuse(
                    &directives,
                    "cannot stand on a pack outside its class template; put it on the declaration in the class",
                );
            }
            Some(function) if subjects.is_used_since_declared(&function.name, "...") => {
                let reason = "the template is used before this definition; put it on the first declaration";
                writer.account(&directives, &Evidence::InUse(reason));
            }
            _ => {}
        }
        return;
    }
    writer.account(&directives, &Evidence::Code(body.tokens.clone()));
    if !body.is_lone_throw {
        writer.enter(body.entry, Load::expecting(&directives));
    }
    if redeclared.is_some() {
        let (name, annotations) = (name_of(writer, parameter, index), writer.annotations(&directives, &Site::Address));
        writer.enter_with(body.entry, writer.address_of(&annotations, &name));
    }
    let name = &parameter.name;
    if parameter.reference == Reference::Maybe
        && !name.identifier.is_empty()
        && directives.iter().any(Encoded::follows_references)
    {
        let mark = writer.typed_mark(&directives, &name.identifier);
        writer.enter_with(body.entry, mark);
    }
    carry_into_lambdas(writer, subjects, name, body.tokens.clone(), &directives);
}

/// The name of a parameter. One without a name is given one.
pub fn name_of(writer: &mut Writer, parameter: &Parameter, index: usize) -> String {
    if !parameter.name.identifier.is_empty() {
        return parameter.name.identifier.clone();
    }
    let name = format!("{}{index}", crate::carrier::PARAMETER);
    if writer.named.insert(parameter.name.token) {
        let text = writer.quiet(name.clone());
        writer.plan.edits.insert(Spot::After(parameter.name.token - 1), &text);
    }
    name
}

/// Clang drops annotations on the parameters of a prototype, unless a definition inherits them. So the function carries
/// the directive, with what the lowering needs to find the IR parameter.
fn carry_on_prototype(
    writer: &mut Writer,
    subjects: &Subjects,
    function: &Function,
    index: usize,
    mut directives: Vec<Encoded>,
) {
    let needs_no_body =
        |operation| matches!(operation, Operation::Attribute(..) | Operation::Restrict) || operation.is_standalone();
    // The others are carried to be reported, if the function is used and not defined.
    directives.retain(|encoded| encoded.is(needs_no_body) || !encoded.is_from_type());
    let Some(first) = directives.first() else { return };
    if function.definition == Definition::Pure {
        directives.retain(|encoded| !encoded.is_from_type());
        return writer
            .refuse(&directives, "cannot stand in a pure virtual function: calls through the table do not see it");
    }
    let (declaration, all) = (&function.declaration, &function.signature.parameters);
    let key = writer.id_for(first);
    let position = |plain: &[bool]| Prototype {
        key: key.clone(),
        index,
        count: all.len(),
        has_this: function.has_this,
        // A constructor may have a hidden parameter: the first on Itanium's ABI, the last on Microsoft's.
        plain: !function.is_special && plain[..=index].iter().all(|&plain| plain),
        plain_to_end: !(function.is_special && writer.dialect.microsoft) && plain[index..].iter().all(|&plain| plain),
    };
    let mut prototype = position(&all.iter().map(|parameter| parameter.is_plain).collect::<Vec<_>>());
    let is_known = |prototype: &Prototype| prototype.plain || prototype.plain_to_end;
    // The position of a parameter that stands alone, or among plain ones, follows from the number of IR parameters.
    let is_counted = !function.is_special && all.iter().filter(|parameter| !parameter.is_plain).count() < 2;
    let is_unused = writer.dialect.is_alone
        && !function.name.identifier.is_empty()
        && !function.is_special
        && !subjects.is_mentioned(function.name.token);
    if !is_known(&prototype) && !is_counted && !is_unused {
        let passing = subjects.passing(function, writer.dialect.is_alone);
        let is_plain = |(index, parameter): (usize, &Parameter)| {
            parameter.is_plain
                || (passing.get(index) == Some(&Passing::Plain) && !parameter.is_pack && !parameter.brings_size)
        };
        prototype = position(&all.iter().enumerate().map(is_plain).collect::<Vec<_>>());
        let is_inert =
            passing.len() > all.len() && !passing.contains(&Passing::Unknown) && !declaration.is_in_template();
        if !is_known(&prototype) && is_inert && declaration.place.scope != Scope::Block && !function.name.is_qualified {
            let twin = twin(writer, subjects, function, &prototype);
            writer.plan.edits.insert(standalone::after(declaration), &twin);
        }
    }
    writer.account(&directives, &symbol(declaration, &function.name, true));
    writer.carry_at(function.anchor, &directives, &Site::Prototype(prototype));
    emit_referenced(writer, function, &directives);
}

/// A function with a prototype's signature and a body, which shows where the ABI puts one parameter.
fn twin(writer: &mut Writer, subjects: &Subjects, function: &Function, prototype: &Prototype) -> String {
    let annotation = writer.annotation(prototype.key.clone(), Payload::Twin(prototype.key.clone()), &[]);
    let mut list = Vec::new();
    for (index, parameter) in function.signature.parameters.iter().enumerate() {
        let (head, tail) = subjects.spell_parameter(parameter);
        let name = if parameter.name.identifier.is_empty() {
            format!("{}{index}", crate::carrier::PARAMETER)
        } else {
            String::new()
        };
        let carrier = if index == prototype.index { writer.gnu(&annotation) } else { String::new() };
        list.push(format!("__attribute__((__unused__)) {carrier} {head} {name} {tail}"));
    }
    let (list, result) = (list.join(", "), function.result.as_deref().unwrap_or("void"));
    let (scope, name) = (function.declaration.place.scope, format!("__umlaut_companion{}", prototype.key));
    let storage = if scope == Scope::Class && !prototype.has_this { "static" } else { "" };
    let head = match function.has_trailing_result {
        true => format!("auto {name}({list}) -> {result}"),
        false => format!("{result} {name}({list})"),
    };
    silent(&format!("{} {storage} {head} {{ __builtin_trap(); }}", writer.emitted(scope)))
}
