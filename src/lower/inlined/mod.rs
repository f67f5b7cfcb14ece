//! The stage for what reaches across inline functions. It runs on the module without its carriers, and only if a
//! directive asks for it.
//!
//! | For | It | In |
//! |---|---|---|
//! | `umlaut::region::inlined` on code | Copies the functions that the code calls, and applies the directives there | [`copies`] |
//! | The same on an object | Inlines the functions that its pointer passes through, and follows that | [`flatten`], [`objects`] |
//! | `restrict(per_object)` | Does the same, and gives each object an alias scope | [`views`] |
//! | `--umlaut-check` | Does the same for the promises about all that a function accesses | [`checks`] |
//!
//! No handle of a value outlasts the clean-up and LLVM's passes. So [`seeds`] leaves calls and metadata in the code,
//! which are copied along with it, and which are all gone at the end.

mod checks;
mod copies;
mod flatten;
mod objects;
mod pointers;
mod seeds;
mod views;

pub use seeds::{Seeds, plant};

use super::analysis::Analysis;
use super::apply::{self, Edits};
use super::ledger::Ledger;
use super::task::Task;
use super::{Options, finish};
use crate::ir::Module;
use crate::ir::sweep::Sweep;

/// The error is what the verifier says.
pub fn run<'c>(
    module: &Module<'c>,
    seeds: &Seeds<'c>,
    options: &Options,
    ledger: &mut Ledger<'c>,
) -> Result<(), String> {
    if seeds.is_empty() {
        return Ok(());
    }
    // LLVM's passes take valid IR on trust.
    module.verify()?;
    let mut stage = Stage { module, options, ledger, sweep: Sweep::new(module) };
    let tasks = copies::make(module, seeds, stage.ledger);
    stage.apply(tasks, Edits::new(module, options))?;
    if seeds.has_pointers() {
        module.verify()?;
        flatten::run(module, seeds);
        let (mut tasks, mut edits) = (Vec::new(), Edits::new(module, options));
        for function in seeds.hosts(module).into_iter().filter(|&host| !flatten::is_dead(host)) {
            views::give_scopes(module, function, seeds, stage.ledger, &mut edits.checks);
            tasks.extend(objects::tasks(function, seeds, stage.ledger));
            checks::add(module, function, seeds, &mut edits.checks);
        }
        stage.apply(tasks, edits)?;
    }
    seeds.remove(module, &mut stage.sweep);
    stage.sweep.finish(module);
    Ok(())
}

struct Stage<'s, 'c> {
    module: &'s Module<'c>,
    options: &'s Options,
    ledger: &'s mut Ledger<'c>,
    sweep: Sweep<'c>,
}

impl<'c> Stage<'_, 'c> {
    fn apply(&mut self, tasks: Vec<Task<'c>>, mut edits: Edits<'c>) -> Result<(), String> {
        let mut analysis = Analysis::new(self.module);
        analysis.written.is_cxx = self.options.cxx;
        apply::followed(&analysis, tasks, self.options, self.ledger, &mut self.sweep, &mut edits);
        finish::add_to_code(&analysis, &edits, self.ledger, &mut self.sweep)?;
        finish::replace_instructions(&mut edits);
        finish::promote_calls(self.module, &edits, self.options);
        Ok(())
    }
}
