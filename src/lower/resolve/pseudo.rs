//! Replaces the calls of intrinsics and inline IR by their instructions.
//!
//! The function that the rewriter supplied starts with clang's code for undoing the ABI. It is cut off there, made to
//! call the [`snippet`](super::snippet) with the source's own types, simplified, and copied to each of its calls.

use super::subjects::{self, Index};
use super::{Request, checks, snippet};
use crate::carrier::{Payload, Sign, Site};
use crate::catalog::Operation;
use crate::ir::sweep::Sweep;
use crate::ir::{Builder, Module, Opcode, Slot, Type, Value, edit, fold, pointer};
use crate::lower::analysis::{Analysis, Prologue};
use crate::lower::argument::{self, Argument, Constant};
use crate::lower::ledger::Ledger;
use crate::lower::read::Mark;
use crate::lower::task::{Clause, Code, IrSubject, Object, Task};
use crate::lower::written::abi;
use crate::lower::{Outcome, Place, architecture};
use indexmap::IndexMap;
use std::collections::HashSet;

/// A pseudo-intrinsic's parameters and result, as its marks show them.
pub struct Signature<'m, 'c> {
    mark: &'m Mark<'c>,
    /// Each with a constant of its type, where memory does not show that.
    pub parameters: Vec<(&'m Mark<'c>, Constant<'c>)>,
}

impl<'m, 'c> Signature<'m, 'c> {
    /// `marks` are those of one function.
    pub fn read(marks: &[&'m Mark<'c>]) -> Option<Self> {
        let mark = *marks.iter().find(|mark| matches!(mark.tag.payload, Payload::Signature))?;
        let samples = mark.values.as_ref()?.iter().skip(1).filter(|sample| sample.sign != Sign::END_OF_PACK);
        let mut operands: Vec<_> =
            marks.iter().copied().filter(|mark| matches!(mark.tag.payload, Payload::Operand)).collect();
        // Microsoft's ABI receives parameters from right to left.
        let prologue = Prologue::new(mark.function()?);
        if !operands.iter().filter_map(|operand| prologue.first_source(operand.call?)).is_sorted() {
            operands.reverse();
        }
        Some(Self { mark, parameters: operands.into_iter().zip(samples.copied()).collect() })
    }

    /// The IR parameter that carries each of the source's, where one does.
    pub fn places(&self, analysis: &Analysis<'_, 'c>) -> Vec<Option<u32>> {
        self.parameters.iter().map(|(mark, _)| analysis.parameter_index(mark.call?).ok()).collect()
    }

    pub fn constants(&self, arguments: &[Option<Value<'c>>]) -> Vec<Option<Constant<'c>>> {
        arguments.iter().enumerate().map(|(index, value)| Some(self.constant(index, (*value)?))).collect()
    }

    /// An argument of a call, with the sign that the parameter's type gives it.
    pub fn constant(&self, index: usize, value: Value<'c>) -> Constant<'c> {
        let is_signed = self
            .parameters
            .get(index)
            .map_or(value.ty().bits() != Some(1), |(_, sample)| sample.sign == Sign::NEGATIVE);
        let is_negative = is_signed && value.integer(true).is_some_and(|value| value < 0);
        Constant { value, sign: if is_negative { Sign::NEGATIVE } else { 0 } }
    }
}

/// The arguments of a call as the source numbers them, given the [`Signature::places`] of its function.
pub fn arguments_of<'c>(call: Value<'c>, places: &[Option<u32>]) -> Vec<Option<Value<'c>>> {
    let given = call.arguments();
    let fixed = places.iter().map(|place| given.get((*place)? as usize).copied());
    fixed.chain(given.iter().skip(call.callee().parameters().len()).copied().map(Some)).collect()
}

/// The marks of each function.
pub fn by_function<'m, 'c>(marks: &'m [Mark<'c>]) -> IndexMap<Value<'c>, Vec<&'m Mark<'c>>> {
    let mut all: IndexMap<_, Vec<_>> = IndexMap::new();
    marks
        .iter()
        .for_each(|mark| mark.function().into_iter().for_each(|function| all.entry(function).or_default().push(mark)));
    all
}

/// The type of a value that memory holds as `memory`. `sample` is that of a constant which the rewriter made of the
/// source's type, such as `<4 x i1>` for a vector of `bool`. Where it can make none, it passes an `int`.
fn source_type<'c>(memory: Type<'c>, sample: Type<'c>) -> Type<'c> {
    if memory.is_pointer() || sample.bits() == Some(32) { memory.unnamed() } else { sample }
}

fn bit_vector(ty: Type) -> Option<u32> {
    ty.lanes().filter(|_| ty.scalar().bits() == Some(1))
}

/// What a struct may stand for: itself, or itself without its padding and with `bool` for some of its bytes.
fn struct_forms<'c>(module: &Module<'c>, memory: Type<'c>) -> Vec<Type<'c>> {
    let fields = memory.unnamed().members();
    let lanes = fields.iter().find_map(|field| field.lanes());
    let mut forms = vec![Vec::new()];
    for field in fields {
        let bool = lanes.map_or(module.integer(1), |lanes| module.integer(1).vector(lanes));
        let may_be_bool = field.bits() == Some(lanes.unwrap_or(1).next_power_of_two().max(8)) && forms.len() < 16;
        let with = |ty| forms.iter().map(move |form: &Vec<_>| [&form[..], &[ty]].concat());
        forms = with(field).chain(with(bool).filter(|_| may_be_bool)).collect();
    }
    forms.iter().map(|form| module.void().with_fields(form)).collect()
}

/// A pseudo-intrinsic whose text has been parsed.
struct Expandable<'m, 'c> {
    function: Value<'c>,
    task: Task<'c>,
    signature: Signature<'m, 'c>,
    /// How memory holds the result.
    memory: Type<'c>,
    /// The name of the function that it is to call.
    inner: String,
    /// Its other directives, each with the parameter that it stands on.
    others: Vec<(Task<'c>, Option<u32>)>,
}

/// What the pseudo-intrinsics of a module have become.
#[derive(Default)]
pub struct Expanded<'c> {
    /// What is to be done at their calls.
    pub tasks: Vec<Task<'c>>,
    /// The functions that no call is left of.
    pub functions: HashSet<Value<'c>>,
    /// What stands in the place of those calls.
    pub instructions: HashSet<Value<'c>>,
    /// The GEPs that stand for the results which are to be annotated.
    pub stand_ins: Vec<Value<'c>>,
}

/// `None` if the module has no pseudo-intrinsic, and so is as it was.
pub fn expand<'c>(
    module: &Module<'c>,
    marks: &[Mark<'c>],
    request: &Request,
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
) -> Option<Expanded<'c>> {
    let is_pseudo = |mark: &Mark| {
        let spec = mark.directive().and_then(|(directive, _)| crate::catalog::find(&directive.path));
        spec.is_some_and(|spec| matches!(spec.operation, Operation::Intrinsic | Operation::InlineIr))
    };
    if !marks.iter().any(is_pseudo) {
        return None;
    }
    let snippets = module.parse_beside("").ok()?;
    let mut expander = Expander { module, request, ledger, done: Expanded::default() };
    let (index, mut all) = (Index::new(marks), Vec::new());
    for (function, marks) in by_function(marks) {
        if marks.iter().copied().any(is_pseudo) {
            all.extend(expander.prepare(function, &marks, &index, &snippets));
        }
    }
    if let (Err(why), Some(first)) = (sweep.across_link(module, snippets), all.first()) {
        expander.ledger.refuse(&first.task, format!("declares what clashes with this unit: {why}"));
        return Some(expander.done);
    }
    for one in &all {
        expander.call_inner(one);
    }
    for one in all {
        module.function(&one.inner).into_iter().chain([one.function]).for_each(|function| sweep.offer(function));
        expander.expand_calls(one);
    }
    Some(expander.done)
}

pub fn refuse_escapes<'c>(ledger: &mut Ledger<'c>, task: &Task<'c>, function: Value<'c>) {
    for user in pointer::calls_and_escapes(function).1 {
        let why = "makes this a pseudo-intrinsic, which has no address, but its address is taken";
        ledger.refuse(&task.at_call(user), why);
    }
}

struct Expander<'a, 'c> {
    module: &'a Module<'c>,
    request: &'a Request<'a>,
    ledger: &'a mut Ledger<'c>,
    done: Expanded<'c>,
}

impl<'c> Expander<'_, 'c> {
    fn prepare<'m>(
        &mut self,
        function: Value<'c>,
        marks: &[&'m Mark<'c>],
        index: &Index<'m, 'c>,
        snippets: &Module<'c>,
    ) -> Option<Expandable<'m, 'c>> {
        let signature = Signature::read(marks);
        let (mut own, mut others) = (None::<Task>, Vec::new());
        for &mark in marks {
            let operand =
                signature.iter().flat_map(|one| &one.parameters).position(|(own, _)| own.object == mark.object);
            let is_own = matches!(mark.directive(), Some((_, Site::Function | Site::Parameter { .. } | Site::Module)));
            let Some(task) =
                is_own.then(|| subjects::task(self.module, mark, index, self.request.skipped, self.ledger)).flatten()
            else {
                continue;
            };
            // The body that holds its mark is about to go.
            let task = Task { clause: Clause { point: None, host: None, ..task.clause }, ..task };
            if let Some(spec) = task.spec.filter(|spec| spec.operation.makes_pseudo_intrinsic()) {
                let meaning = |task: &Task| (task.operation(), task.arguments.first().and_then(Argument::text));
                let outcome = match own.as_ref().filter(|first| meaning(first) != meaning(&task)) {
                    Some(first) => Err(format!("contradicts '{}'", first.directive.text)),
                    None => argument::check(spec, &task.arguments),
                };
                own = self.ledger.settle(&task, outcome).map(|()| task).or(own);
            } else if !task.is_for_calls() {
                self.done.tasks.push(task);
            } else if others.iter().all(|(other, _): &(Task, _)| !other.repeats(&task)) {
                others.push((task, operand.map(|operand| operand as u32)));
            }
        }
        self.done.functions.insert(function);
        let task = own.filter(|task| !matches!(task.operation(), Some(Operation::Marker(_))))?;
        let signature = self.ledger.settle(&task, signature.ok_or(NO_BODY.into()))?;
        refuse_escapes(self.ledger, &task, function);
        let (parameters, memory, results) = self.ledger.settle(&task, types(self.module, function, &signature))?;
        let (inner, name) = (format!("__umlaut_inner{}", self.done.functions.len()), task.arguments[0].string());
        if task.operation() == Some(Operation::Intrinsic)
            && !function.value_type().is_variadic()
            && self.request.extensions.iter().any(|one| crate::extension::is_for(one.as_ref(), &name))
        {
            self.module.declare(&inner, results[0].function(&parameters));
        } else {
            let host = snippet::Host { module: self.module, compiler: self.request.compiler };
            let snippet = snippet::snippet(host, &task, &inner, &parameters, &results)
                .map_err(|error| self.ledger.report(&task, error))
                .ok()?;
            let is_variadic = |one: &Value| one.is_declaration() && one.value_type().is_variadic();
            if function.value_type().is_variadic()
                && (task.operation() == Some(Operation::InlineIr) || !snippet.functions().iter().any(is_variadic))
            {
                self.ledger.refuse(
                    &task,
                    "cannot stand on a function with '...', but for an intrinsic that has that too; use a pack",
                );
                return None;
            }
            let is_called = !pointer::calls(function).is_empty();
            let mut used =
                snippet.functions().into_iter().map(Value::name).filter(|name| is_called && name.starts_with("llvm."));
            let foreign = used.try_for_each(|name| architecture::check(self.module, &name));
            self.ledger.settle(&task, foreign.and_then(|()| snippets.link(snippet)))?;
        }
        Some(Expandable { function, task, signature, memory, inner, others })
    }

    /// Replaces the body after the prologue by a call of the inner function.
    fn call_inner(&mut self, one: &Expandable<'_, 'c>) {
        let (module, function) = (self.module, one.function);
        let (Some(start), Some(inner)) = (one.signature.mark.call, module.function(&one.inner)) else { return };
        let builder = Builder::at_end(start.block());
        edit::split_before(start);
        let load = |((mark, _), parameter): (&(&Mark<'c>, _), Value<'c>)| {
            let (ty, memory) =
                (parameter.ty(), pointer::object_type(mark.object).filter(|memory| memory.bits().is_some()));
            let value = builder.load(memory.unwrap_or(ty), mark.object);
            value.set_alignment(1);
            let narrow = |bits| builder.cast(Opcode::LLVMTrunc, value, module.integer(bits));
            builder.cast(Opcode::LLVMBitCast, memory.and(bit_vector(ty).or(ty.bits())).map_or(value, narrow), ty)
        };
        let arguments: Vec<_> = one.signature.parameters.iter().zip(inner.parameters()).map(load).collect();
        let (result, returned) = (builder.call(inner, &arguments), function.value_type().result());
        let value = match function.result_slot() {
            Some(slot) => {
                self.store(&builder, result, slot, one.memory);
                None
            }
            None if returned == result.ty() || returned.is_void() => Some(result).filter(|_| !returned.is_void()),
            None => {
                let larger = if module.size_of(returned) > module.size_of(one.memory) { returned } else { one.memory };
                let slot = Builder::before(function.entry().start()).alloca(larger);
                builder.store(larger.null(), slot);
                self.store(&builder, result, slot, one.memory);
                Some(builder.load(returned, slot)).inspect(|load| load.set_alignment(1))
            }
        };
        builder.ret(value);
        function
            .instructions()
            .into_iter()
            .filter(|one| pointer::is_bookkeeping(*one) && one.ty().is_void())
            .for_each(Value::erase);
        function.remove_attribute(Slot::Function, "optnone");
        module.run_passes(function, c"simplifycfg,sroa,instsimplify");
        function.instructions().into_iter().for_each(|one| one.set_name(""));
    }

    /// Stores a value as memory holds its type.
    fn store(&self, builder: &Builder<'c>, value: Value<'c>, address: Value<'c>, memory: Type<'c>) {
        if value.ty().is_struct() {
            let index = |index: usize| self.module.integer(32).constant(index as i128);
            for (at, field) in memory.fields().into_iter().enumerate().take(value.ty().fields().len()) {
                self.store(
                    builder,
                    builder.extract(value, at),
                    builder.gep(memory, address, &[index(0), index(at)]),
                    field,
                );
            }
            return;
        }
        let value = bit_vector(value.ty())
            .map_or(value, |lanes| builder.cast(Opcode::LLVMBitCast, value, self.module.integer(lanes)));
        let is_narrow = value.ty().bits().zip(memory.bits()).is_some_and(|(own, stored)| own < stored);
        builder
            .store(if is_narrow { builder.cast(Opcode::LLVMZExt, value, memory) } else { value }, address)
            .set_alignment(1);
    }

    fn expand_calls(&mut self, one: Expandable<'_, 'c>) {
        let Some(inner) = self.module.function(&one.inner) else { return };
        let calls: Vec<_> = pointer::calls(one.function).into_iter().map(edit::without_unwinding).collect();
        // Copying a body with branches moves the rest of the call's block. Cut off first, that is moved only twice.
        let has_branches = [one.function, inner].iter().any(|function| function.blocks().len() > 1);
        let cuts = calls.iter().rev().filter(|call| has_branches && !call.is_must_tail());
        let rests: Vec<_> = cuts.map(|&call| edit::split_after(call)).collect();
        for call in calls {
            let task = one.task.at_call(call);
            if call.call_type() != one.function.value_type() || call.is_must_tail() {
                self.ledger.refuse(&task, "cannot be called through another type, or as a guaranteed tail call");
                continue;
            }
            let others: Vec<_> = one.others.iter().map(|(other, operand)| (other.at_call(call), *operand)).collect();
            let has_annotations =
                others.iter().any(|(other, _)| other.operation() == Some(Operation::ResultAnnotation));
            let result = (has_annotations && call.ty().is_pointer()).then(|| self.stand_in_for_result(call));
            let further = call.arguments().split_off(one.function.parameters().len());
            if !further.is_empty() && abi::passes_memory(call) {
                self.ledger.refuse(&task, "cannot take a value that the ABI passes in memory for its '...'");
                continue;
            }
            let Some(call) = edit::inline(call).into_iter().find(|made| made.is_call() && made.callee() == inner)
            else {
                continue;
            };
            let (operands, host) = (call.arguments(), call.function());
            let Some(others) = self.checked(&one.signature, others, &operands, call) else {
                self.ledger.give_up(&task);
                continue;
            };
            let code = if inner.is_declaration() { vec![call] } else { edit::inline(call) };
            let code: Code = code.into_iter().map(|made| with_arguments(made, &further)).collect();
            self.done.instructions.extend(code.iter().copied());
            let point = code.iter().copied().find(|made| !made.is(Opcode::LLVMAlloca));
            let task = Task { clause: Clause { point, ..task.clause }, ..task };
            if inner.is_declaration() {
                self.done
                    .tasks
                    .push(Task { subject: IrSubject::Expansion { code: code.clone(), operand: None }, ..task.clone() });
            } else {
                let key =
                    code.iter().find(|one| one.calls("llvm.")).map_or_else(String::new, |call| call.callee().name());
                let targets = code.iter().copied().chain(code.is_empty().then_some(host));
                targets.for_each(|target| self.ledger.land(&task, Some(target), Place::Instruction, &key));
            }
            self.ledger.settle(&task, code.iter().try_for_each(|&made| fold_immediates(self.module, made)));
            for other in others {
                let subject = match (&other.subject, result) {
                    (_, Some(result)) if other.operation() == Some(Operation::ResultAnnotation) => {
                        IrSubject::Field(Object::at(result))
                    }
                    (&IrSubject::Expansion { operand, .. }, _) => IrSubject::Expansion { code: code.clone(), operand },
                    _ => continue,
                };
                self.done.tasks.push(Task { subject, clause: Clause { point, ..other.clause }, ..other });
            }
        }
        rests.into_iter().rev().for_each(edit::join_to_predecessor);
    }

    /// The other directives of a call, each on an expansion that has no code yet. `None` if one of its checks fails.
    fn checked(
        &mut self,
        signature: &Signature<'_, 'c>,
        others: Vec<(Task<'c>, Option<u32>)>,
        operands: &[Value<'c>],
        call: Value<'c>,
    ) -> Option<Vec<Task<'c>>> {
        let is_read = others.iter().any(|(other, _)| other.directive.names_call());
        let constant = |(index, &operand)| Some(signature.constant(index, fold::constant(self.module, operand)));
        let arguments: Vec<_> = operands.iter().enumerate().filter(|_| is_read).map(constant).collect();
        let mut tasks = Vec::new();
        for (other, operand) in others {
            let subject = IrSubject::Expansion { code: Code::default(), operand };
            let other = Task { subject, clause: Clause { point: Some(call), ..other.clause }, ..other };
            tasks.extend(self.ledger.settle(&other, other.with_call(&arguments)));
        }
        checks::at_call(self.module, self.ledger, tasks)
    }

    /// An instruction that has the value of a call and all its uses, and that outlives it.
    fn stand_in_for_result(&mut self, call: Value<'c>) -> Value<'c> {
        let (module, builder) = (self.module, Builder::before(call.following()));
        let stand_in = builder.gep(module.integer(8), call, &[module.integer(32).constant(0)]);
        call.replace_uses(stand_in);
        stand_in.set_operand(0, call);
        self.done.stand_ins.push(stand_in);
        stand_in
    }
}

/// Gives the call of an intrinsic the arguments for its `...`.
fn with_arguments<'c>(call: Value<'c>, further: &[Value<'c>]) -> Value<'c> {
    if further.is_empty() || !call.is_call() {
        return call;
    }
    let longer = Builder::before(call).call(call.callee(), &[&call.arguments(), further].concat());
    edit::replace(call, longer);
    longer
}

pub const NO_BODY: &str = "needs to stand on the function's first declaration, or on its definition in this unit";

/// The types of the parameters, how memory holds the result, and what the result's type may be.
fn types<'c>(
    module: &Module<'c>,
    function: Value<'c>,
    signature: &Signature<'_, 'c>,
) -> Outcome<(Vec<Type<'c>>, Type<'c>, Vec<Type<'c>>)> {
    let parameter = |(mark, sample): &(&Mark<'c>, Constant<'c>)| {
        let memory = pointer::object_type(mark.object).ok_or("cannot take a class that is passed by its address")?;
        Ok(source_type(memory, sample.value.ty()))
    };
    let parameters = signature.parameters.iter().map(parameter).collect::<Outcome<_>>()?;
    let in_memory = function.result_slot().and_then(pointer::object_type);
    let (returned, written) = (function.value_type().result(), signature.mark.named_type());
    let sample = signature.mark.values.iter().flatten().next().map_or(returned, |sample| sample.value.ty());
    let memory = match in_memory.or(written) {
        _ if returned.is_void() && in_memory.is_none() => return Ok((parameters, returned, vec![returned])),
        Some(memory)
            if memory.is_struct()
                && (in_memory.is_some() || function.attribute(Slot::Result, "dereferenceable").is_none()) =>
        {
            return Ok((parameters, memory, struct_forms(module, memory)));
        }
        Some(memory) if !returned.is_pointer() && sample.bits() != Some(32) => memory,
        _ => in_memory.unwrap_or(returned),
    };
    Ok((parameters, memory, vec![source_type(memory, sample)]))
}

/// Makes constants of the operands that an intrinsic needs to be.
fn fold_immediates<'c>(module: &Module<'c>, instruction: Value<'c>) -> Outcome {
    let Some(callee) = Some(instruction).filter(|one| one.calls("llvm.")).map(Value::callee) else { return Ok(()) };
    for (index, operand) in (0..).zip(instruction.arguments()) {
        if callee.attribute(Slot::Parameter(index), "immarg").is_some() {
            let constant = Some(fold::constant(module, operand)).filter(|operand| operand.is_constant());
            let missing = || format!("needs a constant for operand {index} of '{}' in this call", callee.name());
            instruction.set_operand(index, constant.ok_or_else(missing)?);
            check_range(module, callee, index, instruction.operand(index))?;
        }
    }
    Ok(())
}

/// Holds an immediate operand against the half-open range that its intrinsic declares, such as `range(i32 0, 4)`.
fn check_range<'c>(module: &Module<'c>, intrinsic: Value<'c>, index: u32, operand: Value<'c>) -> Outcome {
    let Some(range) = intrinsic.attribute(Slot::Parameter(index), "range") else { return Ok(()) };
    let text = module.spell_attribute(range);
    let bounds: Vec<i128> = text.split([' ', ',', ')']).filter_map(|word| word.parse().ok()).collect();
    match (&bounds[..], operand.integer(true)) {
        (&[low, high], Some(value)) if low < high && !(low..high).contains(&value) => Err(format!(
            "needs operand {index} of '{}' to be from {low} to {}, not {value}",
            intrinsic.name(),
            high - 1
        )),
        _ => Ok(()),
    }
}
