//! Text to attributes with spans. Knows neither clang nor LLVM, and no directive by name.

pub mod definition;
pub mod lexer;
pub mod literal;
mod parser;
pub mod term;
#[cfg(test)]
pub mod tests;

pub use parser::{parse_arguments, parse_attribute};

/// One entry of an attribute list: a directive, an attribute defined by a pragma, or one of clang's.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// The names joined by `::`, with `__name__` reduced to `name`.
    pub path: String,
    /// Where the last name starts in the parsed text.
    pub name_offset: usize,
    pub arguments: Vec<Argument>,
    /// The attribute as written, on one line.
    pub text: String,
}

impl Attribute {
    /// One that nobody wrote.
    pub fn new(path: &str, arguments: Vec<Argument>) -> Self {
        let list = if arguments.is_empty() { String::new() } else { format!("({})", spell_arguments(&arguments)) };
        Self { path: path.into(), name_offset: 0, arguments, text: format!("{path}{list}") }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// Text for clang to evaluate, on one line. A pack expansion keeps its `...`.
    Expression(String),
    Tuple(Vec<Argument>),
}

impl Argument {
    pub fn spell(&self) -> String {
        spell_arguments(std::slice::from_ref(self))
    }

    /// What a pack expansion expands.
    pub fn pattern(&self) -> Option<&str> {
        let Self::Expression(text) = self else { return None };
        text.strip_suffix("...").map(str::trim_end)
    }
}

#[derive(Debug, PartialEq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

/// `__name__` means `name`, so that a header can keep clear of its users' macros.
pub fn plain_name(name: &str) -> &str {
    match name {
        // What <stdnoreturn.h> makes of the name when it passes through a macro's parameter.
        "_Noreturn" => "noreturn",
        _ => name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).filter(|n| !n.is_empty()).unwrap_or(name),
    }
}

/// Arguments as they are written between parentheses.
pub fn spell_arguments(arguments: &[Argument]) -> String {
    let spell = |argument: &Argument| match argument {
        Argument::Expression(text) => text.clone(),
        Argument::Tuple(elements) => format!("{{{}}}", spell_arguments(elements)),
    };
    arguments.iter().map(spell).collect::<Vec<_>>().join(", ")
}
