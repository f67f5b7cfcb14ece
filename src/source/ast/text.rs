//! The text that libclang parses: the stream without our specifiers, and without the bodies that do not matter.

use crate::source::Stream;
use crate::source::skeleton::Scope;
use crate::source::tokens::TokenReader;
use std::ops::Range;

/// What stands for our attributes in `#pragma clang attribute`, so that clang shows what it would put them on.
pub const PROBE: (&str, &str) = ("_UP", "[[_Clang::__annotate__(\"__umlaut_pushed\")]]");

/// What stands for our specifiers where libclang shows nothing. Clang's complaint about it says what it stands on.
pub const TELLTALE: (&str, &str) = ("_UQ", "[[__noreturn__]]");

/// What libclang cannot parse.
#[derive(Clone, Default)]
pub struct Hidden {
    /// The runs of our specifiers, as tokens.
    pub runs: Vec<Range<usize>>,
    /// Our attributes in pragmas, as bytes.
    pub pushed: Vec<Range<usize>>,
    /// The first token of whatever else has a subject: a defined pragma, or a label.
    pub first_other: Option<usize>,
}

impl Hidden {
    /// The stream as stock clang can compile it. Offsets stay as they are.
    pub fn text(&self, stream: &Stream) -> Vec<u8> {
        let mut text = stream.blanked(self.runs.iter().cloned().flatten());
        for span in &self.pushed {
            text[span.clone()].fill(b' ');
            text[span.start..span.start + PROBE.0.len()].copy_from_slice(PROBE.0.as_bytes());
        }
        text
    }
}

/// Takes `export` off declarations, since libclang shows nothing inside one.
pub fn unexport(stream: &Stream, text: &mut [u8]) {
    for &keyword in stream.occurrences("export").iter().filter(|_| stream.language().cxx) {
        if !matches!(stream.word(keyword + 1), "module" | "import") {
            let braces = stream.partner(keyword + 1).filter(|_| stream.word(keyword + 1) == "{");
            for at in braces.into_iter().flat_map(|close| [keyword + 1, close]).chain([keyword]) {
                text[stream.tokens[at].span()].fill(b' ');
            }
        }
    }
}

/// Whether the braces at `open` are certainly the body of a function that no other declaration depends on.
fn is_plain_body(stream: &Stream, start: usize, open: usize) -> bool {
    let follows_parameters = matches!(stream.word_before(open), ")" | "const" | "noexcept" | "override" | "&");
    // Clang may have to evaluate the body, or to deduce the result from it. With `[` or `= (` it is an initialiser.
    let needs_it = |at: usize| match stream.word(at) {
        "constexpr" | "consteval" | "auto" | "concept" => true,
        "decltype" => stream.word(at + 2) == "auto",
        "requires" => matches!(stream.word_before(at), "requires" | "&&" | "||"),
        "[" => !stream.is_specifier(at) && !matches!(stream.word_before(at), "operator" | "new" | "delete"),
        "=" => stream.word(at + 1) == "(" && stream.word_before(at) != "operator",
        _ => false,
    };
    follows_parameters && !stream.siblings(start).take_while(|&at| at < open).any(needs_it)
}

/// Empties the body of each function for whose tokens `matters` is false. Most of a parse is of those, and of what they instantiate.
pub fn skip_bodies(stream: &Stream, text: &mut [u8], matters: impl Fn(&Range<usize>) -> bool) {
    let (reader, mut at) = (TokenReader::new(stream), 0);
    while at < stream.len() {
        let scope = if stream.word(at) == "{" { reader.scope_of(at) } else { None };
        if matches!(scope, Some(Scope::Namespace | Scope::Class)) {
            at += 1;
            continue;
        }
        let body = at..stream.after(at);
        let start = (scope == Some(Scope::Block) && body.len() > 2).then(|| reader.start_of(at)).flatten();
        if start.is_some_and(|start| is_plain_body(stream, start, at) && !matters(&(start..body.end))) {
            // A pragma may have its other half outside, as `#pragma pack(push)` does.
            for token in &stream.tokens[at + 1..body.end - 1] {
                if token.kind != crate::syntax::lexer::Kind::Pragma {
                    text[token.span()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
                }
            }
        }
        at = body.end;
    }
}
