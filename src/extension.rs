//! Handlers for a vendor's own directives.

/// Handles the directives of one namespace.
pub trait Extension {
    /// The start of the paths that it handles, such as `acme` or `acme::op`.
    fn namespace(&self) -> &str;
}
