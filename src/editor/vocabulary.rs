//! The attributes and pragmas that headers define, and the macros that stand for them.

use crate::rewrite::{Form, Outline};
use indexmap::{IndexMap, IndexSet};
use std::path::Path;

/// The first words of pragmas that clang has too.
const SHARED: [&str; 6] = ["clang", "gcc", "stdc", "omp", "acc", "opencl"];

#[derive(Default)]
pub struct Vocabulary {
    /// By title. That of a pragma is in lower case, after a `#`.
    defined: IndexMap<String, Vec<Outline>>,
    /// The macros that expand to anything of umlaut's.
    pub macros: IndexSet<String>,
}

impl Vocabulary {
    /// Says whether any has a name that is new.
    pub fn extend(&mut self, outlines: impl IntoIterator<Item = Outline>) -> bool {
        let count = self.defined.len();
        for outline in outlines {
            let key = match outline.form {
                Form::Attribute => outline.title.clone(),
                Form::Pragma | Form::Namespace => format!("#{}", outline.title.to_lowercase()),
                _ => continue,
            };
            let all = self.defined.entry(key).or_default();
            all.retain(|other| other.signature != outline.signature);
            all.push(outline);
        }
        self.defined.len() > count
    }

    pub fn is_empty(&self) -> bool {
        self.defined.is_empty() && self.macros.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Outline> {
        self.defined.values().flatten()
    }

    pub fn attribute(&self, path: &str) -> &[Outline] {
        self.defined.get(path).map_or(&[], Vec::as_slice)
    }

    /// The words of a pragma in lower case, with the first as its definitions have it.
    pub fn pragma_words(&self, words: &[&str]) -> Vec<String> {
        let mut words: Vec<_> = words.iter().map(|word| word.to_lowercase()).collect();
        if let Some(first) = words.first_mut()
            && let Some(old) = self.attribute(&format!("#{first}")).iter().find_map(|one| one.alias.as_ref())
        {
            *first = old.to_lowercase();
        }
        words
    }

    /// The definitions of the pragma that starts with some words.
    pub fn pragma(&self, words: &[&str]) -> &[Outline] {
        let words = self.pragma_words(words);
        (1..=words.len())
            .rev()
            .find_map(|count| self.defined.get(&format!("#{}", words[..count].join(" "))))
            .map_or(&[], Vec::as_slice)
    }

    /// Whether a pragma is for umlaut to take or to refuse.
    pub fn claims_pragma(&self, words: &[&str]) -> bool {
        let Some(first) = self.pragma_words(words).into_iter().next() else { return false };
        let starts_so = |key: &String| key.strip_prefix('#').and_then(|title| title.split(' ').next()) == Some(&first);
        !self.pragma(words).is_empty() || !SHARED.contains(&first.as_str()) && self.defined.keys().any(starts_so)
    }

    /// Whether a text may use any of them. It errs on the side of yes.
    pub fn finder(&self) -> impl Fn(&[u8]) -> bool + use<> {
        let sign = |key: &String| {
            if key.starts_with('#') {
                "pragma".into()
            } else {
                key.split_inclusive("::").next().unwrap_or(key).to_owned()
            }
        };
        let signs: IndexSet<_> = self.defined.keys().map(sign).chain(self.macros.iter().cloned()).collect();
        move |text| signs.iter().any(|sign| crate::clang::contains(text, sign))
    }

    /// Whether a line includes a header that defines any. Clang takes such a header for unused.
    pub fn is_included_by(&self, line: &str) -> bool {
        let name =
            line.trim_start().strip_prefix('#').and_then(|rest| rest.split(['"', '<', '>']).nth(1)).map(Path::new);
        name.and_then(Path::file_name)
            .is_some_and(|name| self.all().any(|one| Path::new(&one.location.file).ends_with(name)))
    }
}
