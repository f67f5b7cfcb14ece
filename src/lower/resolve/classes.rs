//! Finds the variables and fields of decorated classes by their IR type, which also sees through templates.

use crate::catalog;
use crate::ir::{Module, Opcode, Type, Value, pointer};
use crate::lower::task::{IrSubject, Object, Task};
use std::collections::{HashMap, HashSet};

/// Whether a slot receives a parameter, rather than a variable.
fn is_passed(slot: Value) -> bool {
    let stored =
        pointer::accesses([slot]).into_iter().filter(|one| one.is(Opcode::LLVMStore)).map(|store| store.operand(0));
    stored
        .map(|value| if value.is(Opcode::LLVMExtractValue) { value.operand(0) } else { value })
        .any(Value::is_argument)
}

pub fn uses_of_classes<'c>(module: &Module<'c>, classes: Vec<(Type<'c>, Task<'c>)>) -> Vec<Task<'c>> {
    let (mut decorated, mut seen): (HashMap<_, Vec<_>>, _) = (HashMap::new(), HashSet::new());
    for (ty, task) in classes.into_iter().filter(|(ty, task)| seen.insert((*ty, task.directive.id.clone()))) {
        decorated.entry(ty).or_default().push(task);
    }
    if decorated.is_empty() {
        return Vec::new();
    }
    let is_users = |global: &Value| global.linkage() != crate::ir::Linkage::LLVMPrivateLinkage;
    let code = module.instructions();
    let mut tasks = Vec::new();
    for address in module.variables().into_iter().filter(is_users).chain(code) {
        let field = pointer::field(address).filter(|_| pointer::capture(address).is_none());
        let ty = field.and_then(|(owner, index)| owner.field(index)).or_else(|| pointer::object_type(address));
        let Some(directives) = ty.and_then(|ty| decorated.get(&ty.innermost())) else { continue };
        let (kind, subject) = match field {
            Some(_) => (catalog::Subject::Field, IrSubject::Field(Object::at(address))),
            None if address.is_instruction() && is_passed(address) => {
                (catalog::Subject::Parameter, IrSubject::Variable(Object::at(address)))
            }
            None => (catalog::Subject::Variable, IrSubject::Variable(Object::at(address))),
        };
        // The rewriter finds the parameters that are to get attributes.
        let reaches = |task: &&Task| match task.operation() {
            Some(operation) => {
                operation.reaches_from_type(kind) && !matches!(operation, catalog::Operation::Attribute(..))
            }
            None => kind != catalog::Subject::Parameter,
        };
        tasks.extend(directives.iter().filter(reaches).map(|task| Task {
            subject: subject.clone(),
            from_type: true,
            ..task.clone()
        }));
    }
    tasks
}
