//! What a use of a definition stands for.

use super::Definitions;
use super::binding::{Binding, bind};
use super::overload::{Form, Overload, packs_in};
use super::parameter::{Kind, Misfit, not_among, similar};
use super::substitution::Substitution;
use crate::catalog::Subject;
use crate::diagnostic::{Diagnostic, Note, Origin, count};
use crate::formula;
use crate::syntax::definition::Item;
use crate::syntax::{Attribute, spell_arguments};
use indexmap::IndexSet;
use std::cmp::Reverse;

/// How deep definitions may use each other.
const MAX_DEPTH: usize = 64;
/// How many attributes one use may go through.
const MAX_STEPS: usize = 4096;
/// How many bytes of text one use may expand to.
const MAX_TEXT: usize = 1 << 20;

/// An attribute as the user wrote it, or a pragma or the like as if it were one.
#[derive(Clone)]
pub struct Use {
    /// The one argument of a pragma is all of its options.
    pub attribute: Attribute,
    pub origin: Origin,
    pub token: usize,
    /// That of `#pragma vendor if (…) name`.
    pub condition: Option<String>,
    /// Whether it stands between a type and a `*`.
    pub is_on_pointee: bool,
}

/// Where `on` sends directives.
#[derive(Clone)]
pub enum Target {
    Loop,
    Function,
    Caller,
    /// A new call. Those of one use have numbers.
    SideEffect(u32),
    Object(String),
    /// With its index.
    Parameter(String),
}

impl Target {
    /// What the directives then stand on.
    pub fn subjects(&self) -> &'static [Subject] {
        match self {
            Self::Loop => &[Subject::Loop],
            Self::Function | Self::Caller => &[Subject::Function],
            Self::SideEffect(_) => &[Subject::Statement],
            Self::Object(_) => &[Subject::Variable, Subject::Parameter, Subject::Field],
            Self::Parameter(_) => &[Subject::Parameter],
        }
    }
}

/// What the items around an attribute say of it.
#[derive(Clone, Default)]
pub struct Context {
    /// Those that only clang or the lowering can decide.
    pub conditions: Vec<String>,
    pub target: Option<Target>,
    pub is_default: bool,
    /// Whether messages quote the use, and not the attribute.
    pub is_opaque: bool,
}

/// A directive, or one of clang's attributes.
#[derive(Clone)]
pub struct Expanded {
    pub attribute: Attribute,
    pub origin: Origin,
    pub context: Context,
}

type Outcome<T = ()> = Result<T, Vec<Diagnostic>>;

/// The body that is being expanded.
#[derive(Clone, Copy)]
struct Body<'b> {
    overload: &'b Overload,
    substitution: &'b Substitution,
    origin: &'b Origin,
}

struct Expander<'d> {
    definitions: &'d Definitions,
    usage: &'d Use,
    subject: Subject,
    active: Vec<&'d Overload>,
    steps: usize,
    text: usize,
    side_effects: u32,
    done: Vec<Expanded>,
}

/// What a use stands for on a subject: itself, unless it is defined.
pub fn expand(definitions: &Definitions, usage: &Use, subject: Subject) -> Outcome<Vec<Expanded>> {
    let mut expander = Expander {
        definitions,
        usage,
        subject,
        active: Vec::new(),
        steps: 0,
        text: 0,
        side_effects: 0,
        done: Vec::new(),
    };
    let mut context = Context::default();
    let truth = usage.condition.as_deref().map(|condition| decide(condition, &mut context));
    expander.attribute(usage.attribute.clone(), usage.origin.clone(), &context)?;
    Ok(if truth == Some(Some(false)) { Vec::new() } else { expander.done })
}

/// The value of a condition, if it has one already. Else it joins the context.
fn decide(condition: &str, context: &mut Context) -> Option<bool> {
    let truth = formula::fold(condition).and_then(|value| value.integer()).map(|value| value != 0);
    if truth.is_none() {
        context.conditions.push(condition.into());
    }
    truth
}

impl<'d> Expander<'d> {
    fn limit(&self, what: String) -> Vec<Diagnostic> {
        vec![self.usage.origin.error(format!("the expansion of this attribute exceeds the limit of {what}"))]
    }

    /// Substitutes within the limits.
    fn substituted<T>(
        &mut self,
        substitute: impl FnOnce(&mut usize) -> Option<T>,
        length: impl Fn(&T) -> usize,
    ) -> Outcome<T> {
        let result = substitute(&mut MAX_TEXT.saturating_sub(self.text));
        let result = result.ok_or_else(|| self.limit(format!("{MAX_TEXT} bytes")))?;
        (self.steps, self.text) = (self.steps + 1, self.text + length(&result));
        if self.steps > MAX_STEPS { Err(self.limit(format!("{MAX_STEPS} attributes"))) } else { Ok(result) }
    }

    fn expression(&mut self, text: &str, body: Body) -> Outcome<String> {
        self.substituted(|budget| body.substitution.expression(text, None, budget), String::len)
    }

    fn attribute(&mut self, attribute: Attribute, origin: Origin, context: &Context) -> Outcome {
        if !self.definitions.is_defined(&attribute.path, self.usage.token) {
            self.done.push(Expanded { attribute, origin, context: context.clone() });
            return Ok(());
        }
        let subject = context.target.as_ref().map_or(vec![self.subject], |target| target.subjects().into());
        let chosen = subject.iter().map(|&subject| self.choose(&attribute, &origin, subject)).reduce(Result::or);
        let (overload, binding) = chosen.expect("there is a subject")?;
        if self.active.iter().any(|&active| std::ptr::eq(active, overload)) {
            return Err(vec![
                origin.error(format!("the definition of '{}' is a cycle: it uses itself", overload.name())),
            ]);
        }
        if self.active.len() == MAX_DEPTH {
            return Err(self.limit(format!("{MAX_DEPTH} nested definitions")));
        }
        let context = Context { is_opaque: context.is_opaque || overload.is_opaque(), ..context.clone() };
        for check in binding.checks {
            self.done.push(Expanded { attribute: check, origin: origin.clone(), context: context.clone() });
        }
        self.active.push(overload);
        let body = Body { overload, substitution: &binding.substitution, origin: &origin };
        overload.body.iter().try_for_each(|item| self.item(item, body, &context))?;
        self.active.pop();
        Ok(())
    }

    fn item(&mut self, item: &Item, body: Body, context: &Context) -> Outcome {
        let mut inner = context.clone();
        match item {
            Item::Attribute(attribute) => {
                let arguments = self.substituted(
                    |budget| body.substitution.list(&attribute.arguments, budget),
                    |arguments| spell_arguments(arguments).len() + attribute.path.len(),
                )?;
                let mut origin = body.origin.clone();
                let location = body.overload.locations.get(&attribute.name_offset).cloned();
                origin.notes.push(Note::in_definition(location, body.overload.name()));
                let mut made = Attribute::new(&attribute.path, arguments);
                if made.arguments.is_empty() && attribute.text.ends_with(')') {
                    made.text += "()";
                }
                self.attribute(made, origin, context)
            }
            Item::If(condition, then, otherwise) => {
                let condition = self.expression(condition, body)?;
                let truth = decide(&condition, &mut inner);
                if truth != Some(false) {
                    self.item(then, body, &inner)?;
                }
                let Some(otherwise) = otherwise.as_ref().filter(|_| truth != Some(true)) else { return Ok(()) };
                if truth.is_none() {
                    inner.conditions.pop();
                    inner.conditions.push(format!("!({condition})"));
                }
                self.item(otherwise, body, &inner)
            }
            Item::On(target, item) => {
                if context.target.is_some() {
                    let message = format!("the definition of '{}' has an 'on' inside another", body.overload.name());
                    return Err(vec![body.origin.error(message)]);
                }
                let argument = self.expression(&spell_arguments(&target.arguments), body)?;
                inner.target = Some(match target.path.as_str() {
                    "loop" => Target::Loop,
                    "function" => Target::Function,
                    "caller" => Target::Caller,
                    "object" => Target::Object(argument),
                    "parameter" => Target::Parameter(argument),
                    _ => {
                        self.side_effects += 1;
                        Target::SideEffect(self.side_effects)
                    }
                });
                self.item(item, body, &inner)
            }
            Item::Default(item) => self.item(item, body, &Context { is_default: true, ..inner }),
            Item::Group(items) => items.iter().try_for_each(|item| self.item(item, body, context)),
            Item::Each(item) => {
                let packs = packs_in(item, &body.overload.parameters);
                let elements = body.substitution.elements(&packs).ok_or_else(|| {
                    let (name, packs) = (body.overload.name(), packs.join("' and '"));
                    vec![body.origin.error(format!("'{packs}' of '{name}' must have as many values"))]
                })?;
                inner.is_opaque = true;
                elements.iter().try_for_each(|substitution| self.item(item, Body { substitution, ..body }, &inner))
            }
        }
    }

    fn choose(&self, attribute: &Attribute, origin: &Origin, subject: Subject) -> Outcome<(&'d Overload, Binding)> {
        let all: Vec<_> = self.definitions.overloads(&attribute.path, self.usage.token).collect();
        let fit = |overload: &Overload| overload.fit(subject, self.usage.is_on_pointee);
        let (mut viable, mut failed) = (Vec::new(), Vec::new());
        for &overload in all.iter().filter(|overload| fit(overload).is_some()) {
            match bind(overload, &attribute.arguments, MAX_TEXT.saturating_sub(self.text)) {
                Ok(binding) => viable.push((overload, binding)),
                Err(misfits) => failed.push((overload, misfits)),
            }
        }
        let best = viable.into_iter().max_by_key(|(overload, binding)| {
            let parameters = &overload.parameters;
            let picked = parameters.iter().filter(|one| one.default.is_none() && !one.kind.spellings().is_empty());
            let has_pack = parameters.iter().any(|parameter| parameter.is_pack);
            (fit(overload), picked.count(), !has_pack, Reverse(binding.defaulted), parameters.len())
        });
        best.ok_or_else(|| explain(&all, failed, (attribute, origin), subject))
    }
}

/// The errors for a use that fits no definition: those of the one that it comes nearest to.
fn explain(
    all: &[&Overload],
    failed: Vec<(&Overload, Vec<Misfit>)>,
    (attribute, origin): (&Attribute, &Origin),
    subject: Subject,
) -> Vec<Diagnostic> {
    let name = all[0].name();
    let with_notes = |message: String, overloads: &[&Overload]| {
        let note = |error: Diagnostic, overload: &&Overload| {
            error.with_note(Some(&overload.location), format!("defined here as '{}'", overload.signature()))
        };
        overloads.iter().fold(origin.error(message), note)
    };
    let distance = |misfits: &[Misfit]| {
        let words =
            misfits.iter().filter(|misfit| matches!(misfit, Misfit::Word(_) | Misfit::OtherWord { .. })).count();
        (misfits == [Misfit::Count], words, misfits.len())
    };
    let Some((nearest, mut misfits)) = failed.into_iter().min_by_key(|(_, misfits)| distance(misfits)) else {
        let message = match subject {
            Subject::Other if all[0].is_inside => format!("'{name}' cannot stand outside a function"),
            Subject::Statement if all[0].is_inside => format!("'{name}' cannot stand in these braces"),
            _ if all[0].is_inside => format!("'{name}' cannot stand directly in a {}", subject.name()),
            _ => format!("'{name}' cannot stand on a {}", subject.name()),
        };
        return vec![with_notes(message, all)];
    };
    // What seems to be missing is most likely the option that is misspelt.
    if misfits.iter().any(|misfit| matches!(misfit, Misfit::Unknown(_))) {
        misfits.retain(
            |misfit| !matches!(misfit, Misfit::Word(why) | Misfit::Other(why) if why.contains(" needs a value for ")),
        );
    }
    let error = |misfit: Misfit| match misfit {
        Misfit::Count if matches!(nearest.form, Form::Function | Form::Builtin) => {
            with_notes(format!("no definition of '{name}' has the parameters of this declaration"), all)
        }
        Misfit::Count => {
            let given = count(attribute.arguments.len(), "argument");
            with_notes(format!("no definition of '{name}' on a {} takes {given}", subject.name()), all)
        }
        Misfit::OtherWord { parameter, given } => {
            let namesakes = all.iter().flat_map(|overload| &overload.parameters).filter(|one| one.name == parameter);
            let words: IndexSet<_> = namesakes.flat_map(|one| one.kind.words()).collect();
            let what = format!("'{parameter}' of '{name}'");
            with_notes(not_among(&what, given.trim_matches('"'), words.iter().copied()), &[nearest])
        }
        Misfit::Unknown(option) => with_notes(unknown_option(&option, nearest, all), &[nearest]),
        Misfit::Word(message) | Misfit::Other(message) => with_notes(message, &[nearest]),
    };
    misfits.into_iter().map(error).collect()
}

fn unknown_option(option: &str, nearest: &Overload, all: &[&Overload]) -> String {
    let parameters = all.iter().flat_map(|overload| &overload.parameters);
    let keys =
        parameters.clone().filter(|one| !one.is_positional || one.kind == Kind::Flag).map(|one| one.name.as_str());
    let mut known = keys.chain(parameters.flat_map(|parameter| parameter.kind.words()));
    match known.clone().any(|word| word.eq_ignore_ascii_case(option)) {
        true => format!("'{}' cannot have '{option}' here, or with these other options", nearest.name()),
        false => format!("'{}' has no option '{option}'{}", nearest.name(), similar(option, &mut known)),
    }
}
