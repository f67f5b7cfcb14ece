//! Warns of directives that landed, but that the optimiser can do nothing with alone.

use crate::catalog::{Operation, Position};
use crate::ir::Slot;
use crate::lower::argument::Argument;
use crate::lower::job::{Job, Subject};
use crate::lower::ledger::Ledger;
use std::collections::HashSet;

fn is_metadata(job: &Job) -> bool {
    matches!(job.operation(), Some(Operation::Metadata(_) | Operation::PointeeMetadata(_)))
}

/// The scopes or groups that a directive names.
fn names(job: &Job) -> Vec<Vec<u8>> {
    let name = |one: &Argument| if let Argument::Distinct(name) = one { Some(name.clone()) } else { one.text() };
    job.arguments.iter().filter_map(name).collect()
}

/// Whether clang has aligned what a directive describes.
fn has_alignment(job: &Job) -> bool {
    let (function, slot) = match (&job.subject, job.operation()) {
        (Subject::Parameter { function, index: Ok(index), .. }, _) => (function, Slot::Parameter(*index)),
        (Subject::Function(function), Some(Operation::Attribute(Position::Result, _))) => (function, Slot::Result),
        _ => return false,
    };
    function.attribute(slot, "align").is_some()
}

pub fn warn<'c>(ledger: &mut Ledger<'c>, jobs: &[Job<'c>]) {
    let members = |kind: &str| -> HashSet<_> {
        jobs.iter().filter(|job| is_metadata(job) && job.name().0 == kind).flat_map(names).collect()
    };
    let (scopes, groups) = (members("alias.scope"), members("llvm.access.group"));
    let aligned: HashSet<_> =
        jobs.iter().filter(|job| job.known_name() == "align").map(|job| job.subject.identity()).collect();
    for job in jobs {
        let names_none = |of: &HashSet<_>| !names(job).iter().any(|name| of.contains(name));
        // The partner of a field or a type may be one that this unit never touches.
        let is_shared = job.from_type || matches!(job.subject, Subject::Field(_));
        let why = match job.known_name() {
            _ if !ledger.has_landed(job) => continue,
            "dereferenceable" | "dereferenceable_or_null"
                if job.arguments[0].integer() != Some(1)
                    && !aligned.contains(&job.subject.identity())
                    && !has_alignment(job) =>
            {
                "does not let a load be hoisted without 'align' beside it"
            }
            "noalias" if is_metadata(job) && !is_shared && names_none(&scopes) => {
                "does nothing, as no access is in such an 'alias::scope'"
            }
            "llvm.loop.parallel_accesses" if names_none(&groups) => {
                "does nothing, as no access is in such an 'access::group'"
            }
            _ => continue,
        };
        ledger.inert(job, why);
    }
}
