//! Runs the optimiser for `explain` and `advise`, and reads what it says that it did.

mod optimiser;
mod record;

pub use optimiser::{Optimised, Optimiser};
pub use record::{Outcome, Position, Remark};
