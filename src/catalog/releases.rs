//! A directive as one release of clang takes it.

use super::{Kind, Spec, find};
use crate::release::{Availability, Release, directives};
use crate::syntax::{Attribute, spell_arguments};

impl Spec {
    /// The releases that have it. `None` if all do.
    pub fn availability(&self) -> Option<Availability> {
        directives::directive(&self.path)
    }

    pub fn is_in(&self, release: Release) -> bool {
        self.availability().is_none_or(|releases| releases.check(release).is_ok())
            || directives::synonym(&self.path, "").is_some()
    }
}

/// An attribute in the spelling of a release, or why that release has none. Its text stays as the user wrote it.
pub fn translate(attribute: Attribute, release: Release) -> Result<Attribute, String> {
    let Some(spec) = find(&attribute.path) else { return Ok(attribute) };
    let arguments = spell_arguments(&attribute.arguments);
    if let Some(Err(why)) = spec.availability().map(|releases| releases.check(release)) {
        let synonym = directives::synonym(&spec.path, arguments.trim_matches(['"', '_']));
        let path = synonym.ok_or_else(|| format!("'{}' {why}", spec.path))?.into();
        return Ok(Attribute { path, arguments: Vec::new(), ..attribute });
    }
    if let Some(releases) = directives::arguments(&spec.path).filter(|_| !matches!(&*arguments, "" | "false")) {
        releases.check(release).map_err(|why| format!("an argument of '{}' {why}", spec.path))?;
    }
    if spec.parameter(0).is_some_and(|first| matches!(first.kind, Kind::Words(_))) {
        for word in arguments.split(|next: char| !next.is_ascii_alphanumeric() && next != '_') {
            let known = spec.word(word).and_then(directives::word);
            known.map_or(Ok(()), |releases| releases.check(release).map_err(|why| format!("'{word}' {why}")))?;
        }
    }
    Ok(attribute)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_of_the_releases_names_a_directive() {
        for end in directives::ends_of_paths() {
            assert!(crate::catalog::all().any(|spec| spec.path.ends_with(&format!("::{end}"))), "{end}");
        }
    }
}
