//! Carriers for statements and loops. Clang drops `annotate` on a statement, so marks go around it.
//!
//! | The user's | Becomes | Steps of constant evaluation |
//! |---|---|--:|
//! | `x = f();` | `BEGIN, x = f(); END;` | 1 |
//! | `f();` | `BEGIN; f(); END;` | 2 |
//! | `return f();` | `if (GUARD, 0) {} else return f();` | 2 |
//! | `while (c) …`, for the loop alone | `BEFORE; while (c) …` | 1, and none for an iteration |
//!
//! A statement that another controls gets braces too, for one step more. Arguments that are no literals take two more.

use super::Evidence;
use super::carriers::{Load, Writer, specifier};
use super::encoded::{Encoded, take};
use crate::carrier::{Guard, Payload, Point, Site};
use crate::catalog::Operation;
use crate::source::model::{Loop, LoopBody, Spot, Statement, Subject};
use crate::source::{Subjects, Suits};
use std::ops::Range;

/// `kept` are clang's own attributes from among the directives, and `touching` is where those can go.
pub fn carry(
    writer: &mut Writer,
    subjects: &Subjects,
    statement: &Statement,
    touching: Spot,
    kept: Vec<String>,
    mut directives: Vec<Encoded>,
) {
    force_tail_calls(writer, subjects, statement.tokens.clone(), &mut directives);
    // `likely` weighs the branch that leads to it, so it goes before the marks. The rest must touch the statement.
    let (hints, others): (Vec<_>, Vec<_>) =
        kept.into_iter().partition(|kept| matches!(kept.trim_matches('_'), "likely" | "unlikely"));
    let statement = &Statement { is_assignment: statement.is_assignment && others.is_empty(), ..statement.clone() };
    writer.plan.edits.insert(statement.opening, &specifier(&hints, false));
    carry_directives(writer, statement, directives);
    writer.plan.edits.insert(touching, &specifier(&others, false));
}

fn carry_directives(writer: &mut Writer, statement: &Statement, directives: Vec<Encoded>) {
    if let Some(what) = statement.refusal {
        return writer.refuse(&directives, &format!("cannot stand on {what}"));
    }
    writer.account(&directives, &Evidence::Code(statement.tokens.clone()));
    let is_for_loop =
        |encoded: &Encoded| encoded.operation.is_none_or(|operation| operation == Operation::LoopProperty);
    let (on_loop, on_region): (Vec<_>, Vec<_>) =
        directives.into_iter().partition(|encoded| statement.looping.is_some() && is_for_loop(encoded));
    match (&statement.looping, &statement.idle_loop) {
        (Some(Loop::ByBody(body)), _) => carry_in_body(writer, statement, body, &on_region, &on_loop),
        (Some(looping), _) if !on_loop.is_empty() => {
            let point = match *looping {
                Loop::For(missing_increment) => {
                    if let Some(end) = missing_increment.filter(|&end| writer.incremented.insert(end)) {
                        writer.plan.edits.insert(Spot::Before(end), "(void)0");
                    }
                    Point::BeforeFor
                }
                _ => Point::BeforeWhile,
            };
            let marks = loop_marks(writer, point, &on_loop);
            surround(writer, statement, &on_region, &marks);
        }
        // With a mark in its body, `while (true) {}` would be a loop that C++ lets the optimiser remove.
        (_, Some(idle)) => {
            if let Some((key, begin)) = begin_mark(writer, &on_region) {
                let end = writer.mark(Point::End(key), Load::default());
                let marks = writer.quiet(format!("{begin}, {end};"));
                surround(writer, idle, &[], &marks);
            }
        }
        _ => surround(writer, statement, &on_region, ""),
    }
}

fn carry_in_body(
    writer: &mut Writer,
    statement: &Statement,
    body: &LoopBody,
    on_region: &[Encoded],
    on_loop: &[Encoded],
) {
    match body.outside {
        Some(opening) => {
            surround(writer, &Statement { opening, is_controlled: true, ..statement.clone() }, on_region, "")
        }
        // The body may have marks of its own, and braces for those.
        None if body.is_openmp => {
            surround(writer, &Statement { is_assignment: false, ..body.statement.clone() }, on_region, "")
        }
        None => surround(writer, statement, on_region, ""),
    }
    if !on_loop.is_empty() {
        let marks = loop_marks(writer, Point::InLoop, on_loop);
        start_body(writer, body, &marks);
    }
}

/// Puts statements at the start of a loop's body.
pub fn start_body(writer: &mut Writer, body: &LoopBody, marks: &str) {
    match body.entry.filter(|_| body.outside.is_some() || !writer.dialect.declarations_first) {
        Some(entry) => writer.plan.edits.insert(entry, marks),
        None => surround(writer, &body.statement, &[], marks),
    }
}

fn loop_marks(writer: &mut Writer, point: Point, directives: &[Encoded]) -> String {
    let load = writer.load(directives, &Site::Marked);
    operand_marks(writer, directives) + &writer.mark_statement(point, load)
}

/// The statements that give the address of each `umlaut::operand` and `umlaut::object`.
pub fn operand_marks(writer: &mut Writer, directives: &[Encoded]) -> String {
    let mut marks = String::new();
    for (key, object) in
        directives.iter().filter(|encoded| !encoded.is_evaluated_apart).flat_map(|encoded| &encoded.objects)
    {
        let annotation = writer.annotation(key.clone(), Payload::Object(key.clone()), &[]);
        marks += &format!("{}; ", writer.address_of(&annotation, object));
    }
    marks
}

/// The key of a statement without jumps, and the mark at its start.
fn begin_mark(writer: &mut Writer, directives: &[Encoded]) -> Option<(String, String)> {
    let key = writer.id_for(directives.first()?);
    let load = writer.load(directives, &Site::Marked);
    Some((key.clone(), writer.mark(Point::Begin(key), load)))
}

/// Makes a statement the region of `directives`, and puts `marks` just before it.
pub fn surround(writer: &mut Writer, statement: &Statement, directives: &[Encoded], marks: &str) {
    if directives.is_empty() && marks.is_empty() {
        return;
    }
    let has_region = directives.iter().any(|encoded| !encoded.is(Operation::is_standalone));
    // Coverage would show a mark that follows a call of `abort` as code that never ran.
    let hides_end = writer.dialect.coverage && !statement.may_have_literal;
    // Before a statement that is entered only by its labels, clang emits a guard, but no other mark.
    let is_guarded = statement.has_labels || (has_region && (statement.has_jumps || hides_end));
    let (mut before, mut after) = (operand_marks(writer, directives), String::new());
    if is_guarded {
        let key = directives.first().map(|first| writer.id_for(first)).unwrap_or_default();
        statement.handlers.iter().filter(|_| has_region).for_each(|&entry| writer.enter_handler(entry, &key));
        statement.outer_deferred.iter().for_each(|&entry| writer.enter_handler(entry, ""));
        let load = writer.load(directives, &Site::Marked);
        before += &writer.guard(Guard { key, clean_ups: statement.clean_ups.clone() }, load, statement.has_labels);
        if !marks.is_empty() {
            before += " {";
            after += "}";
        }
    } else if let Some((key, begin)) = begin_mark(writer, directives) {
        before += &writer.quiet(begin + if statement.is_assignment && marks.is_empty() { "," } else { ";" });
        if statement.has_empty_body {
            before += " {";
            after += "} ";
        }
        after += &if has_region { writer.mark_statement(Point::End(key), Load::default()) } else { String::new() };
    }
    let (open, close) = if statement.is_controlled { (writer.quiet("{".into()), "}") } else { (String::new(), "") };
    writer.plan.edits.insert(statement.opening, format!("{open} {before} {marks}").trim());
    writer.plan.edits.close(statement.tokens.end - 1, format!("{after} {close}").trim());
}

/// Hands `llvm::call::tail::must` to clang's own attribute, which knows the clean-ups and checks the signatures.
/// Where those may differ, each `return` gets a guard, and the lowering does it.
pub fn force_tail_calls(writer: &mut Writer, subjects: &Subjects, region: Range<usize>, directives: &mut Vec<Encoded>) {
    let tails = take(directives, |operation| operation == Operation::MustTail);
    if tails.is_empty() {
        return;
    }
    let returns = subjects.returned_calls(region);
    if returns.is_empty() {
        writer.refuse(&tails, "needs a statement of the form 'return f(...);' in its region");
    }
    for keyword in returns {
        let is_free = writer.free_tails.iter().any(|body| body.contains(&keyword));
        match is_free.then(|| subjects.of(&(keyword..keyword), Suits::Either).ok()?.pop()).flatten() {
            Some(Subject::Statement(statement)) => surround(writer, &statement, &tails[..1], ""),
            _ => writer.plan.edits.replace(keyword..keyword + 1, "__attribute__((__musttail__)) return"),
        }
    }
}
