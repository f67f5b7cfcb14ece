//! The first stage: finds the carriers in a module, and changes nothing.

use super::argument::Constant;
use crate::carrier::{COPIES, Directive, Payload, Point, Sign, Site, Table, Tag};
use crate::ir::{Module, Opcode, Value, pointer};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// The carriers of a module.
#[derive(Default)]
pub struct Marks<'c> {
    /// In the order of the code. With the copies, which have no values, so that all can be removed.
    pub all: Vec<Mark<'c>>,
    /// By the global that holds the text. `None` is someone else's string.
    tags: HashMap<Value<'c>, Option<Rc<Tag>>>,
    /// The address space that the target wants the strings of annotations in.
    pub string_space: u32,
}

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

    /// For a [`Point::Typed`], whose tag is compared with an odd number if the variable is a reference.
    pub fn is_of_reference(&self) -> bool {
        self.comparison().and_then(|test| test.operand(1).integer(false)).is_some_and(|number| number % 2 == 1)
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

    /// The type that a GEP from the annotated pointer has, or whose field is annotated.
    pub fn named_type(&self) -> Option<crate::ir::Type<'c>> {
        let geps = match self.object.is_call() {
            true => vec![pointer::plain(self.object)],
            false => pointer::loaded([self.object]).into_iter().flat_map(Value::users).collect(),
        };
        geps.into_iter().find(|gep| gep.is(Opcode::LLVMGetElementPtr)).map(Value::source_type)
    }
}

/// The local of a guard, whose address its tag is compared with.
fn local_of_guard<'c>(mark: &Mark<'c>) -> Option<Value<'c>> {
    address_in(mark.comparison()?.operand(1)).filter(|local| local.is(Opcode::LLVMAlloca))
}

/// The instructions that are there only for a mark.
pub fn code_of_mark<'c>(mark: &Mark<'c>) -> IndexSet<Value<'c>> {
    let own_local = Some(mark.object).filter(|_| is_on_own_local(mark));
    // In LLVM 18 the comparison may be a constant, which the instantiations of a template share.
    let start = mark.comparison().map(|test| if test.is_instruction() { test } else { mark.object });
    pointer::with_users(start.into_iter().chain(local_of_guard(mark)).chain(own_local))
}

/// Whether a mark stands on a local that the rewriter declared for it.
fn is_on_own_local(mark: &Mark) -> bool {
    let is_never_read = || {
        let is_store = |user: Value| user.is(Opcode::LLVMStore) && user.operand(0).is_constant();
        let pointers = pointer::derived([mark.object]);
        pointers
            .iter()
            .flat_map(|one| one.each_user())
            .all(|user| pointers.contains(&user) || is_store(user) || pointer::is_bookkeeping(user))
    };
    mark.object.is(Opcode::LLVMAlloca)
        && match &mark.tag.payload {
            Payload::Copy(_) | Payload::Next(_) | Payload::Forced | Payload::Operand | Payload::Twin(_) => false,
            Payload::Directive(_, Site::Parameter { .. } | Site::Variable { .. }) => false,
            Payload::Directive(_, Site::Module | Site::Function) => {
                mark.object.allocated_type().bits() == Some(8) && is_never_read()
            }
            _ => true,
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
    signs
        .iter()
        .zip(values)
        .map(|(sign, &value)| Constant { value, sign: sign.integer(false).unwrap_or(0) % Sign::COUNT })
        .collect()
}

/// The pointer that an integer was made of.
pub fn address_in(integer: Value) -> Option<Value> {
    integer.is(Opcode::LLVMPtrToInt).then(|| pointer::plain(integer.operand(0)))
}

/// The calls that may be carriers, in the order of the code.
fn candidates<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let carries = |name: String| {
        name == "llvm.assume"
            || ["llvm.var.annotation.", "llvm.ptr.annotation.", "llvm.annotation."]
                .iter()
                .any(|start| name.starts_with(start))
    };
    let functions = module.functions();
    let intrinsics: Vec<_> = functions.iter().copied().filter(|one| carries(one.name())).collect();
    let hosts: HashSet<_> = intrinsics.iter().flat_map(|one| one.each_user()).map(Value::function).collect();
    let code = functions.into_iter().filter(|one| hosts.contains(one)).flat_map(Value::instructions);
    code.filter(|one| one.is_call() && intrinsics.contains(&one.callee())).collect()
}

impl<'c> Marks<'c> {
    pub fn is_tag(&self, string: Value<'c>) -> bool {
        self.tags.get(&string).is_some_and(Option::is_some)
    }

    /// The tag in a string. The error is for one that a later release wrote.
    fn tag(&mut self, table: &Table, string: Value<'c>) -> Result<Option<Rc<Tag>>, String> {
        if let Some(known) = self.tags.get(&string) {
            return Ok(known.clone());
        }
        let text = pointer::plain(string).initialiser().and_then(Value::bytes).unwrap_or_default();
        let tag = table.decode(text.strip_suffix(b"\0").unwrap_or(&text)).transpose().map_err(|_| {
            "a precompiled header or module was made by another release of umlaut; build it again".to_owned()
        })?;
        Ok(self.tags.entry(string).or_insert(tag).clone())
    }

    /// What an `llvm.assume` carries, and then the mark itself.
    fn read_assumption(&mut self, table: &Table, call: Value<'c>) -> Result<Vec<Mark<'c>>, String> {
        let comparison = Some(call.operand(0)).filter(|one| one.is(Opcode::LLVMICmp));
        let Some(string) = comparison.and_then(|one| address_in(one.operand(0))) else { return Ok(Vec::new()) };
        let Some(tag) = self.tag(table, string)? else { return Ok(Vec::new()) };
        let Payload::Mark { carried, .. } = &tag.payload else { return Ok(Vec::new()) };
        let mark = |tag: &Rc<Tag>| Mark { tag: tag.clone(), object: call, call: Some(call), values: Some(Vec::new()) };
        Ok(carried.iter().chain([&tag]).map(mark).collect())
    }
}

/// The error is for a tag that another release wrote.
pub fn read<'c>(module: &Module<'c>, table: &Table) -> Result<Marks<'c>, String> {
    let mut found = Marks::default();
    let mut marks = Vec::new();
    let mut copies: HashMap<_, [Option<Value<'c>>; COPIES]> = HashMap::new();
    let entries = module.list(Module::ANNOTATIONS).into_iter().map(|entry| (entry.elements(), None));
    for (operands, call) in entries.chain(candidates(module).into_iter().map(|one| (one.arguments(), Some(one)))) {
        if let (Some(call), [_]) = (call, &operands[..]) {
            marks.extend(found.read_assumption(table, call)?);
            continue;
        }
        let Some(tag) = found.tag(table, operands[1])? else { continue };
        found.string_space = operands[1].ty().address_space();
        let object = call.filter(|call| !call.ty().is_void()).map_or(pointer::plain(operands[0]), first_annotation);
        let index = if let Payload::Copy(index) = tag.payload { index % COPIES } else { 0 };
        // An integer's annotation has no arguments.
        copies.entry((tag.id.clone(), object)).or_default()[index] = operands.get(4).copied();
        marks.push(Mark { tag, object, call, values: (operands.len() == 4).then(Vec::new) });
    }
    for mark in marks.iter_mut().filter(|mark| mark.values.is_none() && !matches!(mark.tag.payload, Payload::Copy(_))) {
        let lists = copies[&(mark.tag.id.clone(), mark.object)].into_iter().flatten().map(values).collect();
        mark.values = majority(lists, |one, other| one.is_same(*other));
    }
    Ok(Marks { all: marks, ..found })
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
