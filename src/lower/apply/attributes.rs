//! Attributes of functions, parameters, results and calls. LLVM's parser makes them from text.

use super::{DEFERRED, Edits, contradictions, denormals, variants};
use crate::catalog::{self, Form, Position};
use crate::ir::text::{ParseError, quote};
use crate::ir::{Attribute, Module, Slot, Type, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::argument::{self, Argument, bounds};
use crate::lower::ledger::{Fact, Key, Ledger};
use crate::lower::task::{IrSubject, Task};
use crate::lower::{Outcome, Place};
use crate::release::Feature;
use std::collections::HashMap;

/// How many string attributes one function gets through the C API, which copies all that it has for each.
const MAX_ONE_BY_ONE: usize = 64;

#[derive(Default)]
pub struct Attributes<'c> {
    /// By the declaration that was parsed.
    parsed: HashMap<String, Attribute<'c>>,
    /// What the retired spellings on a function or call allow together.
    retired: HashMap<Value<'c>, u64>,
    /// How many string attributes each function or call has been given.
    texts: HashMap<Value<'c>, usize>,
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

/// The value of a string attribute.
fn text_value(task: &Task) -> Outcome<Vec<u8>> {
    let is_switch = task.spec.and_then(|spec| spec.parameter(0)).is_some_and(|first| first.kind == catalog::Kind::Bool);
    match is_switch {
        true => Ok((!task.is_switched_off()).to_string().into()),
        false => argument::attribute_value(task.name().1),
    }
}

/// Adds an attribute, in place of any that cannot hold beside it.
fn overrule<'c>(module: &Module<'c>, owner: Value<'c>, slot: Slot, key: &Key, attribute: Attribute<'c>) {
    let keyword = if let Key::Keyword(_, keyword) = key { keyword.as_str() } else { "" };
    for rival in catalog::rivals(keyword) {
        owner.remove_attribute(slot, rival);
    }
    owner.add_attribute(slot, attribute);
    match keyword {
        "optnone" => owner.add_attribute(slot, module.keyword("noinline", 0)),
        "jumptable" if owner.is_function() => owner.set_unnamed_address(),
        _ => {}
    }
}

/// The function that an attribute is for, unless it is for the calls of a region, and its slot there.
pub fn place_of<'c>(task: &Task<'c>, position: Position) -> Outcome<(Option<Value<'c>>, Slot)> {
    Ok(match (&task.subject, position) {
        (_, Position::Call) => (None, Slot::Function),
        (IrSubject::Function(function), Position::Result) => (Some(*function), Slot::Result),
        (IrSubject::Function(function), _) => (Some(*function), Slot::Function),
        (IrSubject::Parameter { function, index, .. }, _) => {
            (Some(*function), Slot::Parameter(index.map_err(|why| format!("cannot be honoured: {why}"))?))
        }
        (IrSubject::Expansion { operand: Some(index), .. }, _) => (None, Slot::Parameter(*index)),
        (_, Position::Result) => (None, Slot::Result),
        (_, Position::Function) => (None, Slot::Function),
        _ => return Err("needs a parameter, and this object is none".into()),
    })
}

impl<'c> Attributes<'c> {
    pub fn apply(
        &mut self,
        analysis: &Analysis<'_, 'c>,
        ledger: &mut Ledger<'c>,
        edits: &mut Edits<'c>,
        task: &Task<'c>,
        position: Position,
        form: Form,
    ) -> Outcome {
        let (function, slot) = place_of(task, position)?;
        let owners = match function {
            Some(function) if form == Form::OnCalls => pointer::calls(function),
            Some(function) => vec![function],
            None => {
                super::miss(analysis, ledger, task, "call");
                let region = super::promises::Region::new(analysis, task);
                let calls = region.instructions.iter().copied().filter(|&one| task.counts_as_call(one));
                calls.filter(|&call| ledger.allows(task, call, region.verdict(call))).collect()
            }
        };
        for owner in owners {
            let calls = match form {
                _ if owner.is_call() => Default::default(),
                Form::Abi => direct_calls(owner)?.into(),
                _ => analysis.calls(owner),
            };
            let Some((key, attribute)) = self.make(analysis, ledger, task, form, owner, slot)? else { continue };
            contradictions::warn(analysis, ledger, task, (owner, slot), attribute);
            if form == Form::Text || !edits.checks.replace_attribute(task, owner, slot, attribute) {
                if !self.defer(analysis.module, edits, owner, &key, attribute) {
                    overrule(analysis.module, owner, slot, &key, attribute);
                }
                if key.name() == variants::ATTRIBUTE {
                    variants::declare_named(analysis.module, edits, owner)?;
                }
                follow_at_calls(analysis.module, ledger, owner, &calls, form, (slot, &key, attribute));
            }
        }
        Ok(())
    }

    /// Leaves a string attribute of a function that has many to be written as text, in the place of a stand-in.
    fn defer(
        &mut self,
        module: &Module<'c>,
        edits: &mut Edits<'c>,
        owner: Value<'c>,
        key: &Key,
        attribute: Attribute<'c>,
    ) -> bool {
        let (Key::Text(Slot::Function, name), Some((key, value))) = (key, attribute.key().zip(attribute.text())) else {
            return false;
        };
        let count = self.texts.entry(owner).or_default();
        *count += 1;
        if *count <= MAX_ONE_BY_ONE {
            return false;
        }
        let entry = edits.deferred_attributes.entry(owner);
        owner.remove_text_attribute(Slot::Function, name);
        owner.add_attribute(
            Slot::Function,
            module.text_attribute(format!("{DEFERRED}{}", entry.index()).as_bytes(), b""),
        );
        entry.or_default().insert(key, value);
        true
    }

    /// The attribute that a directive gets to put on one function or call, if any.
    fn make(
        &mut self,
        analysis: &Analysis<'_, 'c>,
        ledger: &mut Ledger<'c>,
        task: &Task<'c>,
        form: Form,
        owner: Value<'c>,
        slot: Slot,
    ) -> Outcome<Option<(Key, Attribute<'c>)>> {
        let (module, (name, arguments), ty) = (analysis.module, task.name(), described(owner, slot));
        if slot != Slot::Function && ty.is_none_or(Type::is_void) {
            return Err("has no value to describe: there is none here, or the ABI passes it through memory".into());
        }
        if !ledger.allows(task, owner, super::promises::attribute(analysis, task, owner, slot)) {
            return Ok(None);
        }
        let has_denormal_keyword = crate::llvm::release().has(Feature::DenormalKeyword);
        let (mut key, mut attribute) = if name == denormals::KEYWORD && !has_denormal_keyword {
            (Key::Text(slot, denormals::OF_ALL.into()), denormals::to_text(module, owner, arguments)?)
        } else if form == Form::Text {
            let given = task.spec.filter(|spec| spec.name.is_empty()).and_then(|_| task.arguments[0].text());
            let attribute = module.text_attribute(&given.unwrap_or(name.clone().into()), &text_value(task)?);
            (Key::Text(slot, name), attribute)
        } else if form == Form::OnCalls {
            (Key::Keyword(slot, name.clone()), module.keyword(&name, 0))
        } else if let Some(text) = spell(&name, arguments, ty)? {
            let is_upgraded = name == "nocapture" && crate::llvm::release().has(Feature::Captures);
            let keyword = if is_upgraded { "captures".into() } else { name };
            (Key::Keyword(slot, keyword), self.parse(module, &text, slot)?)
        } else {
            ledger.inert(task, "says nothing: every value of the type is in that range");
            return Ok(None);
        };
        if !ledger.claim(task, Some(owner), &key, Fact::Attribute(attribute)) {
            return Ok(None);
        }
        if task.is_switched_off() && task.spec.is_some_and(catalog::Spec::is_read_by_name) {
            owner.remove_text_attribute(Slot::Function, key.name());
            return Ok(None);
        }
        if has_denormal_keyword && matches!(key.name(), denormals::OF_ALL | denormals::OF_FLOAT) {
            attribute = denormals::to_keyword(module, ledger, owner, key.name(), attribute)?;
            key = Key::Keyword(slot, denormals::KEYWORD.into());
        }
        if attribute.is("memory") {
            key = Key::Keyword(slot, "memory".into());
            let effects = self.join_memory(ledger, task, form, owner, attribute)?;
            attribute = module.keyword("memory", super::promises::widen_memory(analysis, ledger, task, owner, effects));
        }
        let place = match slot {
            _ if owner.is_call() => Place::Instruction,
            Slot::Function => Place::Function,
            Slot::Result => Place::Result,
            Slot::Parameter(_) => Place::Parameter,
        };
        ledger.land(task, Some(owner), place, key.name());
        Ok(Some((key, attribute)))
    }

    fn parse(&mut self, module: &Module<'c>, text: &str, slot: Slot) -> Outcome<Attribute<'c>> {
        // The parser does not look at types. The verifier does, later.
        let (declaration, slot) = match slot {
            Slot::Function => (format!("declare void @f() {text}"), slot),
            _ => (format!("declare void @f(ptr {text})"), Slot::Parameter(0)),
        };
        if let Some(&known) = self.parsed.get(&declaration) {
            return Ok(known);
        }
        let rejected = |why: &str| format!("is not valid as '{text}': {why}");
        let parsed =
            module.parse_beside(&declaration).map_err(|report| rejected(&ParseError::read(&report).message))?;
        let attribute = parsed.function("f").and_then(|function| function.attributes(slot).first().copied());
        Ok(*self.parsed.entry(declaration).or_insert(attribute.ok_or_else(|| rejected("it says nothing"))?))
    }

    /// Retired spellings narrow each other. `memory(…)` must say what they do.
    fn join_memory(
        &mut self,
        ledger: &Ledger<'c>,
        task: &Task<'c>,
        form: Form,
        owner: Value<'c>,
        attribute: Attribute<'c>,
    ) -> Outcome<u64> {
        let effects = attribute.number().unwrap_or_default();
        let retired = match form {
            Form::RetiredMemory => {
                Some(*self.retired.entry(owner).and_modify(|all| *all &= effects).or_insert(effects))
            }
            _ => self.retired.get(&owner).copied(),
        };
        let stated = match ledger.claimed(owner, Key::Keyword(Slot::Function, "memory".into())) {
            Some(Fact::Attribute(stated)) => stated.number(),
            _ => None,
        };
        match (stated, retired) {
            (Some(stated), Some(retired)) if stated & retired != stated && !owner.is_call() => Err(format!(
                "contradicts another attribute about the memory that this function touches, as '{}'",
                task.directive.text
            )),
            _ => Ok(stated.or(retired).unwrap_or(effects)),
        }
    }
}

/// Clang repeats at each call what it inferred of a function, and there it would prevail.
fn follow_at_calls<'c>(
    module: &Module<'c>,
    ledger: &Ledger<'c>,
    function: Value<'c>,
    calls: &[Value<'c>],
    form: Form,
    (slot, key, attribute): (Slot, &Key, Attribute<'c>),
) {
    let is_same_kind = |other: Attribute| match attribute.key() {
        Some(key) => other.key() == Some(key),
        None => other.is(key.name()) || catalog::rivals(key.name()).any(|rival| other.is(rival)),
    };
    for &call in calls {
        let fits = slot == Slot::Function || call.call_type() == function.value_type();
        let must_follow = form == Form::Abi || call.attributes(slot).into_iter().any(is_same_kind);
        if fits && must_follow && !ledger.is_contested(call, key) {
            overrule(module, call, slot, key, attribute);
        }
    }
}

/// The calls that must follow a change to a function's ABI.
pub fn direct_calls(function: Value) -> Outcome<Vec<Value>> {
    match pointer::calls_and_escapes(function) {
        (calls, escapes) if escapes.is_empty() => Ok(calls),
        _ => Err("changes the ABI of a function whose address is taken, and indirect calls would not follow it".into()),
    }
}
