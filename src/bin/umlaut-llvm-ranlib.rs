//! `llvm-ranlib`, under the name by which CMake looks for it beside `umlaut-cc`.

fn main() -> std::process::ExitCode {
    umlaut::cli::drop_in_tool("llvm-ranlib")
}
