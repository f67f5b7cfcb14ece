//! Declarations, as far as carriers need them: names, parameters and bodies.

use super::{Suits, TokenReader, Told};
use crate::source::keywords::{self, CLASS_KEYS, QUALIFIERS, SIMPLE_STATEMENTS, STORAGE, TYPE_OPERATORS};
use crate::source::skeleton::{Declaration, Declarator, Parameter, Place, Scope, Signature};
use crate::syntax::lexer::Kind;
use std::ops::Range;
use std::rc::Rc;

/// What stands before the declarators.
#[derive(Default)]
struct Specifiers {
    end: usize,
    is_typedef: bool,
    is_void: bool,
    /// Whether the type has a name, which may be that of a function type.
    is_named: bool,
}

impl TokenReader<'_> {
    pub(super) fn declaration(&self, place: Place, suits: Suits) -> Option<Rc<Declaration>> {
        let key = (place.start, suits);
        if let Some(known) = self.declarations.borrow().get(&key) {
            return known.clone();
        }
        let declaration = self.parse_declaration(place, suits).map(Rc::new);
        self.declarations.borrow_mut().insert(key, declaration.clone());
        declaration
    }

    /// The `template <…>` headers of the declaration at `start`.
    pub fn header(&self, start: usize) -> Option<Range<usize>> {
        let stream = self.stream;
        let first = stream.skip_linkage(start);
        let mut at = first;
        while stream.word(at) == "template" {
            at = stream.skip_angles(Some(at + 1).filter(|&open| stream.word(open) == "<")?)?;
            if stream.word(at) == "requires" {
                at = self.constraint_end(at)?;
            }
        }
        Some(first..at)
    }

    fn constraint_end(&self, mut at: usize) -> Option<usize> {
        let stream = self.stream;
        loop {
            at = match stream.word(at + 1) {
                "(" | "true" | "false" => stream.after(at + 1),
                word if keywords::is_reserved(word) && stream.word(at + 2) == "(" => return None,
                _ => stream.qualified_name(at + 1)?.end,
            };
            if !matches!(stream.word(at), "&&" | "||" | "and" | "or") {
                return Some(at);
            }
        }
    }

    fn parse_declaration(&self, place: Place, suits: Suits) -> Option<Declaration> {
        let stream = self.stream;
        let header = self.header(place.start)?;
        let first = stream.skip_attributes(header.end);
        if stream.word(first) == "using" {
            let is_alias = stream.is_identifier(first + 1) && stream.word(stream.skip_attributes(first + 2)) == "=";
            let declarators = vec![Declarator { name: first + 1, function: None }];
            return is_alias.then_some(Declaration { place, header, is_alias, declarators });
        }
        let specifiers = self.specifiers(first, Some(&place))?;
        let (mut at, mut declarators) = (specifiers.end, Vec::new());
        loop {
            let declarator;
            (declarator, at) = self.declarator(at, &specifiers, (&place, &header), suits)?;
            let is_last = declarator.function.as_ref().is_some_and(|function| function.body.is_some());
            declarators.push(declarator);
            if is_last || stream.word(at) != "," {
                return Some(Declaration { place, header, is_alias: specifiers.is_typedef, declarators });
            }
            at += 1;
        }
    }

    /// `place` is `None` for a parameter.
    fn specifiers(&self, mut at: usize, place: Option<&Place>) -> Option<Specifiers> {
        let stream = self.stream;
        let (mut found, mut has_type) = (Specifiers::default(), false);
        loop {
            at = stream.skip_attributes(at);
            let word = stream.word(at);
            if STORAGE.contains(&word) || QUALIFIERS.contains(&word) || word == "typename" {
                found.is_typedef |= word == "typedef";
                at = if word == "explicit" && stream.word(at + 1) == "(" { stream.after(at + 1) } else { at + 1 };
                continue;
            }
            at = if keywords::is_type(word) {
                // Only a concept can stand before a type. Another name there is a keyword that is not in our lists.
                if found.is_named && word != "auto" {
                    return None;
                }
                (found.is_void, found.is_named) = (word == "void", false);
                at + 1
            } else if TYPE_OPERATORS.contains(&word) && stream.word(at + 1) == "(" {
                found.is_named = true;
                Some(stream.after(at + 1)).filter(|&end| stream.word(end) != "::")?
            } else if CLASS_KEYS.contains(&word) {
                match self.class_head(at)? {
                    (_, Some(body)) => stream.after(body),
                    _ => stream.qualified_name(stream.skip_attributes(at + 1))?.end,
                }
            } else if has_type || place.is_some_and(|place| self.is_special_member(at, place)) {
                return Some(Specifiers { end: at, ..found });
            } else {
                found.is_named = true;
                stream.qualified_name(at)?.end
            };
            has_type = true;
        }
    }

    /// Whether the name of a constructor, a destructor or a conversion function starts at a token.
    fn is_special_member(&self, at: usize, place: &Place) -> bool {
        let stream = self.stream;
        let Some(name) = stream.qualified_name(at).filter(|_| stream.language().cxx) else { return false };
        let own = stream.bytes(name.last);
        let is_constructor = match &place.class {
            _ if stream.word(stream.skip_attributes(name.end)) != "(" => false,
            Some((_, class)) if name.last == at => {
                let mut head = self.header(class.start).into_iter().flat_map(|header| stream.siblings(header.end));
                let key = head.find(|&at| CLASS_KEYS.contains(&stream.word(at)));
                key.and_then(|key| self.class_head(key)?.0).is_some_and(|class| stream.bytes(class) == own)
            }
            _ => {
                let mut parts = (at..name.last).filter(|&part| stream.bytes(part) == own);
                parts.any(|part| part + 2 == name.last || stream.skip_angles(part + 1) == Some(name.last - 1))
            }
        };
        is_constructor || matches!(stream.word(name.last), "operator" | "~")
    }

    /// Steps over `*`, `&` and `(*` with their qualifiers. Also gives the outermost of those parentheses.
    fn pointer_operators(&self, mut at: usize) -> (usize, Option<usize>) {
        let stream = self.stream;
        let mut outer = None;
        loop {
            at = stream.skip_attributes(at);
            match stream.word(at) {
                "*" | "&" | "&&" | "..." => {}
                "(" if matches!(stream.word(at + 1), "*" | "&" | "&&") => outer = outer.or(Some(at)),
                word if QUALIFIERS.contains(&word) => {}
                _ => return (at, outer),
            }
            at += 1;
        }
    }

    /// The declarator at `start`, and the token after it.
    fn declarator(
        &self,
        start: usize,
        specifiers: &Specifiers,
        (place, header): (&Place, &Range<usize>),
        suits: Suits,
    ) -> Option<(Declarator, usize)> {
        let stream = self.stream;
        let (at, outer) = self.pointer_operators(start);
        let is_direct = at == stream.skip_attributes(start);
        let (name, end) = match stream.word(at) {
            "[" if stream.language().cxx => (at, stream.after(at)),
            _ => stream.qualified_name(at).map(|name| (name.last, name.end))?,
        };
        let next = stream.skip_attributes(end);
        let object = Declarator { name, function: None };
        if let Some(open) = outer {
            // A `(` after the name would make it a function that returns a pointer.
            return Some((object, self.object_end(stream.after(open)).filter(|_| stream.word(next) != "(")?));
        }
        let is_function = match stream.word(next) {
            _ if specifiers.is_typedef => false,
            "(" if !stream.language().cxx || place.scope == Scope::Class || (specifiers.is_void && is_direct) => true,
            "(" => {
                let told = match suits {
                    Suits::Told(told) => Some(told == Told::Function),
                    Suits::Either => None,
                    _ => (place.scope == Scope::Namespace).then_some(suits == Suits::Function),
                };
                self.holds_parameters(next, header).or(told)?
            }
            // `F name;` declares a function if `F` is a function type.
            ";" | ","
                if specifiers.is_named
                    && is_direct
                    && matches!(suits, Suits::Function | Suits::Told(Told::Function)) =>
            {
                return None;
            }
            _ => false,
        };
        if !is_function {
            return Some((object, self.object_end(next)?));
        }
        let mut at = self.function_tail(stream.after(next))?;
        at += usize::from(stream.word(at) == "try");
        if stream.word(at) == ":" {
            at = self.member_initialisers_end(at)?;
        }
        let body = Some(at).filter(|&at| stream.word(at) == "{");
        let end = if stream.word(at) == "=" { stream.find(at, &[";", ","]) } else { at };
        let function =
            Some(self.signature(next, body, header).filter(|_| matches!(stream.word(end), "{" | ";" | ","))?);
        Some((Declarator { name, function }, end))
    }

    /// Whether the parentheses after a declared name hold parameters rather than an initialiser.
    fn holds_parameters(&self, open: usize, header: &Range<usize>) -> Option<bool> {
        let stream = self.stream;
        let follows = stream.word(stream.skip_attributes(stream.after(open)));
        if matches!(stream.word(open + 1), ")" | "...") || !matches!(follows, ";" | "," | ")") {
            return Some(true);
        }
        let first = open + 1;
        let word = stream.word(first);
        let is_type_parameter = |at: usize| {
            stream.bytes(at) == stream.bytes(first) && matches!(stream.word_before(at), "class" | "typename")
        };
        let is_type = keywords::is_type(word) || header.clone().any(is_type_parameter);
        if stream.is_specifier(first)
            || QUALIFIERS.contains(&word)
            || CLASS_KEYS.contains(&word)
            || (is_type && !matches!(stream.word(first + 1), "(" | "{" | "::"))
            || (stream.is_identifier(first) && stream.is_identifier(first + 1))
        {
            return Some(true);
        }
        let is_value = SIMPLE_STATEMENTS.contains(&word) || !(stream.is(first, Kind::Name) || word == "::");
        is_value.then_some(false)
    }

    /// The `,`, `;` or closing bracket that ends a variable, a field or a parameter. `at` is just after its name.
    fn object_end(&self, mut at: usize) -> Option<usize> {
        let stream = self.stream;
        while matches!(stream.word(at), "[" | "(") || stream.skip_attributes(at) > at {
            at = stream.after(at).max(stream.skip_attributes(at));
        }
        if !matches!(stream.word(at), "=" | "{" | ":" | "," | ";" | ")") {
            return None;
        }
        let mut has_angle = false;
        loop {
            at = stream.find(at, &[",", ";", "<"]);
            match stream.word(at) {
                "<" => has_angle = true,
                // In `x = a < b, c > d` the comma ends the initialiser, unless `a` is a template.
                "," if has_angle && stream.word(stream.find(at, &[">", ";"])) == ">" => {
                    let is_argument = !stream.is(at + 1, Kind::Name) || stream.word(at + 2) == ">";
                    if !is_argument || matches!(stream.word(at + 1), "*" | "&" | "&&" | "(" | "[" | "::" | "...") {
                        return None;
                    }
                }
                _ => return Some(at),
            }
            at += 1;
        }
    }

    /// Steps over what may follow the parameters of a function or a lambda, up to its body or its end.
    pub(super) fn function_tail(&self, mut at: usize) -> Option<usize> {
        let stream = self.stream;
        loop {
            at = stream.skip_attributes(at);
            at = match stream.word(at) {
                "noexcept" | "throw" | "asm" | "__asm" | "__asm__" if stream.word(at + 1) == "(" => {
                    stream.after(at + 1)
                }
                "const" | "volatile" | "&" | "&&" | "noexcept" | "override" | "final" => at + 1,
                "mutable" | "constexpr" | "consteval" | "static" => at + 1,
                "->" => {
                    let (end, outer) = self.pointer_operators(self.specifiers(at + 1, None)?.end);
                    outer.is_none().then_some(end)?
                }
                "requires" => self.constraint_end(at)?,
                _ => return Some(at),
            };
        }
    }

    fn member_initialisers_end(&self, mut at: usize) -> Option<usize> {
        let stream = self.stream;
        while matches!(stream.word(at), ":" | ",") {
            let open = stream.qualified_name(at + 1)?.end;
            at = stream.after(Some(open).filter(|&open| matches!(stream.word(open), "(" | "{"))?);
            at += usize::from(stream.word(at) == "...");
        }
        Some(at)
    }

    /// A function whose parameters are in the parentheses at `open`. `(void)` and `...` are none. `header` is its
    /// `template <…>`.
    pub(super) fn signature(&self, open: usize, body: Option<usize>, header: &Range<usize>) -> Option<Signature> {
        let stream = self.stream;
        let (mut parameters, mut start) = (Vec::new(), open + 1);
        let is_last = |at: usize, word: &str| stream.word(at) == word && stream.word(at + 1) == ")";
        while stream.word(start) != ")" && !is_last(start, "...") && !is_last(stream.skip_attributes(start), "void") {
            let specifiers = self.specifiers(start, None)?;
            let (name, outer) = self.pointer_operators(specifiers.end);
            let is_named = stream.is_identifier(name);
            // `T...` is a pack or a variadic function by what `T` is, and `T (U)` a function or a name by what `U` is.
            let is_bare = name == specifiers.end && specifiers.is_named && !stream.language().cxx;
            let is_own_pack = |at: usize| {
                at + 2 == header.end
                    && stream.word_before(at) == "..."
                    && stream.bytes(at) == stream.bytes(specifiers.end - 1)
                    && stream.word_before(specifiers.end - 1) != "::"
            };
            let may_be_variadic = stream.word_before(name) == "..." && !header.clone().any(is_own_pack);
            if !is_named && (stream.word(name) == "(" || may_be_variadic || (is_bare && body.is_some())) {
                return None;
            }
            let end = self.object_end(outer.map_or(name + usize::from(is_named), |open| stream.after(open)))?;
            parameters.push(Parameter {
                start,
                name: if is_named { name } else { stream.rewind_attributes(name) },
                is_named,
            });
            match stream.word(end) {
                "," => start = end + 1,
                ")" => break,
                _ => return None,
            }
        }
        Some(Signature { parameters, body })
    }
}
