//! Each stage alone, on the small modules beside this file. A module names its tags by number, and a test says what
//! each stands for.

use super::apply::{Edits, apply};
use super::finish::{Records, clean, write};
use super::ledger::Ledger;
use super::read::read;
use super::resolve::{Request, Resolved, resolve};
use super::task::IrSubject;
use super::{Options, Report};
use crate::carrier::{Directive, Payload, Point, Region, Site, Table, Tag};
use crate::catalog::Flag;
use crate::diagnostic::{Location, Origin};
use crate::ir::sweep::Sweep;
use crate::ir::{Context, Module, Opcode, Value};
use std::collections::HashSet;
use std::rc::Rc;

const NUW: &str = "llvm::instruction::flag::nuw";
const STATEMENT: &str = include_str!("statement.ll");
const PARAMETER: &str = include_str!("parameter.ll");

fn directive(path: &str, site: Site) -> Payload {
    let origin = Origin { location: Location { file: "a.cpp".into(), line: 1, column: 1 }, notes: Vec::new() };
    let (id, path, text) = (path.into(), path.into(), path.into());
    Payload::Directive(
        Rc::new(Directive {
            id,
            path,
            text,
            arguments: Vec::new(),
            origin,
            from_type: None,
            clause: Default::default(),
        }),
        site,
    )
}

/// The two marks of a statement that has one directive.
fn statement(path: &str) -> Vec<Payload> {
    let carried = vec![Rc::new(Tag { id: "carried".into(), payload: directive(path, Site::Marked) })];
    vec![
        Payload::Mark { point: Point::Begin("key".into()), carried, expected: Vec::new() },
        Payload::Mark { point: Point::End("key".into()), carried: Vec::new(), expected: Vec::new() },
    ]
}

fn parameter() -> Vec<Payload> {
    vec![directive("llvm::parameter::attribute::nonnull", Site::Parameter { reference: false })]
}

/// A module, and what goes with it from stage to stage.
struct Bench<'m, 'c> {
    module: &'m Module<'c>,
    options: Options,
    ledger: Ledger<'c>,
    sweep: Sweep<'c>,
}

impl<'m, 'c> Bench<'m, 'c> {
    fn resolve(&mut self) -> Resolved<'m, 'c> {
        let marks = read(self.module, &self.options.tags).unwrap();
        let request =
            Request { cxx: false, tags: &self.options.tags, skipped: &HashSet::new(), extensions: &[], compiler: None };
        resolve(self.module, marks, &request, &mut self.ledger, &mut self.sweep).unwrap()
    }

    fn apply(&mut self) -> (Resolved<'m, 'c>, Edits<'c>) {
        let resolved = self.resolve();
        let tasks = resolved.tasks.clone();
        let edits = apply(&resolved.analysis, tasks, &self.options, &mut [], &mut self.ledger, &mut self.sweep);
        (resolved, edits)
    }

    fn named(&self, name: &str) -> Value<'c> {
        self.module.instructions().find(|one| one.name() == name).unwrap()
    }

    fn report(self) -> Report {
        self.ledger.close(self.module).0
    }
}

fn on(text: &str, payloads: Vec<Payload>, test: impl FnOnce(Bench)) {
    let mut tags = Table::default();
    for (index, payload) in payloads.into_iter().enumerate() {
        tags.add(Tag { id: index.to_string(), payload });
    }
    let context = Context::create();
    let module = Module::parse(&context, text.as_bytes()).unwrap();
    let options = Options { tags: Rc::new(tags), ..Options::default() };
    test(Bench { module: &module, options, ledger: Ledger::new(true), sweep: Sweep::new(&module) });
}

/// The names of the arithmetic in the region of the only task.
fn arithmetic(resolved: &Resolved) -> Vec<String> {
    let [task] = &resolved.tasks[..] else { panic!("{} tasks", resolved.tasks.len()) };
    let region = resolved.analysis.region(&task.subject);
    region.into_iter().filter(|one| one.takes(Flag::NoUnsignedWrap)).map(Value::name).collect()
}

#[test]
fn read_gives_what_a_mark_carries_and_then_the_mark() {
    on(STATEMENT, statement(NUW), |bench| {
        let marks = read(bench.module, &bench.options.tags).unwrap();
        let ids: Vec<_> = marks.all.iter().map(|mark| mark.tag.id.as_str()).collect();
        assert_eq!(ids, ["carried", "0", "1"]);
    });
}

#[test]
fn read_passes_over_the_annotations_of_others() {
    on(PARAMETER, parameter(), |bench| {
        let marks = read(bench.module, &bench.options.tags).unwrap();
        assert_eq!(marks.all.iter().map(|mark| mark.object.name()).collect::<Vec<_>>(), ["p.addr"]);
    });
}

#[test]
fn read_refuses_a_tag_of_a_later_release() {
    on(&PARAMETER.replace("tag#0", "tag9{"), parameter(), |bench| {
        assert!(read(bench.module, &bench.options.tags).is_err_and(|why| why.contains("another release")));
    });
}

#[test]
fn resolve_ends_a_statement_at_its_mark() {
    on(STATEMENT, statement(NUW), |mut bench| assert_eq!(arithmetic(&bench.resolve()), ["dec", "idx.neg"]));
}

#[test]
fn resolve_reads_a_statement_of_version_1() {
    let region = Region { key: "key".into(), guarded: false, has_handlers: false };
    let tags = vec![directive(NUW, Site::Statement(region)), Payload::End("key".into())];
    on(include_str!("version-1.ll"), tags, |mut bench| assert_eq!(arithmetic(&bench.resolve()), ["mul"]));
}

#[test]
fn resolve_counts_the_parameters_that_the_abi_adds() {
    on(PARAMETER, parameter(), |mut bench| {
        assert!(matches!(bench.resolve().tasks[0].subject, IrSubject::Parameter { index: Ok(3), .. }));
    });
}

#[test]
fn apply_leaves_a_flag_off_what_clang_made_up() {
    on(STATEMENT, statement("llvm::instruction::flag::nsw"), |mut bench| {
        bench.apply();
        let flags = ["dec", "idx.neg", "add"].map(|name| bench.named(name).has(Flag::NoSignedWrap));
        assert_eq!(flags, [true, false, false]);
        let report = bench.report();
        assert!(report.diagnostics.is_empty());
        assert!(matches!(&report.omissions[..], [only] if only.reason.contains("made this code up")));
    });
}

#[test]
fn apply_replaces_no_instruction() {
    on(STATEMENT, statement(NUW), |mut bench| {
        let before: Vec<_> = bench.module.instructions().collect();
        let (_, edits) = bench.apply();
        assert!(bench.module.instructions().eq(before));
        assert!(edits.decrements.into_iter().eq([bench.named("dec")]));
    });
}

#[test]
fn apply_sets_apart_only_what_no_copy_reaches_while_the_pointer_lives() {
    let site = Site::Variable { initialised: false, end: None, reference: false };
    on(include_str!("restrict.ll"), vec![directive("umlaut::pointee::restrict", site)], |mut bench| {
        bench.apply();
        let stores = |kind: &str| -> Vec<_> {
            let all = bench.module.instructions().filter(|one| one.is(Opcode::LLVMStore));
            all.filter(|store| store.metadata(kind).is_some()).map(|store| store.operand(0).integer(true)).collect()
        };
        assert_eq!((stores("alias.scope"), stores("noalias")), (vec![Some(1)], vec![Some(2)]));
    });
}

#[test]
fn finish_makes_the_edits_and_leaves_no_carrier() {
    on(STATEMENT, statement(NUW), |mut bench| {
        bench.options.discard_names = true;
        let (Resolved { analysis, marks, .. }, edits) = bench.apply();
        let records = Records::new(bench.module);
        let edits = clean(analysis, &marks, edits, &bench.options, &mut bench.ledger, bench.sweep, records).unwrap();
        let bitcode = write(bench.module, edits, &bench.options).unwrap();
        let text = Module::parse(&Context::create(), &bitcode).unwrap().text();
        assert!(text.contains("%3 = sub nuw i64 %1, 1\n  %4 = sub i64 0, %3"), "{text}");
        assert!(!text.contains("umlaut") && !text.contains("llvm.assume"), "{text}");
    });
}
