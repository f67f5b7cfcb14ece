//! Questions about a function together with all that it calls directly, at any depth.

use super::{Value, pointer};
use std::cell::RefCell;
use std::collections::HashMap;

/// The answers to one such question. Each function is read once, however many are asked about.
#[derive(Default)]
pub struct CalleeSearch<'c>(RefCell<HashMap<Value<'c>, bool>>);

impl<'c> CalleeSearch<'c> {
    /// Whether `function` or a callee has an instruction that passes `test`, which must be the same each time.
    pub fn finds(&self, function: Value<'c>, test: impl Fn(Value<'c>) -> bool) -> bool {
        let mut known = self.0.borrow_mut();
        let (mut pending, mut found) = (vec![function], Vec::new());
        let mut callers: HashMap<_, Vec<_>> = HashMap::new();
        while let Some(next) = pending.pop() {
            match known.get(&next) {
                Some(true) => found.push(next),
                Some(false) => {}
                None => {
                    known.insert(next, false);
                    let code = if next.is_function() { next.instructions() } else { Vec::new() };
                    if code.iter().any(|&one| test(one)) {
                        found.push(next);
                        continue;
                    }
                    for callee in code.into_iter().filter(|one| one.is_call()).map(pointer::callee) {
                        callers.entry(callee).or_default().push(next);
                        pending.push(callee);
                    }
                }
            }
        }
        while let Some(next) = found.pop() {
            known.insert(next, true);
            found.extend(callers.remove(&next).unwrap_or_default());
        }
        known[&function]
    }
}
