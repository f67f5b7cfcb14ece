//! Runs the checks among some tasks, and computes the others. A failed check is the only error for its use.

use super::formulas::compute;
use crate::catalog::{Operation, integer_problem};
use crate::diagnostic::Warning;
use crate::ir::Module;
use crate::lower::Outcome;
use crate::lower::argument::{self, Argument};
use crate::lower::ledger::Ledger;
use crate::lower::task::Task;
use std::collections::HashSet;

/// What a check has to say, if anything.
fn message(task: &Task) -> Outcome<Option<String>> {
    let (Some(spec), arguments) = (task.spec, &task.arguments[..]) else { return Ok(None) };
    let spell =
        |pieces| argument::join(pieces, "", ["false", "true"]).map(|text| String::from_utf8_lossy(&text).into_owned());
    // That the value is no constant is what these two are there to say.
    let mut checked = arguments.to_vec();
    if let (Some(value), "integer" | "string") = (checked.first_mut(), spec.name) {
        *value = Argument::Words(String::new());
    }
    argument::check(spec, &checked)?;
    Ok(match (spec.name, arguments) {
        ("integer", [value, what, least, greatest]) => {
            let spelled = || {
                spell(&arguments[..1])
                    .ok()
                    .map(|text| if value.text().is_some() { format!("\"{text}\"") } else { text })
            };
            let bounds = (least.integer().unwrap_or_default(), greatest.integer().unwrap_or_default());
            integer_problem(&what.string(), value.integer().ok_or_else(spelled), bounds)
        }
        ("string", [value, what]) => {
            value.text().is_none().then(|| format!("{} must be a constant string", what.string()))
        }
        ("warning", _) => Some(spell(arguments)?),
        _ if arguments[0].integer() == Some(0) => Some(spell(&arguments[1..])?),
        _ => None,
    })
}

/// Whether a check passes. If not, that has been reported.
fn passes<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, check: &Task<'c>) -> bool {
    let messages = compute(module, check.clone()).and_then(|all| all.iter().map(message).collect::<Outcome<Vec<_>>>());
    let Some(messages) = ledger.settle(check, messages) else { return false };
    for message in messages.into_iter().flatten() {
        if check.known_name() != "warning" {
            ledger.report(check, check.origin.error(message));
            return false;
        }
        ledger.report(check, check.origin.warning(Warning::Vendor, message));
    }
    true
}

fn split(tasks: Vec<Task>) -> (Vec<Task>, Vec<Task>) {
    let (mut checks, others): (Vec<_>, Vec<_>) =
        tasks.into_iter().partition(|task| task.operation() == Some(Operation::Check));
    checks.sort_by_key(|check| check.directive.clause.position);
    (checks, others)
}

fn compute_all<'c>(
    module: &Module<'c>,
    ledger: &mut Ledger<'c>,
    tasks: impl IntoIterator<Item = Task<'c>>,
) -> Vec<Task<'c>> {
    let mut computed = Vec::new();
    for task in tasks {
        computed.extend(ledger.settle(&task, compute(module, task.clone())).into_iter().flatten());
    }
    computed
}

/// For the tasks of one call of a pseudo-intrinsic. `None` if one of its checks fails.
pub fn at_call<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, tasks: Vec<Task<'c>>) -> Option<Vec<Task<'c>>> {
    let (checks, others) = split(tasks);
    checks.iter().all(|check| passes(module, ledger, check)).then(|| compute_all(module, ledger, others))
}

/// Gives the tasks that are left.
pub fn in_module<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, tasks: Vec<Task<'c>>) -> Vec<Task<'c>> {
    let (checks, mut others) = split(tasks);
    let mut failed = HashSet::new();
    for check in &checks {
        let usage = check.directive.clause.usage.as_str();
        let occasion = (usage, check.home);
        if (usage.is_empty() || !failed.contains(&occasion)) && !passes(module, ledger, check) {
            failed.insert(occasion);
        }
    }
    // There is no output now, so the other instantiations lose nothing.
    let failed: HashSet<_> = failed.into_iter().map(|(usage, _)| usage).filter(|usage| !usage.is_empty()).collect();
    others.retain(|task| !failed.contains(task.directive.clause.usage.as_str()));
    compute_all(module, ledger, others)
}
