//! What a target's checks look at.

use super::Machine;
use crate::diagnostic::{Diagnostic, Warning, nearest, suggestion};
use crate::ir::{Module, Slot, Value};
use crate::llvm;
use crate::lower::{Landing, Place};
use crate::release::devices;

pub use crate::lower::{KERNEL, is_kernel};

fn is_on_function(landing: &Landing) -> bool {
    matches!(landing.place, Place::Function | Place::Parameter)
}

/// A module, and the directives that landed in it.
pub struct Unit<'u, 'c> {
    pub machine: &'u Machine,
    pub module: &'u Module<'c>,
    pub landings: &'u [Landing],
}

impl<'u, 'c> Unit<'u, 'c> {
    /// The directives on functions and parameters, each with its function.
    pub fn on_functions(&self) -> impl Iterator<Item = (&'u Landing, Value<'c>)> {
        let own = self.landings.iter().filter(|landing| is_on_function(landing));
        own.filter_map(|landing| Some((landing, self.module.function(&landing.symbol)?)))
    }

    /// The directive that put `key` on the same function as `beside`.
    pub fn sibling(&self, beside: &Landing, key: &str) -> Option<&'u Landing> {
        self.landings.iter().find(|other| other.symbol == beside.symbol && other.key == key)
    }

    /// Refuses the keys that this target's back end reads only in a later release.
    pub fn too_new_keys(&self) -> Vec<Diagnostic> {
        let refusal = |landing: &Landing| {
            let why = devices::availability(&landing.key)?.check(llvm::release()).err()?;
            Some(landing.origin.error(format!("'{}' {why}", landing.key)))
        };
        self.landings.iter().filter(|landing| self.machine.target.owns(&landing.key)).filter_map(refusal).collect()
    }

    /// Reports a key that is not `known`. One that is far from all of them may just be newer than they are.
    pub fn unknown_key(landing: &Landing, known: &[&str]) -> Option<Diagnostic> {
        let key = &landing.key;
        match nearest(key, known.iter().copied(), 2) {
            Some(meant) if meant == key => None,
            Some(meant) => Some(Self::misspelt(landing, meant)),
            None => Some(landing.origin.warning(Warning::Unapplied, format!("unknown key '{key}'; LLVM ignores it"))),
        }
    }

    pub fn misspelt(landing: &Landing, meant: &str) -> Diagnostic {
        landing.origin.error(format!("unknown key '{}'{}", landing.key, suggestion(Some(meant))))
    }

    /// The errors for those of a function's `keys` that stand on a call, a variable or the like.
    pub fn misplaced(&self, keys: &[&str]) -> impl Iterator<Item = Diagnostic> {
        let strays = self.landings.iter().filter(|landing| !is_on_function(landing) && keys.contains(&&*landing.key));
        strays
            .map(|landing| landing.origin.error(format!("'{}' has no effect here; put it on the kernel", landing.key)))
    }

    /// Whether a directive is on a kernel. That of a SYCL lambda or an OpenCL kernel is on an inner function too.
    pub fn is_on_kernel(&self, landing: &Landing) -> bool {
        let copies = self.landings.iter().filter(|other| other.key == landing.key && other.origin == landing.origin);
        copies.filter_map(|copy| self.module.function(&copy.symbol)).any(is_kernel)
    }

    /// The error for a directive that means something only on a kernel.
    pub fn needs_kernel(&self, landing: &Landing) -> Option<Diagnostic> {
        let message = format!("'{}' has no effect on a function that is not a kernel", landing.key);
        (!self.is_on_kernel(landing)).then(|| landing.origin.error(message))
    }

    /// The numbers in the string attribute that `landing` made, if there are from one to `most` of them.
    pub fn numbers(landing: &Landing, function: Value, most: usize) -> Result<Vec<u64>, Diagnostic> {
        let text = function.text_attribute(Slot::Function, &landing.key).unwrap_or_default();
        let numbers: Option<Vec<_>> =
            text.split(',').map(|part| part.trim().parse::<u32>().ok().map(u64::from)).collect();
        numbers.filter(|numbers| numbers.len() <= most && !numbers.contains(&0)).ok_or_else(|| {
            let wanted = if most == 1 { "one positive number".into() } else { format!("1 to {most} positive numbers") };
            landing.origin.error(format!("'{}' takes {wanted}, not '{text}'", landing.key))
        })
    }
}
