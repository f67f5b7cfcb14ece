//! Carriers for statements and loops. Clang drops `annotate` on a statement, so marks go around it or in its body.

use super::Rewriter;
use super::carriers::{Annotations, Encoded};
use crate::carrier::{Payload, Region, Site};
use crate::catalog::Operation;
use crate::syntax::lexer::Kind;
use std::ops::Range;

/// Where the text that opens a region goes.
#[derive(Clone, Copy)]
enum Opening {
    Before(usize),
    After(usize),
}

impl Rewriter<'_, '_> {
    pub(super) fn on_statement(
        &mut self,
        statement: Range<usize>,
        run: Range<usize>,
        kept: Vec<String>,
        mut directives: Vec<Encoded>,
    ) {
        let stream = self.stream;
        self.force_tail_calls(statement.clone(), &mut directives);
        // `likely` weighs the branch that leads to it, so it goes outside. The rest must touch the statement.
        let (hints, kept): (Vec<_>, Vec<_>) =
            kept.into_iter().partition(|kept| matches!(kept.trim_matches('_'), "likely" | "unlikely"));
        let list = |attributes: Vec<String>| {
            if attributes.is_empty() { String::new() } else { format!("[[{}]]", attributes.join(", ")) }
        };
        let with_region = directives.iter().find(|encoded| !encoded.is(Operation::is_standalone));
        if let Some((encoded, label)) =
            with_region.and_then(|encoded| Some((encoded, stream.entry_by_jump(statement.clone())?)))
        {
            let error = encoded.directive.origin.error("a jump enters the region of this directive from outside");
            let label = self.aligner.location(label);
            return self.plan.diagnostics.push(error.with_note(Some(&label), "the jump lands here"));
        }
        let is_loop = stream.is_loop(statement.start);
        let for_loop = |encoded: &Encoded| {
            is_loop && encoded.operation.is_none_or(|operation| operation == Operation::LoopProperty)
        };
        let (on_loop, on_region): (Vec<_>, Vec<_>) = directives.into_iter().partition(for_loop);
        let opening = self.opening(&statement, &run);
        self.open(opening, &list(hints));
        self.plan.edits.after(run.start, &list(kept));

        let key = self.id_at(statement.start);
        let body = stream.controlled(statement.start);
        if is_loop && stream.is_openmp_loop(statement.start) {
            let extent = body..stream.statement_end(body);
            let marks = self.loop_marks(&on_loop, &key);
            self.enclose(Opening::After(body - 1), extent, &on_region, marks);
            return;
        }
        let before_loop = if on_loop.is_empty() {
            Annotations::default()
        } else {
            self.signal(statement.start, Payload::BeforeLoop(key.clone()))
        };
        let objects = self.object_marks(&on_loop);
        self.enclose(opening, statement, &on_region, objects + &self.mark(&before_loop));
        if !on_loop.is_empty() {
            let annotations = self.carry(&on_loop, &Site::Loop(key));
            let mark = self.mark(&annotations);
            if stream.word(body) == "{" && self.dialect.cxx {
                self.enter(body, &mark);
            } else {
                self.enclose(Opening::After(body - 1), body..stream.statement_end(body), &[], mark);
            }
        }
    }

    fn loop_marks(&mut self, directives: &[Encoded], key: &str) -> String {
        let annotations = self.carry(directives, &Site::Loop(key.into()));
        self.object_marks(directives) + &self.mark(&annotations)
    }

    fn object_marks(&mut self, directives: &[Encoded]) -> String {
        let objects = directives.iter().flat_map(|encoded| &encoded.objects);
        objects
            .map(|(key, object)| {
                self.address_mark(&self.annotation(key.clone(), Payload::Object(key.clone()), &[]), object)
            })
            .collect()
    }

    /// Goes above the pragmas that must touch the statement, and below the others.
    fn opening(&self, statement: &Range<usize>, run: &Range<usize>) -> Opening {
        let stream = self.stream;
        let pragmas: Vec<_> =
            (stream.rewind_attributes(run.start)..statement.start).filter(|&at| stream.is(at, Kind::Pragma)).collect();
        let touches = |&at: &usize| ["unroll", "loop", "atomic"].iter().any(|word| stream.word(at).contains(word));
        match (pragmas.iter().copied().find(touches), pragmas.last()) {
            (Some(pragma), _) if pragma < run.start => Opening::After(pragma - 1),
            (None, Some(&pragma)) => Opening::Before(pragma + 1),
            _ => Opening::Before(
                stream
                    .rewind_attributes(run.start)
                    .max(pragmas.iter().rfind(|&&at| at < run.start).map_or(0, |at| at + 1)),
            ),
        }
    }

    fn open(&mut self, opening: Opening, text: &str) {
        match opening {
            Opening::Before(token) => self.plan.edits.before(token, text),
            Opening::After(token) => self.plan.edits.after(token, text),
        }
    }

    /// Puts a statement in braces, after `marks` and between the marks of a region for `directives`.
    fn enclose(&mut self, opening: Opening, statement: Range<usize>, directives: &[Encoded], marks: String) {
        let stream = self.stream;
        if statement.is_empty() || (directives.is_empty() && marks.is_empty()) {
            return;
        }
        let (mut open, mut close) = (String::new(), String::new());
        if !directives.is_empty() {
            let key = self.id_at(statement.start);
            let guarded = stream.may_only_jump_out(statement.clone());
            let has_handlers = statement.clone().any(|at| stream.word(at) == "catch");
            let annotations =
                self.carry(directives, &Site::Statement(Region { key: key.clone(), guarded, has_handlers }));
            open = self.object_marks(directives) + &self.mark(&annotations);
            if guarded {
                // The empty `then` leads to the statement's end, which shows where that is even if control never gets there.
                // Clang cannot evaluate the condition, and so keeps the `if`. Constant evaluation must go around it.
                let around = if self.dialect.cxx { "__builtin_is_constant_evaluated() ? (void)0 :" } else { "" };
                open += &self.quiet(format!("if ((void)({around} __extension__({{ ; }})), 0) {{}} else {{"));
                close = "}".into();
            } else {
                let end = self.signal(statement.start, Payload::End(key));
                close = self.mark(&end);
            }
        }
        self.open(opening, &format!("{} {open} {marks}", self.quiet("{".into())));
        self.plan.edits.close(statement.end - 1, &format!("{close} }}"));
    }

    /// Puts marks at the start of a block, but after the pragmas and local labels that must come first in it.
    pub(super) fn enter(&mut self, open: usize, marks: &str) {
        let stream = self.stream;
        let mut open = open;
        while stream.word(open + 1) == "__label__" {
            open = stream.find(open + 1, &[";"]);
        }
        let must_lead = |at: usize| {
            ["STDC", "clang fp", "float_control", "fp_contract", "FP_CONTRACT"]
                .iter()
                .any(|word| stream.word(at).contains(word))
        };
        match (open + 1..).take_while(|&at| stream.is(at, Kind::Pragma)).filter(|&at| must_lead(at)).last() {
            Some(pragma) => self.plan.edits.before(pragma + 1, marks),
            None => self.plan.edits.after(open, marks),
        }
    }

    /// Hands `llvm::call::tail::must` to clang's own attribute, which knows the clean-ups and checks the signatures.
    pub(super) fn force_tail_calls(&mut self, region: Range<usize>, directives: &mut Vec<Encoded>) {
        let tails: Vec<_> =
            directives.extract_if(.., |encoded| encoded.is(|operation| operation == Operation::MustTail)).collect();
        if tails.is_empty() {
            return;
        }
        let returns = self.stream.returned_calls(region);
        if returns.is_empty() {
            self.refuse(&tails, "needs a statement of the form 'return f(...);' in its region");
        }
        for keyword in returns {
            if self.plan.edits.get(keyword).is_none_or(|edit| edit.text.is_none()) {
                self.plan.edits.replace(keyword..keyword + 1, "__attribute__((__musttail__)) return");
            }
        }
    }
}
