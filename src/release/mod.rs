//! The releases of clang and LLVM, and what each can do.
//!
//! All that differs between them is in the tables here, or in the adapter, [`crate::llvm`]. No other code compares
//! their numbers: it asks for a [`Feature`].

pub mod devices;
pub mod directives;
mod features;

pub use features::Feature;

use std::fmt;
use std::ops::RangeInclusive;

/// A major release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u32);

impl Default for Release {
    fn default() -> Self {
        Self::NEWEST
    }
}

impl Feature {
    pub fn availability(self) -> Availability {
        Availability::since(self.since())
    }
}

impl Release {
    pub const OLDEST: Self = Self(18);
    pub const NEWEST: Self = Self(23);

    /// The releases that are tested, from the newest.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::OLDEST.0..=Self::NEWEST.0).rev().map(Self)
    }

    pub fn is_too_old(self) -> bool {
        self < Self::OLDEST
    }

    /// Whether it is newer than any that umlaut knows. It is then taken to be like the newest.
    pub fn is_untested(self) -> bool {
        self > Self::NEWEST
    }

    pub fn has(self, feature: Feature) -> bool {
        self.0 >= feature.since()
    }

    /// The releases whose libraries can serve a compiler of this one that has none, from the best.
    ///
    /// A vendor cuts its compiler from LLVM's trunk, and the next release reads all that such a one writes.
    pub fn stand_ins(self, is_from_trunk: bool) -> Vec<Self> {
        if is_from_trunk { vec![Self(self.0 + 1), self] } else { vec![self] }
    }
}

/// The releases that have something.
#[derive(Clone, Debug, PartialEq)]
pub struct Availability(RangeInclusive<u32>);

impl Availability {
    const fn since(first: u32) -> Self {
        Self(first..=u32::MAX)
    }

    const fn until(last: u32) -> Self {
        Self(0..=last)
    }

    /// Why a release lacks it, in words that follow its name.
    pub fn check(&self, release: Release) -> Result<(), String> {
        if self.0.contains(&release.0) { Ok(()) } else { Err(format!("needs {self}, and this is clang {release}")) }
    }
}

impl fmt::Display for Availability {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0.end() {
            &u32::MAX => write!(out, "clang {} or later", self.0.start()),
            last => write!(out, "clang {last} or earlier"),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
