//! The language server. It stands between an editor and clangd, which sees masks in the place of the user's texts.
//!
//! | File | Job |
//! |---|---|
//! | [`text`] | Texts, and the protocol's positions in them |
//! | [`events`] | What the threads that read tell the one that acts |
//! | [`clangd`] | Starts clangd, and learns each file's command from it |
//! | [`document`] | One open file |
//! | [`diagnostics`] | Which of clangd's diagnostics are true, and umlaut's own |
//! | [`assist`] | Completion, hover and definitions for what is umlaut's |
//! | [`replies`] | Corrects clangd's answers |
//! | [`server`] | Routes each message |

mod assist;
mod clangd;
mod diagnostics;
mod document;
mod events;
mod replies;
mod server;
mod text;

pub use server::serve;
