//! Finds entries by words.

use super::entry::Entry;
use super::{directives, headers, intrinsics};
use crate::catalog;
use crate::diagnostic::count;
use crate::ir::{Context, Module};
use crate::release::Release;

/// How many entries of one kind are shown, unless all are asked for.
const SHOWN: usize = 20;

pub struct Search {
    words: Vec<String>,
    shows_all: bool,
}

/// Names differ in their case and in what joins their parts, and the manual's spelling differs from LLVM's.
fn folded(text: &str) -> String {
    text.to_lowercase().replace("::", ".").replace(['_', '-'], ".").replace("is", "iz")
}

impl Search {
    pub fn new(words: &[String], shows_all: bool) -> Self {
        Self { words: words.iter().flat_map(|word| word.split_whitespace()).map(folded).collect(), shows_all }
    }

    /// Lower is better. `None` if a word is in neither text.
    fn rank(&self, name: &str, rest: &str) -> Option<u8> {
        let (name, rest) = (folded(name), folded(rest));
        let rank = |word: &String| match () {
            _ if format!(".{name}.").contains(&format!(".{word}.")) => Some(0),
            _ if name.contains(word) => Some(1),
            _ => rest.contains(word).then_some(2),
        };
        self.words.iter().map(rank).try_fold(0, |worst, rank| Some(worst.max(rank?)))
    }

    fn section<T>(&self, title: &str, mut found: Vec<(impl Ord + Copy, T)>, show: impl Fn(T) -> Entry) -> String {
        found.sort_by_key(|one| one.0);
        let hidden = if self.shows_all { 0 } else { found.len().saturating_sub(SHOWN) };
        found.truncate(found.len() - hidden);
        let mut text = if found.is_empty() { String::new() } else { format!("{title}:\n\n") };
        text.extend(found.into_iter().map(|(_, one)| format!("{}\n", show(one))));
        if hidden > 0 {
            text += &format!("and {}; add a word, or --all\n\n", count(hidden, "other"));
        }
        text
    }

    pub fn in_directives(&self, release: Release) -> String {
        let ranked = catalog::all()
            .filter(|spec| spec.is_in(release))
            .filter_map(|spec| Some(((self.rank(&spec.path, spec.doc)?, directives::is_repeat(spec)), spec)));
        self.section("Directives", ranked.collect(), directives::entry)
    }

    pub fn in_headers(&self) -> String {
        let ranked = headers::entries().into_iter().filter_map(|entry| {
            let rest = format!("{} {} {}", entry.signature, entry.meaning, entry.header.as_deref().unwrap_or_default());
            Some((self.rank(&entry.name, &rest)?, entry))
        });
        self.section("In the bundled headers", ranked.collect(), |entry| entry)
    }

    /// LLVM must be loaded.
    pub fn in_intrinsics(&self) -> Result<String, String> {
        let context = Context::create();
        let module = Module::parse(&context, b"")?;
        // Those that all targets have come first, as their names have the fewest parts.
        let ranked = |name: String| Some(((self.rank(&name, "")?, name.matches('.').count()), name));
        let found = module.intrinsic_names().into_iter().filter_map(ranked).collect();
        Ok(self.section("Intrinsics", found, |name| intrinsics::entry(&module.describe_intrinsic(&name))))
    }
}
