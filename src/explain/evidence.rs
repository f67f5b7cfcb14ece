//! Looks for a directive's effect in a module, and says only what that shows.

use super::Status::{self, *};
use super::hints;
use crate::catalog::{self, Operation, Position};
use crate::ir::Listing;
use crate::ir::{Metadata, Module, Opcode, Slot, Value, pointer};
use crate::lower::{Landing, Place, TRACE};
use crate::remarks::Remark;
use indexmap::{IndexMap, IndexSet};
use std::cell::RefCell;
use std::collections::HashMap;

/// By their lines. A loop that has a directive has a line of its own.
pub type Remarks<'r> = HashMap<u32, Vec<&'r Remark>>;

const DEPTH: usize = 4;

/// The loop properties that a pass acts on, each with the one that it leaves behind when it has.
const TRANSFORMATIONS: &[(&str, &str)] = &[
    ("llvm.loop.unroll.", "llvm.loop.unroll.disable"),
    ("llvm.loop.unroll_and_jam.", "llvm.loop.unroll.disable"),
    ("llvm.loop.vectorize.", "llvm.loop.isvectorized"),
    ("llvm.loop.interleave.", "llvm.loop.isvectorized"),
    ("llvm.loop.distribute.", "llvm.loop.isdistributed"),
];

pub struct Evidence<'m, 'c> {
    module: &'m Module<'c>,
    instructions: HashMap<u32, Vec<Value<'c>>>,
    /// The properties of each loop.
    loops: HashMap<u32, Vec<Vec<Metadata<'c>>>>,
    /// The latches of each.
    latches: HashMap<u32, Vec<Value<'c>>>,
    code: Vec<Value<'c>>,
    listing: Listing<'c>,
    /// By function and name.
    locals: HashMap<(Value<'c>, String), Value<'c>>,
    /// The annotations of a global or in a function, by their lines.
    annotations: HashMap<(Value<'c>, Place), IndexMap<u32, IndexSet<String>>>,
    /// Whether any instruction has metadata of a kind.
    kinds: RefCell<HashMap<String, bool>>,
}

fn annotations<'c>(
    module: &Module<'c>,
    code: &[Value<'c>],
) -> HashMap<(Value<'c>, Place), IndexMap<u32, IndexSet<String>>> {
    let mut all: HashMap<_, IndexMap<_, IndexSet<_>>> = HashMap::new();
    let mut add = |key, operands: Vec<Value>| {
        if let Some(text) = pointer::plain(operands[1]).initialiser() {
            let line = operands[3].integer(false).unwrap_or_default() as u32;
            all.entry(key).or_default().entry(line).or_default().insert(format!("annotation {text}"));
        }
    };
    for entry in module.list(Module::ANNOTATIONS).into_iter().map(Value::elements) {
        add((pointer::plain(entry[0]), Place::Global), entry);
    }
    for &call in code {
        if call.calls("llvm.var.annotation") {
            add((call.function(), Place::Local), call.arguments());
        } else if call.calls("llvm.ptr.annotation") {
            add((call.function(), Place::Instruction), call.arguments());
        }
    }
    all
}

fn operation(landing: &Landing) -> Option<Operation> {
    catalog::find(&landing.path).map(|spec| spec.operation)
}

impl<'m, 'c> Evidence<'m, 'c> {
    pub fn new(module: &'m Module<'c>) -> Self {
        let code: Vec<_> = module.instructions().collect();
        let (mut instructions, mut loops) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let mut latches = HashMap::<_, Vec<_>>::new();
        for &instruction in &code {
            instruction
                .source_position()
                .into_iter()
                .for_each(|at| instructions.entry(at.2).or_default().push(instruction));
            let properties = instruction.metadata("llvm.loop").map_or_else(Vec::new, Metadata::operands);
            let traces = properties.iter().filter(|one| one.name().as_deref() == Some(TRACE));
            for trace in traces.filter_map(|one| one.operands().get(1)?.constant()?.integer(false)) {
                loops.entry(trace as u32).or_default().push(properties.clone());
                latches.entry(trace as u32).or_default().push(instruction);
            }
        }
        let slots = code.iter().filter(|one| one.is(Opcode::LLVMAlloca));
        let locals = slots.map(|&slot| ((slot.function(), slot.name()), slot)).collect();
        let (listing, annotations) = (Listing::new(module), annotations(module, &code));
        Self { module, instructions, loops, latches, code, listing, locals, annotations, kinds: RefCell::default() }
    }

    /// An instruction without the attachments, whose numbers mean nothing here.
    fn brief(&self, instruction: Value<'c>) -> String {
        self.listing.line(instruction).split(", !").next().unwrap_or_default().into()
    }

    fn has_kind(&self, kind: &str) -> bool {
        let search = || self.code.iter().any(|one| one.metadata(kind).is_some());
        *self.kinds.borrow_mut().entry(kind.into()).or_insert_with(search)
    }

    fn global(&self, landing: &Landing) -> Option<Value<'c>> {
        self.module.function(&landing.symbol).or_else(|| self.module.variable(&landing.symbol))
    }

    fn traced(&self, landing: &Landing) -> impl Iterator<Item = Value<'c>> {
        landing.traces.iter().filter_map(|trace| self.instructions.get(trace)).flatten().copied()
    }

    fn properties(&self, landing: &Landing) -> impl Iterator<Item = Metadata<'c>> {
        landing.traces.iter().filter_map(|trace| self.loops.get(trace)).flatten().flatten().copied()
    }

    fn attribute(&self, owner: Value<'c>, slot: Slot, key: &str) -> Option<String> {
        let found =
            owner.attributes(slot).into_iter().find(|one| one.is(key) || one.key().as_deref() == Some(key.as_bytes()));
        found.map(|attribute| self.module.spell_attribute(attribute))
    }

    /// The landing's effect on one instruction, if it is there.
    fn on_instruction(&self, instruction: Value<'c>, landing: &Landing) -> Option<String> {
        let key = landing.key.as_str();
        let addition = match operation(landing) {
            Some(Operation::Attribute(position, _)) if instruction.is_call() => {
                let slots = (0..instruction.arguments().len() as u32)
                    .map(Slot::Parameter)
                    .filter(|_| position == Position::Parameter);
                format!(
                    " ; {}",
                    slots.chain([Slot::Function, Slot::Result]).find_map(|slot| self.attribute(
                        instruction,
                        slot,
                        key
                    ))?
                )
            }
            Some(Operation::Flag(flag)) => instruction.has(flag).then(String::new)?,
            Some(Operation::Bundle) => instruction.bundle_tags().contains(&key.into()).then(String::new)?,
            Some(Operation::Intrinsic | Operation::InlineIr) | None => String::new(),
            _ => format!(", !{key} {}", instruction.metadata(key)?.spell(DEPTH)),
        };
        Some(self.brief(instruction) + &addition)
    }

    fn annotations(&self, landing: &Landing) -> Vec<String> {
        let by_line = self.global(landing).and_then(|global| self.annotations.get(&(global, landing.place)));
        let Some(by_line) = by_line else { return Vec::new() };
        // The pieces for one object are joined, under the line of the first.
        let line = landing.origin.location.line;
        match by_line.get(&line) {
            Some(own) => own.iter().cloned().collect(),
            None => by_line.values().flatten().cloned().collect(),
        }
    }

    /// The IR that shows a landing here. Empty if there is none.
    fn find(&self, landing: &Landing) -> Vec<String> {
        let (key, global) = (landing.key.as_str(), self.global(landing));
        let head = |global| self.listing.line(global).into();
        let lines = match (landing.place, operation(landing)) {
            (_, Some(Operation::Annotation)) => self.annotations(landing),
            (_, None) if key == "annotation" => self.annotations(landing),
            (Place::Module, Some(Operation::ModuleFlag)) => {
                let flags = self.module.named_metadata("llvm.module.flags").into_iter();
                flags
                    .filter(|flag| flag.operands()[1].text().as_deref() == Some(key))
                    .map(|flag| flag.spell(DEPTH))
                    .collect()
            }
            (Place::Module, _) => self
                .module
                .named_metadata(key)
                .into_iter()
                .map(|node| format!("!{key} {}", node.spell(DEPTH)))
                .collect(),
            (Place::Loop, _) => self
                .properties(landing)
                .filter(|one| one.name().as_deref() == Some(key))
                .map(|one| one.spell(DEPTH))
                .collect(),
            (Place::Instruction, _) => {
                self.traced(landing).filter_map(|one| self.on_instruction(one, landing)).collect()
            }
            (Place::Local, Some(Operation::AddressSpace)) => {
                let moved = |name| self.module.variable(&format!("{}.{name}", landing.symbol));
                landing.locals.iter().filter_map(moved).map(head).collect()
            }
            (Place::Local, _) => {
                let slots = landing.locals.iter().filter_map(|name| self.locals.get(&(global?, name.clone())));
                slots.filter_map(|&slot| self.on_instruction(slot, landing)).collect()
            }
            (place, Some(Operation::Attribute(..) | Operation::Restrict | Operation::AllocationSize)) => {
                let slot = landing
                    .parameter
                    .map_or(if place == Place::Result { Slot::Result } else { Slot::Function }, Slot::Parameter);
                let position = landing.parameter.map_or_else(String::new, |index| format!(" on IR parameter {index}"));
                global
                    .and_then(|global| self.attribute(global, slot, key))
                    .map(|text| text + &position)
                    .into_iter()
                    .collect()
            }
            (_, Some(Operation::FunctionMetadata | Operation::VariableMetadata)) => global
                .and_then(|global| global.metadata(key))
                .map(|node| format!("!{key} {}", node.spell(DEPTH)))
                .into_iter()
                .collect(),
            _ => global.map(head).into_iter().collect::<Vec<_>>(),
        };
        lines.into_iter().collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The IR that a directive landed on, or the calls that the lowering made of it.
    pub fn show(&self, landing: &Landing) -> Vec<String> {
        let calls = || self.traced(landing).filter(|one| one.is_call()).map(|call| self.brief(call)).collect();
        Some(self.find(landing)).filter(|found| !found.is_empty()).unwrap_or_else(calls)
    }

    /// What has become of a landing in this module, which is `before` optimised.
    pub fn judge(&self, landing: &Landing, before: &Self) -> (Status, &'static str) {
        let spec = catalog::find(&landing.path);
        let (old, new) = (before.global(landing), self.global(landing));
        let is_reshaped = old.zip(new).is_some_and(|(old, new)| old.value_type() != new.value_type());
        match (landing.place, operation(landing)) {
            (_, None) if landing.key.is_empty() => (Unknown, "only its extension knows what it wrote"),
            (Place::Parameter | Place::Result, _) if is_reshaped => {
                (Unknown, "the optimiser changed the function's signature")
            }
            (_, Some(Operation::Convention(_) | Operation::Linkage(_)))
                if old.zip(new).is_some_and(|(old, new)| {
                    old.linkage() != new.linkage() || (old.is_function() && old.convention() != new.convention())
                }) =>
            {
                (Lost, "the optimiser chose another")
            }
            _ if !self.find(landing).is_empty() => (Kept, "it is in the optimised IR"),
            (Place::Loop, _) => self.judge_loop(landing),
            (Place::Instruction, _) => self.judge_instructions(landing),
            _ if new.is_none() && matches!(landing.key.as_str(), "alwaysinline" | "inlinehint") => {
                (Consumed, "no call of the function is left")
            }
            (Place::Function | Place::Parameter | Place::Result | Place::Global, _)
                if new.is_none() && spec.is_some_and(|spec| spec.name.is_empty()) =>
            {
                (Lost, "what it stood on was inlined or removed")
            }
            _ if new.is_none() => {
                (Unknown, "what it stood on was inlined or removed, and a pass may have used it first")
            }
            _ if landing.key == "convergent" => {
                (Lost, "the optimiser removed it, as nothing in the body is convergent")
            }
            _ => (Lost, "it is not in the optimised IR"),
        }
    }

    /// For a loop property, what the optimiser's remarks say of it. This module is the one before optimisation.
    pub fn judge_hint(&self, landing: &Landing, remarks: &Remarks) -> Option<hints::Verdict> {
        let property = self.properties(landing).find(|one| one.name().as_deref() == Some(&landing.key))?;
        let value = property.operands().get(1).and_then(|value| value.constant()?.integer(false)).unwrap_or(1);
        let lines: IndexSet<_> = self.latches(landing).filter_map(|latch| Some(latch.loop_position()?.2)).collect();
        hints::judge(
            &landing.key,
            value,
            &Vec::from_iter(lines.iter().filter_map(|line| remarks.get(line)).flatten().copied()),
        )
    }

    fn latches(&self, landing: &Landing) -> impl Iterator<Item = Value<'c>> {
        landing.traces.iter().filter_map(|trace| self.latches.get(trace)).flatten().copied()
    }

    fn judge_loop(&self, landing: &Landing) -> (Status, &'static str) {
        let names: Vec<_> = self.properties(landing).filter_map(Metadata::name).collect();
        let key = landing.key.as_str();
        let is_known = catalog::all().any(|spec| spec.operation == Operation::LoopProperty && spec.name == key);
        let asks_unrolling =
            ["full", "enable", "count"].iter().any(|name| key.strip_prefix("llvm.loop.unroll.") == Some(name));
        match TRANSFORMATIONS.iter().find(|(prefix, _)| key.starts_with(prefix)) {
            Some((_, done)) if names.iter().any(|name| name == done) => {
                (Consumed, "the pass that it speaks to has transformed the loop")
            }
            _ if names.is_empty() && asks_unrolling => (Consumed, "no loop is left"),
            _ if names.is_empty() && !is_known => (Lost, "the loop is gone"),
            _ if names.is_empty() => (Unknown, "the loop is gone, and a pass may have used it first"),
            _ => (Lost, "the loop is there without it"),
        }
    }

    fn judge_instructions(&self, landing: &Landing) -> (Status, &'static str) {
        let (key, mut left) = (landing.key.as_str(), self.traced(landing));
        let is_metadata = matches!(operation(landing), Some(Operation::Metadata(_) | Operation::PointeeMetadata(_)));
        let is_vendors = catalog::find(&landing.path).is_some_and(|spec| spec.name.is_empty());
        match key {
            "callees" if !left.any(Value::is_indirect_call) => (Consumed, "no indirect call is left"),
            "alwaysinline" if !left.any(Value::is_call) => (Consumed, "no call is left"),
            _ if is_metadata && is_vendors && !self.has_kind(key) => {
                (Lost, "no instruction of the optimised IR has it")
            }
            _ => (Unknown, "its instructions were removed or rewritten, and a pass may have used it first"),
        }
    }
}
