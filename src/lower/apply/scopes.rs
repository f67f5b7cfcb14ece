//! Alias scopes, and the lists that an instruction keeps them and its groups in.

use crate::ir::{Builder, Metadata, Module, Opcode, Value};
use crate::lower::Place;
use crate::lower::effects::Touch;
use crate::lower::ledger::Ledger;
use crate::lower::task::Task;
use indexmap::IndexSet;

/// A new alias scope, which holds from `start` on until control comes there again.
pub fn declare<'c>(module: &Module<'c>, domain: Metadata<'c>, name: &[u8], start: Value<'c>) -> Metadata<'c> {
    let scope = module.identity(&[domain, module.string(name)]);
    let declaration = module.intrinsic("llvm.experimental.noalias.scope.decl", &[]);
    Builder::before(start).call(declaration, &[module.node(&[scope]).to_value()]);
    scope
}

/// Adds to a list that an instruction or a global may already have.
pub fn extend_list<'c>(module: &Module<'c>, owner: Value<'c>, kind: &str, items: &[Metadata<'c>]) {
    if items.is_empty() {
        return;
    }
    // A lone access group or tag stands for the list of itself.
    let is_item = |node: &Metadata| match kind {
        "llvm.access.group" => node.operands().is_empty(),
        _ => kind == "mmra" && node.name().is_some(),
    };
    let old = match owner.metadata(kind) {
        Some(old) if is_item(&old) => vec![old],
        Some(old) => old.operands(),
        None => Vec::new(),
    };
    let all: Vec<_> = old.into_iter().chain(items.iter().copied()).collect::<IndexSet<_>>().into_iter().collect();
    let node = if all.len() == 1 && is_item(&all[0]) { all[0] } else { module.node(&all) };
    owner.set_metadata(kind, Some(node));
}

pub fn declare_restricted<'c>(module: &Module<'c>, task: &Task<'c>, start: Value<'c>) -> Metadata<'c> {
    let domain = module.identity(&[module.string(start.function().name())]);
    declare(module, domain, format!("restrict at line {}", task.origin.location.line).as_bytes(), start)
}

/// The accesses through a restricted pointer, and those that are promised to touch other memory.
pub struct Scope<'c> {
    pub task: Task<'c>,
    /// It holds from here until control comes here again.
    pub start: Value<'c>,
    pub own: Vec<Touch<'c>>,
    pub others: Vec<Touch<'c>>,
    /// The instructions from which on an address may be that of a new object.
    pub renewals: Vec<Value<'c>>,
}

impl<'c> Scope<'c> {
    pub fn new(task: &Task<'c>, start: Value<'c>) -> Self {
        let start = if start.is(Opcode::LLVMAlloca) { start.function().after_allocas() } else { start };
        Self { task: task.clone(), start, own: Vec::new(), others: Vec::new(), renewals: Vec::new() }
    }

    /// Tells the optimiser. A block copy has two sides, and takes part in no scope.
    pub fn make(self, module: &Module<'c>, ledger: &mut Ledger<'c>) {
        let scope = declare_restricted(module, &self.task, self.start);
        for (touches, kind) in [(&self.own, "alias.scope"), (&self.others, "noalias")] {
            for access in touches.iter().map(|touch| touch.instruction).filter(|one| !one.is_call()) {
                extend_list(module, access, kind, &[scope]);
                if kind == "alias.scope" {
                    ledger.land(&self.task, Some(access), Place::Instruction, kind);
                }
            }
        }
    }
}
