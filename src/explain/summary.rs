//! The counts that come before the entries of a whole project.

use super::{Explanation, Status};
use crate::diagnostic::count;
use std::fmt::Write;

impl Explanation {
    /// A directive counts once, by the worst that became of it.
    pub fn summary(&self) -> String {
        let groups =
            self.directives.chunk_by(|one, next| (&one.location, &one.directive) == (&next.location, &next.directive));
        let rank =
            |status| [Status::Lost, Status::Unknown, Status::Kept].iter().position(|&one| one == status).unwrap_or(3);
        let worst: Vec<_> =
            groups.filter_map(|all| all.iter().min_by_key(|one| (!one.failed, rank(one.status)))).collect();
        let tally =
            |verdict: &str| format!("{} {verdict}", worst.iter().filter(|one| one.verdict() == verdict).count());
        let tallies = ["failed", "lost", "unknown", "kept", "consumed"].map(tally);
        let mut text = format!("{}: {}\n", count(worst.len(), "directive"), tallies.join(", "));
        for entry in worst.iter().filter(|one| one.status == Status::Lost) {
            _ = writeln!(text, "  {}: {}: {} ({})", entry.location, entry.directive, entry.verdict(), entry.reason);
        }
        text
    }
}
