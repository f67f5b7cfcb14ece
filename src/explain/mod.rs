//! Where each directive landed, and what the optimiser made of it.
//!
//! The lowering gives each instruction that a directive lands on a line number of its own, and each loop a property and a line.
//! Neither changes what the optimiser does, and both survive inlining, so the same code can be found afterwards.

mod evidence;
mod hints;
mod summary;

use crate::catalog::{self, Operation, Spec};
use crate::diagnostic::{Location, count};
use crate::ir::{Context, Module};
use crate::lower::{Landing, Omission, Place, Report, signature};
use crate::remarks::Remark;
use evidence::{Evidence, Remarks};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fmt::{self, Write};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is in the optimised IR.
    Kept,
    /// A pass did what it asks for.
    Consumed,
    /// It is not in the optimised IR, and nothing acted on it.
    Lost,
    Unknown,
}

/// One directive in one function or global. Its fields are those of `--json`.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    location: Location,
    directive: String,
    path: String,
    symbol: Option<String>,
    /// The symbol as C++ names it.
    instantiation: Option<String>,
    place: Option<String>,
    ir: Vec<String>,
    status: Status,
    reason: String,
    /// For a promise, whether `--umlaut-check` tests it.
    checkable: Option<bool>,
    /// Why a promise was left off some of what it reaches here.
    left_off: Vec<String>,
    /// Whether it is a hint that the optimiser did not follow. Its status is then [`Status::Lost`].
    failed: bool,
    /// What the optimiser has said of such a hint, followed or not.
    remarks: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Explanation {
    version: u32,
    directives: Vec<Entry>,
}

const ACTS_EARLY: &str = "it acts while the source is lowered";

impl Entry {
    fn new(location: &Location, text: &str, path: &str, (status, reason): (Status, &str)) -> Self {
        Self {
            location: location.clone(),
            directive: text.into(),
            path: path.into(),
            symbol: None,
            instantiation: None,
            place: None,
            ir: Vec::new(),
            status,
            reason: reason.into(),
            checkable: catalog::find(path).filter(|spec| spec.is_promise()).map(Spec::is_checked),
            left_off: Vec::new(),
            failed: false,
            remarks: Vec::new(),
        }
    }

    fn landed<'c>(landing: &Landing, before: &Evidence<'_, 'c>, after: &Evidence<'_, 'c>, remarks: &Remarks) -> Self {
        let symbol = Some(landing.symbol.clone()).filter(|_| landing.place != Place::Module);
        let entry = Self {
            instantiation: symbol.as_deref().map(signature),
            symbol,
            place: Some(format!("{:?}", landing.place).to_lowercase()),
            ir: before.show(landing),
            ..Self::new(&landing.origin.location, &landing.text, &landing.path, after.judge(landing, before))
        };
        match (landing.place == Place::Loop).then(|| before.judge_hint(landing, remarks)).flatten() {
            Some(hints::Verdict { has_failed, remarks }) => {
                let status = if has_failed { Status::Lost } else { Status::Consumed };
                Self { status, reason: remarks[0].clone(), failed: has_failed, remarks, ..entry }
            }
            None => entry,
        }
    }

    /// Its status, as the text has it.
    fn verdict(&self) -> String {
        if self.failed { "failed".into() } else { format!("{:?}", self.status).to_lowercase() }
    }
}

/// Adds each reason to the entry for its directive and function, or to a new one if nothing landed there.
fn add_omissions(entries: &mut Vec<Entry>, omissions: &[Omission]) {
    let key = |entry: &Entry| (entry.location.clone(), entry.directive.clone(), entry.symbol.clone());
    let mut indices: HashMap<_, _> = entries.iter().map(key).zip(0..).collect();
    for Omission { path, text, origin, symbol, reason } in omissions {
        let alone = Entry {
            symbol: Some(symbol.clone()),
            instantiation: Some(signature(symbol)),
            ..Entry::new(&origin.location, text, path, (Status::Lost, "it was left off, since it might be false there"))
        };
        let index = *indices.entry(key(&alone)).or_insert(entries.len());
        if index == entries.len() {
            entries.push(alone);
        }
        entries[index].left_off.push(reason.clone());
    }
}

impl Explanation {
    /// From the bitcode of a module that was lowered with traces, before and after optimisation.
    pub fn new(report: &Report, lowered: &[u8], optimised: &[u8], remarks: &[Remark]) -> Result<Self, String> {
        let mut by_position = Remarks::new();
        for remark in remarks {
            by_position.entry(remark.position.1).or_default().push(remark);
        }
        let context = Context::create();
        let (lowered, optimised) = (Module::parse(&context, lowered)?, Module::parse(&context, optimised)?);
        let (before, after) = (Evidence::new(&lowered), Evidence::new(&optimised));
        let mut directives: Vec<_> =
            report.landings.iter().map(|landing| Entry::landed(landing, &before, &after, &by_position)).collect();
        add_omissions(&mut directives, &report.omissions);
        directives.extend(report.unplaced.iter().map(|(directive, miss)| {
            let verdict = match (catalog::find(&directive.path).map(|spec| spec.operation), miss) {
                (_, Some(why)) => (Status::Lost, why.as_str()),
                _ if report.consumed.contains(&directive.id) => (Status::Consumed, ACTS_EARLY),
                (Some(Operation::Check | Operation::Marker(_) | Operation::Sycl(_)), _) => {
                    (Status::Consumed, ACTS_EARLY)
                }
                _ => (Status::Unknown, "this unit has nothing for it to land on"),
            };
            let entry = Entry::new(&directive.origin.location, &directive.text, &directive.path, verdict);
            Entry { checkable: entry.checkable.filter(|_| verdict.0 != Status::Consumed), ..entry }
        }));
        directives.sort_by(|one, other| one.location.cmp(&other.location));
        Ok(Self { version: 1, directives })
    }

    /// Those of several units as one, each with the folder that its names start from. A header counts once.
    pub fn joined(units: Vec<(PathBuf, Self)>) -> Self {
        let mut all = IndexSet::new();
        for (folder, unit) in units {
            all.extend(
                unit.directives.into_iter().map(|entry| Entry { location: entry.location.within(&folder), ..entry }),
            );
        }
        all.sort_by(|one, other| one.location.cmp(&other.location));
        Self { version: 1, directives: all.into_iter().collect() }
    }
}

/// How many lines of IR the text shows for one entry.
const SHOWN: usize = 4;

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut unchecked = String::new();
        for entries in
            self.directives.chunk_by(|one, next| (&one.location, &one.directive) == (&next.location, &next.directive))
        {
            let Entry { location, directive, checkable, .. } = &entries[0];
            writeln!(out, "{location}: {directive}")?;
            for entry @ Entry { instantiation, place, ir, reason, left_off, remarks, .. } in entries {
                let home = instantiation.as_ref().map_or_else(String::new, |name| format!(" in {name}"));
                let place = place.as_deref().unwrap_or("nowhere");
                writeln!(out, "  {place}{home}: {} ({reason})", entry.verdict())?;
                ir.iter().take(SHOWN).try_for_each(|line| writeln!(out, "      {line}"))?;
                if ir.len() > SHOWN {
                    writeln!(out, "      and {}", count(ir.len() - SHOWN, "other"))?;
                }
                remarks.iter().skip(1).try_for_each(|remark| writeln!(out, "    remark: {remark}"))?;
                left_off.iter().try_for_each(|why| writeln!(out, "    left off: {why}"))?;
            }
            if *checkable == Some(false) {
                writeln!(unchecked, "  {location}: {directive}")?;
            }
        }
        match (self.directives.is_empty(), unchecked.is_empty()) {
            (true, _) => writeln!(out, "No directive is in the code that was emitted."),
            (_, true) => Ok(()),
            _ => write!(out, "\nPromises that cannot be checked by --umlaut-check:\n{unchecked}"),
        }
    }
}
