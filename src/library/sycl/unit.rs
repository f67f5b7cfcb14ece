//! Writes what the host's compile must know of a source's device code, as calls of the macros that `unit.inc` lists.

use super::images::{Built, Image, Requirement};
use crate::syntax::literal::quote;
use indexmap::IndexSet;

pub fn text(built: &Built) -> String {
    let mut lines = Vec::new();
    let mut kernels: Vec<_> = built.kernels.iter().collect();
    kernels.sort_by_key(|kernel| &kernel.name);
    for (number, kernel) in kernels.into_iter().enumerate() {
        let describe = |[kind, info, offset]: &[u64; 3]| format!("UMLAUT_PARAMETER({kind}, {info}, {offset}) ");
        let parameters: String = kernel.parameters.iter().map(describe).collect();
        let (name, symbol) = (quote(kernel.name.as_bytes()), quote(kernel.symbol.as_bytes()));
        lines.push(format!("UMLAUT_KERNEL({number}, {name}, {symbol}, {}, {parameters})", kernel.size));
    }
    for (number, image) in built.images.iter().enumerate() {
        let names = |macro_name: &str, rest: &str, symbols: &[String]| {
            symbols
                .iter()
                .map(|symbol| format!("{macro_name}({}{rest}) ", quote(symbol.as_bytes())))
                .collect::<String>()
        };
        let lists = [
            // The runtime passes over an image that has no entries.
            names("UMLAUT_ENTRY", "", &[&image.kernels[..], &image.exports].concat()),
            image.requirements.iter().map(requirement).collect(),
            names("UMLAUT_NUMBER", ", 1", &image.exports),
            names("UMLAUT_NUMBER", ", 1", &image.imports),
        ];
        lines.push(format!("UMLAUT_IMAGE({number}, {}, {})", bytes(&image.spirv), lists.join(", ")));
    }
    let mut link = |macro_name: &str, list: fn(&Image) -> &Vec<String>| {
        for (number, symbol) in built.images.iter().flat_map(list).collect::<IndexSet<_>>().into_iter().enumerate() {
            lines.push(format!("{macro_name}({number}, {})", quote(symbol.as_bytes())));
        }
    };
    link("UMLAUT_EXPORT", |image| &image.exports);
    link("UMLAUT_IMPORT", |image| &image.imports);
    lines.join("\n") + "\n"
}

/// The runtime compares these with the device, and throws where it could not compile the image.
fn requirement(requirement: &Requirement) -> String {
    let (name, data): (_, Vec<u8>) = match requirement {
        Requirement::Aspects(aspects) => ("aspects", aspects.iter().flat_map(|aspect| aspect.to_le_bytes()).collect()),
        Requirement::SubGroupSize(size) => return format!("UMLAUT_NUMBER(\"reqd_sub_group_size\", {size})"),
        Requirement::WorkGroupSize(sizes) => {
            ("reqd_work_group_size_uint64_t", sizes.iter().flat_map(|size| size.to_le_bytes()).collect())
        }
    };
    // An array of bytes starts with its size in bits.
    format!("UMLAUT_BYTES(\"{name}\", {})", bytes(&[&(8 * data.len() as u64).to_le_bytes(), &data[..]].concat()))
}

/// A string literal in which no text can be taken for a directive.
fn bytes(data: &[u8]) -> String {
    format!("\"{}\"", data.iter().map(|byte| format!("\\{byte:o}")).collect::<String>())
}
