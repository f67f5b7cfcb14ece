//! Metadata on instructions, functions and variables.

use super::argument::Argument;
use super::job::{Job, Subject};
use super::ledger::Fact;
use super::{Lowering, Outcome, Place};
use crate::catalog::{Carriers, Kind, Operation};
use crate::ir::{Builder, Metadata, Opcode, Slot, Value, pointer};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// A name, in the function that it holds for.
type Scoped<'c> = (Option<Value<'c>>, Vec<u8>);

#[derive(Default)]
pub struct Nodes<'c> {
    distinct: HashMap<Scoped<'c>, Metadata<'c>>,
    domains: HashMap<Value<'c>, Metadata<'c>>,
    scopes: HashMap<Scoped<'c>, Metadata<'c>>,
    /// Each (target, kind, node) that has been added, where several nodes of a kind are allowed.
    added: HashSet<(Option<Value<'c>>, String, Metadata<'c>)>,
}

impl<'c> Nodes<'c> {
    /// Notes a node that is added to a global or the module, and says whether it is the first such.
    pub fn is_new(&mut self, target: Option<Value<'c>>, kind: &str, node: Metadata<'c>) -> bool {
        self.added.insert((target, kind.into(), node))
    }
}

/// Half-open ranges as integers of `bits`. `None` if every value is in them.
pub fn bounds(arguments: &[Argument], bits: u32) -> Outcome<Option<Vec<(i128, i128)>>> {
    let numbers: Vec<_> = arguments.iter().filter_map(Argument::integer).collect();
    if numbers.len() % 2 == 1 {
        return Err("takes its bounds in pairs".into());
    }
    let size = 1i128 << bits.min(126);
    let wrap = |value: i128| if bits > 126 { value } else { (value + size / 2).rem_euclid(size) - size / 2 };
    let mut pairs = Vec::new();
    for pair in numbers.chunks(2) {
        let (low, high) = (pair[0], pair[1]);
        if low >= high {
            return Err(format!("is empty: the range is half-open, and {low} is not less than {high}"));
        }
        if low < -size / 2 || high > if low < 0 { size / 2 } else { size } {
            return Err(format!("has bounds that do not fit an integer of {bits} bits"));
        }
        if high - low == size {
            return Ok(None);
        }
        pairs.push((wrap(low), wrap(high)));
    }
    pairs.sort();
    Ok(Some(pairs))
}

fn carries(instruction: Value, carriers: Carriers) -> bool {
    use Opcode::*;
    let Some(opcode) = instruction.opcode() else { return false };
    let touches_memory = instruction.address().is_some() || instruction.is_call();
    match carriers {
        Carriers::Loads => opcode == LLVMLoad,
        Carriers::PointerLoads => opcode == LLVMLoad && instruction.ty().is_pointer(),
        Carriers::PointerStores => opcode == LLVMStore && instruction.operand(0).ty().is_pointer(),
        Carriers::Integers => {
            (opcode == LLVMLoad || instruction.is_call()) && instruction.ty().scalar().bits().is_some()
        }
        Carriers::LoadsAndStores => matches!(opcode, LLVMLoad | LLVMStore),
        Carriers::Memory => touches_memory,
        Carriers::MemoryAndFences => touches_memory || opcode == LLVMFence,
        Carriers::Choices => instruction.condition().is_some(),
        Carriers::Branches => opcode == LLVMBr && instruction.condition().is_some(),
        Carriers::Calls => instruction.is_call(),
        Carriers::IndirectCalls => instruction.is_indirect_call(),
        Carriers::FloatOperations => {
            instruction.ty().scalar().is_real()
                && matches!(opcode, LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem | LLVMCall)
        }
        Carriers::IntegerToPointer => opcode == LLVMIntToPtr,
        Carriers::All => true,
    }
}

fn ways(choice: Value) -> usize {
    if choice.is_terminator() { choice.block().successors().len() } else { 2 }
}

impl<'c> Lowering<'_, 'c> {
    fn distinct(&mut self, function: Option<Value<'c>>, name: Vec<u8>) -> Metadata<'c> {
        *self.nodes.distinct.entry((function, name)).or_insert_with(|| self.module.distinct())
    }

    /// An argument as the operand that `kind` asks for. Distinct nodes are those of `function`.
    pub(super) fn operand(&mut self, argument: &Argument<'c>, kind: Kind, function: Option<Value<'c>>) -> Metadata<'c> {
        let (module, integer) = (self.module, argument.integer().unwrap_or_default());
        match (argument, kind) {
            (_, Kind::Integer { bits, .. } | Kind::PowerOfTwo { bits, .. }) => {
                module.integer(bits).constant(integer).to_metadata()
            }
            (_, Kind::Bool) => module.integer(1).constant(integer).to_metadata(),
            (_, Kind::Float) => module.float().constant_real(argument.real().unwrap_or_default()).to_metadata(),
            (Argument::Value(constant), Kind::Function | Kind::Global) => {
                self.sweep.keep(constant.value);
                pointer::plain(constant.value).to_metadata()
            }
            (Argument::Distinct(name), _) => self.distinct(function, name.clone()),
            (_, Kind::Group) => self.distinct(function, argument.text().unwrap_or_default()),
            (Argument::Tuple(inner), _) => {
                module.node(&inner.iter().map(|one| self.operand(one, Kind::Any, function)).collect::<Vec<_>>())
            }
            _ => match (argument.text(), argument.value()) {
                (None, Some(value)) => value.to_metadata(),
                (text, _) => module.string(text.unwrap_or_default()),
            },
        }
    }

    /// A directive's arguments, after any name.
    pub(super) fn operands(&mut self, job: &Job<'c>, function: Option<Value<'c>>) -> Vec<Metadata<'c>> {
        let skipped = job.arguments.len() - job.name().1.len();
        let kind =
            |index| job.spec.and_then(|spec| spec.parameter(index)).map_or(Kind::Any, |parameter| parameter.kind);
        job.arguments
            .iter()
            .enumerate()
            .skip(skipped)
            .map(|(index, one)| self.operand(one, kind(index), function))
            .collect()
    }

    /// The node of a directive, where it does not depend on the instruction.
    fn node(&mut self, job: &Job<'c>, function: Option<Value<'c>>) -> Metadata<'c> {
        let (module, operands) = (self.module, self.operands(job, function));
        match job.known_name() {
            "nontemporal" => module.node(&[module.integer(32).constant(1).to_metadata()]),
            "section_prefix" => module.node(&[module.string("section_prefix"), operands[0]]),
            "callback" => {
                module.node(&[module.node(&[&operands[..], &[module.integer(1).constant(0).to_metadata()]].concat())])
            }
            "pcsections" if operands.len() > 1 => module.node(&[operands[0], module.node(&operands[1..])]),
            _ => module.node(&operands),
        }
    }

    /// A new alias scope, which holds from `start` on until control comes there again.
    pub(super) fn declare_scope(&mut self, domain: Metadata<'c>, name: &[u8], start: Value<'c>) -> Metadata<'c> {
        let scope = self.module.identity(&[domain, self.module.string(name)]);
        let declaration = self.module.intrinsic("llvm.experimental.noalias.scope.decl", &[]);
        Builder::before(start).call(declaration, &[self.module.node(&[scope]).to_value()]);
        scope
    }

    fn scope(&mut self, function: Value<'c>, name: Vec<u8>) -> Metadata<'c> {
        if let Some(&known) = self.nodes.scopes.get(&(Some(function), name.clone())) {
            return known;
        }
        let module = self.module;
        let domain =
            *self.nodes.domains.entry(function).or_insert_with(|| module.identity(&[module.string(function.name())]));
        let scope = self.declare_scope(domain, &name, function.after_allocas());
        *self.nodes.scopes.entry((Some(function), name)).or_insert(scope)
    }

    /// Adds to a list that an instruction may already have.
    pub(super) fn extend_list(&mut self, instruction: Value<'c>, kind: &str, items: &[Metadata<'c>]) {
        // A lone access group or tag stands for the list of itself.
        let is_item = |node: &Metadata| match kind {
            "llvm.access.group" => node.operands().is_empty(),
            _ => kind == "mmra" && node.name().is_some(),
        };
        let old = instruction
            .metadata(kind)
            .map_or_else(Vec::new, |old| if is_item(&old) { vec![old] } else { old.operands() });
        let all: Vec<_> = old.into_iter().chain(items.iter().copied()).collect::<IndexSet<_>>().into_iter().collect();
        let node = if all.len() == 1 && is_item(&all[0]) { all[0] } else { self.module.node(&all) };
        instruction.set_metadata(kind, Some(node));
    }

    fn candidates(&mut self, job: &Job<'c>, carriers: Carriers) -> Vec<Value<'c>> {
        let is_pointee = matches!(job.operation(), Some(Operation::PointeeMetadata(_)));
        let mut found = if is_pointee { Vec::new() } else { self.written(&job.subject) };
        match job.subject.object() {
            Some(object) if carriers == Carriers::IndirectCalls => {
                let accesses =
                    if is_pointee { pointer::accesses(self.pointers(object)) } else { self.own_accesses(object) };
                let through = |pointer: Value<'c>| {
                    pointer.each_user().filter(move |user| user.is_call() && user.callee() == pointer)
                };
                found.extend(accesses.into_iter().flat_map(through));
            }
            Some(object) if is_pointee => found.extend(pointer::accesses(self.pointers(object))),
            Some(object) => found.extend(self.own_accesses(object)),
            None => {}
        }
        let name = job.known_name();
        // Every access of a parallel loop must be in its group, and an operator's result can have a bound on its error.
        let takes_any = matches!(name, "llvm.access.group" | "fpmath");
        let is_pure = |call: Value| {
            [call, call.callee()]
                .into_iter()
                .filter(|one| one.is_call() || one.is_function())
                .any(|one| one.attribute(Slot::Function, "memory").and_then(|effects| effects.number()) == Some(0))
        };
        let suits = |call: Value| (takes_any || job.counts_as_call(call)) && !(name == "mmra" && is_pure(call));
        found.retain(|&one| carries(one, carriers) && (!one.is_call() || suits(one)));
        found
    }

    pub(super) fn instruction_metadata(&mut self, job: &Job<'c>, carriers: Carriers) -> Outcome {
        let (kind, arguments) = job.name();
        let known = job.known_name();
        refuse_debug_information(&kind)?;
        self.miss(job, carriers.describe());
        let mut candidates = self.candidates(job, carriers);
        if known == "prof" && !candidates.is_empty() {
            candidates.retain(|&choice| ways(choice) == arguments.len() - 1);
            candidates.first().ok_or("needs one weight for each way that the branch can go")?;
        }
        if known == "range" {
            return self.range(job, candidates);
        }
        for instruction in candidates {
            let function = instruction.function();
            match known {
                "alias.scope" | "noalias" => {
                    let scopes: Vec<_> =
                        arguments.iter().map(|name| self.scope(function, name.text().unwrap_or_default())).collect();
                    self.extend_list(instruction, known, &scopes);
                }
                "llvm.access.group" | "annotation" => {
                    let items = self.operands(job, Some(function));
                    self.extend_list(instruction, known, &items);
                }
                "mmra" => {
                    let tag = self.node(job, Some(function));
                    self.extend_list(instruction, known, &[tag]);
                }
                _ => {
                    let node = self.node(job, Some(function));
                    self.attach(job, instruction, &kind, node);
                    continue;
                }
            }
            self.ledger.land(job, Some(instruction), Place::Instruction, known);
        }
        Ok(())
    }

    fn attach(&mut self, job: &Job<'c>, instruction: Value<'c>, kind: &str, node: Metadata<'c>) {
        if self.ledger.claim(job, Some(instruction), Slot::Function, &format!("!{kind}"), Fact::Metadata(node)) {
            self.ledger.land(job, Some(instruction), Place::Instruction, kind);
            if !self.check_metadata(job, instruction) {
                instruction.set_metadata(kind, Some(node));
            }
        }
    }

    /// A region may hold integers of several widths. Those that the range does not suit are passed over.
    fn range(&mut self, job: &Job<'c>, candidates: Vec<Value<'c>>) -> Outcome {
        bounds(&job.arguments, 127)?;
        let mut outcomes = Vec::new();
        for instruction in candidates {
            let ty = instruction.ty().scalar();
            let pairs = bounds(&job.arguments, ty.bits().unwrap_or_default());
            if let Ok(Some(pairs)) = &pairs {
                let numbers = pairs.iter().flat_map(|&(low, high)| [low, high]);
                let node =
                    self.module.node(&numbers.map(|number| ty.constant(number).to_metadata()).collect::<Vec<_>>());
                self.attach(job, instruction, "range", node);
            }
            outcomes.push(pairs.map(|pairs| pairs.is_some()));
        }
        if !outcomes.contains(&Ok(true)) && !job.from_type && outcomes.pop().transpose()?.is_some() {
            self.ledger.inert(job, "says nothing: every value of the type is in that range");
        }
        Ok(())
    }

    pub(super) fn object_metadata(&mut self, job: &Job<'c>) -> Outcome {
        let (target, place) = match &job.subject {
            Subject::Function(function) => (*function, Place::Function),
            Subject::Variable(object) if object.address.is_variable() => (object.address, Place::Global),
            Subject::Variable(object) if object.address.is(Opcode::LLVMAlloca) => (object.address, Place::Local),
            _ if job.from_type => return Ok(()),
            Subject::Expansion { .. } => {
                return Err("cannot stand on a pseudo-intrinsic, which leaves no function".into());
            }
            _ => {
                self.ledger.miss(job, "the object lives in its caller's memory, so it has no 'alloca'");
                return Ok(());
            }
        };
        let kind = job.name().0;
        refuse_debug_information(&kind)?;
        let node = self.node(job, job.subject.function());
        if kind == "type" && place != Place::Local {
            if self.nodes.is_new(Some(target), &kind, node) {
                target.add_metadata(&kind, node);
            }
        } else if job.known_name() == "annotation" {
            self.extend_list(target, &kind, &node.operands());
        } else if self.ledger.claim(job, Some(target), Slot::Function, &format!("!{kind}"), Fact::Metadata(node)) {
            target.set_metadata(&kind, Some(node));
        } else {
            return Ok(());
        }
        self.sweep.keep_defined(target);
        self.ledger.land(job, Some(target), place, &kind);
        Ok(())
    }
}

/// LLVM casts these nodes before its verifier can look at them.
fn refuse_debug_information(kind: &str) -> Outcome {
    if matches!(kind, "dbg" | "DIAssignID") { Err("cannot write debug information".into()) } else { Ok(()) }
}
