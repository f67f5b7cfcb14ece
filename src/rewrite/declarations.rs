//! What the carriers for functions, parameters and globals share.

use super::carriers::Writer;
use super::encoded::{Encoded, take};
use super::{Evidence, standalone};
use crate::carrier::Payload;
use crate::catalog::{Form, Operation};
use crate::source::Subjects;
use crate::source::model::{Declaration, Function, Name, Scope};

/// Returns whether it has refused the directives.
pub fn refuse_if_alias(writer: &mut Writer, declaration: &Declaration, directives: &[Encoded]) -> bool {
    let is_alias = declaration.has_attribute(&["alias", "ifunc", "weakref"]);
    if is_alias {
        writer.refuse(
            directives,
            "cannot stand on an alias, which has nothing of its own in the IR; put it on the target",
        );
    }
    is_alias
}

/// The table that holds a virtual function may be in another unit, where the lowering would not see it.
pub fn refuse_abi_changes(
    writer: &mut Writer,
    subjects: &Subjects,
    function: &Function,
    directives: &mut Vec<Encoded>,
) {
    let changes_abi = |operation| matches!(operation, Operation::Convention(_) | Operation::Attribute(_, Form::Abi));
    if directives.iter().any(|encoded| encoded.is(changes_abi)) && subjects.is_virtual(function) {
        let reason = "changes the ABI of a virtual function, and calls through the table would not follow it";
        writer.refuse(&take(directives, changes_abi), reason);
    }
}

/// Makes clang emit what the arguments on a prototype name, which it does not do for a function's annotation.
pub fn emit_referenced(writer: &mut Writer, function: &Function, directives: &[Encoded]) {
    let declaration = &function.declaration;
    let naming: Vec<_> = directives.iter().filter(|encoded| !encoded.is_literal()).collect();
    let has_room = match declaration.place.class.as_deref() {
        Some(class) => standalone::emits_members(writer, class),
        None => declaration.place.scope == Scope::Namespace,
    };
    if let Some(first) =
        naming.first().filter(|_| has_room && !declaration.is_in_template() && !function.name.is_qualified)
    {
        let values: Vec<_> = naming.iter().flat_map(|encoded| encoded.values.clone()).collect();
        let id = writer.id_for(first);
        let annotations = writer.annotation(id, Payload::Reference, &values);
        let companion = writer.companion(first, declaration.place.scope, writer.annotated_block(&annotations));
        writer.plan.edits.insert(standalone::after(declaration), &companion);
    }
}

/// The evidence for a function or a global: its symbol.
pub fn symbol(declaration: &Declaration, name: &Name, is_function: bool) -> Evidence {
    Evidence::Symbol {
        token: name.token,
        name: name.identifier.clone(),
        class: declaration
            .place
            .class
            .as_ref()
            .filter(|_| !declaration.has("friend"))
            .and_then(|class| class.name.clone()),
        is_in_template: declaration.is_in_template() || name.is_of_class_template,
        is_function,
    }
}
