//! The findings, as text and as JSON.

use super::gains::{Gain, Kind};
use super::search::MAX_TRIALS;
use crate::diagnostic::{Location, count};
use crate::lower::signature;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

/// What to write.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Suggestion {
    /// It goes in before this byte.
    #[serde(flatten)]
    pub location: Location,
    pub directive: String,
    /// The same place in words.
    pub place: String,
    pub promise: String,
}

/// What that does.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Unlocked {
    kind: Kind,
    #[serde(flatten)]
    location: Location,
    function: String,
    /// LLVM's remarks, without the directives and with them.
    before: Option<String>,
    after: String,
}

#[derive(Serialize, Deserialize)]
struct Finding {
    /// It takes all of them.
    directives: Vec<Suggestion>,
    unlocks: Vec<Unlocked>,
}

#[derive(Serialize, Deserialize)]
pub struct Advice {
    version: u32,
    findings: Vec<Finding>,
    /// How many gains were seen, and not traced to their facts within the limit of trials.
    untraced: usize,
}

impl Unlocked {
    pub fn new(gain: &Gain, location: Location, before: Option<String>, after: String) -> Self {
        Self { kind: gain.kind, location, function: signature(&gain.function), before, after }
    }
}

impl Kind {
    fn describe(self) -> &'static str {
        match self {
            Self::Vectorised => "the loop is vectorised",
            Self::LibraryCall => "the loop becomes memcpy or memset",
            Self::HoistedCall => "the call moves out of its loop",
            Self::KeptInRegister => "the value stays in a register during its loop",
            Self::HoistedLoad => "the load moves out of its loop",
        }
    }
}

impl Advice {
    /// Gains that need the same directives make one finding. The best come first.
    pub fn new(found: Vec<(Vec<Suggestion>, Unlocked)>, untraced: usize) -> Self {
        let mut all: IndexMap<_, IndexSet<_>> = IndexMap::new();
        for (mut directives, unlocked) in found {
            directives.sort();
            all.entry(directives).or_default().insert_sorted(unlocked);
        }
        let finding =
            |(directives, unlocks): (_, IndexSet<_>)| Finding { directives, unlocks: unlocks.into_iter().collect() };
        let mut findings: Vec<_> = all.into_iter().map(finding).collect();
        findings.sort_by(|one, other| one.unlocks.cmp(&other.unlocks));
        Self { version: 1, findings, untraced }
    }

    /// That for several units as one, each with the folder that its names start from.
    pub fn joined(units: Vec<(PathBuf, Self)>) -> Self {
        let (mut found, untraced) = (Vec::new(), units.iter().map(|unit| unit.1.untraced).sum());
        for (folder, advice) in units {
            for Finding { mut directives, unlocks } in advice.findings {
                directives.iter_mut().for_each(|one| one.location = one.location.within(&folder));
                let placed =
                    |one: Unlocked| (directives.clone(), Unlocked { location: one.location.within(&folder), ..one });
                found.extend(unlocks.into_iter().map(placed));
            }
        }
        Self::new(found, untraced)
    }

    pub fn summary(&self) -> String {
        let mut text = format!("{}\n", count(self.findings.len(), "finding"));
        for group in self.findings.chunk_by(|one, next| one.unlocks[0].kind == next.unlocks[0].kind) {
            text += &format!("  {} where {}\n", group.len(), group[0].unlocks[0].kind.describe());
        }
        text
    }
}

/// How many gains the text shows for one finding.
const SHOWN: usize = 4;

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Finding { directives, unlocks } in &self.findings {
            for (index, Suggestion { location, directive, place, promise }) in directives.iter().enumerate() {
                let verb = if index == 0 { "write" } else { "and write" };
                writeln!(out, "{location}: {verb} {directive} {place}\n  you would promise: {promise}")?;
            }
            for Unlocked { kind, location, function, before, after } in unlocks.iter().take(SHOWN) {
                writeln!(out, "  then at {location}, in {function}, {}", kind.describe())?;
                before.iter().try_for_each(|remark| writeln!(out, "      now:  {remark}"))?;
                writeln!(out, "      then: {after}")?;
            }
            if unlocks.len() > SHOWN {
                writeln!(out, "  and {}", count(unlocks.len() - SHOWN, "further gain"))?;
            }
            writeln!(out)?;
        }
        if self.untraced > 0 {
            writeln!(
                out,
                "{} could not be traced to a fact in {MAX_TRIALS} trials.",
                count(self.untraced, "further gain")
            )?;
        }
        match self.findings.is_empty() {
            true => writeln!(out, "No fact that was tried changes what the optimiser does to a loop."),
            false => writeln!(
                out,
                "Whether a promise is true is for you to judge. --umlaut-check tests many as the program runs."
            ),
        }
    }
}
