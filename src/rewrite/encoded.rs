//! A directive that is ready to be put in a carrier.

use crate::carrier::Directive;
use crate::catalog::Operation;
use crate::syntax::lexer::{self, Lexer};
use std::rc::Rc;

/// An expression for clang to evaluate.
#[derive(Clone)]
pub enum Value {
    One(String),
    Pack(String),
}

/// A directive that has passed its checks.
#[derive(Clone)]
pub struct Encoded {
    pub directive: Rc<Directive>,
    /// `None` for an extension's, and for one that `on` sends elsewhere.
    pub operation: Option<Operation>,
    pub values: Vec<Value>,
    /// The run-time operands, each with its key.
    pub objects: Vec<(String, String)>,
    /// Whether an annotation elsewhere brings it, so that the marks of its subject only expect it.
    pub is_evaluated_apart: bool,
}

/// Whether an expression names nothing.
pub fn is_literal(text: &str) -> bool {
    Lexer::new(text.as_bytes())
        .all(|token| token.kind != lexer::Kind::Name || matches!(&text[token.span()], "true" | "false"))
}

impl Encoded {
    /// Whether its arguments name nothing, and so mean the same anywhere.
    pub fn is_literal(&self) -> bool {
        self.values.iter().all(|value| matches!(value, Value::One(text) if is_literal(text)))
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.values.iter().any(|(Value::One(text) | Value::Pack(text))| lexer::mentions(text, name))
    }

    pub fn is(&self, test: impl Fn(Operation) -> bool) -> bool {
        self.operation.is_some_and(test)
    }

    pub fn checks_call(&self) -> bool {
        self.operation == Some(Operation::Check) && self.directive.names_call()
    }

    pub fn is_from_type(&self) -> bool {
        self.directive.from_type.is_some()
    }

    /// Whether it acts on the accesses of an object, and so must know whether that is a reference.
    pub fn follows_references(&self) -> bool {
        use Operation::*;
        matches!(self.operation, None | Some(Metadata(_) | PointeeMetadata(_) | Restrict))
    }

    /// The last name of its path.
    pub fn last_name(&self) -> &str {
        crate::catalog::last_name(&self.directive.path)
    }
}

/// Removes and gives the directives whose operations pass a test.
pub fn take(directives: &mut Vec<Encoded>, test: impl Fn(Operation) -> bool) -> Vec<Encoded> {
    directives.extract_if(.., |encoded| encoded.is(&test)).collect()
}
