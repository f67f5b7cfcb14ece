//! What one run of the optimiser has done that another has not.

use crate::remarks::{Outcome, Position, Remark};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// From the most to the least that it is likely to be worth.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Vectorised,
    /// The loop becomes `memcpy` or `memset`.
    LibraryCall,
    HoistedCall,
    /// Memory that the loop writes stays in a register until its end.
    KeptInRegister,
    HoistedLoad,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Gain {
    pub kind: Kind,
    /// The symbol of the function that the code is in, after inlining.
    pub function: String,
    pub position: Position,
}

/// What one run has done, and what it has said of that which it could not do.
pub struct Run {
    done: IndexMap<Gain, Vec<String>>,
    obstacles: IndexMap<Gain, Vec<String>>,
}

fn kind(remark: &Remark) -> Option<Kind> {
    Some(match (remark.pass.as_str(), remark.name.as_str(), remark.outcome) {
        ("loop-vectorize", "Vectorized", _) => Kind::Vectorised,
        ("loop-vectorize", _, Outcome::Missed | Outcome::Analysis) => Kind::Vectorised,
        ("loop-idiom", _, Outcome::Passed) => Kind::LibraryCall,
        ("licm", "PromoteLoopAccessesToScalar", _) => Kind::KeptInRegister,
        ("licm", "Hoisted", _) if remark.value("Inst") == Some("load") => Kind::HoistedLoad,
        ("licm", "Hoisted", _)
            if remark.value("Inst").is_some_and(|what| what.starts_with("call") && !what.contains("llvm.")) =>
        {
            Kind::HoistedCall
        }
        ("licm", name, Outcome::Missed) if name.starts_with("LoadWithLoopInvariantAddress") => Kind::HoistedLoad,
        _ => return None,
    })
}

impl Run {
    pub fn new(remarks: Vec<Remark>) -> Self {
        let mut outcomes = Self { done: IndexMap::new(), obstacles: IndexMap::new() };
        for remark in remarks.into_iter().filter(|remark| remark.position.1 > 0) {
            let Some(kind) = kind(&remark) else { continue };
            let list = if remark.outcome == Outcome::Passed { &mut outcomes.done } else { &mut outcomes.obstacles };
            let message = remark.message();
            list.entry(Gain { kind, function: remark.function, position: remark.position }).or_default().push(message);
        }
        outcomes
    }

    /// What `other` has said of a gain over these, if it has that.
    pub fn gained(&self, other: &Self, gain: &Gain) -> Option<String> {
        let (before, after) = (self.done.get(gain).map_or(0, Vec::len), other.done.get(gain)?);
        after.last().filter(|_| after.len() > before).cloned()
    }

    pub fn obstacle(&self, gain: &Gain) -> Option<String> {
        self.obstacles.get(gain)?.first().cloned()
    }

    /// The gains of `other`. `sources` gives the functions that have code at a position.
    pub fn gains<'s>(&self, other: &Self, sources: impl Fn(&Position) -> &'s [String]) -> Vec<Gain> {
        // Other inlining moves code to another function, which is no gain.
        let anywhere: HashSet<_> = self.done.keys().map(|gain| (gain.kind, &gain.position)).collect();
        let is_new = |gain: &&Gain| match gain.kind {
            Kind::Vectorised => self.obstacles.contains_key(*gain),
            Kind::HoistedLoad => self.obstacles.contains_key(*gain) && !self.done.contains_key(*gain),
            _ => !anywhere.contains(&(gain.kind, &gain.position)),
        };
        let mut all: Vec<_> =
            other.done.keys().filter(is_new).filter(|gain| self.gained(other, gain).is_some()).cloned().collect();
        // These are the steps on the way to a vector loop.
        let home = |gain: &Gain| (gain.function.clone(), sources(&gain.position));
        let vectorised: HashSet<_> = all.iter().filter(|gain| gain.kind == Kind::Vectorised).map(home).collect();
        all.retain(|gain| gain.kind == Kind::Vectorised || !vectorised.contains(&home(gain)));
        all.sort_by_key(|gain| gain.kind);
        all
    }
}
