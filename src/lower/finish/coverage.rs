//! Takes the traces of carriers out of the records of `-fcoverage-mapping`.
//!
//! The encoding is that of LLVM's "Code Coverage Mapping Format". Every number is a LEB128.

use crate::ir::{Module, Value, pointer};
use std::collections::{HashMap, HashSet};

/// A counter is a number whose two low bits say what it is. These say that the rest is the index of a counter.
const COUNTER_TAG: u64 = 1;
/// The first number of a region that has two counters, and of one that has three more numbers for MC/DC.
const BRANCH: [u64; 2] = [4 << 3, 6 << 3];
/// That of a region with two numbers for MC/DC.
const DECISION: u64 = 5 << 3;

fn numbers(bytes: &[u8]) -> Vec<u64> {
    let number = |digits: &[u8]| digits.iter().rev().fold(0, |number, digit| number << 7 | u64::from(digit & 0x7F));
    bytes.split_inclusive(|byte| byte & 0x80 == 0).map(number).collect()
}

fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// A function's mapping without the regions of the `if`s whose first branches have these counters.
fn without_guards(mapping: &[u8], guards: &HashSet<u64>) -> Option<Vec<u8>> {
    let all = numbers(mapping);
    let files = *all.first()? as usize;
    let expressions = *all.get(1 + files)? as usize;
    let (head, mut rest) = all.split_at_checked(2 + files + 2 * expressions)?;
    let mut lists = Vec::new();
    for _ in 0..files {
        let mut regions = Vec::new();
        for _ in 0..*rest.split_off_first()? {
            let extra = match *rest.first()? {
                kind if kind == BRANCH[1] => 5,
                kind if kind == BRANCH[0] || kind == DECISION => 2,
                _ => 0,
            };
            // The last four numbers are the lines since the region before, a column, a count of lines and a column.
            regions.push(rest.split_off(..1 + extra + 4)?.to_vec());
        }
        lists.push(regions);
    }

    let is_guard = |region: &[u64]| BRANCH.contains(&region[0]) && guards.contains(&region[1]);
    let mut counters = guards.clone();
    counters.extend(lists.iter().flatten().filter(|region| is_guard(region)).map(|region| region[2]));
    counters.remove(&0);
    let mut kept = head.to_vec();
    for regions in lists {
        let (count, mut skipped_lines) = (kept.len(), 0);
        kept.push(0);
        for mut region in regions {
            let lines = region.len() - 4;
            skipped_lines += region[lines];
            if !is_guard(&region) && !counters.contains(&region[0]) {
                region[lines] = std::mem::take(&mut skipped_lines);
                kept.extend(region);
                kept[count] += 1;
            }
        }
    }
    let mut bytes = Vec::new();
    kept.into_iter().for_each(|number| push_number(&mut bytes, number));
    Some(bytes)
}

/// The record of the function whose name a `__profn_` variable holds.
fn record<'c>(module: &Module<'c>, name: Value<'c>) -> Option<Value<'c>> {
    let digest = md5::compute(name.initialiser()?.bytes()?);
    let hash = u64::from_le_bytes(*digest.first_chunk()?);
    module.variable(&format!("__covrec_{hash:X}u"))
}

/// Hides the `if` of each guard. Clang counts its empty branch, and a report would show that as never taken.
pub fn hide_guards<'c>(module: &Module<'c>, guards: impl Iterator<Item = Value<'c>>) {
    let mut counters: HashMap<_, HashSet<_>> = HashMap::new();
    for call in guards.flat_map(|guard| guard.block().successors()[0].instructions()) {
        if let Some(index) = call.calls("llvm.instrprof.").then(|| call.operand(3).integer(false)).flatten() {
            counters.entry(pointer::plain(call.operand(0))).or_default().insert((index as u64) << 2 | COUNTER_TAG);
        }
    }
    for (name, counters) in counters {
        let Some(record) = record(module, name) else { continue };
        let mut fields = record.initialiser().map_or_else(Vec::new, Value::elements);
        let Some(old) = fields.pop().and_then(Value::bytes) else { continue };
        let Some(mut new) = without_guards(&old, &counters) else { continue };
        // A reader stops after the last region, so the record can keep its size and its type.
        new.resize(old.len(), 0);
        let byte = module.integer(8);
        fields.push(byte.constant_array(&new.into_iter().map(|one| byte.constant(one.into())).collect::<Vec<_>>()));
        record.set_initialiser(record.value_type().constant_struct(&fields));
    }
}

/// The records of the functions that count, each after the name of the variable that holds the function's name.
pub struct Records<'c>(Vec<(String, Value<'c>)>);

impl<'c> Records<'c> {
    pub fn new(module: &Module<'c>) -> Self {
        let has_mapping = module.variable("__llvm_coverage_mapping").is_some();
        let variables = if has_mapping { module.variables() } else { Vec::new() };
        let names = variables.into_iter().filter(|one| one.name().starts_with("__profn_"));
        Self(names.filter_map(|name| Some((name.name(), record(module, name)?))).collect())
    }

    /// Removes the records of the functions that have gone, such as the fallback of a pseudo-intrinsic. `llvm-cov`
    /// refuses a program that has a record without a name.
    pub fn remove_orphans(self, module: &Module<'c>) {
        let is_orphan = |(name, _): &(String, Value)| module.variable(name).is_none_or(|name| !name.is_used());
        let orphans: HashSet<_> = self.0.into_iter().filter(is_orphan).map(|(_, record)| record).collect();
        module.release(|global| orphans.contains(&global));
        orphans.into_iter().for_each(Value::erase_global);
    }
}
