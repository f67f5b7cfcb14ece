//! Pairs each directive with what it stands on.

use super::statements::{Bounds, Walked, marked_loop};
use super::{classes, parameters};
use crate::carrier::{FromType, Payload, Point, Region, Site, Target};
use crate::catalog;
use crate::ir::{Module, Opcode, Value, pointer};
use crate::lower::Outcome;
use crate::lower::analysis::Analysis;
use crate::lower::analysis::guards::guard_after;
use crate::lower::argument::Argument;
use crate::lower::ledger::Ledger;
use crate::lower::read::Mark;
use crate::lower::task::{Clause, Code, Extent, IrSubject, Object, Task};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

const GONE: &str = "clang emitted no code for it";
const NO_LOOP: &str = "this loop never repeats";

/// The marks of a module by what refers to them.
pub struct Index<'m, 'c> {
    /// By function and key.
    signals: HashMap<(Value<'c>, &'m str), Vec<&'m Mark<'c>>>,
    twins: HashMap<&'m str, Vec<&'m Mark<'c>>>,
    /// The carriers of types, by key function and directive.
    keys: HashMap<(Value<'c>, &'m str), &'m Mark<'c>>,
    /// For each carrier of a [`Site::Marked`] or of a pragma's `on`, by its call, the mark that it is in or before.
    points: HashMap<Value<'c>, &'m Mark<'c>>,
    /// The marks of statements and loops, by function and each directive that they expect.
    expecting: HashMap<(Value<'c>, &'m str), &'m Mark<'c>>,
    /// By function, the directives whose subject clang says is a reference.
    references: HashSet<(Value<'c>, &'m str)>,
    bounds: Bounds<'m, 'c>,
}

impl<'m, 'c> Index<'m, 'c> {
    pub fn new(marks: &'m [Mark<'c>]) -> Self {
        let (signals, twins, keys, points, expecting, references) = Default::default();
        let mut index = Self { signals, twins, keys, points, expecting, references, bounds: Bounds::new(marks) };
        let mut waiting = Vec::new();
        for (mark, function) in marks.iter().filter_map(|mark| Some((mark, mark.function()?))) {
            match &mark.tag.payload {
                Payload::End(key) | Payload::Next(key) | Payload::BeforeLoop(key) | Payload::Object(key) => {
                    index.signals.entry((function, key)).or_default().push(mark);
                }
                Payload::Twin(key) => index.twins.entry(key).or_default().push(mark),
                Payload::Directive(directive, Site::Type) => _ = index.keys.insert((function, &directive.id), mark),
                Payload::Directive(_, Site::Marked) => waiting.extend(mark.call),
                Payload::Directive(directive, Site::Module) if directive.clause.target.is_some() => {
                    waiting.extend(mark.call)
                }
                Payload::Mark { point, expected, .. } => {
                    index.points.extend(waiting.drain(..).map(|call| (call, mark)));
                    match point {
                        Point::Begin(_) | Point::Guard(_) | Point::BeforeWhile | Point::BeforeFor | Point::InLoop => {
                            index.expecting.extend(expected.iter().map(|one| ((function, one.id.as_str()), mark)));
                        }
                        Point::End(key) => index.signals.entry((function, key)).or_default().push(mark),
                        Point::Typed if mark.is_of_reference() => {
                            index.references.extend(expected.iter().map(|one| (function, one.id.as_str())));
                        }
                        _ => {}
                    }
                }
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

/// A mark's directive, for now without a subject. `None` if it is left out, or after an error.
pub fn task<'m, 'c>(
    module: &Module<'c>,
    mark: &'m Mark<'c>,
    index: &Index<'m, 'c>,
    skipped: &HashSet<String>,
    ledger: &mut Ledger<'c>,
) -> Option<Task<'c>> {
    let (directive, _) = mark.directive().filter(|(directive, _)| !skipped.contains(&directive.id))?;
    ledger.arrive(directive);
    let task = Task {
        directive: directive.clone(),
        spec: catalog::find(&directive.path),
        arguments: Vec::new(),
        subject: IrSubject::Module,
        home: mark.function(),
        origin: Rc::new(directive.origin.clone()),
        is_misplaced: false,
        from_type: directive.from_type.is_some(),
        is_copy: false,
        follows: false,
        clause: Clause {
            point: mark.call.map(|call| index.points.get(&call).map_or(call, |own| own.object)),
            host: mark.function(),
            ..Clause::default()
        },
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
    let decode = |values: &[_]| {
        let mut values = values.iter().copied();
        let mut list = |shapes| Argument::decode(module, shapes, &mut values, &operand);
        let (arguments, conditions) = (list(&directive.arguments)?, list(&directive.clause.conditions)?);
        let object = match &directive.clause.target {
            Some(Target::Object(object)) => list(std::slice::from_ref(object))?.pop(),
            _ => None,
        };
        Ok(Task { arguments, clause: Clause { conditions, object, ..task.clause.clone() }, ..task.clone() })
    };
    let decoded = match holder.map(|holder| &holder.values) {
        Some(Some(values)) => decode(values),
        Some(None) => Err("had its arguments mixed up by clang, which is rare and random; compile again".into()),
        None => Err("cannot be evaluated for this use of the type; write it on the declaration".into()),
    };
    ledger.settle(&task, decoded)
}

pub fn tasks<'c>(
    analysis: &Analysis<'_, 'c>,
    marks: &[Mark<'c>],
    skipped: &HashSet<String>,
    ledger: &mut Ledger<'c>,
) -> Vec<Task<'c>> {
    let index = Index::new(marks);
    let mut finder = Finder::new(analysis, marks, &index);
    let (mut tasks, mut classes) = (Vec::new(), Vec::new());
    let is_parameter = |mark: &&Mark| matches!(mark.directive(), Some((_, Site::Parameter { .. })));
    let defined: HashSet<_> =
        marks.iter().filter(is_parameter).filter_map(|mark| Some((&mark.directive()?.0.id, mark.function()))).collect();
    for mark in marks {
        // A guard gets the code after a jump emitted, which clang would have left out.
        let is_dead = mark.call.is_some_and(|call| finder.is_dead(call, &index));
        if is_dead || mark.function().is_some_and(|function| analysis.pseudo_intrinsics.contains(&function)) {
            continue;
        }
        let Some((task, (directive, site))) =
            task(analysis.module, mark, &index, skipped, ledger).zip(mark.directive())
        else {
            continue;
        };
        // On the host, a CUDA kernel is a stub that launches it.
        let is_stub = mark.function().is_some_and(|function| function.name().contains("__device_stub__"));
        match site {
            Site::Type => classes.extend(mark.named_type().filter(|ty| ty.is_struct()).map(|ty| (ty, task))),
            Site::Prototype(_) if defined.contains(&(&directive.id, mark.function())) => {}
            _ if is_stub => {}
            Site::Function if mark.object.is_variable() => {
                _ = ledger.settle::<()>(&task, Err("cannot stand on a variable".into()))
            }
            Site::Variable { .. } if mark.object.is_function() => {
                _ = ledger.settle::<()>(&task, Err("cannot stand on a function".into()))
            }
            _ => match finder.subject(mark, site, &index) {
                Ok(subject) => tasks.push(Task { subject, ..task }),
                Err(why) => ledger.miss(&task, why),
            },
        }
    }
    tasks.extend(classes::uses_of_classes(analysis.module, classes));
    let mut seen = HashSet::new();
    tasks.retain(|task| {
        matches!(task.subject, IrSubject::Module) || seen.insert((task.directive.id.clone(), task.subject.identity()))
    });
    tasks
}

/// Finds the subjects of marks.
struct Finder<'a, 'c> {
    analysis: &'a Analysis<'a, 'c>,
    /// The statements without jumps, by their first marks.
    walked: HashMap<Value<'c>, Walked<'c>>,
    /// Initialisers and the statements of version 1, by the instruction that each starts at.
    known: HashMap<Value<'c>, Code<'c>>,
}

impl<'a, 'c> Finder<'a, 'c> {
    fn new(analysis: &'a Analysis<'a, 'c>, marks: &[Mark<'c>], index: &Index<'_, 'c>) -> Self {
        let mut walked = HashMap::new();
        // The inner statements go first.
        for mark in marks.iter().rev() {
            if let Some(Point::Begin(key)) = mark.point() {
                let flow = analysis.flow(mark.object.function());
                let statement = index.bounds.between_marks(&flow, mark.object, key, &walked);
                walked.insert(mark.object, statement);
            }
        }
        Self { analysis, walked, known: HashMap::new() }
    }

    fn between(&mut self, begin: Value<'c>, end: Option<Value<'c>>, has_handlers: bool) -> Code<'c> {
        let flow = self.analysis.flow(begin.function());
        self.known.entry(begin).or_insert_with(|| flow.between(begin, end, has_handlers).into()).clone()
    }

    /// A guard that control never comes to may still have a statement that is entered by its labels.
    fn is_dead(&mut self, call: Value<'c>, index: &Index<'_, 'c>) -> bool {
        if !self.analysis.never_taken.contains_key(&call.function()) {
            return false;
        }
        let flow = self.analysis.flow(call.function());
        if flow.is_live(call.block()) {
            return false;
        }
        match index.points.get(&call).filter(|mark| mark.is_guard()).map(|mark| self.marked(mark, index)) {
            Some(Ok(IrSubject::Statement(extent))) => {
                !extent.ranges.iter().cloned().flatten().any(|at| flow.is_live(flow.instructions[at].block()))
            }
            _ => true,
        }
    }

    /// The error says why the subject is not in the IR.
    fn subject<'m>(&mut self, mark: &'m Mark<'c>, site: &'m Site, index: &Index<'m, 'c>) -> Outcome<IrSubject<'c>> {
        let id = mark.directive().map_or("", |(directive, _)| &directive.id);
        let is_reference = mark.function().is_some_and(|function| index.references.contains(&(function, id)));
        let object =
            |written: bool| Object { mark: mark.call, reference: written || is_reference, ..Object::at(mark.object) };
        let is_from_type = mark.directive().is_some_and(|(directive, _)| directive.from_type.is_some());
        Ok(match site {
            Site::Module | Site::Type => IrSubject::Module,
            Site::Function => IrSubject::Function(mark.function().ok_or(GONE)?),
            Site::Parameter { reference } => {
                let call = mark.call.ok_or(GONE)?;
                let slot = Some(object(*reference));
                IrSubject::Parameter { function: call.function(), index: self.analysis.parameter_index(call), slot }
            }
            Site::Prototype(prototype) => {
                let function = mark.function().ok_or(GONE)?;
                let twins = index.twins.get(prototype.key.as_str()).map_or(&[][..], Vec::as_slice);
                IrSubject::Parameter {
                    function,
                    index: parameters::prototype_index(self.analysis, function, prototype, twins),
                    slot: None,
                }
            }
            // The mark of a reference is on what it refers to.
            Site::Field => IrSubject::Field(object(false)),
            Site::Address => {
                let address = pointer::plain(mark.initial_value().ok_or(GONE)?);
                if let Some(variable) = self.variable_behind(address) {
                    return Ok(IrSubject::Variable(Object::at(variable)));
                }
                // An `extern` reference, or a parameter of a template that clang instantiates from an earlier declaration.
                let (function, reference) = (mark.function().ok_or(GONE)?, address.is(Opcode::LLVMLoad));
                let slot = if reference { pointer::plain(address.operand(0)) } else { address };
                if slot.is_variable() {
                    return Ok(IrSubject::Variable(Object { reference, ..Object::at(slot) }));
                }
                let index = self.analysis.prologue(function).index_of(slot);
                IrSubject::Parameter { function, index, slot: Some(Object { reference, ..Object::at(slot) }) }
            }
            Site::Copy => {
                let address = pointer::plain(mark.initial_value().ok_or(GONE)?);
                let reference = address.is(Opcode::LLVMLoad);
                let slot = if reference { pointer::plain(address.operand(0)) } else { address };
                // Each use of a capture computes its address anew, and the first stands for them all.
                let first = self.analysis.same_capture(slot).first().copied();
                IrSubject::Variable(Object { reference, is_capture: true, ..Object::at(first.unwrap_or(slot)) })
            }
            Site::Variable { initialised, end, reference } => {
                let code = mark
                    .call
                    .filter(|_| *initialised && !is_from_type)
                    .map(|call| self.initialiser(mark.object, call, end.as_deref(), index));
                IrSubject::Variable(Object { initialiser: code.unwrap_or_default(), ..object(*reference) })
            }
            Site::Marked => self.marked(mark.call.and_then(|call| index.points.get(&call)).ok_or(GONE)?, index)?,
            Site::Expected => self.marked(
                mark.function().and_then(|function| index.expecting.get(&(function, id))).ok_or(GONE)?,
                index,
            )?,
            Site::Statement(region) => IrSubject::Statement(self.statement(mark.call.ok_or(GONE)?, region, index)),
            Site::Loop(key) => {
                let call = mark.call.ok_or(GONE)?;
                let (function, flow) = (call.function(), self.analysis.flow(call.function()));
                let mut outside = index.signals(function, key, |payload| matches!(payload, Payload::BeforeLoop(_)));
                let mut is_own = |&found: &usize| {
                    !outside.any(|mark| mark.call.is_some_and(|call| flow.loops[found].blocks.contains(&call.block())))
                };
                IrSubject::Loop(function, flow.loop_around(call).filter(|found| is_own(found)).ok_or(NO_LOOP)?)
            }
        })
    }

    /// The statement or the loop of a mark.
    fn marked(&mut self, mark: &Mark<'c>, index: &Index<'_, 'c>) -> Outcome<IrSubject<'c>> {
        let (call, point) = (mark.object, mark.point().ok_or(GONE)?);
        let flow = self.analysis.flow(call.function());
        Ok(match point {
            Point::Begin(_) => IrSubject::Statement(self.walked.get(&call).ok_or(GONE)?.extent.clone()),
            Point::Guard(guard) => IrSubject::Statement(index.bounds.behind_guard(&flow, call, guard).ok_or(GONE)?),
            _ => IrSubject::Loop(call.function(), marked_loop(&flow, call, point).ok_or(NO_LOOP)?),
        })
    }

    /// A `thread_local` that is only declared is reached through a function.
    fn variable_behind(&self, address: Value<'c>) -> Option<Value<'c>> {
        if !address.calls("_ZTW") {
            return Some(address).filter(|address| address.is_variable());
        }
        let name = address.callee().name().split_off(4);
        let unmangled = name.trim_start_matches(|digit: char| digit.is_ascii_digit());
        self.analysis.module.variable(&format!("_Z{name}")).or_else(|| self.analysis.module.variable(unmangled))
    }

    fn end<'m>(&mut self, begin: Value<'c>, key: &'m str, index: &Index<'m, 'c>) -> Option<Value<'c>> {
        let flow = self.analysis.flow(begin.function());
        let ends = index.signals(begin.function(), key, |payload| {
            matches!(payload, Payload::End(_) | Payload::Next(_) | Payload::Mark { .. })
        });
        ends.filter_map(|end| end.call).find(|&end| flow.position(end) > flow.position(begin))
    }

    /// The statement of a carrier of version 1.
    fn statement<'m>(&mut self, call: Value<'c>, region: &'m Region, index: &Index<'m, 'c>) -> Extent<'c> {
        // The first of the statement's annotations, so that all its directives have one subject.
        let is_sibling = |one: &Value<'c>| one.calls("llvm.var.annotation.") && one.operand(0) == call.operand(0);
        let begin = std::iter::successors(Some(call), |one| one.previous().filter(is_sibling)).last().unwrap_or(call);
        let (begin, end) =
            match region.guarded.then(|| guard_after(begin)).flatten().map(|guard| guard.block().successors()) {
                Some(ways) => (ways[1].start(), ways[0].successors().first().map(|end| end.start())),
                None => (begin, self.end(begin, &region.key, index)),
            };
        let (flow, code) = (self.analysis.flow(call.function()), self.between(begin, end, region.has_handlers));
        Extent::new(begin, code.iter().map(|&one| flow.position(one)).map(|at| at..at + 1).collect())
    }

    /// Where no mark can follow a declaration, its initialiser ends with the store or call that sets the object.
    fn initialiser<'m>(
        &mut self,
        object: Value<'c>,
        call: Value<'c>,
        end: Option<&'m str>,
        index: &Index<'m, 'c>,
    ) -> Code<'c> {
        let flow = self.analysis.flow(call.function());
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
        end.map_or_else(Code::default, |end| self.between(call, Some(end), false))
    }
}
