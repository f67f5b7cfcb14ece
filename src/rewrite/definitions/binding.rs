//! Pairs the arguments of a use with the parameters of a definition.

use super::options;
use super::overload::{Form, Overload};
use super::parameter::{Given, Kind, Misfit, Parameter, Typed};
use super::substitution::{Bound, Substitution};
use crate::syntax::lexer;
use crate::syntax::{Argument, Attribute, parse_arguments, spell_arguments};

pub struct Binding {
    pub substitution: Substitution,
    /// The directives that test the types of the arguments.
    pub checks: Vec<Attribute>,
    /// How many parameters have their defaults.
    pub defaulted: usize,
}

/// `budget` is how much text the defaults may expand to.
pub fn bind(overload: &Overload, arguments: &[Argument], mut budget: usize) -> Result<Binding, Vec<Misfit>> {
    let (parameters, owner) = (&overload.parameters, overload.name());
    let (given, mut misfits) = match overload.form {
        Form::Pragma => options::read(parameters, &spell_arguments(arguments), &owner),
        // One that names no parameter is for each overload of the function.
        Form::Function | Form::Builtin if parameters.is_empty() => Default::default(),
        _ => (by_position(parameters, arguments, &owner).map_err(|misfit| vec![misfit])?, Vec::new()),
    };
    let mut binding = Binding { substitution: Substitution::default(), checks: Vec::new(), defaulted: 0 };
    for (parameter, given) in parameters.iter().zip(given) {
        let is_needed = given.is_empty() && (!parameter.is_pack || overload.form == Form::Pragma);
        let misfit = |message| match parameter.kind {
            Kind::Words(_) | Kind::List if parameter.default.is_none() => Misfit::Word(message),
            _ => Misfit::Other(message),
        };
        let mut typed: Vec<Typed> = Vec::new();
        match &parameter.default {
            Some(default) if given.is_empty() => {
                binding.defaulted += 1;
                let defaults =
                    binding.substitution.list(std::slice::from_ref(default), &mut budget).unwrap_or_default();
                let is_empty_pack = parameter.is_pack && *default == Argument::Tuple(Vec::new());
                typed.extend(defaults.iter().filter(|_| !is_empty_pack).map(|one| parameter.take_default(one)));
            }
            None if is_needed && overload.form != Form::Pragma => return Err(vec![Misfit::Count]),
            None if is_needed => misfits.push(misfit(missing(parameter, &owner))),
            _ => {}
        }
        for argument in &given {
            match parameter.take(argument, &owner) {
                Ok(one) => typed.push(one),
                Err(_) if parameter.default.is_none() && matches!(parameter.kind, Kind::Words(_)) => {
                    misfits.push(Misfit::OtherWord { parameter: parameter.name.clone(), given: argument.spell() })
                }
                Err(message) => misfits.push(misfit(message)),
            }
        }
        binding.checks.extend(typed.iter_mut().filter_map(|one| one.check.take()));
        let (values, written) = typed.into_iter().map(|one| (one.value, one.written)).unzip();
        binding.substitution.0.push(Bound {
            name: parameter.name.clone(),
            is_pack: parameter.is_pack,
            values,
            written,
        });
    }
    if misfits.is_empty() { Ok(binding) } else { Err(misfits) }
}

fn missing(parameter: &Parameter, owner: &str) -> String {
    let words: Vec<_> = parameter.kind.words().collect();
    let choice = if words.len() > 1 { format!(", which is one of {}", words.join(", ")) } else { String::new() };
    format!("'{owner}' needs a value for '{}'{choice}", parameter.name)
}

/// The parameter that an argument such as `depth = 4` or `rewind` names, and its value.
fn named(parameters: &[Parameter], argument: &Argument) -> Option<(usize, Argument)> {
    let Argument::Expression(text) = argument else { return None };
    let tokens: Vec<_> = lexer::Lexer::new(text.as_bytes()).take(2).collect();
    let index = parameters
        .iter()
        .position(|one| !one.is_pack && tokens.first().is_some_and(|key| text[key.span()] == one.name))?;
    match tokens.get(1) {
        None if parameters[index].kind == Kind::Flag => Some((index, Argument::Expression("1".into()))),
        Some(equals) if &text[equals.span()] == "=" => {
            Some((index, parse_arguments(&text[equals.end as usize..]).ok()?.pop()?))
        }
        _ => None,
    }
}

fn by_position(parameters: &[Parameter], arguments: &[Argument], owner: &str) -> Result<Given, Misfit> {
    let (mut given, mut unnamed) = (vec![Vec::new(); parameters.len()], Vec::new());
    for argument in arguments {
        match named(parameters, argument) {
            Some((index, _)) if !given[index].is_empty() => {
                return Err(Misfit::Other(format!("'{owner}' has '{}' twice", parameters[index].name)));
            }
            Some((index, value)) => given[index].push(value),
            None => unnamed.push(argument.clone()),
        }
    }
    let mut unnamed = unnamed.into_iter();
    for (parameter, own) in parameters.iter().zip(&mut given).take_while(|(parameter, _)| !parameter.is_pack) {
        if own.is_empty() && parameter.kind != Kind::Flag {
            own.extend(unnamed.next());
            if own.iter().any(|argument| argument.pattern().is_some()) {
                let message = format!("a pack cannot be expanded into the parameter '{}' of '{owner}'", parameter.name);
                return Err(if parameter.kind == Kind::List { Misfit::Word(message) } else { Misfit::Other(message) });
            }
        }
    }
    let rest: Vec<_> = unnamed.collect();
    let packs: Vec<_> = parameters.iter().zip(&mut given).filter(|(one, _)| one.is_pack).map(|pair| pair.1).collect();
    let parts = packs.len();
    if parts == 0 && !rest.is_empty() {
        return Err(Misfit::Count);
    }
    // Only the lowering knows how many elements a pack of C++ has.
    let is_counted = parts < 2 || rest.iter().all(|argument| argument.pattern().is_none());
    if is_counted && rest.len() % parts.max(1) != 0 {
        return Err(Misfit::Other(format!("'{owner}' needs {parts} lists of the same length")));
    }
    for (part, own) in packs.into_iter().enumerate() {
        *own = match is_counted {
            true => rest[rest.len() / parts * part..][..rest.len() / parts].into(),
            false => {
                vec![Argument::Expression(format!("umlaut::part({part}, {parts}, {})...", spell_arguments(&rest)))]
            }
        };
    }
    Ok(given)
}
