//! The facts that may be tried, and the copy of the source that has all of them.

use super::calls::Calls;
use super::facts::Fact;
use super::report::Suggestion;
use crate::clang::overlay::{Texts, real_name};
use crate::diagnostic::Location;
use crate::remarks::Position;
use crate::source::{Edit, File, apply};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A token, by the index of its file.
type Token = (usize, usize);

/// By their real paths, each with the name that clang gives it.
pub type UserFiles = IndexMap<PathBuf, (PathBuf, Rc<File>)>;

/// The first three fields of each [`Candidate`], with its symbols.
pub type Nominations = IndexMap<(Fact, Token, bool), IndexSet<String>>;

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
    files: UserFiles,
    /// From the most preferred.
    pub all: Vec<Candidate>,
    /// By the file's index and the line.
    on_line: HashMap<(usize, u32), Vec<usize>>,
}

impl Candidates {
    pub fn new(files: UserFiles, found: Nominations) -> Self {
        let candidate =
            |((fact, token, is_on_loop), symbols)| Candidate { fact, token, is_on_loop, symbols, columns: 0..0 };
        Self { files, all: found.into_iter().map(candidate).collect(), on_line: HashMap::new() }
    }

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

    pub fn describe(&self, index: usize) -> Suggestion {
        let candidate @ Candidate { fact, token: (file, token), is_on_loop, .. } = &self.all[index];
        let name = self.files[*file].1.word(*token);
        Suggestion {
            location: self.location(*file, self.offset(candidate)),
            directive: format!("[[{}]]", fact.directives()),
            place: if *is_on_loop { format!("before '{name}'") } else { format!("after '{name}'") },
            promise: fact.promise(name, *is_on_loop),
        }
    }
}
