//! Finds specifiers and their subjects. Knows nothing of LLVM.
//!
//! Subjects are read from clang's preprocessed output ([`Stream`]), where macros are expanded and dead code is gone.
//! [`align`] then leads from those tokens back to the user's files. libclang ([`ast`]) is asked only what tokens
//! cannot settle.

pub mod align;
pub mod ast;
mod brackets;
pub mod declaration;
mod files;
pub mod mention;
mod names;
pub mod prepare;
pub mod statement;
mod stream;
pub mod subject;

pub use brackets::Scope;
pub use files::{Edit, File, Files, MAX_BYTES, STDIN, apply, line_endings, read_into};
pub use stream::Stream;

/// Who says what a specifier stands on.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reader {
    /// The tokens where they have only one reading, and libclang elsewhere.
    #[default]
    Tokens,
    Libclang,
    /// Both, and it is an error if they differ.
    Both,
}
