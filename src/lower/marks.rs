//! Reads the carriers in a module.

use super::Lowering;
use super::argument::Constant;
use crate::carrier::{COPIES, Directive, Payload, Site, Tag};
use crate::ir::{Module, Opcode, Value, pointer};
use std::collections::HashMap;
use std::rc::Rc;

/// By the global that holds the text. `None` is someone else's annotation.
pub type Tags<'c> = HashMap<Value<'c>, Option<Rc<Tag>>>;

pub struct Mark<'c> {
    pub tag: Rc<Tag>,
    /// The annotated function or object. For a field, the first annotation of this access.
    pub object: Value<'c>,
    /// The call of `llvm.var.annotation` or `llvm.ptr.annotation`. A global has none.
    pub call: Option<Value<'c>>,
    /// `None` if the copies all differ.
    pub values: Option<Vec<Constant<'c>>>,
}

impl<'c> Mark<'c> {
    pub fn directive(&self) -> Option<(&Rc<Directive>, &Site)> {
        match &self.tag.payload {
            Payload::Directive(directive, site) => Some((directive, site)),
            _ => None,
        }
    }

    /// The function that it stands on or in.
    pub fn function(&self) -> Option<Value<'c>> {
        self.call.map(Value::function).or(Some(self.object).filter(|object| object.is_function()))
    }

    /// What the annotated local is initialised with.
    pub fn initial_value(&self) -> Option<Value<'c>> {
        let store = pointer::accesses([self.object]).into_iter().find(|access| access.is(Opcode::LLVMStore));
        store.map(|store| store.operand(0))
    }

    /// The type that the annotated pointer steps over, or whose field is annotated.
    pub fn named_type(&self) -> Option<crate::ir::Type<'c>> {
        let steps = match self.object.is_call() {
            true => vec![pointer::plain(self.object)],
            false => pointer::loaded([self.object]).into_iter().flat_map(Value::users).collect(),
        };
        steps.into_iter().find(|step| step.is(Opcode::LLVMGetElementPtr)).map(Value::source_type)
    }
}

/// The first of the annotations that are stacked on one access to a field.
fn first_annotation(mut call: Value) -> Value {
    while call.operand(0).calls("llvm.ptr.annotation.") {
        call = call.operand(0);
    }
    call
}

fn values(arguments: Value) -> Vec<Constant> {
    let list = pointer::plain(arguments).initialiser().map_or_else(Vec::new, Value::elements);
    let (signs, values) = list.get(1..).unwrap_or_default().split_at(list.len().saturating_sub(1) / 2);
    signs.iter().zip(values).map(|(sign, &value)| Constant { value, sign: sign.integer(false).unwrap_or(0) }).collect()
}

impl<'c> Lowering<'_, 'c> {
    /// The tag in an annotation's string. The error is for one that another release wrote.
    pub(super) fn tag(&mut self, string: Value<'c>) -> Result<Option<Rc<Tag>>, String> {
        if let Some(known) = self.tags.get(&string) {
            return Ok(known.clone());
        }
        let text = pointer::plain(string).initialiser().and_then(Value::bytes).unwrap_or_default();
        let tag = Tag::decode(text.strip_suffix(b"\0").unwrap_or(&text)).transpose().map_err(|_| {
            "a precompiled header or module was made by another release of umlaut; build it again".to_owned()
        })?;
        Ok(self.tags.entry(string).or_insert(tag.map(Rc::new)).clone())
    }

    /// Every annotation as (operands, call), in the order of the code.
    fn annotations(&self) -> Vec<(Vec<Value<'c>>, Option<Value<'c>>)> {
        let is_annotation =
            |name: String| name.starts_with("llvm.var.annotation.") || name.starts_with("llvm.ptr.annotation.");
        let functions = self.module.functions();
        let intrinsics: Vec<_> = functions.iter().copied().filter(|one| is_annotation(one.name())).collect();
        let hosts: std::collections::HashSet<_> =
            intrinsics.iter().flat_map(|one| one.each_user()).map(Value::function).collect();
        let code = functions.into_iter().filter(|one| hosts.contains(one)).flat_map(Value::instructions);
        let calls = code.filter(|one| one.is_call() && intrinsics.contains(&one.callee()));
        let entries = self.module.list(Module::ANNOTATIONS).into_iter().map(|entry| (entry.elements(), None));
        entries.chain(calls.map(|call| (call.arguments(), Some(call)))).collect()
    }

    /// With the copies, which have no values, so that all can be removed.
    pub(super) fn read_marks(&mut self) -> Result<Vec<Mark<'c>>, String> {
        let mut marks = Vec::new();
        let mut copies: HashMap<_, [Option<Value<'c>>; COPIES]> = HashMap::new();
        for (operands, call) in self.annotations() {
            let Some(tag) = self.tag(operands[1])? else { continue };
            let object = call.filter(|call| !call.ty().is_void()).map_or(pointer::plain(operands[0]), first_annotation);
            let index = if let Payload::Copy(index) = tag.payload { index % COPIES } else { 0 };
            copies.entry((tag.id.clone(), object)).or_default()[index] = Some(operands[4]);
            marks.push(Mark { tag, object, call, values: None });
        }
        for mark in marks.iter_mut().filter(|mark| !matches!(mark.tag.payload, Payload::Copy(_))) {
            let lists: Vec<_> = copies[&(mark.tag.id.clone(), mark.object)].into_iter().flatten().map(values).collect();
            let agree = |one: &[Constant<'c>], other: &[Constant<'c>]| {
                one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one.is_same(*other))
            };
            let has_majority =
                |list: &&Vec<_>| 2 * lists.iter().filter(|other| agree(list, other)).count() > lists.len();
            mark.values = lists.iter().find(has_majority).cloned();
        }
        Ok(marks)
    }
}
