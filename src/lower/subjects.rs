//! Pairs each directive with what it stands on.

use super::argument::Argument;
use super::marks::Mark;
use super::{Lowering, Outcome};
use crate::carrier::{Directive, FromType, Payload, Region, Site};
use crate::catalog::{self, Form, Operation, Position, Spec};
use crate::diagnostic::{Location, Note, Origin};
use crate::ir::{Opcode, Value, pointer};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub type Code<'c> = Rc<[Value<'c>]>;

#[derive(Clone)]
pub struct Object<'c> {
    pub address: Value<'c>,
    /// Where it is declared, in a function.
    pub mark: Option<Value<'c>>,
    pub initialiser: Code<'c>,
    /// Whether the address holds a pointer to what the user means.
    pub reference: bool,
}

impl<'c> Object<'c> {
    pub fn at(address: Value<'c>) -> Self {
        Self { address, mark: None, initialiser: Code::default(), reference: false }
    }
}

#[derive(Clone)]
pub enum Subject<'c> {
    Module,
    Function(Value<'c>),
    Statement(Code<'c>),
    /// A function, and an index into its loops.
    Loop(Value<'c>, usize),
    /// `index` is that of the IR parameter, or why there is none. A prototype has no `slot`.
    Parameter {
        function: Value<'c>,
        index: Result<u32, &'static str>,
        slot: Option<Object<'c>>,
    },
    Variable(Object<'c>),
    /// At one access.
    Field(Object<'c>),
    /// What a call of a pseudo-intrinsic became, or one `operand` of that.
    Expansion {
        code: Code<'c>,
        operand: Option<u32>,
    },
}

impl<'c> Subject<'c> {
    pub fn object(&self) -> Option<&Object<'c>> {
        match self {
            Self::Variable(object) | Self::Field(object) | Self::Parameter { slot: Some(object), .. } => Some(object),
            _ => None,
        }
    }

    /// The function that it is, or is in.
    pub fn function(&self) -> Option<Value<'c>> {
        match self {
            Self::Module => None,
            Self::Function(function) | Self::Loop(function, _) | Self::Parameter { function, .. } => Some(*function),
            Self::Statement(code) | Self::Expansion { code, .. } => code.first().map(|first| first.function()),
            Self::Variable(object) | Self::Field(object) => {
                (!object.address.is_constant()).then(|| object.address.function())
            }
        }
    }

    /// Equal for the same subject.
    pub fn identity(&self) -> (Option<Value<'c>>, Option<usize>) {
        match self {
            Self::Module => (None, None),
            Self::Function(function) => (Some(*function), None),
            Self::Loop(function, index) => (Some(*function), Some(!index)),
            Self::Parameter { function, index: Ok(index), .. } => (Some(*function), Some(*index as usize)),
            Self::Parameter { function, slot, .. } => {
                (Some(slot.as_ref().map_or(*function, |slot| slot.address)), Some(0))
            }
            Self::Statement(code) | Self::Expansion { code, .. } => (code.first().copied(), Some(code.len())),
            Self::Variable(object) | Self::Field(object) => (Some(object.address), None),
        }
    }
}

/// A directive on a subject.
#[derive(Clone)]
pub struct Job<'c> {
    pub directive: Rc<Directive>,
    /// `None` for an extension's.
    pub spec: Option<&'static Spec>,
    pub arguments: Vec<Argument<'c>>,
    pub subject: Subject<'c>,
    /// The function that the directive was written on or in.
    pub home: Option<Value<'c>>,
    /// The directive's, or that of the call that brought it here.
    pub origin: Rc<Origin>,
    /// The origin should be a call, which there is no line table to find.
    pub is_misplaced: bool,
    pub from_type: bool,
    /// It comes from a function that the subject only wraps, so it yields to the subject's own.
    pub is_copy: bool,
}

impl<'c> Job<'c> {
    pub fn operation(&self) -> Option<Operation> {
        self.spec.map(|spec| spec.operation)
    }

    /// What LLVM calls it, and the arguments after any name.
    pub fn name(&self) -> (String, &[Argument<'c>]) {
        match self.spec.map(|spec| spec.name) {
            Some("") => (self.arguments[0].string(), &self.arguments[1..]),
            name => (name.unwrap_or_default().into(), &self.arguments),
        }
    }

    /// Whether an instruction is a call, and not one that clang makes of an operator, a hint or a block copy.
    pub fn counts_as_call(&self, instruction: Value<'c>) -> bool {
        let is_block_copy =
            instruction.calls("llvm.mem") && instruction.arguments().get(2).is_some_and(|size| size.is_constant());
        let is_implied = is_block_copy || instruction.calls("llvm.fmuladd.") || instruction.calls("llvm.expect.");
        instruction.is_call() && (!is_implied || matches!(self.subject, Subject::Expansion { .. }))
    }

    pub fn breadth(&self) -> usize {
        match &self.subject {
            Subject::Function(_) => usize::MAX - usize::from(!self.is_copy),
            Subject::Statement(code) => code.len() + 1,
            Subject::Expansion { .. } => usize::MAX / 2,
            _ => 0,
        }
    }

    /// The same directive, as one that a call brings.
    pub fn at_call(&self, call: Value<'c>) -> Self {
        let Some((folder, file, line, column)) = call.is_instruction().then(|| call.source_position()).flatten() else {
            return Self { is_misplaced: call.is_instruction(), ..self.clone() };
        };
        // Clang moves what a file's path shares with the working folder into the folder's name.
        let is_here = std::env::current_dir().is_ok_and(|here| here == folder) || !folder.join(&file).exists();
        let file = if is_here { file } else { folder.join(file).to_string_lossy().into() };
        let note = Note { location: Some(self.origin.location.clone()), message: "the directive is here".into() };
        let notes = std::iter::once(note).chain(self.origin.notes.iter().cloned()).collect();
        Self {
            origin: Rc::new(Origin { location: Location { file, line, column: column.max(1) }, notes }),
            ..self.clone()
        }
    }
}

/// The marks of a module by what refers to them.
pub struct Index<'m, 'c> {
    /// By function and key.
    signals: HashMap<(Value<'c>, &'m str), Vec<&'m Mark<'c>>>,
    twins: HashMap<&'m str, Vec<&'m Mark<'c>>>,
    /// The carriers of types, by key function and directive.
    keys: HashMap<(Value<'c>, &'m str), &'m Mark<'c>>,
}

impl<'m, 'c> Index<'m, 'c> {
    pub fn new(marks: &'m [Mark<'c>]) -> Self {
        let mut index = Self { signals: HashMap::new(), twins: HashMap::new(), keys: HashMap::new() };
        for (mark, function) in marks.iter().filter_map(|mark| Some((mark, mark.function()?))) {
            match &mark.tag.payload {
                Payload::End(key) | Payload::BeforeLoop(key) | Payload::Object(key) => {
                    index.signals.entry((function, key)).or_default().push(mark);
                }
                Payload::Twin(key) => index.twins.entry(key).or_default().push(mark),
                Payload::Directive(directive, Site::Type) => _ = index.keys.insert((function, &directive.id), mark),
                _ => {}
            }
        }
        index
    }

    fn signals(
        &self,
        function: Value<'c>,
        key: &'m str,
        wanted: fn(&Payload) -> bool,
    ) -> impl Iterator<Item = &'m Mark<'c>> {
        self.signals.get(&(function, key)).into_iter().flatten().copied().filter(move |mark| wanted(&mark.tag.payload))
    }
}

/// The branch of a guard, which follows its mark.
pub fn guard_after(mark: Value) -> Option<Value> {
    Some(mark.block().terminator())
        .filter(|branch| branch.is(Opcode::LLVMBr) && branch.condition().is_some_and(Value::is_null))
}

impl<'c> Lowering<'_, 'c> {
    /// A mark's directive, for now without a subject. `None` if it is left out, or after an error.
    pub(super) fn job<'m>(&mut self, mark: &'m Mark<'c>, index: &Index<'m, 'c>) -> Option<Job<'c>> {
        let (directive, _) = mark.directive().filter(|(directive, _)| !self.skipped.contains(&directive.id))?;
        self.ledger.arrive(directive);
        let job = Job {
            directive: directive.clone(),
            spec: catalog::find(&directive.path),
            arguments: Vec::new(),
            subject: Subject::Module,
            home: mark.function(),
            origin: Rc::new(directive.origin.clone()),
            is_misplaced: false,
            from_type: directive.from_type.is_some(),
            is_copy: false,
        };
        let holder = match directive.from_type {
            Some(FromType::Key) => {
                mark.values.iter().flatten().find_map(|key| index.keys.get(&(pointer::plain(key.value), &directive.id)))
            }
            _ => Some(&mark),
        };
        let operand = |key: &str| {
            let object = index.signals.get(&(mark.function()?, key))?.first()?.initial_value()?;
            // An integer stands in for itself, and its object is an empty string.
            Some(object).filter(|object| pointer::base(*object).initialiser().and_then(Value::bytes) != Some(vec![0]))
        };
        let arguments = match holder.map(|holder| &holder.values) {
            Some(Some(values)) => Argument::decode(&directive.arguments, &mut values.iter().copied(), &operand),
            Some(None) => Err("had its arguments mixed up by clang, which is rare and random; compile again".into()),
            None => Err("cannot be evaluated for this use of the type; write it on the declaration".into()),
        };
        self.ledger.settle(&job, arguments).map(|arguments| Job { arguments, ..job })
    }

    pub(super) fn jobs(&mut self, marks: &[Mark<'c>]) -> Vec<Job<'c>> {
        let index = Index::new(marks);
        let (mut jobs, mut classes) = (Vec::new(), Vec::new());
        let is_parameter = |mark: &&Mark| matches!(mark.directive(), Some((_, Site::Parameter { .. })));
        let defined: HashSet<_> = marks
            .iter()
            .filter(is_parameter)
            .filter_map(|mark| Some((&mark.directive()?.0.id, mark.function())))
            .collect();
        for mark in marks {
            if mark.function().is_some_and(|function| self.pseudo_intrinsics.contains(&function)) {
                continue;
            }
            let Some((job, (directive, site))) = self.job(mark, &index).zip(mark.directive()) else { continue };
            // On the host, a CUDA kernel is a stub that launches it.
            let is_stub = mark.function().is_some_and(|function| function.name().contains("__device_stub__"));
            match site {
                Site::Type => classes.extend(mark.named_type().filter(|ty| ty.is_struct()).map(|ty| (ty, job))),
                Site::Prototype(_) if defined.contains(&(&directive.id, mark.function())) => {}
                _ if is_stub => {}
                _ => match self.subject(mark, site, &index) {
                    Ok(subject) => jobs.push(Job { subject, ..job }),
                    Err(why) => self.ledger.miss(&job, why),
                },
            }
        }
        jobs.extend(self.uses_of_classes(classes));
        let mut seen = HashSet::new();
        jobs.retain(|job| {
            matches!(job.subject, Subject::Module) || seen.insert((job.directive.id.clone(), job.subject.identity()))
        });
        jobs
    }

    /// The error says why the subject is not in the IR.
    fn subject<'m>(&mut self, mark: &'m Mark<'c>, site: &'m Site, index: &Index<'m, 'c>) -> Outcome<Subject<'c>> {
        const GONE: &str = "clang emitted no code for it";
        let object = |reference| Object { mark: mark.call, reference, ..Object::at(mark.object) };
        let is_from_type = mark.directive().is_some_and(|(directive, _)| directive.from_type.is_some());
        Ok(match site {
            Site::Module | Site::Type => Subject::Module,
            Site::Function => Subject::Function(mark.function().ok_or(GONE)?),
            Site::Parameter { reference } => {
                let call = mark.call.ok_or(GONE)?;
                let slot = Some(object(*reference));
                Subject::Parameter { function: call.function(), index: self.parameter_index(call), slot }
            }
            Site::Prototype(prototype) => {
                let function = mark.function().ok_or(GONE)?;
                let twins = index.twins.get(prototype.key.as_str()).map_or(&[][..], Vec::as_slice);
                Subject::Parameter { function, index: self.prototype_index(function, prototype, twins), slot: None }
            }
            // The mark of a reference is on what it refers to.
            Site::Field => Subject::Field(object(false)),
            Site::Address => {
                let address = pointer::plain(mark.initial_value().ok_or(GONE)?);
                Subject::Variable(Object::at(self.variable_behind(address).ok_or(GONE)?))
            }
            Site::Variable { initialised, end, reference } => {
                let code = mark
                    .call
                    .filter(|_| *initialised && !is_from_type)
                    .map(|call| self.initialiser(mark.object, call, end.as_deref(), index));
                Subject::Variable(Object { initialiser: code.unwrap_or_default(), ..object(*reference) })
            }
            Site::Statement(region) => Subject::Statement(self.statement(mark.call.ok_or(GONE)?, region, index)),
            Site::Loop(key) => {
                let call = mark.call.ok_or(GONE)?;
                let (function, flow) = (call.function(), self.shapes.flow(call.function()));
                let mut outside = index.signals(function, key, |payload| matches!(payload, Payload::BeforeLoop(_)));
                let mut is_own = |&found: &usize| {
                    !outside.any(|mark| mark.call.is_some_and(|call| flow.loops[found].blocks.contains(&call.block())))
                };
                Subject::Loop(
                    function,
                    flow.loop_around(call).filter(|found| is_own(found)).ok_or("this loop never repeats")?,
                )
            }
        })
    }

    /// A `thread_local` that is only declared is reached through a function.
    fn variable_behind(&self, address: Value<'c>) -> Option<Value<'c>> {
        if !address.calls("_ZTW") {
            return Some(address).filter(|address| address.is_variable());
        }
        let name = address.callee().name().split_off(4);
        let unmangled = name.trim_start_matches(|digit: char| digit.is_ascii_digit());
        self.module.variable(&format!("_Z{name}")).or_else(|| self.module.variable(unmangled))
    }

    fn end<'m>(&mut self, begin: Value<'c>, key: &'m str, index: &Index<'m, 'c>) -> Option<Value<'c>> {
        let flow = self.shapes.flow(begin.function());
        let ends = index.signals(begin.function(), key, |payload| matches!(payload, Payload::End(_)));
        ends.filter_map(|end| end.call).find(|&end| flow.position(end) > flow.position(begin))
    }

    fn statement<'m>(&mut self, call: Value<'c>, region: &'m Region, index: &Index<'m, 'c>) -> Code<'c> {
        // The first of the statement's annotations, so that all its directives have one subject.
        let is_sibling = |one: &Value<'c>| one.calls("llvm.var.annotation.") && one.operand(0) == call.operand(0);
        let begin = std::iter::successors(Some(call), |one| one.previous().filter(is_sibling)).last().unwrap_or(call);
        let (begin, end) =
            match region.guarded.then(|| guard_after(begin)).flatten().map(|guard| guard.block().successors()) {
                Some(ways) => (ways[1].start(), ways[0].successors().first().map(|end| end.start())),
                None => (begin, self.end(begin, &region.key, index)),
            };
        self.shapes.between(begin, end, region.has_handlers)
    }

    /// Where no mark can follow a declaration, its initialiser ends with the store or call that sets the object.
    fn initialiser<'m>(
        &mut self,
        object: Value<'c>,
        call: Value<'c>,
        end: Option<&'m str>,
        index: &Index<'m, 'c>,
    ) -> Code<'c> {
        let flow = self.shapes.flow(call.function());
        let end = end.and_then(|key| self.end(call, key, index)).or_else(|| {
            let users = pointer::derived([object]).into_iter().flat_map(Value::users);
            let setters = users.filter(|user| user.is_instruction() && user.function() == call.function());
            let setters = setters
                .filter(|user| (user.is(Opcode::LLVMStore) || user.is_call()) && !pointer::is_bookkeeping(*user));
            setters
                .filter(|&user| flow.position(user) > flow.position(call))
                .min_by_key(|&user| flow.position(user))
                .map(Value::following)
        });
        end.map_or_else(Code::default, |end| self.shapes.between(call, Some(end), false))
    }

    /// Gives a function's attributes and metadata to the functions that clang makes around it.
    pub(super) fn copy_to_wrappers(&mut self, jobs: &mut Vec<Job<'c>>) {
        let mut known = HashMap::new();
        let mut copies = Vec::new();
        for job in jobs.iter() {
            let Subject::Function(function) = job.subject else { continue };
            let is_copied = match job.operation() {
                // These speak of the function's own parameters, or of its code.
                _ if job.spec.is_some_and(|spec| {
                    ["allocsize", "callback", "memory", "naked", "speculatable"].contains(&spec.name)
                }) =>
                {
                    false
                }
                Some(Operation::Attribute(Position::Function, form)) => matches!(form, Form::Keyword | Form::Text),
                operation => matches!(operation, None | Some(Operation::FunctionMetadata)),
            };
            let wrappers = known.entry(function).or_insert_with(|| wrappers(function)).iter().filter(|_| is_copied);
            copies.extend(wrappers.map(|&wrapper| Job {
                subject: Subject::Function(wrapper),
                is_copy: true,
                ..job.clone()
            }));
        }
        jobs.extend(copies);
    }
}

/// Whether a function is an `operator()`, by its mangled name.
pub fn is_call_operator(function: Value) -> bool {
    let name = function.name();
    let is_member = name.starts_with("_ZN") || name.starts_with("_ZZ");
    // The name of a local class's member starts with that of the function around it, and ends with parameters.
    let is_at = |at: usize| matches!(name.as_bytes().get(at + 2), Some(b'E' | b'I' | b'B'));
    is_member && name.match_indices("cl").any(|(at, _)| is_at(at))
}

/// A function's thunks, a lambda's `__invoke`, an OpenCL kernel's stub, and the entry points of a SYCL kernel.
fn wrappers(function: Value) -> Vec<Value> {
    let callers =
        |function| pointer::calls(function).into_iter().map(Value::function).collect::<indexmap::IndexSet<_>>();
    let own = function.name();
    let is_wrapper = |caller: &Value| {
        let name = caller.name();
        ["_ZTh", "_ZTv", "_ZTc"].iter().any(|thunk| name.starts_with(thunk))
            || (name.contains("8__invoke")
                && caller.is_local() == function.is_local()
                && !name.starts_with("_ZSt")
                && is_call_operator(function))
            || own.strip_prefix("__clang_ocl_kern_imp_") == Some(&name)
    };
    let mut above = callers(function);
    let mut found: Vec<_> = above.iter().copied().filter(is_wrapper).collect();
    let mut next = 0;
    while let Some(&caller) = above.get_index(next).filter(|_| is_call_operator(function)) {
        next += 1;
        if caller.name().starts_with("_ZTS") {
            found.push(caller);
        } else if !is_call_operator(caller) || caller.name().starts_with("_ZNK4sycl") {
            above.extend(callers(caller));
        }
    }
    found
}
