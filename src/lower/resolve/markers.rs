//! Moves the directives of a marker to the loop, function or object at each of its calls, through decorators.

use super::pseudo::{NO_ARGUMENT, NO_BODY, Signature, by_function, refuse_escapes};
use crate::catalog::{Marker, Operation};
use crate::ir::sweep::Sweep;
use crate::ir::{Builder, Opcode, Value, fold, pointer};
use crate::lower::Outcome;
use crate::lower::analysis::Analysis;
use crate::lower::argument::{self, Argument};
use crate::lower::ledger::Ledger;
use crate::lower::read::Mark;
use crate::lower::task::{IrSubject, Object, Task};
use crate::lower::written::mangling::is_call_operator;
use indexmap::IndexMap;
use std::collections::HashSet;

/// How many calls of decorators one call of a marker may act at.
const MAX_SITES: usize = 100_000;

struct Marking<'a, 'm, 'c> {
    task: &'a Task<'c>,
    marker: Marker,
    others: &'a [Task<'c>],
    signature: &'a Signature<'m, 'c>,
    decorators: &'a HashSet<Value<'c>>,
}

/// A call at which a marker acts.
#[derive(Clone)]
struct Visit<'c> {
    call: Value<'c>,
    /// The marker's arguments as this function knows them.
    arguments: Vec<Option<Value<'c>>>,
    /// The functions that it has come out of.
    path: Vec<Value<'c>>,
}

/// By function: the directive that makes a marker of it, which kind, and its other directives.
type Markers<'c> = IndexMap<Value<'c>, (Task<'c>, Marker, Vec<Task<'c>>)>;

/// Reads the `umlaut::marker::…` directives. Gives the markers and the decorators.
fn declarations<'c>(tasks: Vec<Task<'c>>, ledger: &mut Ledger<'c>) -> (Markers<'c>, HashSet<Value<'c>>) {
    let (mut markers, mut decorators) = (Markers::new(), HashSet::new());
    for task in tasks {
        let (&IrSubject::Function(function), Some(spec)) = (&task.subject, task.spec) else { continue };
        let Operation::Marker(marker) = spec.operation else { continue };
        if let Err(why) = argument::check(spec, &task.arguments) {
            ledger.refuse(&task, why);
        } else if marker == Marker::Decorator && function.is_declaration() {
            ledger.miss(&task, "the function's body is not in this unit");
        } else if marker == Marker::Decorator {
            decorators.insert(function);
        } else if let Some((first, kind, _)) = markers.get(&function)
            && (*kind != marker || first.arguments != task.arguments)
        {
            ledger.refuse(&task, format!("contradicts '{}'", first.directive.text));
        } else {
            markers.insert(function, (task, marker, Vec::new()));
        }
    }
    (markers, decorators)
}

/// Gives the tasks without those of markers, and with what their calls bring.
pub fn expand<'c>(
    analysis: &mut Analysis<'_, 'c>,
    tasks: Vec<Task<'c>>,
    marks: &[Mark<'c>],
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
) -> Vec<Task<'c>> {
    let (own, tasks): (Vec<_>, Vec<_>) =
        tasks.into_iter().partition(|task| matches!(task.operation(), Some(Operation::Marker(_))));
    let (mut markers, decorators) = declarations(own, ledger);
    analysis.pseudo_intrinsics.extend(markers.keys());
    let mut kept = Vec::new();
    for task in tasks {
        let is_for_calls = task.is_for_calls();
        match (task.home.and_then(|function| markers.get_mut(&function)), &task.subject) {
            (Some((.., others)), IrSubject::Function(_) | IrSubject::Module) if is_for_calls => others.push(task),
            (Some(_), IrSubject::Parameter { .. }) if !task.from_type => {
                ledger.miss(&task, "a marker's parameters vanish with it")
            }
            (Some(_), _) if is_for_calls => {}
            _ => kept.push(task),
        }
    }
    let marks = if markers.is_empty() { IndexMap::new() } else { by_function(marks) };
    analysis.vanishing.extend(markers.keys().flat_map(|&function| pointer::calls(function)));
    for (&function, (task, marker, others)) in &markers {
        refuse_escapes(ledger, task, function);
        sweep.offer(function);
        let signature = marks.get(&function).and_then(|marks| Signature::read(marks));
        let Some(signature) = ledger.settle(task, signature.ok_or(NO_BODY.into())) else { continue };
        let marking = Marking { task, marker: *marker, others, signature: &signature, decorators: &decorators };
        let places: Vec<_> =
            signature.parameters.iter().map(|(mark, _)| analysis.parameter_index(mark.call?).ok()).collect();
        for call in pointer::calls(function) {
            if analysis.pseudo_intrinsics.contains(&call.function()) {
                continue;
            }
            let given = call.arguments();
            let fixed = places.iter().map(|place| given.get((*place)? as usize).copied());
            let arguments = fixed.chain(given.iter().skip(function.parameters().len()).copied().map(Some)).collect();
            Follower { analysis, ledger }.follow(&marking, Visit { call, arguments, path: Vec::new() }, &mut kept);
        }
    }
    kept
}

/// Takes a marker from its call to where it acts.
struct Follower<'a, 'm, 'c> {
    analysis: &'a mut Analysis<'m, 'c>,
    ledger: &'a mut Ledger<'c>,
}

impl<'c> Follower<'_, '_, 'c> {
    /// Climbs out of decorators, and out of the lambdas that only they call.
    fn follow(&mut self, marking: &Marking<'_, '_, 'c>, first: Visit<'c>, tasks: &mut Vec<Task<'c>>) {
        let (mut pending, mut visited) = (vec![first], 0);
        while let Some(mut visit) = pending.pop() {
            for argument in visit.arguments.iter_mut().flatten() {
                *argument = fold::constant(self.analysis.module, *argument);
            }
            let function = visit.call.function();
            let is_decorated = || {
                let calls = pointer::calls(function);
                is_call_operator(&function.name())
                    && !calls.is_empty()
                    && calls.iter().all(|call| marking.decorators.contains(&call.function()))
            };
            let object =
                marking.task.arguments.first().and_then(|index| *visit.arguments.get(index.integer()? as usize)?);
            let is_decorator = marking.decorators.contains(&function);
            let climbs = match marking.marker {
                Marker::Loop | Marker::Scope => {
                    self.analysis.flow(function).loop_around(visit.call).is_none() && (is_decorator || is_decorated())
                }
                Marker::Argument => {
                    is_decorator && object.is_some_and(|object| self.trace(object, &mut Vec::new()).is_argument())
                }
                _ => is_decorator || (!visit.path.is_empty() && is_decorated()),
            };
            if !climbs {
                let outcome = self.act(marking, &visit, object, tasks);
                self.ledger.settle(&marking.task.at_call(visit.call), outcome);
                continue;
            }
            let (calls, escapes) = pointer::calls_and_escapes(function);
            visited += calls.len();
            if visited > MAX_SITES {
                let why = format!("acts through decorators at more than the limit of {MAX_SITES} calls");
                return self.ledger.refuse(&marking.task.at_call(visit.call), why);
            }
            for user in escapes {
                let why = "is inside a decorator whose address is taken, so it cannot act at each call";
                self.ledger.refuse(&marking.task.at_call(user), why);
            }
            let path = [&visit.path[..], &[function]].concat();
            for call in calls.into_iter().rev().filter(|call| !path.contains(&call.function())) {
                let arguments = visit.arguments.iter().map(|argument| self.rebuild((*argument)?, call, 0)).collect();
                pending.push(Visit { call, arguments, path: path.clone() });
            }
        }
    }

    /// A value of a decorator as its caller would compute it before `call`.
    fn rebuild(&mut self, value: Value<'c>, call: Value<'c>, depth: usize) -> Option<Value<'c>> {
        use Opcode::*;
        if let Some(index) = value.parameter_index() {
            return call.arguments().get(index as usize).map(|&given| fold::constant(self.analysis.module, given));
        }
        let Some(opcode) = value.opcode().filter(|_| !value.is_constant()) else { return Some(value) };
        let mut again = |value| (depth < 64).then(|| self.rebuild(value, call, depth + 1)).flatten();
        let builder = Builder::before(call);
        let made = match opcode {
            LLVMLoad => {
                return again(pointer::sole_value(pointer::plain(value.operand(0)))?)
                    .filter(|one| one.ty() == value.ty());
            }
            LLVMCall if value.calls("llvm.ptr.annotation.") => return again(value.operand(0)),
            LLVMGetElementPtr if value.operands()[1..].iter().all(|index| index.is_null()) => {
                return again(value.operand(0));
            }
            LLVMGetElementPtr => {
                let operands: Vec<_> = value.operands().into_iter().map(again).collect::<Option<_>>()?;
                builder.gep(value.source_type(), operands[0], &operands[1..])
            }
            LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMAnd | LLVMOr | LLVMXor | LLVMLShr | LLVMAShr | LLVMUDiv
            | LLVMSDiv | LLVMExtractValue => {
                // A sanitizer does signed arithmetic by intrinsics.
                let checked = [("llvm.sadd.", LLVMAdd), ("llvm.ssub.", LLVMSub), ("llvm.smul.", LLVMMul)];
                let (sum, opcode) = match opcode {
                    LLVMExtractValue => {
                        (value.operand(0), checked.into_iter().find(|one| value.operand(0).calls(one.0))?.1)
                    }
                    _ => (value, opcode),
                };
                let [left, right] = [0, 1].map(|index| again(sum.operand(index)).filter(|one| one.is_constant()));
                return Some(builder.binary(opcode, left?, right?)).filter(|result| result.ty() == value.ty());
            }
            _ if value.is_cast() => builder.cast(opcode, again(value.operand(0))?, value.ty()),
            _ => return None,
        };
        self.analysis.vanishing.extend(Some(made).filter(|made| made.is_instruction()));
        Some(made)
    }

    /// What a pointer is computed from, through locals that are set once and through captures. Notes each pointer on
    /// the way.
    fn trace(&mut self, mut pointer: Value<'c>, path: &mut Vec<Value<'c>>) -> Value<'c> {
        loop {
            path.extend(pointer::path(pointer));
            let base = pointer::base(pointer);
            match self.analysis.sole_value(base) {
                Some(earlier) if !path.contains(&earlier) => pointer = earlier,
                _ => return base,
            }
        }
    }

    fn pointed_to(&mut self, pointer: Value<'c>) -> Outcome<IrSubject<'c>> {
        let mut path = Vec::new();
        let base = self.trace(pointer, &mut path);
        let is_object = pointer::object_type(base).is_some();
        // A struct with one member is that member.
        let is_member = |gep: &Value<'c>| {
            let has_siblings = pointer::field(*gep).is_some_and(|(owner, _)| !is_object || owner.fields().len() > 1);
            gep.is_instruction() && has_siblings && !self.analysis.vanishing.contains(gep)
        };
        Ok(match (path.into_iter().find(is_member), base.parameter_index()) {
            (Some(member), _) => IrSubject::Field(Object::at(member)),
            _ if is_object => IrSubject::Variable(Object::at(base)),
            (_, Some(index)) => {
                let slot = base
                    .each_user()
                    .find(|user| user.is(Opcode::LLVMStore))
                    .map(|store| pointer::plain(store.operand(1)));
                let slot = slot.map(|slot| Object { reference: true, ..Object::at(slot) });
                IrSubject::Parameter { function: base.function(), index: Ok(index), slot }
            }
            _ => return Err("cannot tell which object the argument of this call points to".into()),
        })
    }

    fn act(
        &mut self,
        marking: &Marking<'_, '_, 'c>,
        visit: &Visit<'c>,
        object: Option<Value<'c>>,
        tasks: &mut Vec<Task<'c>>,
    ) -> Outcome {
        let function = visit.call.function();
        let subject = match marking.marker {
            Marker::Loop => {
                let index = self.analysis.flow(function).loop_around(visit.call);
                Ok(IrSubject::Loop(
                    function,
                    index.ok_or("marks the loop around a call, and this call is outside any loop")?,
                ))
            }
            Marker::Scope => {
                let index = self.analysis.flow(function).loop_around(visit.call);
                Ok(index.map_or(IrSubject::Function(function), |index| IrSubject::Loop(function, index)))
            }
            Marker::Argument => self.pointed_to(
                object
                    .filter(|object| object.ty().is_pointer())
                    .ok_or("needs a pointer for that argument of this call")?,
            ),
            _ => Ok(IrSubject::Function(function)),
        };
        let is_loop = matches!(subject, Ok(IrSubject::Loop(..)));
        let fits =
            |operation: Operation| operation.is_standalone() || (operation == Operation::LoopProperty) == is_loop;
        let is_due = |other: &&Task| marking.marker != Marker::Scope || other.operation().is_none_or(fits);
        for other in marking.others.iter().filter(is_due) {
            let other = other.at_call(visit.call);
            let mut of_call = |index: usize| {
                let value =
                    visit.arguments.get(index).ok_or(NO_ARGUMENT)?.ok_or("needs a constant argument in this call")?;
                Ok(marking.signature.constant(index, value))
            };
            let Some(arguments) = self.ledger.settle(&other, Argument::fill(&other.arguments, &mut of_call)) else {
                continue;
            };
            let subject = match other.operation() {
                // A bundle needs a call to stand on, and this one does nothing.
                Some(Operation::Bundle) if marking.marker == Marker::Argument => {
                    let call =
                        Builder::before(visit.call).call(self.analysis.module.intrinsic("llvm.sideeffect", &[]), &[]);
                    IrSubject::Expansion { code: [call].into(), operand: None }
                }
                Some(operation) if operation.is_standalone() => IrSubject::Module,
                _ => subject.clone()?,
            };
            tasks.push(Task { arguments, subject, ..other });
        }
        Ok(())
    }
}
