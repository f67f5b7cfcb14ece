//! A quick test of whether a text may use the language.

use crate::catalog::LLVM_GROUPS;
use crate::syntax::lexer::{Lexer, is_name_byte};
use crate::syntax::plain_name;
use memchr::memmem;

/// What follows `umlaut` in a definition.
const FORMS: [&str; 7] = ["attribute", "pragma", "annotation", "function", "builtin", "label", "namespace"];

/// Errs on the side of yes: a comment may count. What it misses, a name made by token pasting, stock clang rejects.
pub fn mentions_language(text: &[u8]) -> bool {
    let after = |root: &'static str| memmem::find_iter(text, root).filter_map(move |at| following(text, at, root));
    // LLVM's own C++ is full of `llvm::`, but has none at the start of an attribute.
    let starts_attribute = |at: usize| text[..at].trim_ascii_end().ends_with(b"[[");
    after("llvm").any(|(first, second)| matches!(first, "::" | ":") && LLVM_GROUPS.contains(&plain_name(second)))
        || memmem::find_iter(text, "llvm::").any(starts_attribute)
        || after("umlaut").any(|(first, _)| matches!(first, "::" | ":" | "/") || FORMS.contains(&first))
        || after("pragma").any(|(first, _)| first == "umlaut")
        || memmem::find(text, b"attribute::generic").is_some()
}

/// The two tokens after the name `root` or `__root__` at `at`.
fn following<'t>(text: &'t [u8], at: usize, root: &str) -> Option<(&'t str, &'t str)> {
    let start = if text[..at].ends_with(b"__") { at - 2 } else { at };
    if start > 0 && is_name_byte(text[start - 1]) && text[start - 1].is_ascii() {
        return None;
    }
    let mut words = Lexer::at(text, start).map(|token| str::from_utf8(token.of(text)).unwrap_or(""));
    (plain_name(words.next()?) == root).then(|| (words.next().unwrap_or(""), words.next().unwrap_or("")))
}
