//! `--umlaut-disable`: which promises are turned off.

use super::task::Task;
use crate::catalog;
use crate::diagnostic::{Location, nearest, suggestion};
use std::ops::RangeInclusive;
use std::path::Path;

/// One item of the option's list.
#[derive(Clone, Debug, PartialEq)]
pub enum Selector {
    All,
    /// The end of a directive's path, or of the name of an attribute that a header defines.
    Name(String),
    /// The end of a file's path, and some of its lines.
    Lines(String, RangeInclusive<u32>),
}

fn ends_with_names(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|head| head.is_empty() || head.ends_with("::"))
}

impl Selector {
    /// The error is for what can select no promise.
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_lines = |lines: &str| lines.starts_with(|first: char| first.is_ascii_digit());
        if let Some((file, lines)) = text.rsplit_once(':').filter(|(_, lines)| is_lines(lines)) {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            return match (first.parse(), last.parse()) {
                (Ok(first), Ok(last)) if first <= last && !file.is_empty() => {
                    Ok(Self::Lines(file.into(), first..=last))
                }
                _ => Err(format!("'{text}' is neither FILE:LINE nor FILE:FIRST-LAST")),
            };
        }
        let named: Vec<_> = catalog::all().filter(|spec| ends_with_names(&spec.path, text)).collect();
        match text {
            "all" => Ok(Self::All),
            _ if named.iter().any(|spec| spec.can_be_disabled()) => Ok(Self::Name(text.into())),
            _ if !named.is_empty() => Err(format!("'{text}' is no promise that can be turned off")),
            _ if text.contains(['.', '/']) => Ok(Self::Lines(text.into(), 0..=u32::MAX)),
            _ if text.contains("::") && !text.starts_with("llvm::") => Ok(Self::Name(text.into())),
            _ => {
                let promises = catalog::all().filter(|spec| spec.can_be_disabled());
                let names = promises.flat_map(|spec| [&spec.path, catalog::last_name(&spec.path)]);
                Err(format!("'{text}' is neither a promise nor a file{}", suggestion(nearest(text, names, 2))))
            }
        }
    }

    /// A directive is at its own line, and at those of the macros, definitions and types that it came through.
    pub fn selects(&self, task: &Task) -> bool {
        let notes = &task.origin.notes;
        match self {
            Self::All => true,
            Self::Name(name) => {
                let written = task.directive.text.split('(').next().unwrap_or_default();
                let mut defined = notes.iter().filter_map(|note| note.definition());
                ends_with_names(&task.directive.path, name)
                    || ends_with_names(written, name)
                    || defined.any(|one| ends_with_names(one, name))
            }
            Self::Lines(file, lines) => {
                let is_there = |at: &Location| {
                    let own = std::path::absolute(&at.file).unwrap_or_default();
                    lines.contains(&at.line) && own.ends_with(Path::new(file.trim_start_matches("./")))
                };
                notes.iter().filter_map(|note| note.location.as_ref()).chain([&task.origin.location]).any(is_there)
            }
        }
    }
}
