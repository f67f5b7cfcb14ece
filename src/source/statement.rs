//! The extent of statements and lambdas, and the jumps that cross them.

use super::Stream;
use crate::syntax::lexer::Kind;
use std::ops::Range;

impl Stream {
    fn skip_labels(&self, mut at: usize) -> usize {
        loop {
            at = self.skip_attributes(at);
            at = match self.word(at) {
                "case" => self.find(at, &[":"]) + 1,
                _ if self.is(at, Kind::Name) && self.word(at + 1) == ":" => at + 2,
                _ => return at,
            };
        }
    }

    /// The start of what `if`, `for`, `while`, `switch` or `do` controls.
    pub fn controlled(&self, keyword: usize) -> usize {
        let head = self.find(keyword, &["(", "{", ";"]);
        match self.word(head) {
            _ if self.word(keyword) == "do" => keyword + 1,
            "(" => self.after(head),
            _ => head.max(keyword + 1),
        }
    }

    /// The token after the statement that starts at `at`.
    pub fn statement_end(&self, mut at: usize) -> usize {
        let mut pending = Vec::new();
        'statement: loop {
            at = self.skip_labels(at);
            let mut end = match self.word(at) {
                keyword @ ("if" | "do" | "for" | "while" | "switch") => {
                    pending.push(keyword);
                    at = self.controlled(at);
                    continue;
                }
                "{" => self.after(at),
                "try" => self.skip_handlers(self.after(at + 1)),
                _ => self.past_semicolon(at),
            };
            while let Some(keyword) = pending.pop() {
                let next = (end..).find(|&next| !self.is(next, Kind::Pragma)).unwrap_or(end);
                match keyword {
                    "do" => end = self.past_semicolon(next),
                    "if" if self.word(next) == "else" => {
                        at = next + 1;
                        continue 'statement;
                    }
                    _ => {}
                }
            }
            return end.min(self.len());
        }
    }

    pub fn past_semicolon(&self, at: usize) -> usize {
        let end = self.find(at, &[";"]);
        end + usize::from(self.word(end) == ";")
    }

    pub fn skip_handlers(&self, mut at: usize) -> usize {
        while self.word(at) == "catch" {
            at = self.after(self.after(at + 1));
        }
        at
    }

    pub fn is_loop(&self, at: usize) -> bool {
        matches!(self.word(at), "for" | "while" | "do")
    }

    /// Whether control may leave a statement by a jump and never reach its end, where clang would then emit no mark.
    pub fn may_only_jump_out(&self, statement: Range<usize>) -> bool {
        let has = |words: &[&str]| statement.clone().any(|at| words.contains(&self.word(at)));
        let head = statement.start + 1;
        let has_condition = match self.word(statement.start) {
            "for" => self.word(self.find(head + 1, &[";"]) + 1) != ";",
            "while" => self.after(head) > head + 3 || (self.is(head + 1, Kind::Name) && self.word(head + 1) != "true"),
            _ => false,
        };
        let keeps_breaks = self.is_loop(statement.start) || self.word(statement.start) == "switch";
        let keeps_continues = self.is_loop(statement.start);
        !has_condition
            && (has(&["return", "co_return", "goto"])
                || (!keeps_breaks && has(&["break"]))
                || (!keeps_continues && has(&["continue"])))
    }

    /// A label inside a statement that is jumped to from outside it.
    pub fn entry_by_jump(&self, statement: Range<usize>) -> Option<usize> {
        let (mut at, mut in_switch_until) = (statement.start, 0);
        while at < statement.end {
            let labels = self.word(at + 1) == ":" && self.word_before(at) != "?";
            match self.word(at) {
                "(" => at = self.after(at) - 1,
                "switch" if at >= in_switch_until => in_switch_until = self.statement_end(at),
                "case" if at >= in_switch_until => return Some(at),
                "default" if labels && at >= in_switch_until => return Some(at),
                name if labels && self.is(at, Kind::Name) => {
                    let function = self.enclosing_function(at);
                    let jumps = |&place: &usize| {
                        let takes_address =
                            self.word_before(place) == "&&" && matches!(self.word(place - 2), "=" | "," | "{" | "(");
                        (self.word_before(place) == "goto" || takes_address) && !statement.contains(&place)
                    };
                    let places = self.occurrences(name);
                    let places = &places[places.partition_point(|&place| place < function.start)..];
                    if places.iter().take_while(|&&place| place < function.end).any(jumps) {
                        return Some(at);
                    }
                }
                _ => {}
            }
            at += 1;
        }
        None
    }

    /// The outermost block around a token.
    fn enclosing_function(&self, at: usize) -> Range<usize> {
        let braces = self.enclosing(at).filter(|&at| self.word(at) == "{");
        let open = braces.take_while(|&open| self.scope_of(open) == super::Scope::Block).last().unwrap_or(at);
        open + 1..self.after(open)
    }

    /// The body of the lambda whose `[` is at `open`, if it is one.
    pub fn lambda_body(&self, open: usize) -> Option<usize> {
        let keyword = matches!(
            self.word_before(open),
            "return" | "co_return" | "co_yield" | "co_await" | "throw" | "else" | "do"
        );
        let start = self.rewind_attributes(open);
        let subscripts = self.word_before(start) == "]" || (self.is(start.wrapping_sub(1), Kind::Name) && !keyword);
        if self.word(open) != "[" || self.is_specifier(open) || subscripts {
            return None;
        }
        let mut at = open;
        loop {
            at = self.find(self.after(at), &["{", ";", "=", ",", "<", "requires"]);
            match self.word(at) {
                "{" => return Some(at),
                "requires" if self.is_requires_expression(at) => at = self.find(at, &["{"]),
                "requires" => {}
                "<" => at = self.skip_angles(at)? - 1,
                _ => return None,
            }
        }
    }

    /// The body of the lambda in whose head `at` stands.
    pub fn lambda_around(&self, mut at: usize) -> Option<usize> {
        loop {
            let previous = self.before(self.rewind_attributes(at))?;
            at = match self.word(previous) {
                "[" => return self.lambda_body(previous),
                ">" => self.rewind_angles(previous)?,
                "(" | "::" | "->" | "&&" | "||" => previous,
                _ if self.is(previous, Kind::Name) => previous,
                _ => return None,
            };
        }
    }

    /// Whether the expression from here to the `;` is a call, rather than a cast or an operation on a call.
    fn is_call(&self, start: usize) -> bool {
        let (mut at, end) = (start, self.find(start, &[";"]));
        if self.word(at) == "(" && self.after(at) == end {
            return self.word(at + 1) != "(" && self.is_call(at + 1);
        }
        let is_cast =
            self.word(at).ends_with("_cast") && self.skip_angles(at + 1).is_some_and(|open| self.after(open) == end);
        let is_keyword =
            matches!(self.word(at), "sizeof" | "alignof" | "_Alignof" | "noexcept" | "new") || self.names_scalar(at);
        while self.after(at) < end {
            at = match self.word(at) {
                "<" if self.may_be_template(at - 1) => self.skip_angles(at).unwrap_or(end),
                "(" if at == start && self.is(self.after(at), Kind::Name) => return false,
                word if self.is(at, Kind::Name) || matches!(word, "(" | "[" | "{" | "." | "->" | "::") => {
                    self.after(at)
                }
                _ => return false,
            };
        }
        at > start && at < end && self.word(at) == "(" && !is_cast && !is_keyword
    }

    /// The `return` of each `return f(…);` in a range, lambdas aside.
    pub fn returned_calls(&self, range: Range<usize>) -> Vec<usize> {
        let (mut found, mut at) = (Vec::new(), range.start);
        while at < range.end {
            found.extend((self.word(at) == "return" && self.is_call(at + 1)).then_some(at));
            at = self.lambda_body(at).map_or(at + 1, |body| self.after(body));
        }
        found
    }

    /// Whether OpenMP takes over the loop at `keyword`. Nothing may then stand before it, and it may move to another
    /// function.
    pub fn is_openmp_loop(&self, keyword: usize) -> bool {
        let mut at = keyword;
        for depth in 0.. {
            let start = self.rewind_attributes(at);
            let binds = |pragma: &str| match depth {
                0 => pragma.split_whitespace().nth(1) == Some("omp"),
                _ => ["collapse", "ordered", "tile", "interchange"].iter().any(|word| pragma.contains(word)),
            };
            if (start..at).any(|pragma| self.is(pragma, Kind::Pragma) && binds(self.word(pragma))) {
                return true;
            }
            let outer = self.before(if self.word_before(start) == "{" { start - 1 } else { start });
            match outer.filter(|&head| self.word(head) == "(" && self.word_before(head) == "for") {
                Some(head) => at = head - 1,
                None => break,
            }
        }
        false
    }
}
