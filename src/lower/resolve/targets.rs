//! Gives the directives that follow an `on` in a definition the subject that it names.

use super::climbing::{Climb, Climber, Visit};
use super::markers::{Declared, subject_at};
use crate::carrier::Target;
use crate::catalog::Marker;
use crate::ir::{Builder, Value, pointer};
use crate::lower::Outcome;
use crate::lower::argument::Argument;
use crate::lower::task::{Clause, IrSubject, Task};
use indexmap::IndexSet;
use std::collections::HashMap;

const NO_CODE: &str = "needs a place in the code of a function, and has none here";

/// The new calls of `llvm.sideeffect`: by function, use, number, element, and the call of a marker or the object.
type SideEffects<'c> = HashMap<(Value<'c>, String, u32, usize, Option<Value<'c>>), Value<'c>>;

pub fn redirect<'c>(
    climber: &mut Climber<'_, '_, 'c>,
    declared: &mut Declared<'c>,
    tasks: Vec<Task<'c>>,
) -> Vec<Task<'c>> {
    let climbs = |task: &&Task| matches!(task.directive.clause.target, Some(Target::Loop | Target::Caller));
    declared.hosts.extend(tasks.iter().filter(climbs).filter_map(|task| task.home));
    let (mut done, mut side_effects) = (Vec::new(), SideEffects::new());
    for task in tasks.into_iter().flat_map(in_each_user) {
        let subject = match &task.directive.clause.target {
            None => Ok(task.subject.clone()),
            Some(Target::Loop) => {
                done.extend(at_calls(climber, declared, &task, Marker::Loop));
                continue;
            }
            Some(Target::Caller) => {
                done.extend(at_calls(climber, declared, &task, Marker::Function));
                continue;
            }
            Some(Target::Function) => function_of(&task).map(IrSubject::Function),
            Some(Target::Object(_)) => object(climber, task.clause.object.as_ref().and_then(Argument::value)),
            Some(Target::SideEffect(number)) => side_effect(climber, &task, *number, &mut side_effects),
        };
        done.extend(climber.ledger.settle(&task, subject).map(|subject| Task { subject, ..task }));
    }
    done
}

/// A global has no place in the code, so a call for it is made in each function that uses it.
fn in_each_user(task: Task) -> Vec<Task> {
    let needs_call = matches!(task.directive.clause.target, Some(Target::SideEffect(_))) && task.clause.host.is_none();
    let Some(global) = task.subject.object().filter(|object| needs_call && object.address.is_global()) else {
        return vec![task];
    };
    let users =
        pointer::derived([global.address]).into_iter().flat_map(Value::users).filter(|user| user.is_instruction());
    let functions: IndexSet<_> = users.map(Value::function).collect();
    functions
        .into_iter()
        .map(|host| Task { clause: Clause { host: Some(host), ..task.clause.clone() }, ..task.clone() })
        .collect()
}

fn function_of<'c>(task: &Task<'c>) -> Outcome<Value<'c>> {
    let is_placed = task.clause.point.is_some() || !task.clause.is_at_call;
    task.clause.host.or(task.subject.function()).filter(|_| is_placed).ok_or(NO_CODE.into())
}

/// As a marker would that is called where the directive stands, in a function that is a decorator.
fn at_calls<'c>(
    climber: &mut Climber<'_, '_, 'c>,
    declared: &Declared<'c>,
    task: &Task<'c>,
    marker: Marker,
) -> Vec<Task<'c>> {
    let Some(function) = climber.ledger.settle(task, function_of(task)) else { return Vec::new() };
    let around = task.clause.point.and_then(|point| climber.analysis.flow(function).loop_around(point));
    match (&task.subject, around) {
        (IrSubject::Loop(..), _) if marker == Marker::Loop => return vec![task.clone()],
        (_, Some(index)) if marker == Marker::Loop => {
            return vec![Task { subject: IrSubject::Loop(function, index), ..task.clone() }];
        }
        _ => {}
    }
    let (calls, escapes) = pointer::calls_and_escapes(function);
    if calls.is_empty() || !escapes.is_empty() {
        climber.ledger.miss(task, "it acts at the direct calls of its function, and this unit has none");
    }
    let climb = Climb { task, marker, object: None, decorators: &declared.decorators, hosts: Some(&declared.hosts) };
    let mut tasks = Vec::new();
    for call in calls {
        for visit in climber.sites(&climb, Visit { call, arguments: Vec::new(), path: vec![function] }) {
            let (task, subject) = (task.at_call(visit.call), subject_at(climber, &climb, &visit));
            tasks.extend(climber.ledger.settle(&task, subject).map(|subject| Task { subject, ..task }));
        }
    }
    tasks
}

fn object<'c>(climber: &Climber<'_, '_, 'c>, value: Option<Value<'c>>) -> Outcome<IrSubject<'c>> {
    match (value, value.and_then(Value::parameter_index)) {
        (Some(pointer), _) if pointer.ty().is_pointer() => climber.pointed_to(pointer),
        (Some(scalar), Some(index)) => {
            Ok(IrSubject::Parameter { function: scalar.function(), index: Ok(index), slot: None })
        }
        _ => Err("needs an object after 'on'".into()),
    }
}

fn side_effect<'c>(
    climber: &Climber<'_, '_, 'c>,
    task: &Task<'c>,
    number: u32,
    known: &mut SideEffects<'c>,
) -> Outcome<IrSubject<'c>> {
    let function = Some(function_of(task)?).filter(|function| !function.is_declaration()).ok_or(NO_CODE)?;
    let point = task.clause.point.unwrap_or_else(|| climber.analysis.after_allocas(function));
    let usage = task.directive.clause.usage.as_str();
    let usage = if usage.is_empty() { &task.directive.id } else { usage };
    let object = task.subject.object().map(|object| object.address);
    let key = (function, usage.into(), number, task.clause.element, task.clause.is_at_call.then_some(point).or(object));
    let make = || Builder::before(point).call(climber.analysis.module.intrinsic("llvm.sideeffect", &[]), &[]);
    Ok(IrSubject::Expansion { code: [*known.entry(key).or_insert_with(make)].into(), operand: None })
}
