//! Finds specifiers and their subjects. Knows nothing of LLVM.
//!
//! Everything is read from clang's preprocessed output ([`Stream`]), where macros are expanded and dead code is gone.
//! A subject is read in two steps:
//!
//! 1. A reader finds its [`skeleton`]. That is the reader of [`tokens`] where they have only one reading, and libclang
//!    ([`ast`]) elsewhere. Nothing is guessed.
//! 2. [`describe`] and [`statements`] make of that the [`model`], which is all that the rewriter sees of it.
//!
//! [`align`] leads from tokens back to the user's files.

pub mod align;
pub mod ast;
pub mod availability;
mod brackets;
pub mod casts;
mod describe;
pub mod directive_lines;
mod files;
mod flow;
mod grammar;
mod indices;
mod keywords;
pub mod mention;
pub mod model;
mod occurrences;
pub mod placement;
pub mod prepare;
mod queries;
mod skeleton;
pub mod specifiers;
mod statements;
mod stream;
mod subjects;
mod tokens;
pub mod uses;

pub use files::{Edit, File, Files, MAX_BYTES, STDIN, apply, line_endings, read_into};
pub use keywords::Language;
pub use stream::Stream;
pub use subjects::{Parse, Reader, Refusal, Subjects};
pub use tokens::Suits;
