//! Removes the globals that an edit has left without a use.

use super::{Linkage, Module, Value};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// The globals that a constant is made of.
pub fn globals_in<'c>(value: Value<'c>, found: &mut Vec<Value<'c>>) {
    if value.is_global() {
        found.push(value);
    } else if value.is_constant() {
        value.operands().into_iter().for_each(|operand| globals_in(operand, found));
    }
}

/// The globals that a function's code or a variable's initialiser names.
pub fn globals_used_by<'c>(global: Value<'c>, found: &mut Vec<Value<'c>>) {
    let code = if global.is_function() { global.instructions() } else { Vec::new() };
    code.into_iter().chain([global]).flat_map(Value::operands).for_each(|operand| globals_in(operand, found));
}

/// The globals that were emitted only because something used them.
pub struct Sweep<'c> {
    candidates: HashSet<Value<'c>>,
    in_order: Vec<Value<'c>>,
}

impl<'c> Sweep<'c> {
    /// Call it before the edit.
    pub fn new(module: &Module<'c>) -> Self {
        let globals = [module.functions(), module.variables()].concat();
        let mut members = HashMap::new();
        globals.iter().filter_map(|global| global.comdat()).for_each(|comdat| *members.entry(comdat).or_insert(0) += 1);
        let can_go = |global: &Value<'c>| {
            use Linkage::*;
            let on_demand = matches!(
                global.linkage(),
                LLVMLinkOnceODRLinkage | LLVMLinkOnceAnyLinkage | LLVMAvailableExternallyLinkage
            );
            (on_demand || global.is_local() || global.is_declaration())
                && global.comdat().is_none_or(|comdat| members[&comdat] == 1)
                && global.is_used()
        };
        let in_order: Vec<_> = globals.into_iter().filter(can_go).collect();
        Self { candidates: in_order.iter().copied().collect(), in_order }
    }

    /// Keeps the globals in a constant, such as those that only metadata will name.
    pub fn keep(&mut self, constant: Value<'c>) {
        let mut globals = Vec::new();
        globals_in(constant, &mut globals);
        globals.iter().for_each(|global| _ = self.candidates.remove(global));
    }

    /// Keeps a definition that a directive has changed, which may be all that it is there for.
    pub fn keep_defined(&mut self, value: Value<'c>) {
        if value.is_global() && !value.is_declaration() {
            self.candidates.remove(&value);
        }
    }

    /// Links another module in, unless the linker would replace a global here, and so expire its handles.
    pub fn across_link(&mut self, module: &Module<'c>, other: Module<'c>) -> Result<(), String> {
        let defined = [other.functions(), other.variables()]
            .concat()
            .into_iter()
            .filter(|one| !one.is_declaration() && !one.is_local());
        if let Some(name) =
            defined.map(Value::name).find(|name| module.function(name).or(module.variable(name)).is_some())
        {
            return Err(format!("'{name}' is there already"));
        }
        let known: HashSet<_> = module.functions().into_iter().collect();
        module.link(other)?;
        module
            .functions()
            .into_iter()
            .filter(|one| one.is_declaration() && !known.contains(one))
            .for_each(|one| self.offer(one));
        Ok(())
    }

    /// Lets a global go if it has no use, whatever its linkage.
    pub fn offer(&mut self, global: Value<'c>) {
        self.candidates.insert(global);
        self.in_order.push(global);
    }

    pub fn erase(&mut self, global: Value<'c>) {
        self.candidates.remove(&global);
        global.erase_global();
    }

    pub fn finish(mut self, module: &Module<'c>) {
        let mut described = HashSet::new();
        // In rounds, so that a global that thousands of others name is not looked at once for each.
        while !self.in_order.is_empty() {
            for global in std::mem::take(&mut self.in_order).into_iter().collect::<IndexSet<_>>() {
                if !self.candidates.contains(&global) || global.is_used() {
                    continue;
                }
                globals_used_by(global, &mut self.in_order);
                described.extend(global.metadata("dbg"));
                self.erase(global);
            }
        }
        module.forget_variables(&described);
    }
}
