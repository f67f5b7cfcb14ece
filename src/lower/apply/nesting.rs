//! Spares a directive on a statement the statements inside it that have the same directive.
//!
//! ```cpp
//! [[D]] if (a) x(); else [[D]] if (b) y(); else [[D]] if (c) …
//! ```
//!
//! Each `if` holds all that follow, so the regions together would grow with the square of the chain.

use crate::lower::task::{IrSubject, Task};
use std::collections::{BTreeMap, HashMap};

/// Ranges of positions by their starts, each with its end and the index of its task.
type Covered = BTreeMap<usize, (usize, usize)>;

/// Takes the inner statements out of the outer ones. Gives the indices of each outer task and one inside it, inmost first.
pub fn trim(tasks: &mut [Task]) -> Vec<(usize, usize)> {
    let mut order: Vec<_> =
        (0..tasks.len()).filter(|&index| matches!(tasks[index].subject, IrSubject::Statement(_))).collect();
    order.sort_by_key(|&index| tasks[index].breadth());
    // For each directive in each function, the first task that has it and what all so far have covered.
    let mut covered: HashMap<_, (usize, Covered)> = HashMap::new();
    let mut pairs = Vec::new();
    for index in order {
        let key = (tasks[index].subject.function(), tasks[index].directive.text.clone(), tasks[index].known_name());
        let (first, done) = covered.entry(key).or_insert((index, Covered::new()));
        if tasks[*first].arguments != tasks[index].arguments || tasks[*first].follows != tasks[index].follows {
            continue;
        }
        let IrSubject::Statement(extent) = &mut tasks[index].subject else { continue };
        let mut rest = Vec::new();
        for range in extent.ranges.iter() {
            let inside: Vec<_> = done.range(range.clone()).map(|(&start, &(end, task))| (start, end, task)).collect();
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
