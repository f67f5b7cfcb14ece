//! Address spaces, annotations and attributes of variables.

use super::globals::claim_global;
use crate::catalog::Form;
use crate::diagnostic::Location;
use crate::ir::text::quote;
use crate::ir::{Opcode, Slot, Value};
use crate::lower::ledger::{Fact, Key, Ledger};
use crate::lower::task::{IrSubject, Task};
use crate::lower::{Outcome, Place, argument};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

pub struct Annotation<'c> {
    pub pieces: IndexSet<Vec<u8>>,
    /// What its last operand points to.
    pub values: Vec<Datum<'c>>,
    pub location: Location,
    /// For a local, the instruction that its annotation goes before.
    pub before: Option<Value<'c>>,
    pub is_field: bool,
}

/// One value of an annotation.
pub enum Datum<'c> {
    Text(Vec<u8>),
    Null,
    Constant(Value<'c>),
}

/// The attributes of a global that the C API cannot set, as IR text.
#[derive(Default)]
pub struct Texts {
    pub keywords: IndexSet<String>,
    pub strings: IndexSet<String>,
}

#[derive(Default)]
pub struct Variables<'c> {
    /// By the object, and the text of an annotation that has values. The pieces of an object are all in one.
    pub annotations: IndexMap<(Value<'c>, Option<Vec<u8>>), Annotation<'c>>,
    /// Each variable's new address space, and the task that asks for it.
    pub moves: IndexMap<Value<'c>, (u32, Task<'c>)>,
    /// By the global's name.
    pub texts: HashMap<String, Texts>,
}

impl<'c> Variables<'c> {
    pub fn attribute(&mut self, ledger: &mut Ledger<'c>, task: &Task<'c>, form: Form) -> Outcome {
        let (name, arguments) = task.name();
        let value = argument::attribute_value(arguments)?;
        let key = if form == Form::Text {
            Key::Text(Slot::Function, name.clone())
        } else {
            Key::Keyword(Slot::Function, name.clone())
        };
        let Some(global) = claim_global(ledger, task, &key, &value)? else { return Ok(()) };
        match (form, name.as_str()) {
            (Form::Keyword, "externally_initialized") => global.set_externally_initialised(),
            (Form::Keyword, "unnamed_addr") => global.set_unnamed_address(),
            _ => {
                let texts = self.texts.entry(global.name()).or_default();
                match form {
                    Form::Text => texts.strings.insert(format!("{}={}", quote(name.as_bytes()), quote(&value))),
                    _ => texts.keywords.insert(name),
                };
            }
        }
        Ok(())
    }

    pub fn address_space(&mut self, ledger: &mut Ledger<'c>, task: &Task<'c>) -> Outcome {
        let space = task.arguments[0].integer().unwrap_or_default() as u32;
        let address = match &task.subject {
            IrSubject::Variable(object) if object.address.is_thread_local() => {
                return Err("cannot move a thread-local variable".into());
            }
            IrSubject::Variable(object) if object.address.is_variable() => object.address,
            IrSubject::Variable(object)
                if object.address.is(Opcode::LLVMAlloca) && object.address.operand(0).is_constant() =>
            {
                object.address
            }
            _ => {
                return Err("cannot move this object: its size is not fixed, or it lives in its caller's memory".into());
            }
        };
        if ledger.claim(task, Some(address), &Key::AddressSpace, Fact::Text(space.to_le_bytes().into())) {
            let place = if address.is_variable() { Place::Global } else { Place::Local };
            ledger.landing(task, Some(address), place, "addrspace").address_space = Some(space);
            if space != address.ty().address_space() {
                self.moves.insert(address, (space, task.clone()));
            }
        }
        Ok(())
    }

    pub fn annotate(&mut self, ledger: &mut Ledger<'c>, task: &Task<'c>, piece: Vec<u8>) -> Outcome {
        self.annotation(ledger, task, piece, false).map(drop)
    }

    pub fn annotate_with_values(&mut self, ledger: &mut Ledger<'c>, task: &Task<'c>) -> Outcome {
        let datum = |one: &argument::Argument<'c>| match (one.text(), one.value()) {
            _ if one.is_null() => Ok(Datum::Null),
            (None, Some(value)) => Ok(Datum::Constant(value)),
            (Some(text), _) => Ok(Datum::Text(text)),
            _ => {
                let text = argument::join(std::slice::from_ref(one), "", ["false", "true"])?;
                Ok(if text.is_empty() { Datum::Null } else { Datum::Text(text) })
            }
        };
        let values = task.arguments[1..].iter().map(datum).collect::<Outcome<Vec<_>>>()?;
        self.annotation(ledger, task, task.arguments[0].text().unwrap_or_default(), true)?.values.extend(values);
        Ok(())
    }

    fn annotation(
        &mut self,
        ledger: &mut Ledger<'c>,
        task: &Task<'c>,
        piece: Vec<u8>,
        is_apart: bool,
    ) -> Outcome<&mut Annotation<'c>> {
        let (IrSubject::Variable(object) | IrSubject::Field(object)) = &task.subject else {
            return Err("needs a variable or a field, and only a pointer to one is known here".into());
        };
        if piece.contains(&0) {
            return Err("cannot hold a NUL, where a back end would stop reading".into());
        }
        let is_field = matches!(task.subject, IrSubject::Field(_));
        // The field of a decorated class is found by its GEP, and one with directives of its own by its marks.
        let marks = object.address.each_user().find(|user| is_field && user.calls("llvm.ptr.annotation."));
        let address = marks.filter(|_| !object.address.is_call()).unwrap_or(object.address);
        let location = task.origin.location.clone();
        let entry = self.annotations.entry((address, is_apart.then(|| piece.clone())));
        let (pieces, values) = Default::default();
        let annotation = entry.or_insert(Annotation { pieces, values, location, before: None, is_field });
        annotation.pieces.insert(piece);
        annotation.before = annotation.before.or(object.mark);
        let place = match address.is_global() {
            true => Place::Global,
            false if is_field => Place::Instruction,
            false => Place::Local,
        };
        ledger.land(task, Some(address), place, "annotation");
        Ok(annotation)
    }
}
