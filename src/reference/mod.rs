//! All names that a user can write, with what they mean: for `umlaut list`, the reference page and the editor.
//!
//! | File | Job |
//! |---|---|
//! | [`entry`] | What is shown of one name |
//! | [`directives`] | The entries of the catalog, with an example of each |
//! | [`headers`] | Those of the bundled headers |
//! | [`intrinsics`] | Those of LLVM's intrinsics |
//! | [`search`] | Finds entries by words |
//! | [`page`] | Writes `docs/directives.md` |

pub mod directives;
mod entry;
pub mod headers;
mod intrinsics;
pub mod page;
pub mod search;

pub use entry::Entry;
