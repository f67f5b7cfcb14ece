//! All sources of a build, by its compilation database.

mod database;
mod each;

pub use database::{Command, Database, FILE_NAME, without_precompiled_header};
pub use each::{Outcomes, for_each};
