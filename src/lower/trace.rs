//! Where an instruction was written, and which instantiations led to it.

use super::written::mangling::{demangled, is_instantiation};
use crate::diagnostic::{Location, Note};
use crate::ir::{Value, pointer};
use std::path::{Path, PathBuf};

/// As many as clang shows by default.
const MAX_NOTES: usize = 10;

/// `None` without a line table.
pub fn location_of(value: Value) -> Option<Location> {
    value.is_instruction().then(|| value.source_position())?.map(location)
}

/// The same, and then each call that the instruction has been inlined at.
pub fn locations_of(instruction: Value) -> Vec<Location> {
    instruction.source_positions().into_iter().map(location).collect()
}

fn location((folder, file, line, column): (PathBuf, String, u32, u32)) -> Location {
    // Clang moves what a file's path shares with the working folder into the folder's name.
    let is_here = std::env::current_dir().is_ok_and(|here| here == folder) || !folder.join(&file).exists();
    let file = if is_here { file } else { folder.join(file).to_string_lossy().into() };
    Location { file: file.trim_start_matches("./").into(), line, column: column.max(1) }
}

/// A note for a function and for each that leads to it, for as long as they are instantiations of templates. A note has
/// no place without a line table.
pub fn instantiations(mut function: Value) -> Vec<Note> {
    let (mut notes, mut seen) = (Vec::new(), vec![function]);
    while notes.len() < MAX_NOTES && is_instantiation(&function.name()) {
        let (calls, escapes) = pointer::calls_and_escapes(function);
        let users =
            calls.into_iter().chain(escapes).filter(|user| user.is_instruction() && !seen.contains(&user.function()));
        let Some(user) = users.min_by_key(|&user| location_of(user)) else { break };
        let name = demangled(&function.name()).unwrap_or(function.name());
        // The variants of a constructor call each other.
        if demangled(&user.function().name()).as_ref() != Some(&name) {
            notes.push(Note {
                location: location_of(user),
                message: format!("in instantiation of '{name}' requested here"),
            });
        }
        function = user.function();
        seen.push(function);
    }
    notes
}

/// For code from a bundled header, the nearest call outside the header's folder that it has been inlined at.
pub fn place_of_user(instruction: Value) -> Option<Location> {
    let places = locations_of(instruction);
    let folder = Path::new(&places.first()?.file).parent()?.to_owned();
    places.into_iter().find(|place| !Path::new(&place.file).starts_with(&folder))
}
