//! Moves the directives of a marker to the loop, function or object at each of its calls, through decorators.

use super::checks;
use super::climbing::{Climb, Climber, Visit};
use super::pseudo::{NO_BODY, Signature, arguments_of, by_function, refuse_escapes};
use crate::catalog::{Marker, Operation};
use crate::ir::sweep::Sweep;
use crate::ir::{Builder, Value, pointer};
use crate::lower::Outcome;
use crate::lower::analysis::Analysis;
use crate::lower::argument;
use crate::lower::ledger::Ledger;
use crate::lower::read::Mark;
use crate::lower::task::{IrSubject, Task};
use indexmap::IndexMap;
use std::collections::HashSet;

/// What the `umlaut::marker::…` directives say.
#[derive(Default)]
pub struct Declared<'c> {
    /// By function: the directive that makes a marker of it, which kind, and its other directives.
    markers: IndexMap<Value<'c>, (Task<'c>, Marker, Vec<Task<'c>>)>,
    pub decorators: HashSet<Value<'c>>,
    /// The markers that go through helpers.
    through_helpers: HashSet<Value<'c>>,
    /// The functions that call one of those.
    pub hosts: HashSet<Value<'c>>,
}

/// Takes the `umlaut::marker::…` directives out of the tasks, and reads them.
pub fn declarations<'c>(tasks: &mut Vec<Task<'c>>, ledger: &mut Ledger<'c>) -> Declared<'c> {
    let mut declared = Declared::default();
    for task in tasks.extract_if(.., |task| matches!(task.operation(), Some(Operation::Marker(_)))) {
        let (&IrSubject::Function(function), Some(spec)) = (&task.subject, task.spec) else { continue };
        let Operation::Marker(marker) = spec.operation else { continue };
        if let Err(why) = argument::check(spec, &task.arguments) {
            ledger.refuse(&task, why);
        } else if marker == Marker::Decorator && function.is_declaration() {
            ledger.miss(&task, "the function's body is not in this unit");
        } else if marker == Marker::Decorator {
            declared.decorators.insert(function);
        } else if marker == Marker::ThroughHelpers {
            declared.through_helpers.insert(function);
            declared.hosts.extend(pointer::calls(function).into_iter().map(Value::function));
        } else if let Some((first, kind, _)) = declared.markers.get(&function)
            && (*kind != marker || first.arguments != task.arguments)
        {
            ledger.refuse(&task, format!("contradicts '{}'", first.directive.text));
        } else {
            declared.markers.insert(function, (task, marker, Vec::new()));
        }
    }
    declared
}

/// Gives the tasks without those of markers, and with what their calls bring.
pub fn expand<'c>(
    analysis: &mut Analysis<'_, 'c>,
    declared: &mut Declared<'c>,
    tasks: Vec<Task<'c>>,
    marks: &[Mark<'c>],
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
) -> Vec<Task<'c>> {
    let Declared { markers, decorators, through_helpers, hosts } = declared;
    analysis.pseudo_intrinsics.extend(markers.keys());
    let mut kept = Vec::new();
    for task in tasks {
        let is_for_calls = task.is_for_calls();
        match (task.home.and_then(|function| markers.get_mut(&function)), &task.subject) {
            (Some((.., others)), IrSubject::Function(_) | IrSubject::Module) if is_for_calls => {
                // A definition goes on each declaration of a function that it names.
                if others.iter().all(|other| !other.repeats(&task)) {
                    others.push(task);
                }
            }
            (Some(_), IrSubject::Parameter { .. }) if !task.from_type => {
                ledger.miss(&task, "a marker's parameters vanish with it")
            }
            (Some(_), _) if is_for_calls => {}
            _ => kept.push(task),
        }
    }
    let marks = if markers.is_empty() { IndexMap::new() } else { by_function(marks) };
    analysis.vanishing.extend(markers.keys().flat_map(|&function| pointer::calls(function)));
    for (&function, (task, marker, others)) in &*markers {
        refuse_escapes(ledger, task, function);
        sweep.offer(function);
        let signature = marks.get(&function).and_then(|marks| Signature::read(marks));
        let Some(signature) = ledger.settle(task, signature.ok_or(NO_BODY.into())) else { continue };
        let object = task.arguments.first().and_then(|index| usize::try_from(index.integer()?).ok());
        let hosts = through_helpers.contains(&function).then_some(&*hosts);
        let climb = Climb { task, marker: *marker, object, decorators, hosts };
        let places = signature.places(analysis);
        for call in pointer::calls(function) {
            if analysis.pseudo_intrinsics.contains(&call.function()) {
                continue;
            }
            let arguments = arguments_of(call, &places);
            let mut climber = Climber { analysis, ledger };
            for visit in climber.sites(&climb, Visit { call, arguments, path: Vec::new() }) {
                let outcome = act(&mut climber, &climb, (others, &signature), &visit);
                kept.extend(climber.ledger.settle(&task.at_call(visit.call), outcome).into_iter().flatten());
            }
        }
    }
    kept
}

/// Runs the checks that name the arguments of an ordinary function at each of its direct calls. Gives the other tasks.
pub fn check_calls<'c>(
    analysis: &Analysis<'_, 'c>,
    mut tasks: Vec<Task<'c>>,
    marks: &[Mark<'c>],
    ledger: &mut Ledger<'c>,
) -> Vec<Task<'c>> {
    let is_for_calls = |task: &mut Task| {
        task.operation() == Some(Operation::Check)
            && task.directive.names_call()
            && !task.clause.is_at_call
            && task.home.is_some()
    };
    let mut by_home: IndexMap<_, Vec<_>> = IndexMap::new();
    tasks.extract_if(.., is_for_calls).for_each(|task| by_home.entry(task.home).or_default().push(task));
    let marks = if by_home.is_empty() { IndexMap::new() } else { by_function(marks) };
    for (function, own) in by_home.into_iter().filter_map(|(home, own)| Some((home?, own))) {
        let signature = marks.get(&function).and_then(|marks| Signature::read(marks));
        let places = signature.as_ref().map(|signature| signature.places(analysis)).unwrap_or_default();
        for call in pointer::calls(function) {
            let Some(signature) = &signature else {
                ledger.miss(&own[0].at_call(call), "its calls can be checked only in a unit that defines the function");
                continue;
            };
            let arguments = signature.constants(&arguments_of(call, &places));
            let at_call = own.iter().map(|check| Task { subject: IrSubject::Module, ..check.at_call(call) });
            let filled = at_call.filter_map(|check| ledger.settle(&check, check.with_call(&arguments))).collect();
            checks::at_call(analysis.module, ledger, filled);
        }
    }
    tasks
}

/// What a marker's directives land on at a call.
pub fn subject_at<'c>(
    climber: &Climber<'_, '_, 'c>,
    climb: &Climb<'_, 'c>,
    visit: &Visit<'c>,
) -> Outcome<IrSubject<'c>> {
    let function = visit.call.function();
    let around =
        || climber.analysis.flow(function).loop_around(visit.call).map(|index| IrSubject::Loop(function, index));
    match climb.marker {
        Marker::Loop => around().ok_or("marks the loop around a call, and this call is outside any loop".into()),
        Marker::Scope => Ok(around().unwrap_or(IrSubject::Function(function))),
        Marker::Argument => {
            let object =
                climb.object.and_then(|index| *visit.arguments.get(index)?).filter(|object| object.ty().is_pointer());
            climber.pointed_to(object.ok_or("needs a pointer for that argument of this call")?)
        }
        _ => Ok(IrSubject::Function(function)),
    }
}

/// The tasks that a marker's other directives become at a call.
fn act<'c>(
    climber: &mut Climber<'_, '_, 'c>,
    climb: &Climb<'_, 'c>,
    (others, signature): (&[Task<'c>], &Signature<'_, 'c>),
    visit: &Visit<'c>,
) -> Outcome<Vec<Task<'c>>> {
    let (module, subject) = (climber.analysis.module, subject_at(climber, climb, visit));
    let is_loop = matches!(subject, Ok(IrSubject::Loop(..)));
    let fits = |operation: Operation| operation.is_standalone() || (operation == Operation::LoopProperty) == is_loop;
    let is_due = |other: &&Task| {
        climb.marker != Marker::Scope || other.directive.clause.target.is_some() || other.operation().is_none_or(fits)
    };
    // A bundle needs a call to stand on, and one that does nothing is made for it.
    let needs_call = |task: &Task| {
        task.operation() == Some(Operation::Bundle)
            && climb.marker == Marker::Argument
            && task.directive.clause.target.is_none()
    };
    let arguments = signature.constants(&visit.arguments);
    let mut tasks = Vec::new();
    for other in others.iter().filter(is_due) {
        let needs_none = needs_call(other) || other.directive.clause.target.is_some();
        let subject = match other.operation() {
            Some(operation) if operation.is_standalone() => IrSubject::Module,
            _ if needs_none => subject.clone().unwrap_or(IrSubject::Module),
            _ => subject.clone()?,
        };
        let other = Task { subject, ..other.at_call(visit.call) };
        tasks.extend(climber.ledger.settle(&other, other.with_call(&arguments)));
    }
    let mut tasks = checks::at_call(module, climber.ledger, tasks).unwrap_or_default();
    for task in tasks.iter_mut().filter(|task| needs_call(task)) {
        let call = Builder::before(visit.call).call(module.intrinsic("llvm.sideeffect", &[]), &[]);
        task.subject = IrSubject::Expansion { code: [call].into(), operand: None };
    }
    Ok(tasks)
}
