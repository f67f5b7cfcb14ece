//! Which directives reach into inline functions. [`crate::lower::inlined`] takes them there, later.

use crate::catalog::{Operation, Position};
use crate::ir::{Opcode, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::{Ledger, REMEDY};
use crate::lower::task::{IrSubject, Task};
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};

/// What is left to the stage for inline functions.
#[derive(Default)]
pub struct Followed<'c> {
    /// The directives that follow the calls of their regions.
    pub code: Vec<Task<'c>>,
    /// Those that follow the address of their object, or the pointer that it holds.
    pub objects: Vec<Task<'c>>,
    /// Each `restrict(per_object)`.
    pub views: Vec<Task<'c>>,
    /// Each `restrict` for the pointer in a parameter, with a load of that.
    pub members: Vec<(Task<'c>, Value<'c>)>,
    /// The functions in which a directive says `false`.
    pub closed: Vec<Value<'c>>,
}

/// Whether `umlaut::region::inlined` would give a directive more to cover. A promise or an alias scope on a call speaks of
/// all that the callee does already.
pub fn can_follow(task: &Task) -> bool {
    match (task.operation(), &task.subject) {
        (_, IrSubject::Loop(..) | IrSubject::Expansion { .. } | IrSubject::Module) => false,
        (Some(Operation::Attribute(Position::Function, _)), IrSubject::Function(_)) => false,
        (Some(Operation::Attribute(Position::Function | Position::Call, _)), _) => {
            task.switch() == Some(false) || !task.spec.is_some_and(|spec| spec.is_promise())
        }
        (Some(Operation::Metadata(_)), subject) if subject.object().is_none() => {
            !matches!(task.known_name(), "alias.scope" | "noalias")
        }
        (operation, _) => operation
            .is_some_and(|operation| operation.takes_region() || matches!(operation, Operation::PointeeMetadata(_))),
    }
}

/// Takes out each `umlaut::region::inlined`, and notes it in the directives beside it. A type's is only for the type's.
pub fn widen<'c>(ledger: &mut Ledger<'c>, tasks: &mut Vec<Task<'c>>) {
    let widening: Vec<_> = tasks.extract_if(.., |task| task.operation() == Some(Operation::Inlined)).collect();
    let mut subjects = HashMap::new();
    for task in widening.iter().filter(|task| task.switch() != Some(false)) {
        *subjects.entry(task.subject.identity()).or_insert(false) |= !task.from_type;
    }
    let mut widened = HashSet::new();
    for task in tasks.iter_mut().filter(|_| !subjects.is_empty()) {
        let identity = task.subject.identity();
        let is_beside = subjects.get(&identity).is_some_and(|&is_own| is_own || task.from_type);
        task.follows = is_beside && can_follow(task);
        widened.extend((task.follows || is_beside && task.is_per_object()).then_some(identity));
    }
    for task in &widening {
        match widened.contains(&task.subject.identity()) {
            true => ledger.consume(task),
            false if task.is_copy => {}
            false => ledger.miss(task, "no directive beside it has a region that it could widen"),
        }
    }
}

impl<'c> Followed<'c> {
    /// Notes a directive that has been applied to its own subject.
    pub fn add(&mut self, task: &Task<'c>) {
        let is_removal = task.switch() == Some(false);
        self.closed.extend(
            task.subject.function().filter(|_| is_removal && task.operation().is_some_and(Operation::takes_region)),
        );
        if !task.follows {
            return;
        }
        let is_pointee = matches!(task.operation(), Some(Operation::PointeeMetadata(_)));
        if task.subject.object().is_some()
            && !is_removal
            && (is_pointee || matches!(task.operation(), Some(Operation::Metadata(_))))
        {
            self.objects.push(task.clone());
        }
        if !is_pointee {
            self.code.push(task.clone());
        }
    }
}

/// Warns of a field, or a use of a type, whose pointer is only handed to inline functions or returned by them.
///
/// ```cpp
/// struct stream { [[umlaut::streaming]] int *p; int &operator[](int i) { return p[i]; } };
/// ```
pub fn warn_of_accessors<'c>(analysis: &Analysis<'_, 'c>, ledger: &mut Ledger<'c>, tasks: &[Task<'c>]) {
    let mut by_place: IndexMap<_, Vec<_>> = IndexMap::new();
    for task in
        tasks.iter().filter(|task| matches!(task.operation(), Some(Operation::PointeeMetadata(_))) && !task.follows)
    {
        if let Some(object) =
            task.subject.object().filter(|_| task.from_type || matches!(task.subject, IrSubject::Field(_)))
        {
            by_place.entry((&task.directive.id, &task.origin.location)).or_default().push((task, object));
        }
    }
    for own in by_place.into_values() {
        let pointers: Vec<_> = own.iter().flat_map(|(_, object)| analysis.pointers(object)).collect();
        let is_accessor = |user: Value| match user.is(Opcode::LLVMRet) {
            true => pointer::is_inline(user.function()),
            false => pointer::inline_callee(user).is_some(),
        };
        if pointer::accesses(pointers.iter().copied()).is_empty()
            && analysis.escapes(pointers).into_iter().any(|(user, _)| is_accessor(user))
        {
            ledger
                .inert(own[0].0, &format!("does nothing, as each access is in or behind an inline function; {REMEDY}"));
        }
    }
}
