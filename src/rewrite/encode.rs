//! Splits the arguments of a directive into what its tag can say and what clang must evaluate.

use super::carriers::{IS_INTEGER, Writer, if_class};
use super::encoded::{Encoded, Value, is_literal};
use crate::carrier::{Directive, Shape};
use crate::catalog::{Kind, Operation, Spec, Subject, find_word};
use crate::diagnostic::{Origin, nearest, suggestion};
use crate::syntax::lexer::Lexer;
use crate::syntax::literal::unquote;
use crate::syntax::{Argument, Attribute, parse_attribute, spell_arguments};

struct Encoder<'e, 'w> {
    writer: &'e mut Writer<'w>,
    origin: &'e Origin,
    values: Vec<Value>,
    objects: Vec<(String, String)>,
}

pub fn encode(
    writer: &mut Writer,
    attribute: &Attribute,
    spec: Option<&Spec>,
    origin: &Origin,
    subject: Subject,
) -> Result<Encoded, String> {
    if attribute.text.ends_with("...") {
        return Err("a directive cannot be expanded as a pack; put the '...' after an argument".into());
    }
    let (id, operation) = (writer.fresh_id(&origin.location), spec.map(|spec| spec.operation));
    let mut encoder = Encoder { writer, origin, values: Vec::new(), objects: Vec::new() };
    let mut arguments = Vec::new();
    for (index, argument) in attribute.arguments.iter().enumerate() {
        arguments.push(match (spec.and_then(|spec| spec.parameter(index)).map(|parameter| parameter.kind), argument) {
            (Some(Kind::Words(_)), Argument::Expression(text))
                if text.parse::<u32>().is_ok() && operation == Some(Operation::ModuleFlag) =>
            {
                Shape::Words(text.clone())
            }
            (Some(Kind::Words(words)), _) => {
                read_words(&spell_arguments(std::slice::from_ref(argument)), words, &attribute.path)?
            }
            // The LLVM reference writes a tuple in parentheses.
            (Some(Kind::Tuple), Argument::Expression(text)) if text.starts_with('(') => {
                let inner = parse_attribute(format!("tuple{text}").as_bytes()).map_err(|error| error.message)?;
                encoder.shape(&Argument::Tuple(inner.arguments))?
            }
            // A bundle takes the address of a string.
            (_, Argument::Expression(text))
                if index > 0 && operation == Some(Operation::Bundle) && text.starts_with('"') =>
            {
                encoder.values.push(Value::One(text.clone()));
                Shape::Value
            }
            _ => encoder.shape(argument)?,
        });
    }
    let Encoder { values, objects, .. } = encoder;
    if !objects.is_empty() && (spec.is_some() || !matches!(subject, Subject::Loop | Subject::Statement)) {
        return Err("'umlaut::operand' is for an extension's directive on a statement or a loop".into());
    }
    if let Some(spec) = spec.filter(|_| !arguments.contains(&Shape::Pack)) {
        spec.check_count(attribute.arguments.len())?;
    }
    let (path, text, origin) = (attribute.path.clone(), attribute.text.clone(), origin.clone());
    Ok(Encoded {
        directive: Directive { id, path, text, arguments, origin, from_type: None }.into(),
        operation,
        values,
        objects,
    })
}

impl Encoder<'_, '_> {
    /// A literal whose type and value are the same on every target and under every option.
    fn literal(&self, text: &str) -> Option<Shape> {
        let dialect = self.writer.dialect;
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'?');
        if let Some(inside) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            return inside.bytes().all(is_plain).then(|| Shape::Words(inside.into()));
        }
        match text.as_bytes() {
            b"true" | b"false" if dialect.language.cxx => {
                Some(Shape::Integer { bits: 1, value: (text == "true").into() })
            }
            b"0" | [b'1'..=b'9', ..] => {
                let value = text.parse::<i64>().ok().filter(|value| value >> (dialect.int_bits - 1) == 0)?;
                Some(Shape::Integer { bits: dialect.int_bits, value })
            }
            _ => None,
        }
    }

    fn shape(&mut self, argument: &Argument) -> Result<Shape, String> {
        let text = match argument {
            Argument::Tuple(elements) => {
                return elements.iter().map(|element| self.shape(element)).collect::<Result<_, _>>().map(Shape::Tuple);
            }
            Argument::Expression(text) => text,
        };
        if let Some(shape) = self.literal(text) {
            return Ok(shape);
        }
        let own = text.contains("umlaut").then(|| parse_attribute(text.as_bytes()).ok()).flatten();
        let (shape, value) = match own.as_ref().map(|own| (own.path.as_str(), own.arguments.as_slice())) {
            Some(("umlaut::distinct", [Argument::Expression(name)])) if !text.ends_with("...") => {
                (Shape::Distinct, Value::One(name.clone()))
            }
            Some(("umlaut::arg", [Argument::Expression(index)])) if !text.ends_with("...") => {
                (Shape::CallArgument, Value::One(index.clone()))
            }
            Some(("umlaut::operand", [Argument::Expression(operand)])) if !text.ends_with("...") => {
                let (key, operand) = (self.writer.fresh_id(&self.origin.location), format!("({operand})"));
                let test = IS_INTEGER.replace("CLASS", &format!("__builtin_classify_type({operand})"));
                self.objects.push((key.clone(), format!("__builtin_choose_expr({test}, \"\", {operand})")));
                (Shape::Operand(key), Value::One(if_class(&operand, IS_INTEGER)))
            }
            Some((path @ ("umlaut::distinct" | "umlaut::arg" | "umlaut::operand"), _)) => {
                return Err(format!("'{path}' takes one argument"));
            }
            _ if text.replace(' ', "").contains("umlaut::arg(") && !is_literal(text) => {
                return Err("'umlaut::arg' must be a whole argument; it cannot be part of an expression".into());
            }
            _ => match text.strip_suffix("...") {
                Some(pattern) => (Shape::Pack, Value::Pack(pattern.into())),
                None => (Shape::Value, Value::One(text.clone())),
            },
        };
        self.values.push(value);
        Ok(shape)
    }
}

/// Checks arguments such as `argmem: read` word by word. LLVM checks their grammar later.
fn read_words(text: &str, words: &[&str], path: &str) -> Result<Shape, String> {
    let unquoted = if text.starts_with('"') {
        String::from_utf8_lossy(&unquote(text.as_bytes())).into_owned()
    } else {
        text.into()
    };
    let spelled: Vec<_> = Lexer::new(unquoted.as_bytes()).map(|token| &unquoted[token.span()]).collect();
    let read = |&word: &&str| match find_word(words, word) {
        Some(known) => Ok(known),
        None if word == ":" => Ok(":"),
        None if word == "|" => Ok("|"),
        None => Err(format!(
            "'{path}' has no word '{word}', only {}{}",
            words.join(", "),
            suggestion(nearest(word, words.iter().copied(), 2))
        )),
    };
    Ok(Shape::Words(spelled.iter().map(read).collect::<Result<Vec<_>, _>>()?.join(" ").replace(" :", ":")))
}
