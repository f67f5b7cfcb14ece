//! Makes the model of a statement from its extent: how control can enter and leave it, and where marks can go.

use super::flow::FlowTokens;
use super::model::{Block, Local, Loop, LoopBody, Spot, Statement};
use super::occurrences::within;
use super::{Stream, Subjects};
use crate::syntax::lexer::Kind;
use std::ops::Range;

impl Stream {
    /// The words of a pragma after `#pragma`.
    pub(super) fn pragma_words(&self, at: usize) -> Vec<&str> {
        let text = if self.is(at, Kind::Pragma) { self.word(at) } else { "" };
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty())
            .skip(1)
            .collect()
    }

    /// The same, or the words of `[[omp::directive(…)]]` from its `omp` on.
    fn directive_words(&self, at: usize) -> Vec<&str> {
        match self.parent(at).filter(|_| self.word(at) == "omp") {
            Some(open) => (at..self.after(open)).map(|at| self.word(at)).collect(),
            None => self.pragma_words(at),
        }
    }

    /// Whether the braces around a token are those of an OpenMP construct that has this word.
    fn is_in_construct(&self, token: usize, word: &str) -> bool {
        let has_word = |at: usize| matches!(&self.directive_words(at)[..], ["omp", rest @ ..] if rest.contains(&word));
        self.parent(token).is_some_and(|open| (self.rewind_attributes(open)..open).any(has_word))
    }

    /// The first of the labels before a statement.
    pub(super) fn first_label(&self, start: usize) -> Option<usize> {
        let mut first = self.rewind_attributes(start);
        while self.word_before(first) == ":" {
            first = self.rewind_attributes(self.label_before(first - 1)?);
        }
        Some(first)
    }

    /// Whether a `break` or a `continue` in a statement may name a label of the statement, which must then touch it.
    fn is_named_loop(&self, tokens: &Range<usize>) -> bool {
        let names = |at: usize| matches!(self.word(at), "break" | "continue") && self.word(at + 1) != ";";
        self.word_before(self.rewind_attributes(tokens.start)) == ":"
            && matches!(self.word(tokens.start), "for" | "while" | "do" | "switch")
            && tokens.clone().any(names)
    }

    /// Whether nothing may stand between a pragma and the statement after it.
    pub(super) fn must_touch(&self, pragma: usize) -> bool {
        match self.pragma_words(pragma)[..] {
            ["clang", "loop", ..]
            | ["omp", "atomic" | "dispatch" | "sections", ..]
            | ["omp", "parallel", "sections", ..]
            | ["acc", "atomic", ..] => true,
            [first, ..] if first.contains("unroll") => true,
            ["GCC", second, ..] => second.contains("unroll"),
            _ => false,
        }
    }

    /// The OpenMP pragma that takes over the `for` at a token, alone or with the loops around it.
    fn openmp_pragma(&self, keyword: usize) -> Option<usize> {
        const LOOPS: [&str; 11] = [
            "for",
            "simd",
            "loop",
            "taskloop",
            "distribute",
            "tile",
            "unroll",
            "reverse",
            "interchange",
            "stripe",
            "fuse",
        ];
        const NESTS: [&str; 6] = ["collapse", "ordered", "tile", "interchange", "stripe", "fuse"];
        let mut at = keyword;
        loop {
            let start = self.rewind_attributes(at);
            let wanted: &[&str] = if at == keyword { &LOOPS } else { &NESTS };
            let binds = |&pragma: &usize| match &self.directive_words(pragma)[..] {
                ["omp" | "acc", rest @ ..] => rest.iter().any(|word| wanted.contains(word)),
                _ => false,
            };
            if let Some(found) = (start..at).find(binds) {
                return Some(if self.is(found, Kind::Pragma) { found } else { start });
            }
            let head = self.before(if self.word_before(start) == "{" { start - 1 } else { start })?;
            at = Some(head).filter(|&head| self.word(head) == "(" && self.word_before(head) == "for")? - 1;
        }
    }

    pub(super) fn block(&self, open: usize) -> Block {
        let mut last = open;
        while self.word(last + 1) == "__label__" {
            last = self.find(last + 1, &[";"]);
        }
        let must_lead = |&at: &usize| {
            matches!(
                self.pragma_words(at)[..],
                ["STDC" | "float_control" | "fp_contract", ..] | ["clang", "fp", ..] | ["OPENCL", "FP_CONTRACT", ..]
            )
        };
        let pragma = (last + 1..self.skip_pragmas(last + 1)).rfind(must_lead);
        let is_lone_throw = self.word(open + 1) == "throw" && self.find(open + 1, &[";"]) + 2 == self.after(open);
        Block {
            is_empty: self.word(open + 1) == "}",
            is_lone_throw,
            tokens: open..self.after(open),
            entry: pragma.map_or(Spot::After(last), |pragma| Spot::Before(pragma + 1)),
        }
    }

    fn is_empty_statement(&self, start: usize) -> bool {
        self.word(start) == ";" || (self.word(start) == "{" && self.word(start + 1) == "}")
    }

    /// Whether a statement, with its labels, is one of a block's own.
    fn is_in_block(&self, start: usize) -> bool {
        let Some(first) = self.first_label(start) else { return false };
        let controls = |at: usize| match self.pragma_words(at)[..] {
            ["omp", "scan" | "barrier" | "flush" | "taskwait" | "taskyield", ..] => false,
            ["omp" | "acc", ..] | ["clang", "__debug", ..] => !self.must_touch(at),
            _ => false,
        };
        let is_first_section = self.word_before(first) == "{" && self.is_in_construct(first, "sections");
        matches!(self.word_before(first), ";" | "{" | "}") && !(first..start).any(controls) && !is_first_section
    }
}

impl Subjects<'_> {
    /// The statement that starts at a token, after its attributes.
    pub(super) fn statement_at(&self, start: usize) -> Option<Statement> {
        let end = self.tokens.statement_end(start).or_else(|| {
            let tree = self.tree(start, "the end of a statement is not plain to see")?;
            Some(tree.statement_at(start)?.end)
        });
        Some(self.describe_statement(start..end?))
    }

    pub(super) fn describe_statement(&self, tokens: Range<usize>) -> Statement {
        let (stream, start) = (self.stream, tokens.start);
        let flow = self.flow.get_or_init(|| FlowTokens::new(stream, self.first_of_interest()));
        let has = |list: &[usize]| !within(list, &tokens).is_empty();
        let keyword = stream.word(start);
        let is_loop = matches!(keyword, "for" | "while" | "do");
        // A `case` belongs to the nearest `switch`, so only those before the first one can be another's.
        let first_switch = || within(stream.occurrences("switch"), &tokens).first().copied();
        let label = stream.first_label(start).filter(|_| stream.is_named_loop(&tokens));
        let has_labels = label.is_some()
            || has(&flow.labels)
            || (has(&flow.cases) && (keyword != "switch" || first_switch() != Some(start)));
        let leaves =
            has(&flow.jumps) || (!is_loop && (has(&flow.continues) || (keyword != "switch" && has(&flow.breaks))));
        let entries =
            |list: &[usize], tokens| within(list, tokens).iter().map(|&open| stream.block(open).entry).collect();
        let (handlers, deferred): (Vec<_>, Vec<_>) =
            (entries(&flow.handlers, &tokens), entries(&flow.deferred, &tokens));
        let function = stream.enclosing(start).last().filter(|_| leaves && !flow.deferred.is_empty());
        let before = function.unwrap_or(start)..start;

        let first = stream.rewind_attributes(start);
        let pragmas = || (first..start).filter(|&at| stream.is(at, Kind::Pragma));
        let after_pragmas = pragmas().next_back().map_or(first, |pragma| pragma + 1);
        let mut opening = label.or_else(|| pragmas().find(|&at| stream.must_touch(at))).unwrap_or(after_pragmas);
        // In C, GNU attributes that follow a label are the label's.
        if !stream.language().cxx && stream.word_before(opening) == ":" && stream.is_identifier(opening.wrapping_sub(2))
        {
            while stream.word(opening) == "__attribute__" && opening < start && !self.is_hidden(opening) {
                opening = stream.after(opening + 1);
            }
        }
        let opening = Spot::Before(opening);
        let is_jump = matches!(keyword, "return" | "co_return" | "goto" | "break" | "continue");
        let is_operand = !matches!(keyword, "{" | "if" | "switch" | "try" | "@") && !is_loop && !is_jump;
        let is_expression = is_operand && !leaves;
        let gives_value = is_operand
            && stream.is_in_block(start)
            && stream.word(tokens.end) == "}"
            && stream.parent(start).is_some_and(|open| stream.word_before(open) == "(");
        let refusal = if gives_value {
            Some("the last statement of '({ ... })', which gives its value; initialise a variable with it")
        } else if keyword == "__asm" && stream.word(tokens.end - 2) != ")" {
            Some("Microsoft's '__asm', which takes in the rest of its line; put braces around it")
        } else {
            stream.is_in_construct(start, "atomic").then_some("one part of an atomic construct; put it on the braces")
        };
        let assigns = |at: usize| matches!(stream.word(at), "=" | "+=" | "-=" | "*=" | "/=" | "|=" | "&=" | "^=");
        let is_own = |at: usize| stream.is_specifier(at) && self.is_hidden(at);
        let is_plain = stream.is_identifier(start) || matches!(keyword, "*" | "(" | "this");
        Statement {
            opening,
            is_controlled: !stream.is_in_block(start),
            has_jumps: leaves || has_labels || !handlers.is_empty(),
            has_labels,
            is_assignment: is_expression
                && is_plain
                && !super::keywords::is_reserved(keyword)
                && stream.siblings(first).take_while(|&at| at < start).all(is_own)
                && (stream.siblings(start).take_while(|&at| at < tokens.end).any(assigns)
                    || matches!(stream.word(tokens.end - 2), "++" | "--")),
            may_have_literal: is_expression
                && !stream.language().cxx
                && tokens.clone().any(|at| stream.word(at) == "{"),
            has_empty_body: is_loop && keyword != "do" && stream.controlled(start) == Some(tokens.end - 1),
            refusal,
            handlers: [handlers, deferred].concat(),
            outer_deferred: entries(&flow.deferred, &before),
            clean_ups: flow.clean_ups.iter().filter(|_| leaves).cloned().collect(),
            idle_loop: self.idle_loop(first, &tokens).map(Box::new),
            looping: is_loop.then(|| self.describe_loop(&tokens)),
            tokens,
        }
    }

    /// `first` is the first token of a statement with its attributes.
    fn idle_loop(&self, first: usize, tokens: &Range<usize>) -> Option<Statement> {
        let stream = self.stream;
        let head = stream.before(first).filter(|_| stream.language().cxx && stream.is_empty_statement(tokens.start))?;
        match (stream.word(head), stream.word_before(head)) {
            ("do", _) => self.statement_at(head),
            ("(", "while") => self.statement_at(head - 1),
            ("(", "for") if stream.word(first - 2) == ";" => self.statement_at(head - 1),
            _ => None,
        }
    }

    fn describe_loop(&self, tokens: &Range<usize>) -> Loop {
        let (stream, keyword) = (self.stream, tokens.start);
        let body = stream.controlled(keyword).filter(|_| stream.is_named_loop(tokens));
        if let Some(statement) = body.and_then(|body| self.statement_at(stream.skip_attributes(body))) {
            return Loop::ByBody(Box::new(LoopBody { statement, entry: None, is_openmp: false, outside: None }));
        }
        let Some(body) = stream.controlled(keyword).filter(|&body| stream.word(keyword) == "for" && body < tokens.end)
        else {
            return Loop::While;
        };
        let pragma = stream.openmp_pragma(keyword);
        // A statement expression in the first clause may hold a loop, which would come first.
        let has_statements = (keyword..body).any(|at| stream.word(at) == "(" && stream.word(at + 1) == "{");
        if pragma.is_none() && !has_statements {
            // An empty body always branches back. With an increment, C++ would let the optimiser remove `for (;;);`.
            let lacks_increment =
                stream.word(body - 2) == ";" && !stream.is_empty_statement(stream.skip_attributes(body));
            return Loop::For(lacks_increment.then_some(body - 1));
        }
        let start = stream.skip_attributes(body);
        let has_scan = (body..tokens.end).any(|at| matches!(stream.pragma_words(at)[..], ["omp", "scan", ..]));
        Loop::ByBody(Box::new(LoopBody {
            statement: self.describe_statement(start..tokens.end),
            entry: (stream.word(start) == "{").then(|| stream.block(start).entry),
            is_openmp: pragma.is_some(),
            outside: pragma.filter(|_| has_scan).map(Spot::Before),
        }))
    }

    /// For the local whose declaration starts at a token.
    pub(super) fn describe_local(&self, start: usize) -> Local {
        let stream = self.stream;
        let Some(open) = stream.parent(start) else { return Local::Elsewhere };
        let head = |open: usize| {
            let keyword = open - 1 - usize::from(matches!(stream.word_before(open), "constexpr" | "co_await"));
            self.statement_at(keyword).map_or(Local::Elsewhere, |statement| Local::Head(statement.into()))
        };
        if stream.word(open) == "(" {
            return match stream.word_before(open) {
                "catch" if stream.word(stream.after(open)) == "{" => {
                    Local::Handler(stream.block(stream.after(open)).entry)
                }
                // A mark there would come between the loop and the mark that finds it.
                "while" => Local::Elsewhere,
                _ if stream.is_control_head(open) => head(open),
                _ => Local::Elsewhere,
            };
        }
        let flow = self.flow.get_or_init(|| FlowTokens::new(stream, self.first_of_interest()));
        match stream.before(open).filter(|&head| stream.word(head) == "(" && stream.word_before(head) == "switch") {
            Some(switch) if within(&flow.cases, &(open..start)).is_empty() => head(switch),
            _ if stream.is_in_block(start) => Local::Statement,
            _ => Local::Elsewhere,
        }
    }
}
