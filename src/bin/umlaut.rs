//! The `umlaut` command.

fn main() -> std::process::ExitCode {
    umlaut::cli::main(Vec::new())
}
