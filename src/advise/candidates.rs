//! The places at which a fact could stand, and the copy of the source that has all of them.
//!
//! Debug information gives the line of a name, and the name is looked for among that line's tokens. That may pick a wrong
//! one. The directive is then refused or gains nothing, so no finding rests on the guess.

use super::calls::Calls;
use super::facts::Fact;
use super::report::Directive;
use crate::clang::overlay::{Texts, real_name};
use crate::diagnostic::Location;
use crate::ir::debug::{DebugNode, TypeForm};
use crate::ir::flow::Flow;
use crate::ir::{Module, Opcode, Slot, Value, pointer};
use crate::remarks::Position;
use crate::source::{Edit, File, Files, apply};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A token, by the index of its file.
type Token = (usize, usize);

pub struct Candidate {
    fact: Fact,
    /// The name that it follows, or the keyword of the loop that it stands before.
    token: Token,
    is_on_loop: bool,
    /// The functions that it was nominated for.
    pub symbols: IndexSet<String>,
    /// Its columns in the copy.
    columns: std::ops::Range<u32>,
}

pub struct Candidates {
    /// The user's files by their real paths, each with the name that clang gives it.
    files: IndexMap<PathBuf, (PathBuf, Rc<File>)>,
    /// From the most preferred.
    pub all: Vec<Candidate>,
    /// By the file's index and the line.
    on_line: HashMap<(usize, u32), Vec<usize>>,
}

pub struct Nominator<'m, 'c> {
    module: &'m Module<'c>,
    files: IndexMap<PathBuf, (PathBuf, Rc<File>)>,
    /// The index of each path that was asked about.
    known: HashMap<PathBuf, Option<usize>>,
    found: IndexMap<(Fact, Token, bool), IndexSet<String>>,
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
        let has_loop =
            |function: &&Value| function.blocks().iter().any(|block| block.terminator().loop_position().is_some());
        let looping: Vec<_> = defined.iter().filter(has_loop).map(|function| function.name()).collect();
        let is_real = |function: &&Value| has_reals(&function.instructions(), &[SUMS, &[Opcode::LLVMFCmp]].concat());
        let computing = calls.above(&Vec::from_iter(defined.iter().filter(is_real).map(|function| function.name())));
        let (above, below) = (calls.above(&looping), calls.below(&looping));
        for function in defined {
            let symbol = function.name();
            if above.contains(&symbol) {
                self.add_variables(function);
                self.add_loops(function);
            }
            let calls_inline = function.instructions().into_iter().any(|one| pointer::inline_callee(one).is_some());
            if above.contains(&symbol) && computing.contains(&symbol) && calls_inline {
                self.add(&[Fact::Reassociate(true), Fact::Ordered(true)], function.debug_declaration(), &symbol);
            }
            self.note_reads(function, below.contains(&symbol));
        }
        self.add_fields();
        // Of two facts on a loop and on its function, the narrower is preferred.
        self.found.sort_by_key(|&(fact, token, _), _| {
            (matches!(fact, Fact::Reassociate(true) | Fact::Ordered(true)), fact, token)
        });
        let candidate =
            |((fact, token, is_on_loop), symbols)| Candidate { fact, token, is_on_loop, symbols, columns: 0..0 };
        Candidates { files: self.files, all: self.found.into_iter().map(candidate).collect(), on_line: HashMap::new() }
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

    fn add_loops(&mut self, function: Value<'c>) {
        let flow = Flow::new(function, Default::default());
        for one in &flow.loops {
            let code = flow.instructions_in(&one.blocks);
            let is_outside =
                |call: &&Value| call.is_call() && !call.calls("llvm.") && pointer::inline_callee(**call).is_none();
            let calls: Vec<_> = code.iter().filter(is_outside).collect();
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
                    self.add(&[Fact::RestrictField, Fact::RestrictView], Some(member), &symbol);
                }
            }
        }
    }
}

impl Candidates {
    /// The byte before which a candidate is written.
    fn offset(&self, candidate: &Candidate) -> u32 {
        let token = self.files[candidate.token.0].1.tokens()[candidate.token.1];
        if candidate.is_on_loop { token.start } else { token.end }
    }

    fn location(&self, file: usize, offset: u32) -> Location {
        let (name, text) = &self.files[file];
        let (line, column) = text.lines().position(offset);
        Location { file: name.to_string_lossy().into(), line, column }
    }

    /// The copies of the files that have candidates. Each line keeps its number.
    pub fn write(&mut self) -> Texts {
        let mut order: Vec<_> = (0..self.all.len()).collect();
        order.sort_by_key(|&index| (self.all[index].token.0, self.offset(&self.all[index])));
        let mut edits: IndexMap<_, Vec<_>> = IndexMap::new();
        self.on_line.clear();
        for index in order {
            let (file, offset) = (self.all[index].token.0, self.offset(&self.all[index]));
            let (text, place) = (format!(" [[{}]] ", self.all[index].fact.directives()), self.location(file, offset));
            let earlier = self.on_line.entry((file, place.line)).or_default();
            let start = place.column + earlier.iter().map(|&other| self.all[other].columns.len() as u32).sum::<u32>();
            self.all[index].columns = start..start + text.len() as u32;
            earlier.push(index);
            edits.entry(file).or_default().push(Edit { span: offset as usize..offset as usize, text });
        }
        edits
            .into_iter()
            .map(|(file, edits)| (self.files[file].0.clone(), apply(&self.files[file].1.text, edits)))
            .collect()
    }

    /// Those on a line of the copy, from the left.
    fn beside(&self, place: &Location) -> impl Iterator<Item = usize> {
        let by_name = self.files.values().position(|(name, _)| name == Path::new(&place.file));
        let file = by_name.or_else(|| self.files.get_index_of(&real_name(place.file.as_ref())));
        file.and_then(|file| self.on_line.get(&(file, place.line))).into_iter().flatten().copied()
    }

    /// The one at a place in the copy.
    pub fn at(&self, place: &Location) -> Option<usize> {
        self.beside(place).find(|&index| self.all[index].columns.contains(&place.column))
    }

    /// Drops the one nearest to each of some places in the copy, on its line. Says whether there was any.
    pub fn drop_near(&mut self, places: Vec<Location>) -> bool {
        let nearest = |place: &Location| {
            self.at(place).or_else(|| {
                self.beside(place).min_by_key(|&index| self.all[index].columns.start.abs_diff(place.column))
            })
        };
        let (dropped, mut indices): (HashSet<_>, _) = (places.iter().filter_map(nearest).collect(), 0..);
        self.all.retain(|_| !indices.next().is_some_and(|index| dropped.contains(&index)));
        !dropped.is_empty()
    }

    /// The place in the user's own text of code in the copy, or for code in a system header that of the call.
    pub fn place_of_user(&self, calls: &Calls, function: &String, position: &Position) -> Option<Location> {
        calls.trail(function, position).into_iter().find_map(|(file, line, column)| {
            let (name, _) = self.files.get(&real_name(calls.paths.get(&file)?))?;
            let place = Location { file: name.to_string_lossy().into(), line, column };
            let before = self.beside(&place).map(|index| &self.all[index].columns).filter(|own| own.end <= column);
            Some(Location { column: column - before.map(|own| own.len() as u32).sum::<u32>(), ..place })
        })
    }

    pub fn describe(&self, index: usize) -> Directive {
        let candidate @ Candidate { fact, token: (file, token), is_on_loop, .. } = &self.all[index];
        let name = self.files[*file].1.word(*token);
        Directive {
            location: self.location(*file, self.offset(candidate)),
            directive: format!("[[{}]]", fact.directives()),
            place: if *is_on_loop { format!("before '{name}'") } else { format!("after '{name}'") },
            promise: fact.promise(name),
        }
    }
}
