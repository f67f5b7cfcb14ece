//! The kinds of input that clang's front end reads.

use std::ffi::OsStr;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Preprocessed,
    Precompiled,
}

pub fn kind_of_language(language: &str) -> Option<Kind> {
    match language {
        "assembler" | "assembler-with-cpp" | "ir" | "object" => None,
        "pcm" | "ast" | "precompiled-header" => Some(Kind::Precompiled),
        _ if language.ends_with("cpp-output") => Some(Kind::Preprocessed),
        _ => Some(Kind::Text),
    }
}

pub fn kind_of_file(path: &Path) -> Option<Kind> {
    match path.extension().and_then(OsStr::to_str).unwrap_or_default() {
        "c" | "C" | "cc" | "CC" | "cp" | "cpp" | "CPP" | "cxx" | "CXX" | "c++" | "C++" | "h" | "H" | "hh" | "hpp"
        | "hxx" | "ccm" | "cppm" | "cxxm" | "c++m" | "cl" | "clcpp" | "cu" | "hip" | "m" | "M" | "mm" => {
            Some(Kind::Text)
        }
        "i" | "ii" | "iim" | "iih" | "cui" | "hipi" | "cli" | "clii" | "mi" | "mii" => Some(Kind::Preprocessed),
        "pcm" | "ast" | "pch" | "gch" => Some(Kind::Precompiled),
        _ => (path == Path::new("-")).then_some(Kind::Text),
    }
}
