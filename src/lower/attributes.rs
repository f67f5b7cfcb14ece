//! Attributes of functions, parameters, results and calls. LLVM's parser makes them from text.

use super::argument::{self, Argument};
use super::job::{Job, Subject};
use super::ledger::Fact;
use super::metadata::bounds;
use super::{Lowering, Outcome, Place};
use crate::catalog::{self, Form, Position};
use crate::ir::text::{ParseError, quote};
use crate::ir::{Attribute, Slot, Type, Value, pointer};
use std::collections::HashMap;

#[derive(Default)]
pub struct Parsed<'c> {
    /// By the declaration that was parsed.
    texts: HashMap<String, Attribute<'c>>,
    /// What the retired spellings on a function or call allow together.
    retired: HashMap<Value<'c>, u64>,
}

/// The type of the value that a slot of a function or call describes.
fn described<'c>(owner: Value<'c>, slot: Slot) -> Option<Type<'c>> {
    match slot {
        Slot::Function => None,
        Slot::Result if owner.is_call() => Some(owner.ty()),
        Slot::Result => Some(owner.value_type().result()),
        Slot::Parameter(index) => (if owner.is_call() { owner.arguments() } else { owner.parameters() })
            .get(index as usize)
            .map(|one| one.ty()),
    }
}

/// An attribute as the LLVM reference writes it. `None` for a range that every value is in.
fn spell(name: &str, arguments: &[Argument], ty: Option<Type>) -> Outcome<Option<String>> {
    let joined = |arguments, separator| argument::join(arguments, separator, ["0", "1"]);
    let text =
        |arguments, separator| joined(arguments, separator).map(|text| String::from_utf8_lossy(&text).into_owned());
    let inside = match name {
        _ if arguments.is_empty() => return Ok(Some(name.into())),
        "allockind" => quote(&joined(arguments, ",")?),
        "nofpclass" => text(arguments, " ")?,
        "range" => {
            let bits = ty.and_then(|ty| ty.scalar().bits()).ok_or("applies to an integer, and this is none")?;
            let Some(&[(low, high)]) = bounds(arguments, bits)?.as_deref() else { return Ok(None) };
            format!("i{bits} {low}, {high}")
        }
        "initializes" => {
            let mut pairs = Vec::new();
            for argument in arguments {
                let Argument::Tuple(pair) = argument else { continue };
                pairs.push(format!("({})", text(pair, ", ")?));
            }
            pairs.join(", ")
        }
        _ => text(arguments, ", ")?,
    };
    Ok(Some(format!("{name}({inside})")))
}

impl<'c> Lowering<'_, 'c> {
    fn parse_attribute(&mut self, text: &str, slot: Slot) -> Outcome<Attribute<'c>> {
        // The parser does not look at types. The verifier does, later.
        let (declaration, slot) = match slot {
            Slot::Function => (format!("declare void @f() {text}"), slot),
            _ => (format!("declare void @f(ptr {text})"), Slot::Parameter(0)),
        };
        if let Some(&known) = self.attributes.texts.get(&declaration) {
            return Ok(known);
        }
        let rejected = |why: &str| format!("is not valid as '{text}': {why}");
        let module =
            self.module.parse_beside(&declaration).map_err(|report| rejected(&ParseError::read(&report).message))?;
        let attribute = module.function("f").and_then(|function| function.attributes(slot).first().copied());
        Ok(*self.attributes.texts.entry(declaration).or_insert(attribute.ok_or_else(|| rejected("it says nothing"))?))
    }

    /// Puts a directive's attribute on one function or call, in place of what clang inferred.
    fn put(&mut self, job: &Job<'c>, form: Form, owner: Value<'c>, slot: Slot) -> Outcome<Option<Attribute<'c>>> {
        let (name, arguments) = job.name();
        let ty = described(owner, slot);
        if slot != Slot::Function && ty.is_none_or(Type::is_void) {
            return Err("has no value to describe: there is none here, or the ABI passes it through memory".into());
        }
        let (key, mut attribute) = if form == Form::Text {
            let is_switch = arguments.is_empty() && job.spec.is_some_and(|spec| !spec.name.is_empty());
            let value = if is_switch { "true".into() } else { argument::attribute_value(arguments)? };
            let key = job.spec.filter(|spec| spec.name.is_empty()).and_then(|_| job.arguments[0].text());
            (format!("\"{name}"), self.module.text_attribute(&key.unwrap_or(name.clone().into()), &value))
        } else if form == Form::OnCalls {
            (name.clone(), self.module.keyword(&name, 0))
        } else if let Some(text) = spell(&name, arguments, ty)? {
            (if name == "nocapture" { "captures".into() } else { name.clone() }, self.parse_attribute(&text, slot)?)
        } else {
            self.ledger.inert(job, "says nothing: every value of the type is in that range");
            return Ok(None);
        };
        if !self.ledger.claim(job, Some(owner), slot, &key, Fact::Attribute(attribute)) {
            return Ok(None);
        }
        if attribute.is("memory") {
            attribute = self.join_memory(job, form, owner, attribute)?;
        }
        let place = match slot {
            _ if owner.is_call() => Place::Instruction,
            Slot::Function => Place::Function,
            Slot::Result => Place::Result,
            Slot::Parameter(_) => Place::Parameter,
        };
        self.ledger.land(
            job,
            Some(owner),
            place,
            if attribute.is("memory") { "memory" } else { key.trim_start_matches('"') },
        );
        if form != Form::Text && self.check_attribute(job, owner, slot) {
            return Ok(None);
        }
        self.overrule(owner, slot, &key, attribute);
        Ok(Some(attribute))
    }

    /// Retired spellings narrow each other. `memory(…)` must say what they do.
    fn join_memory(
        &mut self,
        job: &Job<'c>,
        form: Form,
        owner: Value<'c>,
        attribute: Attribute<'c>,
    ) -> Outcome<Attribute<'c>> {
        let effects = attribute.number().unwrap_or_default();
        let retired = match form {
            Form::RetiredMemory => {
                Some(*self.attributes.retired.entry(owner).and_modify(|all| *all &= effects).or_insert(effects))
            }
            _ => self.attributes.retired.get(&owner).copied(),
        };
        let stated = match self.ledger.claimed(owner, Slot::Function, "memory") {
            Some(Fact::Attribute(stated)) => stated.number(),
            _ => None,
        };
        match (stated, retired) {
            (Some(stated), Some(retired)) if stated & retired != stated && !owner.is_call() => Err(format!(
                "contradicts another attribute about the memory that this function touches, as '{}'",
                job.directive.text
            )),
            _ => Ok(self.module.keyword("memory", stated.or(retired).unwrap_or(effects))),
        }
    }

    fn overrule(&mut self, owner: Value<'c>, slot: Slot, name: &str, attribute: Attribute<'c>) {
        let rivals: Vec<_> = catalog::rivals(name).collect();
        rivals.iter().for_each(|rival| owner.remove_attribute(slot, rival));
        owner.add_attribute(slot, attribute);
        match name {
            "optnone" => owner.add_attribute(slot, self.module.keyword("noinline", 0)),
            "jumptable" if owner.is_function() => owner.set_unnamed_address(),
            _ => {}
        }
    }

    pub(super) fn attribute(&mut self, job: &Job<'c>, position: Position, form: Form) -> Outcome {
        let (function, slot) = match (&job.subject, position) {
            (Subject::Function(function), Position::Result) => (*function, Slot::Result),
            (Subject::Function(function), _) => (*function, Slot::Function),
            (Subject::Parameter { function, index, .. }, _) => {
                (*function, Slot::Parameter(index.map_err(|why| format!("cannot be honoured: {why}"))?))
            }
            (Subject::Expansion { operand: Some(index), .. }, _) => {
                return self.on_calls(job, form, Slot::Parameter(*index));
            }
            (_, Position::Result) => return self.on_calls(job, form, Slot::Result),
            (_, Position::Function) => return self.call_attribute(job, form),
            _ => return Err("needs a parameter, and this object is none".into()),
        };
        let name = job.name().0;
        let calls = match form {
            Form::Abi => direct_calls(function)?,
            Form::OnCalls => {
                return pointer::calls(function)
                    .into_iter()
                    .try_for_each(|call| self.put(job, form, call, slot).map(drop));
            }
            _ => pointer::calls(function),
        };
        self.sweep.keep_defined(function);
        let Some(attribute) = self.put(job, form, function, slot)? else { return Ok(()) };
        // Clang repeats what it inferred at each call, where it would prevail.
        let keyword = if attribute.is("memory") { "memory" } else { &name };
        let is_same_kind = |other: Attribute| match attribute.key() {
            Some(key) => other.key() == Some(key),
            None => other.is(keyword) || catalog::rivals(keyword).any(|rival| other.is(rival)),
        };
        for call in calls.into_iter().filter(|call| call.call_type() == function.value_type() || slot == Slot::Function)
        {
            let is_claimed =
                catalog::rivals(keyword).chain([keyword]).any(|key| self.ledger.claimed(call, slot, key).is_some());
            if !is_claimed && (form == Form::Abi || call.attributes(slot).into_iter().any(is_same_kind)) {
                self.overrule(call, slot, keyword, attribute);
            }
        }
        Ok(())
    }

    pub(super) fn call_attribute(&mut self, job: &Job<'c>, form: Form) -> Outcome {
        self.on_calls(job, form, Slot::Function)
    }

    fn on_calls(&mut self, job: &Job<'c>, form: Form, slot: Slot) -> Outcome {
        self.miss(job, "call");
        let mut calls = self.written(&job.subject).into_iter().filter(|&one| job.counts_as_call(one));
        calls.try_for_each(|call| self.put(job, form, call, slot).map(drop))
    }
}

/// The calls that must follow a change to a function's ABI.
pub fn direct_calls(function: Value) -> Outcome<Vec<Value>> {
    match pointer::calls_and_escapes(function) {
        (calls, escapes) if escapes.is_empty() => Ok(calls),
        _ => Err("changes the ABI of a function whose address is taken, and indirect calls would not follow it".into()),
    }
}
