//! Replaces what the rewriter had clang use in the place of a convention or a type that it does not know.

use super::mangled_alike;
use crate::carrier::{Shape, Site};
use crate::catalog::{self, Operation};
use crate::diagnostic::Diagnostic;
use crate::ir::text::{ParseError, quote};
use crate::ir::{Module, Value, patch};
use crate::lower::architecture;
use crate::lower::ledger::Ledger;
use crate::lower::read::Mark;
use crate::lower::task::{IrSubject, Task};
use std::collections::HashMap;

/// Takes the directives that stood on pointers to functions. Each has the number of its stand-in.
pub fn replace_conventions<'c>(module: &Module<'c>, tasks: &mut Vec<Task<'c>>, ledger: &mut Ledger<'c>) {
    let is_on_pointer = |task: &mut Task| {
        matches!((task.operation(), &task.subject), (Some(Operation::Convention(_)), IrSubject::Module))
    };
    let (mut conventions, mut first) = (HashMap::new(), None);
    for task in tasks.extract_if(.., is_on_pointer) {
        let (Some(Operation::Convention(number)), Some(stand_in)) =
            (task.operation(), task.arguments.last().and_then(|last| last.integer()))
        else {
            continue;
        };
        ledger.settle(&task, architecture::check(module, task.known_name()));
        ledger.consume(&task);
        if conventions.insert(stand_in as u32, number).is_some_and(|other| other != number) {
            ledger
                .refuse(&task, "cannot stand on a pointer here, as a precompiled header has another convention on one");
        }
        first.get_or_insert(task);
    }
    if !conventions.is_empty() {
        let has_stand_in = |owner: Value| conventions.contains_key(&owner.convention());
        if let (Some(task), Some(name)) = (first, mangled_alike::shared_name(module, has_stand_in)) {
            let why = format!(
                "is in a unit that also has plain pointers of that type, and clang gives '{name}' one name for both; \
                 put the pointer in a struct or a lambda there"
            );
            ledger.refuse(&task, why);
        }
        let mut callers = Vec::new();
        for owner in module.instructions().filter(|one| one.is_call()).chain(module.functions()) {
            let Some(&number) = conventions.get(&owner.convention()) else { continue };
            owner.set_convention(number);
            if owner.is_call() && !owner.callee().is_function() {
                callers.push(owner.function());
            }
        }
        mangled_alike::keep_instantiations_local(callers);
    }
    tasks.extract_if(.., |task| task.operation() == Some(Operation::TargetType)).for_each(|task| ledger.consume(&task));
}

/// The module with a target's type in the place of each pointer that stands for one. `None` if none does.
pub fn replace_types<'c>(module: &Module<'c>, marks: &[Mark<'c>]) -> Option<Result<Module<'c>, Diagnostic>> {
    let directives =
        marks.iter().filter_map(Mark::directive).filter(|(_, site)| **site == Site::Module).map(|one| one.0);
    let own: Vec<_> = directives
        .filter(|one| catalog::find(&one.path).is_some_and(|spec| spec.operation == Operation::TargetType))
        .collect();
    let mut retyped = None;
    for directive in own {
        let [Shape::Words(name), parameters @ .., Shape::Integer { value: space, .. }] = &directive.arguments[..]
        else {
            return Some(Err(directive.origin.error(format!("'{}' needs a name", directive.path))));
        };
        let spell = |parameter: &Shape| match parameter {
            Shape::Words(ty) => format!(", {ty}"),
            Shape::Integer { value, .. } => format!(", {value}"),
            _ => ", ?".into(),
        };
        let ty = format!("target({}{})", quote(name.as_bytes()), parameters.iter().map(spell).collect::<String>());
        let refuse = |why: String| {
            directive.origin.error(format!(
                "a value of the type '{ty}' can only be copied, passed and returned, if the target has it: {why}"
            ))
        };
        // Alone first, so that its text cannot become more than a type.
        let outcome = module.parse_beside(&format!("declare void @f({ty})")).and_then(|alone| {
            let ty = alone.functions().first().and_then(|function| function.parameter(0)).ok_or("it is no type")?.ty();
            let text = retyped.as_ref().unwrap_or(module).text();
            Module::parse(module.owner(), patch::with_opaque_type(&text, *space as u32, &ty.to_string()).as_bytes())
        });
        match outcome {
            Ok(new) => retyped = Some(new),
            Err(report) => return Some(Err(refuse(ParseError::read(&report).message))),
        }
    }
    retyped.map(Ok)
}
