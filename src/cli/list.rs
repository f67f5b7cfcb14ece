//! `umlaut list`.

use crate::catalog::{reference, suggest};
use crate::diagnostic::suggestion;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Only the directives that start so, such as `llvm::metadata::loop`
    prefix: Option<String>,
    /// Print the reference page
    #[arg(long, conflicts_with = "prefix")]
    markdown: bool,
}

impl Arguments {
    pub(super) fn run(self) -> super::Outcome {
        let prefix = self.prefix.unwrap_or_default();
        let text = if self.markdown { reference::markdown() } else { reference::list(&prefix) };
        if text.is_empty() {
            return Err(format!("no directive starts with '{prefix}'{}", suggestion(suggest(&prefix, None))).into());
        }
        super::print(text.as_bytes())
    }
}
