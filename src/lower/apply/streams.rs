//! `umlaut::streaming` on x86, which has such instructions for few accesses. LLVM's own `nontemporal` is only a hint, and
//! stays as it is written.
//!
//! The vectoriser leaves a loop alone if it has a non-temporal scalar. So where the hint does nothing, it also costs.

use crate::diagnostic::Location;
use crate::ir::{Module, Value, pointer};
use crate::lower::architecture;
use crate::lower::ledger::Ledger;
use crate::lower::task::Task;
use indexmap::IndexMap;
use std::path::Path;

/// The accesses that each directive, or each use of a type, has landed on.
#[derive(Default)]
pub struct Streams<'c>(IndexMap<Use<'c>, (Task<'c>, Vec<Value<'c>>)>);

/// A directive's id and place, and the function that it acts in.
type Use<'c> = (String, Location, Option<Value<'c>>);

impl<'c> Streams<'c> {
    pub fn add(&mut self, task: &Task<'c>, access: Value<'c>) {
        if !task.origin.notes.iter().any(|note| note.definition() == Some("umlaut::streaming")) {
            return;
        }
        // Each instantiation of a template counts on its own.
        let function = Some(access.function()).filter(|_| task.subject.object().is_none());
        let key = (task.directive.id.clone(), task.origin.location.clone(), function);
        self.0.entry(key).or_insert_with(|| (task.clone(), Vec::new())).1.push(access);
    }

    /// For a module that goes on to machine code: takes off, with a warning, each hint that no instruction would follow.
    pub fn drop_inert(self, module: &Module<'c>, ledger: &mut Ledger<'c>, bundled_headers: &Path) {
        for (task, accesses) in self.0.into_values() {
            if !accesses.iter().any(|&access| architecture::bypasses_cache(module, access)) {
                accesses.iter().for_each(|access| access.set_metadata("nontemporal", None));
                let why = "x86 does that only for a store of an integer of 4 or 8 bytes, and for a whole vector, such as 'umlaut::simd'";
                let is_ours = Path::new(&task.origin.location.file).starts_with(bundled_headers);
                let calls = pointer::calls(accesses[0].function()).into_iter().filter(|_| is_ours);
                for place in calls.map(|call| task.at_call(call)).chain((!is_ours).then(|| task.clone())) {
                    ledger.inert(&place, &format!("bypasses no cache here, and is left off: {why}"));
                }
            }
        }
    }
}
