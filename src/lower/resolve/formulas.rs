//! Computes the [formulas](crate::formula) of a task, now that its subject and its call are known.

use crate::formula::{Datum, Operator};
use crate::ir::{Builder, Module, Opcode, Type, Value, pointer};
use crate::lower::Outcome;
use crate::lower::argument::{Argument, LOST_OBJECT, NO_CALL};
use crate::lower::task::{IrSubject, Task};

struct Computer<'a, 'c> {
    module: &'a Module<'c>,
    task: &'a Task<'c>,
    /// Which element `umlaut::each` gives.
    element: usize,
}

/// The task once for each element of its `umlaut::each`, where its conditions hold, with plain values for arguments.
pub fn compute<'c>(module: &Module<'c>, mut task: Task<'c>) -> Outcome<Vec<Task<'c>>> {
    if task.clause.conditions.is_empty() && !task.all_arguments().any(Argument::is_formula) {
        return Ok(vec![task]);
    }
    let (mut lengths, original) = (Vec::new(), task.clone());
    let computer = Computer { module, task: &original, element: 0 };
    task.all_arguments_mut().try_for_each(|argument| computer.spread_lists(argument, &mut lengths))?;
    if lengths.iter().any(|length| *length != lengths[0]) {
        return Err("needs lists of the same length".into());
    }
    let mut tasks = Vec::new();
    for element in 0..lengths.first().copied().unwrap_or(1) {
        let computer = Computer { module, task: &task, element };
        if computer.conditions_hold()? {
            let mut own = original.clone();
            own.arguments = computer.list(&task.arguments)?;
            own.clause.object = task.clause.object.as_ref().map(|object| computer.one(object)).transpose()?;
            (own.clause.conditions, own.clause.element) = (Vec::new(), element);
            tasks.push(own);
        }
    }
    Ok(tasks)
}

/// The argument of the function that a parameter's slot receives whole.
fn received(slot: Value) -> Option<Value> {
    let ty = slot.is(Opcode::LLVMAlloca).then(|| slot.allocated_type())?;
    let stores = pointer::accesses([slot]).into_iter().filter(|access| access.is(Opcode::LLVMStore));
    // A `bool` is widened on its way there.
    let stored = stores.map(|store| store.operand(0)).filter(|value| value.ty() == ty);
    stored
        .map(|value| if value.is(Opcode::LLVMZExt) { value.operand(0) } else { value })
        .find(|value| value.is_argument())
}

/// The argument of the function that is the variable at an address, or that is a reference to it.
fn as_parameter(address: Value) -> Option<Value> {
    match pointer::plain(address) {
        address if address.is(Opcode::LLVMLoad) => received(pointer::plain(address.operand(0))),
        address => received(address),
    }
}

impl<'c> Computer<'_, 'c> {
    /// Computes the list of each `umlaut::each` in an argument, and notes its length.
    fn spread_lists(&self, argument: &mut Argument<'c>, lengths: &mut Vec<usize>) -> Outcome {
        match argument {
            Argument::Apply(Operator::Each, list) => {
                *list = self.list(list)?;
                lengths.push(list.len());
                Ok(())
            }
            Argument::Apply(_, inner) | Argument::Tuple(inner) => {
                inner.iter_mut().try_for_each(|one| self.spread_lists(one, lengths))
            }
            _ => Ok(()),
        }
    }

    fn conditions_hold(&self) -> Outcome<bool> {
        for condition in &self.task.clause.conditions {
            if self.one(condition)?.integer().ok_or("has a condition that is no constant integer")? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn list(&self, arguments: &[Argument<'c>]) -> Outcome<Vec<Argument<'c>>> {
        let mut all = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Apply(Operator::Part, operands) => all.extend(part(self.list(operands)?)?),
                Argument::Apply(operator @ Operator::Convert(_), operands) => {
                    for operand in self.list(operands)? {
                        all.push(self.apply(operator, &[operand])?);
                    }
                }
                _ => all.push(self.one(argument)?),
            }
        }
        Ok(all)
    }

    fn one(&self, argument: &Argument<'c>) -> Outcome<Argument<'c>> {
        let (operator, operands) = match argument {
            Argument::Apply(operator, operands) => (operator, operands),
            Argument::Tuple(inner) => return self.list(inner).map(Argument::Tuple),
            Argument::OfCall(_) => return Err(NO_CALL.into()),
            plain => return Ok(plain.clone()),
        };
        match (operator, &operands[..]) {
            (Operator::Each, list) => list.get(self.element).cloned().ok_or("has one 'umlaut::each' in another".into()),
            (Operator::C(_), [first, ..]) => {
                let first = self.one(first)?;
                match operator.shortcut(&first.datum()) {
                    Some(Ok(chosen)) => self.one(&operands[chosen]),
                    Some(Err(result)) => Ok(self.constant(result)),
                    None => self.apply(operator, &[vec![first], self.list(&operands[1..])?].concat()),
                }
            }
            // The size of a parameter is that of what the source declares, so it is taken from its address.
            (Operator::Bits, [Argument::Apply(Operator::Object, address)]) => {
                Ok(self.bits(address.first().and_then(Argument::value).ok_or(LOST_OBJECT)?))
            }
            _ => self.apply(operator, &self.list(operands)?),
        }
    }

    fn apply(&self, operator: &Operator, operands: &[Argument<'c>]) -> Outcome<Argument<'c>> {
        let first = operands.first().and_then(Argument::value);
        match operator {
            Operator::CallArguments => Err(NO_CALL.into()),
            Operator::Part => Err("has a list where one value must stand".into()),
            Operator::Characters => {
                let text = crate::lower::argument::join(operands, "", ["0", "1"])?;
                let bytes: Vec<_> = text.into_iter().map(|byte| self.module.integer(8).constant(byte.into())).collect();
                Ok(Argument::of(self.module.integer(8).constant_array(&bytes)))
            }
            Operator::Object => Ok(Argument::of(self.object(first.ok_or(LOST_OBJECT)?))),
            Operator::Subject => {
                self.subject().map(Argument::of).ok_or("uses 'umlaut::subject', and has none here".into())
            }
            Operator::Bits => first.map(|object| self.bits(object)).ok_or("needs an object in 'umlaut::bits'".into()),
            _ if first.is_some_and(|value| !value.is_constant()) => {
                Err("needs a constant argument in this call".into())
            }
            _ => Ok(self.constant(operator.apply(&operands.iter().map(Argument::datum).collect::<Vec<_>>())?)),
        }
    }

    fn constant(&self, result: Datum) -> Argument<'c> {
        let Datum::Integer { bits, value } = result else { unreachable!("every operator gives an integer") };
        Argument::integer_of(self.module, bits, value)
    }

    /// The type of a variable, of a field, or of an element of either.
    fn type_at(&self, address: Value<'c>) -> Option<Type<'c>> {
        let element = || {
            let source = address.is(Opcode::LLVMGetElementPtr).then(|| address.source_type())?;
            (2..address.operands().len()).try_fold(source, |ty, _| ty.element())
        };
        element().or_else(|| self.module.declared_type(address))
    }

    /// What stands for the object at an address: a parameter's argument, a pointer's value, or else the address.
    fn object(&self, address: Value<'c>) -> Value<'c> {
        let pointer = self.type_at(address).filter(|ty| ty.is_pointer());
        match (as_parameter(address), pointer, self.task.clause.point) {
            (Some(argument), ..) => argument,
            // `on object` is for the variable, not for what it points to.
            (_, Some(pointer), Some(point)) if self.task.clause.object.is_none() => {
                Builder::before(point).load(pointer, address)
            }
            _ => address,
        }
    }

    fn subject(&self) -> Option<Value<'c>> {
        match &self.task.subject {
            IrSubject::Parameter { function, index, .. } => function.parameter(index.ok()?),
            IrSubject::Variable(object) | IrSubject::Field(object) => Some(object.address),
            IrSubject::Module => self.task.clause.host,
            other => other.function(),
        }
    }

    /// The size of a value, or of the object at an address. It is 0 for a pointer, and where the IR does not show it.
    fn bits(&self, object: Value<'c>) -> Argument<'c> {
        let ty = if object.ty().is_pointer() { self.type_at(object) } else { Some(object.ty()) };
        let declared =
            ty.filter(|ty| ty.is_sized()).map(|ty| if ty.is_pointer() { 0 } else { self.module.size_of(ty) });
        let referred = || {
            let index = as_parameter(object)?.parameter_index()?;
            let function = self.task.clause.host?;
            function.attribute(crate::ir::Slot::Parameter(index), "dereferenceable")?.number()
        };
        Argument::integer_of(self.module, 64, i128::from(declared.or_else(referred).unwrap_or(0)) * 8)
    }
}

/// `umlaut::part(k, n, list…)`.
fn part(mut operands: Vec<Argument>) -> Outcome<Vec<Argument>> {
    let number = |index: usize| usize::try_from(operands.get(index)?.integer()?).ok();
    let (Some(own), Some(parts)) = (number(0), number(1).filter(|&parts| number(0) < Some(parts))) else {
        return Err("needs the number of a part, from 0, and how many there are".into());
    };
    let list = operands.split_off(2);
    if !list.len().is_multiple_of(parts) {
        return Err(format!("needs {parts} lists of the same length"));
    }
    Ok(list[list.len() / parts * own..][..list.len() / parts].into())
}
