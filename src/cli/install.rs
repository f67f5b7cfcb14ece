//! `umlaut install-support`: the files that `cargo install` and `pip install` do not bring.

use super::wrap::DROP_IN_HELP;
use crate::clang::process::write_output;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Where `man` and CMake look, beside a `bin` that is on `PATH`.
const PAGES: &str = "share/man/man1";
const CMAKE: &str = "share/cmake/Umlaut";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to write `share` in [default: the one that holds umlaut's `bin`]
    prefix: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self, command: clap::Command) -> super::Outcome {
        let own = || {
            let binaries = std::env::current_exe().ok()?.parent()?.to_owned();
            binaries.parent().filter(|_| binaries.ends_with("bin")).map(Path::to_owned)
        };
        let prefix = self.prefix.or_else(own).ok_or("umlaut is not in a folder named 'bin'; name the prefix")?;
        let mut files = pages(command)?;
        files.extend([
            (format!("{CMAKE}/Umlaut.cmake"), include_bytes!("../../cmake/Umlaut.cmake").into()),
            (format!("{CMAKE}/UmlautConfig.cmake"), include_bytes!("../../cmake/UmlautConfig.cmake").into()),
        ]);
        for folder in [PAGES, CMAKE].map(|folder| prefix.join(folder)) {
            std::fs::create_dir_all(&folder).map_err(|error| format!("cannot make '{}': {error}", folder.display()))?;
        }
        for (name, bytes) in files {
            let path = prefix.join(name);
            write_output(&path, &bytes)?;
            super::print(&[path.as_os_str().as_encoded_bytes(), b"\n"].concat())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A page for the command, for each of its subcommands, and for the drop-in binaries.
fn pages(command: clap::Command) -> std::io::Result<Vec<(String, Vec<u8>)>> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let source = concat!("umlaut ", env!("CARGO_PKG_VERSION"));
    let mut pages = Vec::new();
    for one in command.get_subcommands().filter(|one| !one.is_hide_set()).chain([&command]) {
        let (page, mut text) = (Man::new(one.clone()).source(source), Vec::new());
        page.render(&mut text)?;
        pages.push((format!("{PAGES}/{}", page.get_filename()), text));
    }
    for (name, clang) in [("umlaut-cc", "clang"), ("umlaut-cxx", "clang++")] {
        let mut page = Roff::new();
        page.control("TH", [name, "1", "\"\"", source]);
        page.control("SH", ["NAME"]).text([roman(format!("{name} - {clang}, with umlaut's directives"))]);
        page.control("SH", ["SYNOPSIS"]).text([bold(name), roman(format!(" [ARGUMENTS OF {clang}]"))]);
        page.control("SH", ["DESCRIPTION"]).control("nf", []).text([roman(DROP_IN_HELP.trim_end())]).control("fi", []);
        page.control("SH", ["SEE ALSO"]).text([bold("umlaut"), roman("(1), "), bold("clang"), roman("(1)")]);
        pages.push((format!("{PAGES}/{name}.1"), page.render().into()));
    }
    Ok(pages)
}
