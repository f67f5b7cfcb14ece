//! Splits a command line of clang's driver or front end into options, so that no value is taken for an input.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// The options that take the next argument as their value. Sorted.
#[rustfmt::skip]
const SEPARATE: &[&str] = &[
    "--analyzer-output", "--assert", "--config", "--define-macro", "--dyld-prefix", "--for-linker", "--force-link",
    "--imacros", "--include", "--include-directory", "--include-directory-after", "--include-prefix",
    "--include-with-prefix", "--include-with-prefix-after", "--include-with-prefix-before", "--language",
    "--library-directory", "--mhwdiv", "--no-system-header-prefix", "--output", "--param", "--prefix",
    "--print-file-name", "--print-prog-name", "--rtlib", "--serialize-diagnostics", "--std", "--stdlib", "--sysroot",
    "--system-header-prefix", "--undefine-macro", "--vfsoverlay", "-A", "-B", "-D", "-F", "-G", "-I", "-L", "-MF",
    "-MJ", "-MQ", "-MT", "-T", "-U", "-V", "-Xanalyzer", "-Xarch_device", "-Xarch_host", "-Xassembler", "-Xclang",
    "-Xclangas", "-Xcuda-fatbinary", "-Xcuda-ptxas", "-Xlinker", "-Xmicrosoft-visualc-tools-root",
    "-Xmicrosoft-visualc-tools-version", "-Xmicrosoft-windows-sdk-root", "-Xmicrosoft-windows-sdk-version",
    "-Xmicrosoft-windows-sys-root", "-Xopenmp-target", "-Xpreprocessor", "-Xs", "-Zlinker-input", "-add-plugin",
    "-alias_list", "-allowable_client", "-analyze-function", "-analyzer-checker", "-analyzer-config",
    "-analyzer-config-compatibility-mode", "-analyzer-constraints", "-analyzer-disable-checker",
    "-analyzer-dump-egraph", "-analyzer-inline-max-stack-depth", "-analyzer-inlining-mode", "-analyzer-max-loop",
    "-analyzer-output", "-analyzer-purge", "-arch", "-arch_only", "-arcmt-migrate-report-output", "-as-secure-log-file",
    "-ast-dump-filter", "-ast-merge", "-aux-target-cpu", "-aux-target-feature", "-aux-triple", "-b", "-bundle_loader",
    "-c-isystem", "-ccc-arcmt-migrate", "-ccc-gcc-name", "-ccc-install-dir", "-ccc-objcmt-migrate", "-chain-include",
    "-client_name", "-code-completion-at", "-compatibility_version", "-current_version", "-cxx-isystem",
    "-darwin-target-variant", "-darwin-target-variant-triple", "-default-function-attr", "-dependency-dot",
    "-dependency-file", "-dependency-filter", "-diagnostic-log-file", "-dsym-dir", "-dumpdir", "-dwarf-debug-flags",
    "-dylib_file", "-dylinker_install_name", "-e", "-error-on-deserialized-decl", "-exception-model",
    "-exported_symbols_list", "-fbracket-depth", "-fconstant-string-class", "-fcuda-include-gpubinary",
    "-fdebug-compilation-dir", "-fdiagnostics-format", "-fdiagnostics-show-category", "-fdx-record-command-line",
    "-ferror-limit", "-fexec-charset", "-fexperimental-openacc-macro-override", "-filelist", "-fmodule-feature",
    "-fmodule-implementation-of", "-fmodules-user-build-path", "-fnew-alignment", "-fopenmp-host-ir-file-path",
    "-force_load", "-framework", "-ftabstop", "-ftrapv-handler", "-function-alignment", "-gen-cdb-fragment-path",
    "-header-include-file", "-hlsl-entry", "-iapinotes-modules", "-idirafter", "-iframework", "-iframeworkwithsysroot",
    "-imacros", "-image_base", "-imultilib", "-include", "-include-internal-footer", "-include-internal-header",
    "-include-pch", "-init", "-install_name", "-internal-externc-isystem", "-internal-iframework", "-internal-isystem",
    "-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after", "-ivfsoverlay", "-iwithprefix",
    "-iwithprefixbefore", "-iwithsysroot", "-l", "-lazy_framework", "-lazy_library", "-load", "-main-file-name",
    "-mdebug-pass", "-meabi", "-mfloat-abi", "-mfpmath", "-mlimit-float-precision", "-mlink-bitcode-file",
    "-mlink-builtin-bitcode", "-mllvm", "-mmlir", "-module-dependency-dir", "-mregparm", "-mrelocation-model",
    "-msmall-data-limit", "-mt-migrate-directory", "-mthread-model", "-mtp", "-multiply_defined",
    "-multiply_defined_unused", "-o", "-objc-isystem", "-objcxx-isystem", "-object-file-name", "-opt-record-file",
    "-opt-record-format", "-opt-record-passes", "-pagezero_size", "-pic-level", "-plugin", "-read_only_relocs",
    "-record-command-line", "-reexport_framework", "-reexport_library", "-remap-file", "-resource-dir", "-rpath",
    "-seg1addr", "-seg_addr_table", "-seg_addr_table_filename", "-segs_read_only_addr", "-segs_read_write_addr",
    "-serialize-diagnostic-file", "-serialize-diagnostics", "-source-date-epoch", "-specs", "-split-dwarf-file",
    "-split-dwarf-output", "-stack-protector", "-stack-protector-buffer-size", "-stack-usage-file", "-stdlib++-isystem",
    "-sub_library", "-sub_umbrella", "-target", "-target-abi", "-target-cpu", "-target-feature",
    "-target-linker-version", "-triple", "-tune-cpu", "-u", "-umbrella", "-undefined", "-unexported_symbols_list",
    "-vfsoverlay", "-weak_framework", "-weak_library", "-weak_reference_mismatches", "-working-directory", "-x", "-z",
];

/// The options that put a file before the source.
pub const FORCED: &[&str] = &["--include=", "--imacros=", "--include", "--imacros", "-include", "-imacros"];

fn values(name: &[u8]) -> usize {
    let families = ["-Xarch_", "-Xoffload-linker", "-Xopenmp-target=", "-Xsycl-target-", "-plugin-arg-"];
    match name {
        // A job may have thousands of these, and is searched many times.
        [b'-', b'D', _, ..] => 0,
        b"-sectalign" | b"-sectcreate" | b"-sectorder" | b"-segcreate" | b"-segprot" => 3,
        b"-sectobjectsymbols" | b"-segaddr" => 2,
        _ => usize::from(
            SEPARATE.binary_search_by(|option| option.as_bytes().cmp(name)).is_ok()
                || families.iter().any(|start| name.starts_with(start.as_bytes())),
        ),
    }
}

/// An input, or an option with its values.
#[derive(Clone, Copy)]
pub struct Item<'a>(pub &'a [OsString]);

pub fn items(mut arguments: &[OsString]) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        let length = 1 + values(arguments.first()?.as_bytes());
        arguments.split_off(..length.min(arguments.len())).map(Item)
    })
}

impl<'a> Item<'a> {
    fn bytes(self) -> &'a [u8] {
        self.0[0].as_bytes()
    }

    /// The first argument; empty if that is not UTF-8.
    pub fn name(self) -> &'a str {
        self.0[0].to_str().unwrap_or_default()
    }

    pub fn is_input(self) -> bool {
        self.bytes() == b"-" || self.bytes().first().is_some_and(|&first| first != b'-')
    }

    /// Whether it is one of `patterns`. A pattern may end in `*`.
    pub fn matches(self, patterns: &[&str]) -> bool {
        let own = self.bytes();
        for pattern in patterns.iter().map(|pattern| pattern.as_bytes()) {
            let (name, is_prefix) = pattern.strip_suffix(b"*").map_or((pattern, false), |start| (start, true));
            // The letter after the dash settles nearly all, without a call of `memcmp`.
            let may_match = name.len() < 2 || own.get(1) == name.get(1);
            if may_match && if is_prefix { own.starts_with(name) } else { own == name } {
                return true;
            }
        }
        false
    }

    /// The value of the option `name`, whether joined or separate.
    pub fn value(self, name: &str) -> Option<&'a OsStr> {
        match self.0 {
            [own, value] => (own == name).then_some(value),
            _ => self.bytes().strip_prefix(name.as_bytes()).map(OsStr::from_bytes),
        }
    }

    /// The file, if this option names an overlay of the file system.
    pub fn overlay(self) -> Option<&'a Path> {
        self.value_of(&["-ivfsoverlay", "-vfsoverlay", "--vfsoverlay"]).map(Path::new)
    }

    /// The value of the first of `names` that fits.
    pub fn value_of(self, names: &[&str]) -> Option<&'a OsStr> {
        names.iter().find_map(|name| self.value(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted() {
        assert!(SEPARATE.is_sorted());
    }

    #[test]
    fn a_value_is_not_an_input() {
        let line = ["-MT", "x.c", "-Xarch_sm_80", "y.c", "-Iz.c", "a.c", "-", "-o"].map(OsString::from);
        let inputs: Vec<_> = items(&line).filter(|item| item.is_input()).map(Item::name).collect();
        assert_eq!(inputs, ["a.c", "-"]);
    }
}
