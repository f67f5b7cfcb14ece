//! Lets clangd, clang-tidy and clang-scan-deps read sources that have directives.
//!
//! These parse with stock clang. They are given a *mask* of each such file: a text of the same length, in which all that is
//! umlaut's has been blanked. So each offset, line and column that they give is right for the user's own text.
//!
//! | File | Job |
//! |---|---|
//! | [`vocabulary`] | The attributes and pragmas that headers define |
//! | [`mask`] | Makes the mask of one text |
//! | [`overlay`] | Keeps the masks of files on disk, and the options that make clang read them |
//! | [`survey`] | What a unit includes and defines, and umlaut's messages about it |
//! | [`fixes`] | Passes on those of clang-tidy's fixes that are right for the user's text |
//! | [`tidy`] | Runs clang-tidy |
//! | [`lsp`] | The language server |

mod fixes;
pub mod lsp;
mod mask;
pub mod overlay;
pub mod survey;
pub mod tidy;
mod vocabulary;
