//! Takes a marker from its call out through decorators and helpers, to the calls at which it acts.

use crate::catalog::Marker;
use crate::ir::{Builder, Linkage, Opcode, Slot, Value, fold, pointer};
use crate::lower::Outcome;
use crate::lower::analysis::Analysis;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Object, Task};
use crate::lower::written::mangling::{is_call_operator, is_destructor, is_structor};
use std::collections::HashSet;

/// How many calls of decorators one call of a marker may act at.
const MAX_SITES: usize = 100_000;
/// How deep a value is followed through the expressions and the accessors that compute it.
const MAX_DEPTH: usize = 64;

/// What decides how far a marker goes.
pub struct Climb<'a, 'c> {
    pub task: &'a Task<'c>,
    pub marker: Marker,
    /// For [`Marker::Argument`], the index of that.
    pub object: Option<usize>,
    pub decorators: &'a HashSet<Value<'c>>,
    /// If it goes through helpers, the functions that hold a marker which does.
    pub hosts: Option<&'a HashSet<Value<'c>>>,
}

/// A call at which a marker acts.
#[derive(Clone)]
pub struct Visit<'c> {
    pub call: Value<'c>,
    /// The marker's arguments as this function knows them.
    pub arguments: Vec<Option<Value<'c>>>,
    /// The functions that it has come out of.
    pub path: Vec<Value<'c>>,
}

pub struct Climber<'a, 'm, 'c> {
    pub analysis: &'a mut Analysis<'m, 'c>,
    pub ledger: &'a mut Ledger<'c>,
}

impl<'c> Climber<'_, '_, 'c> {
    /// Climbs out of decorators, and out of the lambdas that only they call.
    pub fn sites(&mut self, climb: &Climb<'_, 'c>, first: Visit<'c>) -> Vec<Visit<'c>> {
        let (mut pending, mut sites, mut visited) = (vec![first], Vec::new(), 0);
        while let Some(mut visit) = pending.pop() {
            for argument in visit.arguments.iter_mut().flatten() {
                *argument = fold::constant(self.analysis.module, *argument);
            }
            if let Some(object) =
                climb.hosts.and(climb.object).and_then(|index| visit.arguments.get_mut(index)?.as_mut())
            {
                *object = self.through_accessor(*object, 0).unwrap_or(*object);
            }
            if !self.climbs(climb, &visit) {
                sites.push(visit);
                continue;
            }
            let function = visit.call.function();
            let (calls, escapes) = pointer::calls_and_escapes(function);
            visited += calls.len();
            if visited > MAX_SITES {
                let why = format!("acts through decorators at more than the limit of {MAX_SITES} calls");
                self.ledger.refuse(&climb.task.at_call(visit.call), why);
                return Vec::new();
            }
            for user in escapes {
                let why = "is inside a decorator whose address is taken, so it cannot act at each call";
                self.ledger.refuse(&climb.task.at_call(user), why);
            }
            let path = [&visit.path[..], &[function]].concat();
            for call in calls.into_iter().rev().filter(|call| !path.contains(&call.function())) {
                let arguments = visit.arguments.iter().map(|argument| self.rebuild((*argument)?, call, 0)).collect();
                pending.push(Visit { call, arguments, path: path.clone() });
            }
        }
        sites
    }

    fn climbs(&mut self, climb: &Climb<'_, 'c>, visit: &Visit<'c>) -> bool {
        let function = visit.call.function();
        let is_decorator = |function: Value<'c>, is_first: bool| {
            climb.decorators.contains(&function) || climb.hosts.is_some() && self.is_helper(function, is_first)
        };
        let runs_lambdas = |caller: Value<'c>| {
            let is_host = climb.hosts.is_some_and(|hosts| hosts.contains(&caller));
            climb.decorators.contains(&caller) || is_host && self.is_helper(caller, true)
        };
        let is_decorated = || {
            let calls = pointer::calls(function);
            is_call_operator(&function.name())
                && !calls.is_empty()
                && calls.iter().all(|call| runs_lambdas(call.function()))
        };
        let is_decorator = is_decorator(function, visit.path.is_empty());
        match climb.marker {
            Marker::Loop | Marker::Scope => {
                self.analysis.flow(function).loop_around(visit.call).is_none() && (is_decorator || is_decorated())
            }
            Marker::Argument => {
                let object = climb.object.and_then(|index| *visit.arguments.get(index)?);
                is_decorator && object.is_some_and(|object| self.trace(object, &mut Vec::new()).is_argument())
            }
            _ => is_decorator || (!visit.path.is_empty() && is_decorated()),
        }
    }

    /// Whether a function is one that a fork would rely on inlining for. `holds_marker` says whether it calls the marker itself.
    fn is_helper(&self, function: Value<'c>, holds_marker: bool) -> bool {
        let (calls, escapes) = pointer::calls_and_escapes(function);
        let is_constructor = is_structor(&function.name()) && !is_destructor(&function.name());
        // Callers in other units would go without the hint.
        let is_ours = function.linkage() != Linkage::LLVMExternalLinkage;
        let is_inlined = function.attribute(Slot::Function, "alwaysinline").is_some();
        !calls.is_empty()
            && escapes.is_empty()
            && is_ours
            && (is_constructor || is_inlined || holds_marker && self.only_runs_its_argument(function))
    }

    /// Whether all that a function does beside its markers is to call one function or function object that it is given.
    fn only_runs_its_argument(&self, function: Value<'c>) -> bool {
        let flow = self.analysis.flow(function);
        let is_work = |call: &Value<'c>| {
            call.is_call()
                && !call.calls("llvm.")
                && !self.analysis.vanishing.contains(call)
                && flow.is_written(call.block())
        };
        let mut calls = function.instructions().into_iter().filter(is_work);
        let (Some(call), None, true) = (calls.next(), calls.next(), flow.loops.is_empty()) else { return false };
        let callable = match call.is_indirect_call() {
            true => Some(call.callee()),
            false => call.arguments().first().copied().filter(|_| is_call_operator(&call.callee().name())),
        };
        // The ABI may pass a closure in pieces, which are then stored to a slot, or not at all if it is empty.
        let is_received = |store: &Value<'c>| !store.is(Opcode::LLVMStore) || store.operand(0).is_argument();
        callable.map(|callable| self.trace(callable, &mut Vec::new())).is_some_and(|base| {
            let is_own_lambda =
                call.callee().name().starts_with(&format!("_ZZ{}", function.name().trim_start_matches("_Z")));
            base.is_argument()
                || base.is(Opcode::LLVMAlloca) && !is_own_lambda && pointer::accesses([base]).iter().all(is_received)
        })
    }

    /// The address that a call such as `(*this)[0]` gives, as its caller would compute it.
    fn through_accessor(&mut self, address: Value<'c>, depth: usize) -> Option<Value<'c>> {
        let call = Some(pointer::plain(address))
            .filter(|call| call.is_instruction() && call.is_call() && fold::can_inline(*call))?;
        let [body] = call.callee().blocks()[..] else { return None };
        let result = Some(body.terminator()).filter(|last| last.is(Opcode::LLVMRet) && depth < MAX_DEPTH)?.operand(0);
        let result = self.through_accessor(result, depth + 1).unwrap_or(result);
        self.rebuild(result, call, 0)
    }

    /// A value of a decorator as its caller would compute it before `call`.
    fn rebuild(&mut self, value: Value<'c>, call: Value<'c>, depth: usize) -> Option<Value<'c>> {
        use Opcode::*;
        if let Some(index) = value.parameter_index() {
            return call.arguments().get(index as usize).map(|&given| fold::constant(self.analysis.module, given));
        }
        let Some(opcode) = value.opcode().filter(|_| !value.is_constant()) else { return Some(value) };
        let mut again = |value| (depth < MAX_DEPTH).then(|| self.rebuild(value, call, depth + 1)).flatten();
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
    fn trace(&self, mut pointer: Value<'c>, path: &mut Vec<Value<'c>>) -> Value<'c> {
        loop {
            path.extend(pointer::path(pointer));
            let base = pointer::base(pointer);
            match self.analysis.sole_value(base) {
                Some(earlier) if !path.contains(&earlier) => pointer = earlier,
                _ => return base,
            }
        }
    }

    /// The object that a pointer points to.
    pub fn pointed_to(&self, pointer: Value<'c>) -> Outcome<IrSubject<'c>> {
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
}
