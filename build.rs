//! Hashes the bundled headers and the rewriter, so that no run has to.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Sets `variable` to a hash of the files under `roots`.
fn hash(variable: &str, roots: &[&str]) -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for root in roots {
        println!("cargo::rerun-if-changed={root}");
        for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                (entry.path(), std::fs::read(entry.path())?).hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env={variable}={:016x}", hasher.finish());
    Ok(())
}

fn main() -> std::io::Result<()> {
    hash("UMLAUT_HEADERS_HASH", &["headers"])?;
    // All that the rewritten text of a header depends on.
    hash(
        "UMLAUT_REWRITER_HASH",
        &[
            "headers",
            "grammar",
            "src/carrier.rs",
            "src/catalog",
            "src/release",
            "src/rewrite",
            "src/source",
            "src/syntax",
        ],
    )
}
