//! The edits that are made to IR as text or as bytes, since the C API cannot make them.

use super::listing::symbols_by_line;
use super::text::quote;
use super::{Module, Value};

const ARGUMENTS: &str = " @.args";
const CONSTRUCTORS: &str = "@llvm.global_ctors = ";
const GLOBAL_LIST: &str = "@llvm.global.annotations = ";

fn annotates(line: &str) -> bool {
    let is_call =
        line.starts_with(' ') && (line.contains(" @llvm.var.annotation.") || line.contains(" @llvm.ptr.annotation."));
    is_call || line.starts_with(GLOBAL_LIST)
}

/// Splits the pointer type off the end of a text, and gives the rest and its ` addrspace(n)`.
fn split_pointer(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once("ptr").filter(|(_, space)| {
        space.is_empty() || space.starts_with(" addrspace(") && space.ends_with(')') && !space.contains(',')
    })
}

/// Puts the pointer type before each `end` in `space`.
fn respace(line: &str, end: &str, space: &str) -> String {
    let moved = |part: &str| match part.strip_suffix(end).and_then(split_pointer) {
        Some((before, _)) => format!("{before}ptr{space}{end}"),
        None => part.into(),
    };
    line.split_inclusive(end).map(moved).collect()
}

/// An entry of [`CONSTRUCTORS`] whose third field is in an address space, with a null pointer there.
fn without_variable(entry: &str) -> String {
    match entry.rsplit_once(", ptr addrspace(").filter(|(head, tail)| head.contains(" @") && tail.contains(") @")) {
        Some((head, _)) => format!("{head}, ptr null }}"),
        None => entry.into(),
    }
}

/// Works round a fault of clang's on targets with several address spaces.
///
/// Clang puts the arguments of an annotation in the space of globals, but passes them as if they were in the space of
/// strings. It has the like fault with the variable that an entry of `llvm.global_ctors` is for. LLVM cannot read such
/// bitcode at all, so there the module travels as text. This moves the arguments to the space of strings.
pub fn correct_address_spaces(module: &[u8]) -> Vec<u8> {
    let module = String::from_utf8_lossy(module);
    let file_name = module.lines().find(|line| annotates(line)).and_then(|line| line.rsplit_once(" @.str"));
    let space = file_name.and_then(|(before, _)| split_pointer(before)).map_or("", |(_, space)| space);
    let correct = |line: &str| match line.split_once("unnamed_addr").zip(line.split_once(" constant ")) {
        Some(((head, _), (_, tail))) if line.starts_with(ARGUMENTS.trim()) => {
            format!("{head}unnamed_addr{space} constant {tail}")
        }
        _ if line.starts_with(GLOBAL_LIST) => respace(&respace(line, ARGUMENTS, space), " }", space),
        // The variable only tells a linker when to drop the entry, and no device's loader does.
        _ if line.starts_with(CONSTRUCTORS) => line.split_inclusive(" }").map(without_variable).collect(),
        _ if annotates(line) => respace(line, ARGUMENTS, space),
        // For `spirv64-intel`, clang also takes the address of a function out of its space by the wrong cast.
        _ if line.contains("bitcast (ptr addrspace(9) ") && !line.contains(" c\"") => {
            line.replace("bitcast (ptr addrspace(9) ", "addrspacecast (ptr addrspace(9) ")
        }
        _ => line.into(),
    };
    module.split_inclusive('\n').map(correct).collect::<String>().into_bytes()
}

/// Takes the functions of `spirv64-intel` out of their own address space.
pub fn without_function_space(module: &str) -> String {
    let plain = replace_outside_strings(module, &[(" addrspace(9)".into(), String::new())]);
    // The first is the end of the data layout.
    plain.replacen("-P9-A0\"", "\"", 1)
}

/// Makes each replacement in turn, but not in a string or a quoted name.
pub fn replace_outside_strings(module: &str, replacements: &[(String, String)]) -> String {
    // A quote within a string is escaped, so every second part is a string.
    let replace = |(index, part): (usize, &str)| match index % 2 {
        0 => replacements.iter().fold(part.to_owned(), |text, (old, new)| text.replace(old, new)),
        _ => part.into(),
    };
    module.split('"').enumerate().map(replace).collect::<Vec<_>>().join("\"")
}

/// Makes each pointer into an address space a value of another type.
pub fn with_opaque_type(module: &str, space: u32, ty: &str) -> String {
    let pointer = format!("ptr addrspace({space})");
    // On SPIR, clang casts a null pointer from the generic space.
    let cast = (format!("addrspacecast (ptr addrspace(4) null to {pointer})"), "zeroinitializer".into());
    let [plain, passed] =
        ["", " noundef"].map(|more| (format!("{pointer}{more} null"), format!("{pointer}{more} zeroinitializer")));
    replace_outside_strings(module, &[cast, plain, passed, (pointer, ty.into())])
}

/// The text of a module, with lines changed. `edit` gets each, with the function or variable that it starts, if any.
pub fn edit_lines<'c>(module: &Module<'c>, edit: impl Fn(&str, Option<Value<'c>>) -> Option<String>) -> String {
    let mut symbol_at = symbols_by_line(module);
    let mut text = String::new();
    for line in module.text().lines() {
        text.extend([edit(line, symbol_at(line)).as_deref().unwrap_or(line), "\n"]);
    }
    text
}

/// `@x = global i32 0 #1` with more keywords and string attributes, which go before the group.
pub fn with_attributes<'t>(
    line: &str,
    keywords: impl IntoIterator<Item = &'t String>,
    strings: impl IntoIterator<Item = &'t String>,
) -> String {
    let group = line.rfind(" #").filter(|at| line[at + 2..].parse::<u32>().is_ok()).unwrap_or(line.len());
    let mut text = line[..group].to_owned();
    text.extend(keywords.into_iter().flat_map(|keyword| [", ", keyword]));
    text.extend(strings.into_iter().flat_map(|string| [" ", string]));
    text + &line[group..]
}

/// The head of a function or a variable, for a symbol that another library may supply.
pub fn without_dso_local(line: &str) -> String {
    line.replacen(" dso_local ", " ", 1)
}

/// A group of attributes in which the one whose key is `prefix` and a number has given way to that number's list.
pub fn with_list<'l, List>(line: &str, prefix: &str, lists: &'l [List]) -> Option<String>
where
    &'l List: IntoIterator<Item = (&'l Vec<u8>, &'l Vec<u8>)>,
{
    let (before, rest) = line.strip_prefix("attributes #")?.split_once(&format!("\"{prefix}"))?;
    let (index, after) = rest.split_once('"')?;
    let list = lists.get(index.parse::<usize>().ok()?)?;
    let texts: Vec<_> = list.into_iter().map(|(key, value)| format!("{}={}", quote(key), quote(value))).collect();
    Some(format!("attributes #{before}{}{after}", texts.join(" ")))
}

/// Debug information holds the MD5 of each file that clang read. In bitcode these are plain text, and all as long.
pub fn replace_checksum(bitcode: &mut [u8], old_text: &[u8], new_text: &[u8]) {
    let [old, new] = [old_text, new_text].map(|text| format!("{:x}", md5::compute(text)));
    if let Some(at) = memchr::memmem::find(bitcode, old.as_bytes()) {
        bitcode[at..at + new.len()].copy_from_slice(new.as_bytes());
    }
}
