//! What a reader wants to know of a definition: for `umlaut list`, and for the editor.

use super::overload::{Form, Overload};
use super::parameter::{Kind, Parameter};
use crate::catalog::Subject;
use crate::diagnostic::Location;
use crate::source::File;
use crate::source::directive_lines::{is_definition, lines, span};
use crate::syntax::definition;
use crate::syntax::literal::one_line;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub form: Form,
    /// The path, or the words of a pragma.
    pub title: String,
    pub signature: String,
    pub subject: Option<Subject>,
    pub location: Location,
    /// A use with each argument that it must have.
    pub usage: String,
    /// What may follow its name: keys and words.
    pub options: Vec<String>,
    /// Whether each of its arguments is a constant expression of C++.
    pub takes_constants: bool,
    /// For a namespace of pragmas, the one that it stands for.
    pub alias: Option<String>,
}

impl Outline {
    pub(super) fn new(overload: &Overload) -> Self {
        let is_pragma = overload.form == Form::Pragma;
        let argument = |parameter: &Parameter| {
            let value = match &parameter.kind {
                Kind::String => format!("\"{}\"", parameter.name),
                Kind::Words(words) => words.first().map_or_else(String::new, |word| word.0.clone()),
                Kind::List => "{}".into(),
                _ => parameter.name.clone(),
            };
            if is_pragma && !parameter.is_positional { format!("{}={value}", parameter.name) } else { value }
        };
        let arguments: Vec<_> = overload.parameters.iter().filter(|one| one.default.is_none()).map(argument).collect();
        let usage = match overload.form {
            Form::Pragma => [overload.name()].into_iter().chain(arguments).collect::<Vec<_>>().join(" "),
            Form::Attribute if arguments.is_empty() => format!("[[{}]]", overload.title),
            Form::Attribute => format!("[[{}({})]]", overload.title, arguments.join(", ")),
            _ => format!("{}({})", overload.title, arguments.join(", ")),
        };
        let options = overload.parameters.iter().flat_map(|parameter| {
            let has_key = is_pragma && !parameter.is_positional || parameter.kind == Kind::Flag;
            has_key.then_some(parameter.name.as_str()).into_iter().chain(parameter.kind.words())
        });
        let is_constant = |one: &Parameter| matches!(one.kind, Kind::Any | Kind::Integer(..) | Kind::String);
        Self {
            form: overload.form,
            title: overload.title.clone(),
            signature: overload.signature(),
            subject: overload.subject,
            location: overload.location.clone(),
            usage,
            options: options.map(Into::into).collect(),
            takes_constants: overload.parameters.iter().all(is_constant),
            alias: match (overload.form, overload.body.first()) {
                (Form::Namespace, Some(definition::Item::Attribute(old))) => Some(old.path.clone()),
                _ => None,
            },
        }
    }

    /// The definitions that a file spells out, live or not.
    pub fn all_in(name: &str, file: &File) -> Vec<Self> {
        let read = |line: std::ops::Range<usize>| {
            let start = file.tokens()[line.start + 2].end;
            let locate = |offset: usize| {
                let (line, column) = file.lines().position(start + offset as u32);
                Location { file: name.into(), line, column }
            };
            let definition =
                definition::parse(one_line(&file.text[start as usize..span(file, line).end]).as_bytes()).ok()?;
            Some(Self::new(&Overload::new(definition, 0, locate).ok()?))
        };
        lines(file).filter(|line| is_definition(file, line)).filter_map(read).collect()
    }
}
