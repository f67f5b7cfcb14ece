//! Pointers of a decorated type that are no objects.
//!
//! ```cpp
//! *bank();  ((Near)0x1000)[2];  *(first ? a : b);
//! ```

use crate::catalog::Operation;
use crate::ir::{Opcode, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Object, Task};
use indexmap::{IndexMap, IndexSet};

fn on_value<'c>(task: &Task<'c>, value: Value<'c>) -> Task<'c> {
    Task { subject: IrSubject::Field(Object { is_value: true, ..Object::at(value) }), ..task.clone() }
}

pub fn find<'c>(analysis: &Analysis<'_, 'c>, tasks: &mut Vec<Task<'c>>, ledger: &mut Ledger<'c>) {
    let mut found = Vec::new();
    tasks.retain(|task| {
        let is_pointee = matches!(task.operation(), Some(Operation::PointeeMetadata(_)));
        match &task.subject {
            IrSubject::Function(function) if is_pointee || task.operation() == Some(Operation::Inlined) => {
                if is_pointee && !function.value_type().result().is_pointer() {
                    ledger.miss(task, "the function returns no pointer");
                }
                let calls = analysis.calls(*function);
                let copies = calls.iter().filter(|call| call.ty().is_pointer()).map(|&call| on_value(task, call));
                found.extend(copies.map(|copy| Task { is_copy: !is_pointee, ..copy }));
                !is_pointee && !task.from_type
            }
            // The rewriter adds an annotated 0 to a cast.
            IrSubject::Field(object) if object.address.calls("llvm.annotation.") => {
                let sum = pointer::with_users([object.address]).into_iter().find(|one| one.ty().is_pointer());
                found.extend(sum.map(|sum| on_value(task, sum)));
                false
            }
            _ => true,
        }
    });
    tasks.append(&mut found);
    let choices = choices(analysis, tasks);
    tasks.extend(choices);
}

/// Each `?:` between objects or pointers that all have one directive.
fn choices<'c>(analysis: &Analysis<'_, 'c>, tasks: &[Task<'c>]) -> Vec<Task<'c>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for task in
        tasks.iter().filter(|task| matches!(task.operation(), Some(Operation::PointeeMetadata(_) | Operation::Inlined)))
    {
        let Some(object) = task.subject.object() else { continue };
        let alike = groups.entry(&task.directive.text).or_default();
        match alike.iter().position(|(first, _): &(&Task, Vec<_>)| first.arguments == task.arguments) {
            Some(index) => alike[index].1.push(object),
            None => alike.push((task, vec![object])),
        }
    }
    let mut found = Vec::new();
    for (task, objects) in groups.into_values().flatten() {
        let is_choice = |one: &Value| one.is(Opcode::LLVMPHI) || one.is(Opcode::LLVMSelect);
        // In C++ the choice between two variables is one between their addresses.
        let addresses =
            objects.iter().filter(|object| !object.is_value && !object.reference).map(|object| object.address);
        let places: Vec<_> = pointer::derived(addresses).into_iter().filter(is_choice).map(Object::at).collect();
        let pointers: IndexSet<_> =
            objects.into_iter().chain(&places).flat_map(|object| analysis.pointers(object)).collect();
        let task = &Task { is_copy: true, ..task.clone() };
        found.extend(pointer::derived(pointers).into_iter().filter(is_choice).map(|choice| on_value(task, choice)));
        found.extend(places.into_iter().map(|place| Task { subject: IrSubject::Field(place), ..task.clone() }));
    }
    found
}
