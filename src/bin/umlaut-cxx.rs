//! A drop-in replacement for `clang++`.

fn main() -> std::process::ExitCode {
    umlaut::cli::drop_in_cxx()
}
