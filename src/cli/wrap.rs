//! `umlaut wrap`.

#[derive(clap::Args)]
pub(super) struct Arguments {}

impl Arguments {
    pub(super) fn run(self, _: Vec<Box<dyn crate::extension::Extension>>) -> super::Outcome {
        Err("not built yet".into())
    }
}
