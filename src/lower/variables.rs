//! Address spaces, annotations and attributes of variables.

use super::argument;
use super::job::{Job, Subject};
use super::ledger::Fact;
use super::{Lowering, Outcome, Place};
use crate::catalog::Form;
use crate::diagnostic::Location;
use crate::ir::text::quote;
use crate::ir::{Builder, Linkage, Module, Opcode, Slot, Value, pointer};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

struct Annotation<'c> {
    pieces: IndexSet<Vec<u8>>,
    location: Location,
    /// For a local, the instruction that its annotation goes before.
    before: Option<Value<'c>>,
    is_field: bool,
}

#[derive(Default)]
pub struct Pending<'c> {
    annotations: IndexMap<Value<'c>, Annotation<'c>>,
    moves: IndexMap<Value<'c>, u32>,
    /// The keywords and the string attributes of each global, by name, as IR text.
    texts: HashMap<String, (IndexSet<String>, IndexSet<String>)>,
}

/// Bitcode, or text for the one attribute that LLVM 22 writes to bitcode and cannot read back. Its readers take both.
fn readable(module: &Module) -> Vec<u8> {
    let has_it = |one: Value| one.attribute(Slot::Function, "hybrid_patchable").is_some();
    let mut owners = module.functions().into_iter();
    if owners.any(has_it) { module.text().into() } else { module.bitcode() }
}

impl Pending<'_> {
    /// The module's bitcode. The C API cannot give a global attributes, so a module with any goes through text.
    pub fn write(&self, module: &Module) -> Result<Vec<u8>, String> {
        if self.texts.is_empty() {
            return Ok(readable(module));
        }
        let mut variables = module.variables().into_iter();
        let mut text = String::new();
        for line in module.text().lines() {
            let own = line
                .starts_with('@')
                .then(|| variables.next())
                .flatten()
                .and_then(|variable| self.texts.get(&variable.name()));
            let Some((keywords, attributes)) = own else {
                text.extend([line, "\n"]);
                continue;
            };
            let group = line.rfind(" #").filter(|at| line[at + 2..].parse::<u32>().is_ok()).unwrap_or(line.len());
            text += &line[..group];
            text.extend(keywords.iter().flat_map(|keyword| [", ", keyword]));
            text.extend(attributes.iter().flat_map(|attribute| [" ", attribute]));
            text.extend([&line[group..], "\n"]);
        }
        let context = inkwell::context::Context::create();
        let module = Module::parse(&context, text.as_bytes())?;
        module.verify().map(|()| readable(&module))
    }
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn variable_attribute(&mut self, job: &Job<'c>, form: Form) -> Outcome {
        let (name, arguments) = job.name();
        let value = argument::attribute_value(arguments)?;
        let key = if form == Form::Text { format!("\"{name}") } else { name.clone() };
        let Some(global) = self.claim_global(job, &key, &value)? else { return Ok(()) };
        match key.as_str() {
            "externally_initialized" => global.set_externally_initialised(),
            "unnamed_addr" => global.set_unnamed_address(),
            _ => {
                let (keywords, attributes) = self.variables.texts.entry(global.name()).or_default();
                match form {
                    Form::Text => attributes.insert(format!("{}={}", quote(name.as_bytes()), quote(&value))),
                    _ => keywords.insert(name),
                };
            }
        }
        Ok(())
    }

    pub(super) fn address_space(&mut self, job: &Job<'c>) -> Outcome {
        let space = job.arguments[0].integer().unwrap_or_default() as u32;
        let address = match &job.subject {
            Subject::Variable(object) if object.address.is_thread_local() => {
                return Err("cannot move a thread-local variable".into());
            }
            Subject::Variable(object) if object.address.is_variable() => object.address,
            Subject::Variable(object)
                if object.address.is(Opcode::LLVMAlloca) && object.address.operand(0).is_constant() =>
            {
                object.address
            }
            _ => {
                return Err("cannot move this object: its size is not fixed, or it lives in its caller's memory".into());
            }
        };
        if self.ledger.claim(job, Some(address), Slot::Function, "addrspace", Fact::Text(space.to_le_bytes().into())) {
            self.ledger.land(
                job,
                Some(address),
                if address.is_variable() { Place::Global } else { Place::Local },
                "addrspace",
            );
            if space != address.ty().address_space() {
                self.variables.moves.insert(address, space);
            }
        }
        Ok(())
    }

    pub(super) fn annotation(&mut self, job: &Job<'c>) -> Outcome {
        self.annotate(job, argument::join(&job.arguments, "", ["0", "1"])?)
    }

    pub(super) fn annotate(&mut self, job: &Job<'c>, piece: Vec<u8>) -> Outcome {
        let (Subject::Variable(object) | Subject::Field(object)) = &job.subject else {
            return Err("needs a variable or a field, and only a pointer to one is known here".into());
        };
        if piece.contains(&0) {
            return Err("cannot hold a NUL, where a back end would stop reading".into());
        }
        let is_field = matches!(job.subject, Subject::Field(_));
        // The field of a decorated class is found by its step, and one with directives of its own by its marks.
        let marks = object.address.each_user().find(|user| is_field && user.calls("llvm.ptr.annotation."));
        let address = marks.filter(|_| !object.address.is_call()).unwrap_or(object.address);
        let location = job.origin.location.clone();
        let entry = self.variables.annotations.entry(address);
        let annotation = entry.or_insert(Annotation { pieces: IndexSet::new(), location, before: None, is_field });
        annotation.pieces.insert(piece);
        annotation.before = annotation.before.or(object.mark);
        self.sweep.keep_defined(address);
        let place = match address.is_global() {
            true => Place::Global,
            false if is_field => Place::Instruction,
            false => Place::Local,
        };
        self.ledger.land(job, Some(address), place, "annotation");
        Ok(())
    }

    /// The operands of an annotation, after the annotated pointer.
    fn annotation_operands(
        &self,
        annotation: &Annotation,
        strings: &mut HashMap<Vec<u8>, Value<'c>>,
    ) -> [Value<'c>; 4] {
        let space = self.string_space;
        let mut string = |text: Vec<u8>| {
            *strings.entry(text).or_insert_with_key(|text| {
                let string = self.module.add_string(text, space);
                string.set_section(c"llvm.metadata");
                string
            })
        };
        let (text, file) =
            (annotation.pieces.iter().flatten().copied().collect(), annotation.location.file.clone().into());
        [
            string(text),
            string(file),
            self.module.integer(32).constant(annotation.location.line.into()),
            self.module.pointer(space).null(),
        ]
    }

    /// Writes the annotations of locals and fields, and moves variables. It needs the marks in their places.
    pub(super) fn place_annotations(&mut self) -> Vec<(Value<'c>, [Value<'c>; 4])> {
        let (mut strings, mut globals) = (HashMap::new(), Vec::new());
        for (address, annotation) in std::mem::take(&mut self.variables.annotations) {
            let operands = self.annotation_operands(&annotation, &mut strings);
            if address.is_global() || self.variables.moves.contains_key(&address) {
                globals.push((address, operands));
                continue;
            }
            let name = if annotation.is_field { "llvm.ptr.annotation" } else { "llvm.var.annotation" };
            let intrinsic = self.module.intrinsic(name, &[address.ty(), operands[0].ty()]);
            let start =
                || address.each_user().filter(|user| user.calls("llvm.lifetime.start")).last().map(Value::following);
            let before = match annotation.is_field {
                true => address.following(),
                false => annotation.before.or_else(start).unwrap_or_else(|| address.function().after_allocas()),
            };
            let call = Builder::before(before).call(intrinsic, &[&[address], &operands[..]].concat());
            if annotation.is_field {
                address.replace_uses(call);
                call.set_operand(0, address);
            }
        }
        globals
    }

    /// Moves variables to their address spaces, and lists the annotations of those that are global by then.
    pub(super) fn finish_variables(&mut self, annotated: Vec<(Value<'c>, [Value<'c>; 4])>) {
        let moves = std::mem::take(&mut self.variables.moves);
        let moved: HashMap<_, _> =
            moves.into_iter().map(|(old, space)| (old, self.move_variable(old, space))).collect();
        let mut entries = self.module.list(Module::ANNOTATIONS);
        let ty = entries.first().map(|entry| entry.ty());
        for (old, operands) in annotated.iter().copied() {
            let fields: Vec<_> = std::iter::once(operands[0]).chain(operands).map(Value::ty).collect();
            let ty = ty.unwrap_or(self.module.void().with_fields(&fields));
            let global = moved.get(&old).copied().unwrap_or(old).cast_pointer(ty.fields()[0]);
            entries.push(ty.constant_struct(&[&[global], &operands[..]].concat()));
        }
        if !annotated.is_empty() {
            self.module.set_list(Module::ANNOTATIONS, &entries);
        }
    }

    fn move_variable(&mut self, old: Value<'c>, space: u32) -> Value<'c> {
        let new = self.module.add_variable("", pointer::object_type(old).unwrap_or(old.ty()), space);
        if old.is_variable() {
            let name = old.name();
            new.imitate(old);
            old.replace_uses(new.cast_pointer(old.ty()));
            self.sweep.erase(old);
            new.set_name(&name);
            if new.is_declaration() {
                self.sweep.offer(new);
            }
            return new;
        }
        new.set_name(&format!(
            "{}.{}",
            old.function().name(),
            Some(old.name()).filter(|name| !name.is_empty()).unwrap_or("local".into())
        ));
        new.set_linkage(Linkage::LLVMInternalLinkage);
        new.set_initialiser(new.value_type().undefined());
        new.set_alignment(old.alignment());
        new.take_metadata(old);
        for user in old.users() {
            match user.is(Opcode::LLVMAddrSpaceCast) {
                // Most targets can only cast to and from their generic space.
                true if user.ty() == new.ty() => crate::ir::edit::replace(user, new),
                true => user.set_operand(0, new),
                false if user.calls("llvm.lifetime.") => user.erase(),
                false => {}
            }
        }
        if old.each_user().next().is_some() {
            // An instruction, since SPIR-V has no such constant. The builder would fold a cast of the global itself.
            let builder = Builder::before(old.function().after_allocas());
            let stand_in = builder.load(new.ty(), old);
            let cast = builder.cast(Opcode::LLVMAddrSpaceCast, stand_in, old.ty());
            crate::ir::edit::replace(stand_in, new);
            old.replace_uses(cast);
        }
        old.erase();
        new
    }
}
