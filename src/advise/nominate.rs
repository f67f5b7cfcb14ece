//! Finds the places at which a fact could stand, in a module with debug information.
//!
//! That gives the line of a name, and the name is looked for among that line's tokens. This may pick a wrong one. The
//! directive is then refused or gains nothing, so no finding rests on the guess.

use super::calls::Calls;
use super::candidates::{Candidates, Nominations, UserFiles};
use super::facts::Fact;
use crate::clang::overlay::real_name;
use crate::ir::debug::{DebugNode, TypeForm};
use crate::ir::flow::Flow;
use crate::ir::{Module, Opcode, Slot, Value, pointer};
use crate::source::{File, Files};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Nominator<'m, 'c> {
    module: &'m Module<'c>,
    files: UserFiles,
    /// The index of each path that was asked about.
    known: HashMap<PathBuf, Option<usize>>,
    found: Nominations,
    classes: IndexSet<DebugNode<'c>>,
    /// The names of the fields that are read as pointers, each with the functions that do so.
    fields: HashMap<String, IndexSet<String>>,
}

fn has_reals(code: &[Value], opcodes: &[Opcode]) -> bool {
    code.iter().any(|one| {
        opcodes.iter().any(|&opcode| one.is(opcode))
            || one.calls("llvm.fmuladd")
            || one.calls("llvm.max")
            || one.calls("llvm.min")
    })
}

/// Whether a class is small, and has one pointer.
fn is_view(class: DebugNode) -> bool {
    let types = class.members().unwrap_or_default().into_iter().filter_map(DebugNode::base);
    class.size() <= 64 && types.filter(|ty| ty.plain().is_pointer()).count() == 1
}

const SUMS: &[Opcode] = &[Opcode::LLVMFAdd, Opcode::LLVMFSub, Opcode::LLVMFMul];

impl<'m, 'c> Nominator<'m, 'c> {
    pub fn new(module: &'m Module<'c>, names: &[PathBuf]) -> Self {
        let mut all = Files::default();
        let files = names.iter().filter_map(|name| Some((real_name(name), (name.clone(), all.get(name)?)))).collect();
        Self {
            module,
            files,
            known: HashMap::new(),
            found: IndexMap::new(),
            classes: IndexSet::new(),
            fields: HashMap::new(),
        }
    }

    /// For each function that has a loop, and those that call one or that one calls.
    pub fn nominate(mut self, calls: &Calls) -> Candidates {
        let defined: Vec<_> =
            self.module.functions().into_iter().filter(|function| !function.is_declaration()).collect();
        let looping = Vec::from_iter(calls.looping.iter().cloned());
        let is_real = |function: &&Value| has_reals(&function.instructions(), &[SUMS, &[Opcode::LLVMFCmp]].concat());
        let computing = calls.above(&Vec::from_iter(defined.iter().filter(is_real).map(|function| function.name())));
        let (above, below) = (calls.above(&looping), calls.below(&looping));
        for function in defined {
            let symbol = function.name();
            if above.contains(&symbol) {
                self.add_variables(function);
                self.add_loops(function, |callee| computing.contains(callee) && !above.contains(callee));
            }
            // The loop of an algorithm cannot be written on.
            let callees = function.instructions().into_iter().filter_map(pointer::inline_callee);
            let mut algorithms =
                callees.filter(|callee| above.contains(&callee.name()) && computing.contains(&callee.name()));
            if algorithms.any(|callee| self.is_in_system_header(callee)) {
                self.add(&[Fact::Reassociate(true), Fact::Ordered(true)], function.debug_declaration(), &symbol);
            }
            self.note_reads(function, below.contains(&symbol));
        }
        self.add_fields();
        // Of two facts that differ in their reach, the narrower is preferred. An inner loop comes later in the text.
        self.found.sort_by_key(|&(fact, (file, at), is_on_loop), _| {
            (
                matches!(fact, Fact::Reassociate(true) | Fact::Ordered(true)),
                fact,
                !is_on_loop,
                file,
                if is_on_loop { !at } else { at },
            )
        });
        Candidates::new(self.files, self.found)
    }

    fn file(&mut self, path: &Path) -> Option<(usize, Rc<File>)> {
        let index = *self.known.entry(path.into()).or_insert_with(|| self.files.get_index_of(&real_name(path)));
        index.map(|index| (index, self.files[index].1.clone()))
    }

    /// Nominates facts for a declaration, if it is in a file of the user's.
    fn add(&mut self, facts: &[Fact], node: Option<DebugNode<'c>>, symbol: &str) -> Option<()> {
        let (name, path, line) = node?.declared_at()?;
        let (index, file) = self.file(&path)?;
        let (start, tokens) = (file.lines().start(line)? as u32, file.tokens());
        let on_line = (tokens.partition_point(|token| token.start < start)..tokens.len())
            .take_while(|&at| file.lines().position(tokens[at].start).0 == line);
        let is_function = matches!(facts, [Fact::Constant | Fact::ReadsArguments | Fact::Reassociate(_), ..]);
        let declares = |&at: &usize| {
            let next = file.word(at + 1);
            file.word(at) == name.split('<').next().unwrap_or_default()
                && !matches!(file.word(at.wrapping_sub(1)), "." | "->" | "struct" | "=" | "return")
                && if is_function { next == "(" } else { matches!(next, "," | ")" | ";" | "=" | "[" | "{") }
        };
        let at = on_line.into_iter().find(declares)?;
        for &fact in facts {
            self.found.entry((fact, (index, at), false)).or_default().insert(symbol.into());
        }
        Some(())
    }

    fn add_variables(&mut self, function: Value<'c>) {
        let symbol = function.name();
        for declaration in function.declarations_in(&function.blocks()) {
            let (node, Some(slot)) = (declaration.node(), declaration.address) else { continue };
            let Some(ty) = node.base().map(DebugNode::plain) else { continue };
            let is_parameter = slot.is_argument() || crate::lower::receives_parameter(slot);
            let mut facts = Vec::new();
            match (ty.form(), ty.base().map(DebugNode::plain)) {
                (TypeForm::Pointer | TypeForm::Reference, pointee) if is_parameter => {
                    facts.push(Fact::RestrictParameter);
                    let sized = pointee.filter(|pointee| ty.form() == TypeForm::Pointer && pointee.size() > 0);
                    facts.extend(
                        sized.into_iter().flat_map(|one| [Fact::Readable(one.size(), one.alignment()), Fact::Aligned]),
                    );
                }
                (TypeForm::Pointer, _) => facts.push(Fact::RestrictLocal),
                (TypeForm::Struct | TypeForm::Class, _) if is_parameter => {
                    let pointer = pointer::object_type(slot).and_then(|class| self.module.sole_pointer(class));
                    facts.extend(pointer.map(|_| Fact::RestrictParameter));
                }
                _ => {}
            }
            if !facts.is_empty() {
                self.add(&facts, Some(node), &symbol);
            }
        }
    }

    fn is_in_system_header(&mut self, function: Value<'c>) -> bool {
        function
            .debug_declaration()
            .and_then(DebugNode::declared_at)
            .is_some_and(|(_, path, _)| self.file(&path).is_none())
    }

    /// `is_operator` tells the functions that compute with floating point and have no loop.
    fn add_loops(&mut self, function: Value<'c>, is_operator: impl Fn(&String) -> bool) {
        let flow = Flow::new(function, Default::default());
        for one in &flow.loops {
            let code = flow.instructions_in(&one.blocks);
            let calls: Vec<_> = code.iter().filter(|call| call.is_call() && !call.calls("llvm.")).collect();
            let has_operators = calls
                .iter()
                .filter_map(|&&call| pointer::inline_callee(call))
                .any(|callee| is_operator(&callee.name()));
            let is_maths = |call: &&Value<'c>| {
                let callee = pointer::callee(**call);
                let is_declared = callee.is_function() && callee.is_declaration();
                is_declared
                    && call.ty().is_real()
                    && !call.arguments().is_empty()
                    && call.arguments().iter().all(|one| one.ty().is_real())
            };
            let facts = [
                (has_reals(&code, SUMS), Fact::Reassociate(false)),
                (has_reals(&code, &[Opcode::LLVMFCmp]), Fact::Ordered(false)),
                (has_operators, Fact::Reassociate(true)),
                (has_operators, Fact::Ordered(true)),
                (!calls.is_empty() && calls.iter().all(is_maths), Fact::NoErrno),
            ];
            let Some((folder, name, line, column)) = one.latches.iter().find_map(|latch| latch.loop_position()) else {
                continue;
            };
            let Some((index, file)) = self.file(&folder.join(name)) else { continue };
            let start = file.lines().start(line).unwrap_or_default() as u32 + column.saturating_sub(1);
            let at = file.tokens().partition_point(|token| token.start < start);
            for (_, fact) in facts.into_iter().filter(|fact| fact.0 && matches!(file.word(at), "for" | "while" | "do"))
            {
                self.found.entry((fact, (index, at), true)).or_default().insert(function.name());
            }
        }
    }

    /// Notes the pointers that a function reads from fields and globals, and what it calls in or below a loop.
    fn note_reads(&mut self, function: Value<'c>, is_near_loop: bool) {
        let symbol = function.name();
        let types = function.declarations_in(&function.blocks()).into_iter().filter_map(|one| one.node().base());
        self.classes.extend(types);
        for instruction in function.instructions().into_iter().filter(|_| is_near_loop) {
            if instruction.is(Opcode::LLVMLoad) && instruction.ty().is_pointer() {
                let address = pointer::plain(instruction.operand(0));
                if pointer::field(address).is_some() {
                    // LLVM numbers the values that have one name.
                    let name = address.name().trim_end_matches(|last: char| last.is_ascii_digit()).to_owned();
                    self.fields.entry(name).or_default().insert(symbol.clone());
                } else if address.is_variable()
                    && address.debug_type().is_some_and(|ty| ty.plain().form() == TypeForm::Pointer)
                {
                    self.add(&[Fact::RestrictGlobal], address.debug_declaration(), &symbol);
                }
            } else if instruction.is_call() && instruction.is_used() {
                self.add_callee(pointer::callee(instruction));
            }
        }
    }

    /// Only a function that computes a value from its arguments can be free of effects.
    fn add_callee(&mut self, callee: Value<'c>) -> Option<()> {
        let is_open =
            callee.is_function() && callee.is_declaration() && callee.attribute(Slot::Function, "memory").is_none();
        let ty = is_open.then(|| callee.value_type()).filter(|ty| !ty.is_variadic() && !ty.result().is_pointer())?;
        let parameters = callee.debug_parameters().filter(|all| !all.is_empty() && !ty.result().is_void())?;
        let pointers: Vec<_> = parameters.into_iter().map(DebugNode::plain).filter(|one| one.is_pointer()).collect();
        let facts: &[_] = match () {
            _ if pointers.is_empty() => &[Fact::Constant, Fact::Speculatable],
            _ if pointers.iter().all(|one| one.base().is_some_and(DebugNode::is_const)) => &[Fact::ReadsArguments],
            _ => return None,
        };
        self.add(facts, callee.debug_declaration(), &callee.name())
    }

    fn add_fields(&mut self) {
        self.classes.extend(self.module.variables().into_iter().filter_map(Value::debug_type));
        let mut next = 0;
        while let Some(&ty) = self.classes.get_index(next) {
            next += 1;
            self.classes.extend(ty.base());
            for member in ty.members().unwrap_or_default() {
                self.classes.extend(member.base());
                let is_pointer = member.base().is_some_and(|ty| ty.plain().form() == TypeForm::Pointer);
                let readers = self.fields.get(member.name().trim_end_matches(|last: char| last.is_ascii_digit()));
                for symbol in readers.filter(|_| is_pointer).cloned().unwrap_or_default() {
                    self.add(
                        &[Fact::RestrictField, Fact::RestrictView][..1 + usize::from(is_view(ty))],
                        Some(member),
                        &symbol,
                    );
                }
            }
        }
    }
}
