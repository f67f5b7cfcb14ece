//! Finds the `[[umlaut::shared]]` declarations that have an initialiser.
//!
//! The IR cannot show them: `static int n = 0;` gives the same as `static int n;`, and `int n = 5;` the same as
//! `int n; n = 5;`. So this reads the preprocessed source, and reports only the shapes that have one reading.

use crate::diagnostic::{Diagnostic, Location};
use crate::lower::Landing;
use crate::syntax::lexer::{self, Kind};
use crate::syntax::plain_name;
use crate::target::shared;

struct Token<'t> {
    text: &'t str,
    is_name: bool,
    file: &'t str,
    line: u32,
}

pub fn check(preprocessed: &str, landings: &[Landing]) -> Vec<Diagnostic> {
    let tokens = tokens(preprocessed);
    let mut errors = Vec::new();
    // For each specifier, whether its declaration has an initialiser.
    let mut specifiers = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if let Some(rest) = after_shared_specifier(&tokens[index..]) {
            specifiers.push((token, has_initialiser(rest)));
        }
    }
    for on_line in specifiers.chunk_by(|(one, _), (other, _)| (one.file, one.line) == (other.file, other.line)) {
        let (first, _) = on_line[0];
        // A declaration in code that was not emitted has no landing.
        let is_here = |at: &Location| at.line == first.line && at.file == first.file;
        let mut origins: Vec<_> =
            shared::moves(landings).map(|one| &one.origin).filter(|one| is_here(&one.location)).collect();
        origins.sort_by_key(|origin| origin.location.column);
        origins.dedup();
        for (index, _) in on_line.iter().enumerate().filter(|(_, (_, has_initialiser))| *has_initialiser) {
            errors.extend(origins.get(index).or(origins.last()).map(|origin| origin.error(shared::INITIAL_VALUE)));
        }
    }
    errors
}

fn tokens(preprocessed: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut file, mut line) = (Vec::new(), "", 0);
    for text in preprocessed.lines() {
        // A line marker is `# 12 "file" flags`.
        let marker = text.strip_prefix("# ").and_then(|rest| rest.split_once(" \""));
        if let Some((number, rest)) = marker {
            (file, line) = (rest.rsplit_once('"').map_or(rest, |(name, _)| name), number.parse().unwrap_or(0));
            continue;
        }
        if !text.starts_with('#') {
            for token in lexer::tokens(text.as_bytes()) {
                let text = text.get(token.span()).unwrap_or_default();
                tokens.push(Token { text, is_name: token.kind == Kind::Name, file, line });
            }
        }
        line += 1;
    }
    tokens
}

/// If the tokens start with `umlaut::shared` inside `[[ ]]`, those after the brackets.
fn after_shared_specifier<'s, 't>(tokens: &'s [Token<'t>]) -> Option<&'s [Token<'t>]> {
    let [namespace, colons, name, ..] = tokens else { return None };
    if plain_name(namespace.text) != "umlaut" || !matches!(colons.text, "::" | ":") || plain_name(name.text) != "shared"
    {
        return None;
    }
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        depth += nesting(token);
        if depth == -2 && token.text == "]" {
            return Some(&tokens[index + 1..]);
        }
        if token.text == ";" {
            break;
        }
    }
    None
}

fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// `rest` is what follows a specifier.
fn has_initialiser(rest: &[Token]) -> bool {
    // The tokens outside all brackets, with the opening brackets.
    let mut outer: Vec<(usize, &Token)> = Vec::new();
    let mut depth = 0;
    for (index, token) in rest.iter().enumerate() {
        if depth == 0 {
            // In `int a [[umlaut::shared]], b = 1;` the specifier is for `a` alone.
            let ends_declarator = token.text == "," && !outer.iter().any(|(_, earlier)| earlier.is_name);
            if token.text == ";" || ends_declarator || nesting(token) < 0 {
                break;
            }
            outer.push((index, token));
        }
        depth += nesting(token);
    }
    if outer.iter().any(|(_, token)| token.text == "=") {
        return true;
    }
    match outer[..] {
        [.., (_, last)] if last.text == "{" => true,
        // `int n(5)`, but not `int n __attribute__((aligned(8)))` or `const int (*rows)`.
        [.., _, (_, name), (open, last)] if last.text == "(" => {
            let is_attribute = matches!(name.text, "__attribute__" | "__attribute" | "alignas" | "asm" | "__asm__");
            let is_value = rest.get(open + 1).is_some_and(|first| !matches!(first.text, "*" | "&"));
            name.is_name && !is_attribute && is_value
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_initialised(declaration: &str) -> bool {
        let tokens = tokens(declaration);
        let rest = (0..tokens.len()).find_map(|index| after_shared_specifier(&tokens[index..]));
        has_initialiser(rest.expect("each sample has the specifier"))
    }

    #[test]
    fn finds_initialisers() {
        for rest in ["int n = 0;", "static Tile<4, 4> t{};", "int n(5);", "int a[2], b = 1;", "Pair<int> p(1, 2);"] {
            assert!(is_initialised(&format!("[[umlaut::shared, gnu::aligned(8)]] {rest}")), "{rest}");
        }
        assert!(is_initialised("int a [[umlaut::shared]] [2] = {};"));
        assert!(is_initialised("[[using umlaut: shared]] int n = 0;"));
    }

    #[test]
    fn leaves_other_declarations_alone() {
        for rest in [
            "int n; n = 1;",
            "Tile<(A == B), sizeof(T)> t;",
            "struct { int n = 1; } s;",
            "int n __attribute__((aligned(8)));",
            "const int (*rows);",
            "void (*callback)(int);",
            "decltype(n = 1) m;",
        ] {
            assert!(!is_initialised(&format!("[[umlaut::shared]] {rest}")), "{rest}");
        }
        assert!(!is_initialised("int a [[umlaut::shared]], b = 1;"));
    }
}
