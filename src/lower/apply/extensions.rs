//! Hands extensions the directives and pseudo-intrinsics of their namespaces.

use super::nodes::Nodes;
use super::{Edits, loops};
use crate::carrier::Shape;
use crate::catalog::Kind;
use crate::extension::{self, Call, Extension, Refusal, Requests, Site, is_for};
use crate::ir::sweep::Sweep;
use crate::ir::{Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::argument::{self, Argument};
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::{Outcome, Place};
use indexmap::IndexMap;
use std::collections::HashSet;

/// The objects of a directive's `umlaut::operand`s, each with its index among the arguments.
fn operands<'c>(task: &Task<'c>) -> impl Iterator<Item = (usize, Value<'c>)> {
    let pairs = task.directive.arguments.iter().zip(&task.arguments).enumerate();
    let values = pairs.filter_map(|(index, pair)| match pair {
        (Shape::Operand(_), argument) => Some((index, argument.value()?)),
        _ => None,
    });
    values.filter(|(_, value)| value.ty().is_pointer())
}

/// The extensions, and what they can ask for a change to.
pub struct Offers<'a, 'c> {
    pub extensions: &'a mut [Box<dyn Extension>],
    pub analysis: &'a Analysis<'a, 'c>,
    pub ledger: &'a mut Ledger<'c>,
    pub sweep: &'a mut Sweep<'c>,
    pub nodes: &'a mut Nodes<'c>,
    pub edits: &'a mut Edits<'c>,
}

impl<'c> Offers<'_, 'c> {
    /// `calls` are those of the extensions' pseudo-intrinsics.
    pub fn run(&mut self, tasks: &[Task<'c>], calls: &[Task<'c>]) {
        let mut subjects: IndexMap<_, IndexMap<_, Vec<_>>> = IndexMap::new();
        let home = |task: &Task<'c>| task.subject.function().filter(|function| !function.is_declaration());
        // An `umlaut::operand` that names a field is no access to it.
        let is_gep = |gep: &Value| gep.is_instruction() && pointer::field(*gep).is_some();
        let named: HashSet<_> =
            tasks.iter().flat_map(operands).map(|(_, address)| pointer::plain(address)).filter(is_gep).collect();
        let is_named = |task: &&Task<'c>| match &task.subject {
            IrSubject::Field(field) => named.contains(&pointer::plain(field.address)),
            _ => false,
        };
        for task in tasks.iter().filter(|task| !is_named(task)) {
            subjects.entry(home(task)).or_default().entry(task.subject.identity()).or_default().push(task);
        }
        let mut calls_in: IndexMap<_, Vec<_>> = IndexMap::new();
        calls.iter().for_each(|call| calls_in.entry(home(call)).or_default().push(call));
        let is_users = |function: &Value| !function.is_declaration() && !function.name().contains("__umlaut_");
        let bodies: Vec<_> = self
            .analysis
            .module
            .functions()
            .into_iter()
            .filter(is_users)
            .filter(|one| !self.analysis.pseudo_intrinsics.contains(one))
            .collect();
        for function in std::iter::once(None).chain(bodies.into_iter().map(Some)) {
            let body = function.map(Value::to_function);
            self.extensions.iter_mut().for_each(|one| body.into_iter().for_each(|body| one.begin_function(body)));
            for tasks in subjects.swap_remove(&function).unwrap_or_default().into_values() {
                self.offer_directives(&tasks);
            }
            for call in calls_in.swap_remove(&function).unwrap_or_default() {
                let outcome = self.offer_call(call);
                self.ledger.settle(call, outcome);
            }
            self.extensions.iter_mut().for_each(|one| body.into_iter().for_each(|body| one.end_function(body)));
        }
    }

    fn public(&mut self, argument: &Argument<'c>, function: Option<Value<'c>>) -> Outcome<extension::Argument<'c>> {
        use extension::Argument as Public;
        Ok(match argument {
            Argument::OfCall(_) => return Err(argument::NO_CALL.into()),
            Argument::Tuple(inner) => {
                Public::Tuple(inner.iter().map(|one| self.public(one, function)).collect::<Outcome<_>>()?)
            }
            Argument::Distinct(_) => {
                Public::Node(self.nodes.operand(self.analysis.module, argument, Kind::Any, function).to_inkwell())
            }
            _ if argument.text().is_some() => Public::Text(argument.string()),
            _ => match (argument.integer(), argument.real(), argument.value().and_then(Value::to_inkwell)) {
                (Some(integer), ..) => Public::Integer(integer),
                (_, Some(real), _) => Public::Float(real),
                (.., value) => {
                    argument.constants(&mut |constant| self.sweep.keep(constant));
                    Public::Value(value.ok_or("has an argument that is no value")?)
                }
            },
        })
    }

    /// Reports a refusal. Gives what the first handler to take the name returned.
    fn first_taker<T>(
        &mut self,
        task: &Task<'c>,
        name: &str,
        mut ask: impl FnMut(&mut dyn Extension) -> Result<T, Refusal>,
    ) -> Option<T> {
        let takers = self.extensions.iter_mut().filter(|one| is_for(one.as_ref(), name));
        match takers.map(|one| ask(one.as_mut())).find(|answer| !matches!(answer, Err(Refusal::Unknown))) {
            Some(Ok(value)) => return Some(value),
            Some(Err(Refusal::Unapplied(why))) if task.spec.is_none() => self.ledger.miss(task, why),
            Some(Err(Refusal::Invalid(message) | Refusal::Unapplied(message))) => {
                self.ledger.report(task, task.origin.error(message))
            }
            _ => self.ledger.report(task, task.origin.error(format!("no extension takes '{name}'"))),
        }
        None
    }

    /// For the directives on one subject.
    fn offer_directives(&mut self, tasks: &[&Task<'c>]) {
        let (mut sound, mut directives) = (Vec::new(), Vec::new());
        for &task in tasks {
            // An array of characters that is an operand is an object, not a string.
            let public = |(index, one)| match operands(task).find(|operand| operand.0 == index) {
                Some((_, address)) => Ok(extension::Argument::Value(address.to_pointer().into())),
                None => self.public(one, task.subject.function()),
            };
            let arguments = task.arguments.iter().enumerate().map(public).collect();
            if let Some(arguments) = self.ledger.settle(task, arguments) {
                directives.push(extension::Directive {
                    path: task.directive.path.clone(),
                    arguments,
                    location: task.origin.location.clone(),
                });
                sound.push(task);
            }
        }
        let own = &tasks[0].subject;
        let (subject, target, place) = match own {
            IrSubject::Module => (extension::Subject::Module, None, Place::Module),
            IrSubject::Function(function) => {
                (extension::Subject::Function(function.to_function()), Some(*function), Place::Function)
            }
            IrSubject::Parameter { function, index: Ok(index), .. } => {
                (extension::Subject::Parameter(function.to_function(), *index), Some(*function), Place::Parameter)
            }
            IrSubject::Parameter { index: Err(why), .. } => {
                return sound
                    .into_iter()
                    .for_each(|task| self.ledger.refuse(task, format!("cannot be honoured: {why}")));
            }
            IrSubject::Variable(object) => {
                let place = if object.address.is_global() { Place::Global } else { Place::Local };
                (extension::Subject::Variable(object.address.to_pointer()), Some(object.address), place)
            }
            IrSubject::Field(object) => {
                (extension::Subject::Field(object.address.to_pointer()), Some(object.address), Place::Instruction)
            }
            IrSubject::Loop(function, _) => (extension::Subject::Loop, Some(*function), Place::Loop),
            IrSubject::Statement(_) | IrSubject::Expansion { .. } => {
                (extension::Subject::Statement, own.function(), Place::Instruction)
            }
        };
        let region =
            own.object().map(|object| self.analysis.own_accesses(object)).unwrap_or_else(|| self.analysis.region(own));
        let object_type = own.object().and_then(|object| self.analysis.module.declared_type(object.address));
        for (task, directive) in sound.into_iter().zip(&directives) {
            let mut site = Site {
                module: self.analysis.module,
                subject,
                directives: &directives,
                region: &region,
                object_type,
                requests: Requests::default(),
            };
            if self.first_taker(task, &directive.path, |one| one.directive(directive, &mut site)).is_none() {
                continue;
            }
            let Requests { annotations, loop_properties, attachments } = site.requests;
            for (kind, node) in &attachments {
                let IrSubject::Function(function) = *own else {
                    self.ledger.refuse(task, "must stand on a function");
                    break;
                };
                function.set_metadata(kind, Some(*node));
                self.sweep.keep_defined(function);
                self.ledger.land(task, target, place, kind);
            }
            let loops = if loop_properties.is_empty() { Vec::new() } else { self.analysis.loops(own) };
            if loops.is_empty() && !loop_properties.is_empty() {
                super::miss(self.analysis, self.ledger, task, "loop that repeats");
            } else if annotations.is_empty() && loop_properties.is_empty() && attachments.is_empty() {
                target.into_iter().for_each(|target| self.sweep.keep_defined(target));
                self.ledger.land(task, target, place, "");
            }
            for ((function, index), &property) in
                loops.into_iter().flat_map(|one| loop_properties.iter().map(move |property| (one, property)))
            {
                let flow = self.analysis.flow(function);
                loops::add(self.analysis.module, &flow.loops[index].latches, &[], property);
                self.ledger.land(
                    task,
                    Some(flow.loops[index].latches[0]),
                    Place::Loop,
                    &property.name().unwrap_or_default(),
                );
            }
            let holder = match own {
                IrSubject::Parameter { slot: Some(slot), .. } => {
                    &Task { subject: IrSubject::Variable(slot.clone()), ..task.clone() }
                }
                _ => task,
            };
            if let (Some(object), false) = (own.object(), annotations.is_empty()) {
                self.sweep.keep_defined(object.address);
            }
            let outcome = annotations
                .into_iter()
                .try_for_each(|text| self.edits.variables.annotate(self.ledger, holder, text.into()));
            self.ledger.settle(task, outcome);
        }
    }

    fn offer_call(&mut self, task: &Task<'c>) -> Outcome {
        let IrSubject::Expansion { code, .. } = &task.subject else { return Ok(()) };
        let (name, stand_in) = (task.arguments[0].string(), code[0]);
        let builder = self.analysis.module.inkwell_context().create_builder();
        builder.position_before(&stand_in.to_instruction());
        let operands = stand_in.arguments().into_iter().filter_map(Value::to_inkwell).collect();
        let call = Call {
            name: &name,
            operands,
            result: stand_in.ty().to_inkwell(),
            builder: &builder,
            module: self.analysis.module.inkwell(),
            place: stand_in,
        };
        self.edits.replaced_calls.push(stand_in);
        let Some(result) = self.first_taker(task, &name, |one| one.pseudo_intrinsic(&call)) else { return Ok(()) };
        match result.map(Value::from_inkwell) {
            Some(result) if result.ty() == stand_in.ty() => stand_in.replace_uses(result),
            None if stand_in.ty().is_void() => {}
            result => {
                let given = result.map_or(self.analysis.module.void(), Value::ty);
                return Err(format!("gives '{given}' for '{name}', where the declaration has '{}'", stand_in.ty()));
            }
        }
        self.ledger.land(task, Some(stand_in), Place::Instruction, &name);
        Ok(())
    }
}
