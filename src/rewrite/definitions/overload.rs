//! One `#pragma umlaut`, checked.

use super::parameter::{Kind, Parameter};
use crate::catalog::{self, Subject};
use crate::diagnostic::{Location, nearest, suggestion};
use crate::syntax::definition::{Definition, Item};
use crate::syntax::lexer::mentions;
use crate::syntax::{Argument, spell_arguments};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// What a definition gives a meaning to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Attribute,
    /// Clang's `annotate`, by its string.
    Annotation,
    Pragma,
    /// The label of a loop.
    Label,
    /// The declarations of a function, by its name.
    Function,
    /// The same, and `__has_builtin` is true of it.
    Builtin,
    /// Another first word for some pragmas. The body is the word that they are defined with.
    Namespace,
}

impl Form {
    const ALL: [(&str, Self); 7] = [
        ("attribute", Self::Attribute),
        ("annotation", Self::Annotation),
        ("pragma", Self::Pragma),
        ("label", Self::Label),
        ("function", Self::Function),
        ("builtin", Self::Builtin),
        ("namespace", Self::Namespace),
    ];

    /// What the definitions of one thing are filed under. Only that of an attribute is a path.
    pub fn key(self, title: &str) -> String {
        match self {
            Self::Attribute => title.into(),
            Self::Annotation => format!("annotate(\"{title}\")"),
            Self::Pragma => format!("#pragma {}", title.to_lowercase()),
            Self::Namespace => format!("namespace {}", title.to_lowercase()),
            Self::Label => "a label".into(),
            Self::Function | Self::Builtin => format!("{title}()"),
        }
    }
}

/// What can follow `on` in a body, with the number of its arguments.
const TARGETS: [(&str, usize); 6] =
    [("loop", 0), ("function", 0), ("caller", 0), ("sideeffect", 0), ("object", 1), ("parameter", 1)];

pub struct Overload {
    pub form: Form,
    /// The path, or the words of a pragma.
    pub title: String,
    pub parameters: Vec<Parameter>,
    pub subject: Option<Subject>,
    /// Whether it is a pragma that stands inside its subject.
    pub is_inside: bool,
    pub body: Vec<Item>,
    /// It holds from this token on.
    pub token: usize,
    pub location: Location,
    /// Where each attribute of the body is, by its [`name_offset`](crate::syntax::Attribute::name_offset).
    pub locations: HashMap<usize, Location>,
}

impl Overload {
    pub fn new(definition: Definition, token: usize, locate: impl Fn(usize) -> Location) -> Result<Self, String> {
        let form = read_form(&definition)?;
        let subject = definition.subject.as_deref().map(read_subject).transpose()?;
        let parameters = Parameter::read_all(&definition.parameters)?;
        check_title(form, &definition.title)?;
        check_place(form, subject, &definition)?;
        let mut locations = HashMap::new();
        for item in definition.items() {
            check_item(item, &parameters)?;
            if let Item::Attribute(attribute) = item {
                locations.insert(attribute.name_offset, locate(attribute.name_offset));
            }
        }
        Ok(Self {
            form,
            title: definition.title.join(" "),
            parameters,
            subject,
            is_inside: definition.is_inside,
            body: definition.body.unwrap_or_default(),
            token,
            location: locate(definition.name_offset),
            locations,
        })
    }

    /// As its users write it.
    pub fn name(&self) -> String {
        match self.form {
            Form::Pragma => format!("#pragma {}", self.title),
            Form::Function | Form::Builtin => self.title.clone(),
            form => form.key(&self.title),
        }
    }

    pub fn signature(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        let list = if parameters.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
        let place = if self.is_inside { "in" } else { "on" };
        let subject = self.subject.map_or_else(String::new, |subject| format!(" {place} {}", subject.name()));
        format!("{}{list}{subject}", self.name())
    }

    /// How well it suits a subject. A loop is a statement too.
    pub fn fit(&self, subject: Subject, is_on_pointee: bool) -> Option<u8> {
        match self.subject {
            Some(Subject::Pointee) => is_on_pointee.then_some(3),
            Some(own) if own == subject => Some(2),
            Some(Subject::Statement) if subject == Subject::Loop => Some(1),
            Some(_) => None,
            None => Some(0),
        }
    }

    /// Whether it has a body, or a type to check.
    pub fn acts(&self) -> bool {
        !self.body.is_empty() || self.parameters.iter().any(|parameter| parameter.kind != Kind::Any)
    }

    /// Whether messages had better quote its use than what that expands to, which its users would not recognise.
    pub fn is_opaque(&self) -> bool {
        self.form != Form::Attribute || self.parameters.iter().any(|parameter| parameter.kind != Kind::Any)
    }

    /// Whether no use could tell it from another of its name.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let is_alike = |(one, other): (&Parameter, &Parameter)| {
            let has_same_key = self.form != Form::Pragma || one.name.eq_ignore_ascii_case(&other.name);
            one.is_pack == other.is_pack && has_same_key && one.kind.spellings() == other.kind.spellings()
        };
        self.subject == other.subject
            && self.parameters.len() == other.parameters.len()
            && self.parameters.iter().zip(&other.parameters).all(is_alike)
    }

    /// Whether it says the same as another, however it is spaced.
    pub fn repeats(&self, other: &Self) -> bool {
        let meaning = |overload: &Self| {
            let mut all = Vec::new();
            let mut add = |item: &Item| {
                all.push(match item {
                    Item::Attribute(one) | Item::On(one, _) => {
                        format!("{}({})", one.path, spell_arguments(&one.arguments))
                    }
                    Item::If(condition, _, otherwise) => format!("if ({condition}) {}", otherwise.is_some()),
                    Item::Default(_) => "default".into(),
                    Item::Group(items) => items.len().to_string(),
                    Item::Each(_) => "...".into(),
                });
            };
            overload.body.iter().for_each(|item| item.walk(&mut add));
            all
        };
        self.parameters == other.parameters && meaning(self) == meaning(other)
    }
}

fn one_of(what: &str, name: &str, names: &[&str]) -> String {
    format!(
        "unknown {what} '{name}', not one of {}{}",
        names.join(", "),
        suggestion(nearest(name, names.iter().copied(), 3))
    )
}

fn read_form(definition: &Definition) -> Result<Form, String> {
    let form = Form::ALL.iter().find(|(name, _)| *name == definition.form).map(|known| known.1);
    let form = form.ok_or_else(|| one_of("kind of definition", &definition.form, &Form::ALL.map(|known| known.0)))?;
    if definition.body.is_none() && form != Form::Builtin {
        return Err("a definition needs an '=', and after it what it stands for".into());
    }
    Ok(form)
}

fn read_subject(name: &str) -> Result<Subject, String> {
    let subject = Subject::NAMED.into_iter().find(|subject| subject.name() == name);
    subject.ok_or_else(|| one_of("subject", name, &Subject::NAMED.map(Subject::name)))
}

fn check_title(form: Form, title: &[String]) -> Result<(), String> {
    match (form, title) {
        (Form::Label, []) => Ok(()),
        (Form::Label, _) => Err("the definition of a label has no name; write 'label(name) on loop'".into()),
        (_, []) => Err("a definition needs a name".into()),
        (Form::Pragma | Form::Namespace, [first, ..]) if first == "umlaut" => {
            Err("the namespace 'umlaut' cannot have new pragmas".into())
        }
        (Form::Pragma, words) if words.iter().any(|word| word.contains("::")) => {
            Err("the name of a pragma is made of words, with no '::'".into())
        }
        (Form::Pragma, _) => Ok(()),
        (Form::Attribute, [path]) if path.starts_with("llvm::") || catalog::find(path).is_some() => Err(format!(
            "'{path}' cannot be defined; a new attribute needs a namespace of its own, as in 'vendor::name'"
        )),
        (_, [_]) => Ok(()),
        (_, [_, extra, ..]) => Err(format!("unexpected '{extra}'; only the name of a pragma has several words")),
    }
}

fn check_place(form: Form, subject: Option<Subject>, definition: &Definition) -> Result<(), String> {
    let can_hold = matches!(subject, Some(Subject::Loop | Subject::Statement | Subject::Function));
    match form {
        Form::Pragma if definition.is_inside && !can_hold => {
            Err("a pragma can stand only in a loop, a statement or a function".into())
        }
        Form::Pragma => Ok(()),
        Form::Namespace if !matches!(definition.body.as_deref(), Some([Item::Attribute(_)])) || subject.is_some() => {
            Err("a namespace is defined as 'namespace new = old'".into())
        }
        _ if definition.is_inside => Err("only a pragma can stand 'in' its subject; write 'on'".into()),
        Form::Label if subject != Some(Subject::Loop) || definition.parameters.len() != 1 => {
            Err("a label is defined as 'label(name) on loop'".into())
        }
        _ => Ok(()),
    }
}

fn check_item(item: &Item, parameters: &[Parameter]) -> Result<(), String> {
    match item {
        Item::On(target, _) => match TARGETS.iter().find(|known| known.0 == target.path) {
            None => Err(one_of("target", &target.path, &TARGETS.map(|known| known.0))),
            Some((name, 0)) if !target.arguments.is_empty() => Err(format!("'on {name}' takes no argument")),
            Some((name, 1)) if !matches!(target.arguments[..], [Argument::Expression(_)]) => {
                Err(format!("'on {name}' takes one argument"))
            }
            _ => Ok(()),
        },
        Item::Each(inner) if packs_in(inner, parameters).is_empty() => {
            Err("the '...' after an attribute needs a parameter in it that is a pack".into())
        }
        _ => Ok(()),
    }
}

/// The names of the packs that an item mentions.
pub fn packs_in<'p>(item: &Item, parameters: &'p [Parameter]) -> Vec<&'p str> {
    let mut text = String::new();
    item.walk(&mut |item| match item {
        Item::Attribute(one) | Item::On(one, _) => text += &format!(" {}", spell_arguments(&one.arguments)),
        Item::If(condition, ..) => text += &format!(" {condition}"),
        _ => {}
    });
    parameters.iter().filter(|one| one.is_pack && mentions(&text, &one.name)).map(|one| one.name.as_str()).collect()
}
