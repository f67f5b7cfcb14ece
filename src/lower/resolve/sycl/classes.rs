//! The classes that SYCL's directives stand on, by their nodes of debug information.

use crate::carrier::{SYCL_CONSTRUCTOR, SYCL_KEY};
use crate::catalog::{Operation, SyclRole};
use crate::ir::debug::{DebugNode, TypeForm};
use crate::ir::{Module, Value};
use crate::lower::argument::Argument;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Object, Task};
use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct Class<'c> {
    /// Its `umlaut::sycl::type`, or else empty.
    pub role: String,
    /// Of a special class: the function that gives a new object of it.
    pub constructor: Option<Value<'c>>,
    pub init: Option<Value<'c>>,
    pub finalize: Option<Value<'c>>,
}

#[derive(Default)]
pub struct Classes<'c>(HashMap<DebugNode<'c>, Class<'c>>);

impl<'c> Classes<'c> {
    /// Takes the tasks that are in the classes' static members. Those for global variables go back, with their subjects.
    pub fn take(module: &Module<'c>, tasks: &mut Vec<Task<'c>>, ledger: &mut Ledger<'c>) -> Self {
        let key_of = |task: &Task<'c>| match task.subject {
            IrSubject::Function(function) if function.name().contains(SYCL_KEY) => Some(function),
            _ => None,
        };
        let own: Vec<_> = tasks.extract_if(.., |task| key_of(task).is_some()).collect();
        let mut classes = Self::default();
        if own.is_empty() {
            return classes;
        }
        let mut globals = HashMap::<_, Vec<_>>::new();
        for variable in module.variables() {
            globals.entry(variable.debug_type().map(element)).or_default().push(variable);
        }
        for task in own {
            let key = key_of(&task).expect("it was taken for having one");
            let Some((node, _)) = key.debug_method() else {
                ledger.refuse(&task, "needs debug information for its class; remove 'nodebug'");
                continue;
            };
            let class = classes.0.entry(node).or_default();
            match task.operation() {
                Some(Operation::Sycl(SyclRole::SpecialClass)) => {}
                Some(Operation::Sycl(_)) if task.directive.clause.is_default && !class.role.is_empty() => {}
                Some(Operation::Sycl(_)) => {
                    class.role = task.arguments.first().map(Argument::string).unwrap_or_default()
                }
                _ => tasks.extend(globals.get(&Some(node)).into_iter().flatten().map(|&variable| Task {
                    subject: IrSubject::Variable(Object::at(variable)),
                    from_type: true,
                    ..task.clone()
                })),
            }
        }
        module.release(|global| global.name().contains(SYCL_KEY));
        for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
            let Some((node, name)) = function.debug_method() else { continue };
            match (classes.0.get_mut(&node), &*name) {
                (Some(class), name) if name.starts_with(SYCL_CONSTRUCTOR) => class.constructor = Some(function),
                (Some(class), "__init") => class.init = Some(function),
                (Some(class), "__finalize") => class.finalize = Some(function),
                _ => {}
            }
        }
        classes
    }

    pub fn role(&self, ty: DebugNode<'c>) -> &str {
        self.0.get(&ty.plain()).map_or("", |class| &class.role)
    }

    pub fn special(&self, ty: DebugNode<'c>) -> Option<&Class<'c>> {
        self.0.get(&ty.plain()).filter(|class| class.constructor.is_some())
    }

    /// Whether a type is a special class, or has one among its elements, members or bases.
    pub fn holds_special(&self, ty: DebugNode<'c>) -> bool {
        let ty = element(ty);
        let in_member = |member: DebugNode<'c>| member.base().is_some_and(|ty| self.holds_special(ty));
        self.special(ty).is_some() || ty.members().unwrap_or_default().into_iter().any(in_member)
    }
}

/// A plain type, or the elements of it if it is an array.
pub fn element(ty: DebugNode) -> DebugNode {
    match (ty.plain(), ty.plain().base()) {
        (array, Some(inner)) if array.form() == TypeForm::Array => element(inner),
        (plain, _) => plain,
    }
}
