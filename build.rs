//! Names the bundled headers after their contents, so that no run has to hash them.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=headers");
    let mut hasher = DefaultHasher::new();
    for entry in walkdir::WalkDir::new("headers").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            (entry.path(), std::fs::read(entry.path())?).hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=UMLAUT_HEADERS_HASH={:016x}", hasher.finish());
    Ok(())
}
