//! Arguments as metadata, and the nodes that several directives share by name.

use super::scopes;
use crate::catalog::Kind;
use crate::ir::{Metadata, Module, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::argument::{Argument, class_mask};
use crate::lower::task::Task;
use crate::release::Feature;
use std::collections::{HashMap, HashSet};

/// A name, in the function that it holds for.
type Scoped<'c> = (Option<Value<'c>>, Vec<u8>);

#[derive(Default)]
pub struct Nodes<'c> {
    distinct: HashMap<Scoped<'c>, Metadata<'c>>,
    domains: HashMap<Value<'c>, Metadata<'c>>,
    scopes: HashMap<Scoped<'c>, Metadata<'c>>,
    /// Each (target, kind, node) that has been added, where several nodes of a kind are allowed.
    added: HashSet<(Option<Value<'c>>, String, Metadata<'c>)>,
}

impl<'c> Nodes<'c> {
    /// Notes a node that is added to a global or the module, and says whether it is the first such.
    pub fn is_new(&mut self, target: Option<Value<'c>>, kind: &str, node: Metadata<'c>) -> bool {
        self.added.insert((target, kind.into(), node))
    }

    fn distinct(&mut self, module: &Module<'c>, function: Option<Value<'c>>, name: Vec<u8>) -> Metadata<'c> {
        *self.distinct.entry((function, name)).or_insert_with(|| module.distinct())
    }

    /// An argument as the operand that `kind` asks for. Distinct nodes are those of `function`.
    pub fn operand(
        &mut self,
        module: &Module<'c>,
        argument: &Argument<'c>,
        kind: Kind,
        function: Option<Value<'c>>,
    ) -> Metadata<'c> {
        let integer = argument.integer().unwrap_or_default();
        match (argument, kind) {
            (_, Kind::Integer { bits, .. } | Kind::PowerOfTwo { bits, .. }) => {
                module.integer(bits).constant(integer).to_metadata()
            }
            (_, Kind::Bool) => module.integer(1).constant(integer).to_metadata(),
            (_, Kind::Float) => module.float().constant_real(argument.real().unwrap_or_default()).to_metadata(),
            (Argument::Value(constant), Kind::Function | Kind::Global) => pointer::plain(constant.value).to_metadata(),
            (Argument::Distinct(name), _) => self.distinct(module, function, name.clone()),
            (_, Kind::Group) => self.distinct(module, function, argument.text().unwrap_or_default()),
            (Argument::Tuple(inner), _) => {
                module.node(&inner.iter().map(|one| self.operand(module, one, Kind::Any, function)).collect::<Vec<_>>())
            }
            _ => match (argument.text(), argument.value()) {
                (None, Some(value)) => value.to_metadata(),
                (text, _) => module.string(text.unwrap_or_default()),
            },
        }
    }

    /// A directive's arguments, after any name.
    pub fn operands(&mut self, module: &Module<'c>, task: &Task<'c>, function: Option<Value<'c>>) -> Vec<Metadata<'c>> {
        let skipped = task.arguments.len() - task.name().1.len();
        let kind =
            |index| task.spec.and_then(|spec| spec.parameter(index)).map_or(Kind::Any, |parameter| parameter.kind);
        task.arguments
            .iter()
            .enumerate()
            .skip(skipped)
            .map(|(index, one)| self.operand(module, one, kind(index), function))
            .collect()
    }

    /// The node of a directive, where it does not depend on the instruction.
    pub fn node(&mut self, module: &Module<'c>, task: &Task<'c>, function: Option<Value<'c>>) -> Metadata<'c> {
        let operands = self.operands(module, task, function);
        match task.known_name() {
            "nontemporal" => module.node(&[module.integer(32).constant(1).to_metadata()]),
            "nofpclass" => {
                module.node(&[module.integer(32).constant(class_mask(&task.arguments).into()).to_metadata()])
            }
            "section_prefix" => {
                let is_general = crate::llvm::release().has(Feature::SectionPrefixes);
                module.node(&[
                    module.string(if is_general { "section_prefix" } else { "function_section_prefix" }),
                    operands[0],
                ])
            }
            "callback" => {
                module.node(&[module.node(&[&operands[..], &[module.integer(1).constant(0).to_metadata()]].concat())])
            }
            "absolute_symbol" => {
                let address = module.integer(module.size_of(module.pointer(0)) as u32 * 8);
                let bounds = task.arguments.iter().map(|bound| address.constant(bound.integer().unwrap_or_default()));
                module.node(&bounds.map(Value::to_metadata).collect::<Vec<_>>())
            }
            "pcsections" if operands.len() > 1 => module.node(&[operands[0], module.node(&operands[1..])]),
            _ => module.node(&operands),
        }
    }

    /// The alias scope of this name, for one run of a function.
    pub fn scope(&mut self, analysis: &Analysis<'_, 'c>, function: Value<'c>, name: Vec<u8>) -> Metadata<'c> {
        let module = analysis.module;
        let domain =
            *self.domains.entry(function).or_insert_with(|| module.identity(&[module.string(function.name())]));
        let declare = |(_, name): &Scoped| scopes::declare(module, domain, name, analysis.after_allocas(function));
        *self.scopes.entry((Some(function), name)).or_insert_with_key(declare)
    }
}
