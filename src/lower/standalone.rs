//! The directives that have no subject: module flags and metadata, and `umlaut::check::that`.

use super::argument;
use super::job::Job;
use super::ledger::Fact;
use super::{Lowering, Outcome, Place};
use crate::catalog::Kind;
use crate::ir::Slot;

impl<'c> Lowering<'_, 'c> {
    pub(super) fn module_metadata(&mut self, job: &Job<'c>) -> Outcome {
        let name = job.arguments[0].string();
        let operands: Vec<_> = job.arguments[1..].iter().map(|one| self.operand(one, Kind::Any, None)).collect();
        let node = self.module.node(&operands);
        if self.nodes.is_new(None, &name, node) {
            self.module.add_named_metadata(&name, node);
        }
        self.ledger.land(job, None, Place::Module, &name);
        Ok(())
    }

    pub(super) fn module_flag(&mut self, job: &Job<'c>) -> Outcome {
        const FLAGS: &str = "llvm.module.flags";
        let (behaviour, key) = (job.arguments[0].string(), job.arguments[1].string());
        let Some(Kind::Words(words)) = job.spec.map(|spec| spec.parameters[0].kind) else { return Ok(()) };
        let number = words.iter().position(|word| *word == behaviour).map(|index| index + 1).or(behaviour.parse().ok());
        let number = number.filter(|number| (1..=words.len()).contains(number));
        let number = number
            .ok_or_else(|| format!("needs a behaviour from 1 to {}, or one of {}", words.len(), words.join(", ")))?;
        let behaviour = self.module.integer(32).constant(number as i128).to_metadata();
        let operands = [behaviour, self.module.string(&key), self.operand(&job.arguments[2], Kind::Any, None)];
        // A node that is changed to equal another becomes distinct, so the whole flag is not made just to compare it.
        let fact = Fact::Metadata(self.module.node(&[operands[0], operands[2]]));
        if self.ledger.claim(job, None, Slot::Function, &format!("!{key}"), fact) {
            match self
                .module
                .named_metadata(FLAGS)
                .into_iter()
                .find(|flag| flag.operands().get(1) == Some(&operands[1]))
            {
                Some(flag) => [0, 2].into_iter().for_each(|index| flag.set_operand(index, operands[index as usize])),
                None => self.module.add_named_metadata(FLAGS, self.module.node(&operands)),
            }
            self.ledger.land(job, None, Place::Module, &key);
        }
        Ok(())
    }

    pub(super) fn check_that(&mut self, job: &Job<'c>) -> Outcome {
        if job.arguments[0].integer() == Some(0) {
            let message = argument::join(&job.arguments[1..], "", ["false", "true"])?;
            self.ledger.report(job, job.origin.error(String::from_utf8_lossy(&message)));
        }
        Ok(())
    }
}
