//! Spares a directive on a statement the statements inside it that have the same directive.
//!
//! ```cpp
//! [[D]] if (a) x(); else [[D]] if (b) y(); else [[D]] if (c) …
//! ```
//!
//! Each `if` holds all that follow, so the regions together would grow with the square of the chain.

use crate::lower::job::{Job, Subject};
use std::collections::{BTreeMap, HashMap};

/// Takes the inner statements out of the outer ones. Gives the indices of each outer job and one inside it, inmost first.
pub fn trim(jobs: &mut [Job]) -> Vec<(usize, usize)> {
    let mut order: Vec<_> =
        (0..jobs.len()).filter(|&index| matches!(jobs[index].subject, Subject::Statement(_))).collect();
    order.sort_by_key(|&index| jobs[index].breadth());
    // For each directive in each function: the first job that has it, and by their starts the ranges that jobs have
    // covered, each with its end and its job.
    let mut covered: HashMap<_, (usize, BTreeMap<usize, (usize, usize)>)> = HashMap::new();
    let mut pairs = Vec::new();
    for index in order {
        let key = (jobs[index].subject.function(), jobs[index].directive.text.clone());
        let (first, done) = covered.entry(key).or_insert((index, BTreeMap::new()));
        if jobs[*first].arguments != jobs[index].arguments {
            continue;
        }
        let Subject::Statement(extent) = &mut jobs[index].subject else { continue };
        let mut rest = Vec::new();
        for range in extent.ranges.iter() {
            let inside: Vec<_> = done.range(range.clone()).map(|(&start, &(end, job))| (start, end, job)).collect();
            let mut next = range.start;
            for (start, end, inner) in inside {
                done.remove(&start);
                rest.push(next..start.max(next));
                next = end.clamp(next, range.end);
                pairs.push((index, inner));
            }
            rest.push(next..range.end);
            done.insert(range.start, (range.end, index));
        }
        extent.ranges = rest.into();
    }
    pairs
}
