//! The direct calls of an unoptimised module, and the functions that have code at each position.

use crate::ir::{Module, Value, pointer};
use crate::remarks::Position;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;
use std::path::PathBuf;

/// All functions go by their symbols.
#[derive(Default)]
pub struct Calls {
    /// The callees of each function, each with its first call.
    callees: HashMap<String, IndexMap<String, Option<Position>>>,
    callers: HashMap<String, IndexSet<String>>,
    sources: HashMap<Position, Vec<String>>,
    /// Those that have a loop.
    pub looping: IndexSet<String>,
    /// The path of each file.
    pub paths: HashMap<String, PathBuf>,
}

fn closure<'s, I: IntoIterator<Item = &'s String>>(starts: &[String], next: impl Fn(&String) -> I) -> IndexSet<String> {
    let (mut found, mut index) = (IndexSet::from_iter(starts.iter().cloned()), 0);
    while let Some(symbol) = found.get_index(index) {
        found.extend(next(&symbol.clone()).into_iter().cloned());
        index += 1;
    }
    found
}

impl Calls {
    pub fn new(module: &Module) -> Self {
        let mut calls = Self::default();
        for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
            let symbol = function.name();
            for instruction in function.instructions() {
                calls.add(&symbol, instruction);
            }
        }
        calls
    }

    fn add(&mut self, symbol: &String, instruction: Value) {
        let mut own = None;
        self.looping.extend(instruction.loop_position().map(|_| symbol.clone()));
        for (folder, file, line, column) in instruction.loop_position().into_iter().chain(instruction.source_position())
        {
            self.paths.entry(file.clone()).or_insert_with(|| folder.join(&file));
            let sources = self.sources.entry(own.insert((file, line, column)).clone()).or_default();
            if sources.last() != Some(symbol) {
                sources.push(symbol.clone());
            }
        }
        if instruction.is_call() && pointer::callee(instruction).is_function() && !instruction.calls("llvm.") {
            let callee = pointer::callee(instruction).name();
            self.callers.entry(callee.clone()).or_default().insert(symbol.clone());
            self.callees.entry(symbol.clone()).or_default().entry(callee).or_insert(own);
        }
    }

    pub fn sources_of(&self, position: &Position) -> &[String] {
        self.sources.get(position).map_or(&[], Vec::as_slice)
    }

    /// Some functions, and those that they call at any depth.
    pub fn below(&self, symbols: &[String]) -> IndexSet<String> {
        closure(symbols, |symbol| self.callees.get(symbol).into_iter().flat_map(IndexMap::keys))
    }

    /// The same with those that call them.
    pub fn above(&self, symbols: &[String]) -> IndexSet<String> {
        closure(symbols, |symbol| self.callers.get(symbol).into_iter().flatten())
    }

    /// The functions whose facts can bear on code that has been inlined into `function`.
    pub fn around(&self, function: &String, position: &Position) -> IndexSet<String> {
        let below = self.below(std::slice::from_ref(function));
        let sources: Vec<_> =
            self.sources_of(position).iter().filter(|source| below.contains(*source)).cloned().collect();
        let mut between: Vec<_> = self.above(&sources).intersection(&below).cloned().collect();
        between.push(function.clone());
        // The loop around the code may be in any of them, and may call accessors.
        let accessors = |symbol: &String| {
            self.callees
                .get(symbol)
                .into_iter()
                .flat_map(IndexMap::keys)
                .filter(|callee| !self.looping.contains(*callee))
        };
        closure(&between, accessors).into_iter().chain(self.below(&sources)).collect()
    }

    /// The position itself, and then the calls that lead to it from `function`, from the innermost.
    pub fn trail(&self, function: &String, position: &Position) -> Vec<Position> {
        let (mut reached, mut index) = (IndexMap::from([(function, None)]), 0);
        while let Some((&symbol, _)) = reached.get_index(index) {
            if self.sources_of(position).contains(symbol) {
                let calls = std::iter::successors(reached[index], |&(caller, _): &(usize, _)| reached[caller]);
                return [position].into_iter().chain(calls.filter_map(|(_, call)| call)).cloned().collect();
            }
            for (callee, call) in self.callees.get(symbol).into_iter().flatten() {
                reached.entry(callee).or_insert(Some((index, call.as_ref())));
            }
            index += 1;
        }
        vec![position.clone()]
    }
}
