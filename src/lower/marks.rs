//! Reads the carriers in a module.

use super::Lowering;
use super::argument::Constant;
use crate::carrier::{COPIES, Directive, Payload, Point, Site, Tag};
use crate::ir::{Module, Opcode, Value, pointer};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// By the global that holds the text. `None` is someone else's string.
pub type Tags<'c> = HashMap<Value<'c>, Option<Rc<Tag>>>;

pub struct Mark<'c> {
    pub tag: Rc<Tag>,
    /// The annotated function or object. For a field, the first annotation of this access. Else the call.
    pub object: Value<'c>,
    /// The call of `llvm.var.annotation`, `llvm.ptr.annotation` or `llvm.assume`. A global has none.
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

    pub fn point(&self) -> Option<&Point> {
        match &self.tag.payload {
            Payload::Mark { point, .. } => Some(point),
            _ => None,
        }
    }

    pub fn is_guard(&self) -> bool {
        matches!(self.point(), Some(Point::Guard(_)))
            || matches!(self.directive(), Some((_, Site::Statement(region))) if region.guarded)
    }

    /// The `icmp` of the tag's address that an `llvm.assume` takes.
    pub fn comparison(&self) -> Option<Value<'c>> {
        self.point().map(|_| self.object.operand(0))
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

/// The pointer that an integer was made of.
pub fn address_in(integer: Value) -> Option<Value> {
    integer.is(Opcode::LLVMPtrToInt).then(|| pointer::plain(integer.operand(0)))
}

/// The calls that may be carriers, in the order of the code.
fn candidates<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let carries = |name: String| {
        name == "llvm.assume" || name.starts_with("llvm.var.annotation.") || name.starts_with("llvm.ptr.annotation.")
    };
    let functions = module.functions();
    let intrinsics: Vec<_> = functions.iter().copied().filter(|one| carries(one.name())).collect();
    let hosts: HashSet<_> = intrinsics.iter().flat_map(|one| one.each_user()).map(Value::function).collect();
    let code = functions.into_iter().filter(|one| hosts.contains(one)).flat_map(Value::instructions);
    code.filter(|one| one.is_call() && intrinsics.contains(&one.callee())).collect()
}

impl<'c> Lowering<'_, 'c> {
    /// The tag in a string. The error is for one that a later release wrote.
    pub(super) fn tag(&mut self, string: Value<'c>) -> Result<Option<Rc<Tag>>, String> {
        if let Some(known) = self.tags.get(&string) {
            return Ok(known.clone());
        }
        let text = pointer::plain(string).initialiser().and_then(Value::bytes).unwrap_or_default();
        let tag = self.options.tags.decode(text.strip_suffix(b"\0").unwrap_or(&text)).transpose().map_err(|_| {
            "a precompiled header or module was made by another release of umlaut; build it again".to_owned()
        })?;
        Ok(self.tags.entry(string).or_insert(tag).clone())
    }

    /// What an `llvm.assume` carries, and then the mark itself.
    fn read_assumption(&mut self, call: Value<'c>) -> Result<Vec<Mark<'c>>, String> {
        let comparison = Some(call.operand(0)).filter(|one| one.is(Opcode::LLVMICmp));
        let Some(string) = comparison.and_then(|one| address_in(one.operand(0))) else { return Ok(Vec::new()) };
        let Some(tag) = self.tag(string)? else { return Ok(Vec::new()) };
        let Payload::Mark { carried, .. } = &tag.payload else { return Ok(Vec::new()) };
        let mark = |tag: &Rc<Tag>| Mark { tag: tag.clone(), object: call, call: Some(call), values: Some(Vec::new()) };
        Ok(carried.iter().chain([&tag]).map(mark).collect())
    }

    /// In the order of the code. With the copies, which have no values, so that all can be removed.
    pub(super) fn read_marks(&mut self) -> Result<Vec<Mark<'c>>, String> {
        let mut marks = Vec::new();
        let mut copies: HashMap<_, [Option<Value<'c>>; COPIES]> = HashMap::new();
        let entries = self.module.list(Module::ANNOTATIONS).into_iter().map(|entry| (entry.elements(), None));
        for (operands, call) in
            entries.chain(candidates(self.module).into_iter().map(|one| (one.arguments(), Some(one))))
        {
            if let (Some(call), [_]) = (call, &operands[..]) {
                marks.extend(self.read_assumption(call)?);
                continue;
            }
            let Some(tag) = self.tag(operands[1])? else { continue };
            self.string_space = operands[1].ty().address_space();
            let object = call.filter(|call| !call.ty().is_void()).map_or(pointer::plain(operands[0]), first_annotation);
            let index = if let Payload::Copy(index) = tag.payload { index % COPIES } else { 0 };
            copies.entry((tag.id.clone(), object)).or_default()[index] = Some(operands[4]);
            marks.push(Mark { tag, object, call, values: None });
        }
        for mark in
            marks.iter_mut().filter(|mark| mark.values.is_none() && !matches!(mark.tag.payload, Payload::Copy(_)))
        {
            let lists = copies[&(mark.tag.id.clone(), mark.object)].into_iter().flatten().map(values).collect();
            mark.values = majority(lists, |one, other| one.is_same(*other));
        }
        Ok(marks)
    }
}

/// The list that more than half of the lists agree on.
fn majority<T>(mut lists: Vec<Vec<T>>, is_same: impl Fn(&T, &T) -> bool) -> Option<Vec<T>> {
    let agree = |one: &[T], other: &[T]| one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b));
    let winner =
        lists.iter().position(|list| 2 * lists.iter().filter(|other| agree(list, other)).count() > lists.len());
    winner.map(|index| lists.swap_remove(index))
}

#[cfg(test)]
mod tests {
    use super::majority;

    #[test]
    fn a_list_that_clang_mixed_up_is_outvoted() {
        assert_eq!(majority(vec![vec![9], vec![1, 2], vec![1, 2]], i32::eq), Some(vec![1, 2]));
        assert_eq!(majority(vec![vec![1], vec![2], vec![3]], i32::eq), None);
    }
}
