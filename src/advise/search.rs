//! Narrows the candidates down to those that each gain needs, in few trials.
//!
//! For one gain it is a binary search for the shortest start of its candidates that still gives it. The last of those is
//! needed, and the search goes on among the ones before. The searches of gains that do not disagree share a trial.

use crate::clang::Result;
use std::collections::{BTreeSet, HashMap};

pub const MAX_TRIALS: usize = 200;

/// Candidates, by their indices.
pub type Set = BTreeSet<usize>;

pub struct Probe {
    /// All that may bear on the gain, from the most preferred.
    pool: Vec<usize>,
    needed: Vec<usize>,
    /// With `needed`, the first `low` of the pool are the fewest that may do, and the first `high` are taken to.
    low: usize,
    high: usize,
    /// Whether a trial has shown the gain with `needed` alone.
    is_seen: bool,
}

impl Probe {
    pub fn new(pool: Vec<usize>) -> Self {
        Self { high: pool.len(), pool, needed: Vec::new(), low: 0, is_seen: false }
    }

    pub fn is_open(&self) -> bool {
        !self.is_seen && self.low <= self.high
    }

    /// `None` unless a trial has shown that they are enough.
    pub fn needed(&self) -> Option<&[usize]> {
        (self.is_seen && !self.needed.is_empty()).then_some(&self.needed)
    }

    /// Asks for one more trial of what it has found.
    pub fn doubt(&mut self) {
        (self.low, self.high) = if self.needed().is_some() { (0, 0) } else { (1, 0) };
        self.is_seen = false;
    }

    /// How many of the pool to try next. One fact is often all that is needed.
    fn count(&self) -> usize {
        if self.low == 0 && !self.needed.is_empty() { 0 } else { (self.low + self.high) / 2 }
    }

    /// Whether each of the pool is on in its next trial.
    fn wishes(&self) -> impl Iterator<Item = (usize, bool)> {
        self.pool.iter().enumerate().map(|(at, index)| (*index, at < self.count() || self.needed.contains(index)))
    }

    fn learn(&mut self, has_gained: bool) {
        match (has_gained, self.count()) {
            (true, 0) => self.is_seen = true,
            (true, count) => self.high = count,
            (false, count) => self.low = count + 1,
        }
        if !self.is_seen && self.low == self.high {
            self.needed.push(self.pool[self.high - 1]);
            (self.low, self.high) = (0, self.high - 1);
        }
    }
}

/// `trial` gets the candidates that are on and some probes, and says for each of those whether its gain is there. Earlier
/// probes are served first.
pub fn narrow(probes: &mut [Probe], mut trial: impl FnMut(&Set, &[usize]) -> Result<Vec<bool>>) -> Result<()> {
    for _ in 0..MAX_TRIALS {
        let (mut wishes, mut tested) = (HashMap::new(), Vec::new());
        for (index, probe) in probes.iter().enumerate().filter(|(_, probe)| probe.is_open()) {
            if probe.wishes().all(|(candidate, is_on)| wishes.get(&candidate).is_none_or(|&other| other == is_on)) {
                wishes.extend(probe.wishes());
                tested.push(index);
            }
        }
        if tested.is_empty() {
            break;
        }
        let chosen = wishes.into_iter().filter(|wish| wish.1).map(|wish| wish.0).collect();
        for (&index, has_gained) in tested.iter().zip(trial(&chosen, &tested)?) {
            probes[index].learn(has_gained);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn it_finds_just_what_each_gain_needs(
            wanted in proptest::collection::vec(proptest::collection::btree_set(0..20usize, 1..4), 1..4)
        ) {
            let mut probes: Vec<_> = wanted.iter().map(|_| Probe::new((0..20).collect())).collect();
            narrow(&mut probes, |on, tested| Ok(tested.iter().map(|&index| wanted[index].is_subset(on)).collect())).unwrap();
            let found: Vec<_> = probes.iter().map(|probe| Set::from_iter(probe.needed().unwrap().iter().copied())).collect();
            assert_eq!(found, wanted);
        }
    }

    #[test]
    fn a_gain_that_no_trial_shows_is_no_finding() {
        let mut probes = [Probe::new(vec![0, 1, 2]), Probe::new(Vec::new())];
        narrow(&mut probes, |_, tested| Ok(vec![false; tested.len()])).unwrap();
        assert!(probes.iter().all(|probe| !probe.is_open() && probe.needed().is_none()));
    }
}
