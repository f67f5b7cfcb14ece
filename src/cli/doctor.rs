//! `umlaut doctor`.

#[derive(clap::Args)]
pub(super) struct Arguments {}

impl Arguments {
    pub(super) fn run(self) -> super::Outcome {
        Err("not built yet".into())
    }
}
