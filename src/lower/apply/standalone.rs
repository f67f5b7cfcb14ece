//! The directives that have no subject: module flags and metadata.

use super::nodes::Nodes;
use crate::catalog::Kind;
use crate::ir::Module;
use crate::lower::ledger::{Fact, Key, Ledger};
use crate::lower::task::Task;
use crate::lower::{Outcome, Place};

pub fn module_metadata<'c>(
    module: &Module<'c>,
    ledger: &mut Ledger<'c>,
    nodes: &mut Nodes<'c>,
    task: &Task<'c>,
) -> Outcome {
    let name = task.arguments[0].string();
    let operands: Vec<_> = task.arguments[1..].iter().map(|one| nodes.operand(module, one, Kind::Any, None)).collect();
    let node = module.node(&operands);
    if nodes.is_new(None, &name, node) {
        module.add_named_metadata(&name, node);
    }
    ledger.land(task, None, Place::Module, &name);
    Ok(())
}

pub fn module_flag<'c>(
    module: &Module<'c>,
    ledger: &mut Ledger<'c>,
    nodes: &mut Nodes<'c>,
    task: &Task<'c>,
) -> Outcome {
    const FLAGS: &str = "llvm.module.flags";
    let (behaviour, key) = (task.arguments[0].string(), task.arguments[1].string());
    let Some(Kind::Words(words)) = task.spec.map(|spec| spec.parameters[0].kind) else { return Ok(()) };
    let number = words.iter().position(|word| *word == behaviour).map(|index| index + 1).or(behaviour.parse().ok());
    let number = number.filter(|number| (1..=words.len()).contains(number));
    let number =
        number.ok_or_else(|| format!("needs a behaviour from 1 to {}, or one of {}", words.len(), words.join(", ")))?;
    let behaviour = module.integer(32).constant(number as i128).to_metadata();
    let operands = [behaviour, module.string(&key), nodes.operand(module, &task.arguments[2], Kind::Any, None)];
    // A node that is changed to equal another becomes distinct, so the whole flag is not made just to compare it.
    let fact = Fact::Metadata(module.node(&[operands[0], operands[2]]));
    if ledger.claim(task, None, &Key::ModuleFlag(key.clone()), fact) {
        match module.named_metadata(FLAGS).into_iter().find(|flag| flag.operands().get(1) == Some(&operands[1])) {
            Some(flag) => [0, 2].into_iter().for_each(|index| flag.set_operand(index, Some(operands[index as usize]))),
            None => module.add_named_metadata(FLAGS, module.node(&operands)),
        }
        ledger.land(task, None, Place::Module, &key);
    }
    Ok(())
}
