//! Finds where a fact would pay, by trying it.
//!
//! | File | Job |
//! |---|---|
//! | [`facts`] | The facts that are tried, and what each promises |
//! | [`gains`] | What a trial has unlocked, by the optimiser's remarks |
//! | [`calls`] | Which functions can bear on a loop |
//! | [`candidates`] | The copy of the source with all facts in it |
//! | [`nominate`] | Finds the places at which a fact could stand |
//! | [`search`] | Narrows the candidates down to those that a gain needs |
//! | [`report`] | The findings |
//!
//! All candidates go into a copy of the source, in memory, which is compiled once. A *trial* lowers that IR with some of
//! them and optimises it. So what is reported is what the directive itself does, by the code that will lower it.

mod calls;
mod candidates;
mod facts;
mod gains;
mod nominate;
mod report;
mod search;

pub use report::Advice;

use crate::clang::Result;
use crate::diagnostic::clang_output;
use crate::diagnostic::render::Level;
use crate::driver::{Request, Unit};
use crate::extension::Extension;
use crate::ir::{Context, Module, Slot, Value};
use crate::lower::Report;
use crate::remarks::{Optimiser, Remark};
use calls::Calls;
use candidates::Candidates;
use gains::Run;
use indexmap::IndexSet;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use nominate::Nominator;
use search::{Probe, Set};
use std::collections::HashMap;

/// How often the copy is compiled again without the candidates that clang or umlaut refuses.
const MAX_COMPILES: usize = 6;

/// The error has the messages of a unit that does not compile.
pub fn advise(
    optimiser: &Optimiser,
    extensions: &mut [Box<dyn Extension>],
) -> Result<std::result::Result<Advice, String>> {
    let arguments = optimiser.arguments(&["-g", "-gdwarf-5", "-fstandalone-debug", "-w"]);
    let mut unit = Unit::read(Request::new(&optimiser.compiler, &arguments, extensions), &[])?;
    let front = unit.lower()?;
    let Some(described) = &front.bitcode else { return Ok(Err(front.messages())) };
    let mut candidates =
        with_module(described, |module| Nominator::new(module, &unit.user_files()).nominate(&Calls::new(module)))?;
    drop(unit);

    let arguments = optimiser.arguments(&["-w", "-ferror-limit=0", "-fdiagnostics-format=clang"]);
    for _ in 0..MAX_COMPILES {
        if candidates.all.is_empty() {
            return Ok(Ok(Advice::new(Vec::new(), 0)));
        }
        let request =
            Request { texts: candidates.write(), ..Request::new(&optimiser.compiler, &arguments, extensions) };
        let mut unit = Unit::read(request, &[])?;
        let front = unit.compile()?;
        let messages = front.messages();
        let errors =
            clang_output::messages(&messages).into_iter().filter(|message| message.level == Some(Level::Error));
        let refused = errors
            .filter_map(|message| message.location)
            .chain(unit.diagnostics().iter().map(|one| one.location.clone()));
        let has_dropped = candidates.drop_near(refused.collect());
        match &front.bitcode {
            _ if has_dropped => {}
            Some(bitcode) => {
                let style = ProgressStyle::with_template("trial {pos}").expect("the template is right");
                let progress = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
                return Trials { optimiser, unit: &mut unit, bitcode, candidates: &candidates, progress }.run().map(Ok);
            }
            None => break,
        }
    }
    Err(format!("'{}' does not compile with the facts that were to be tried", optimiser.file.display()).into())
}

fn with_module<T>(bitcode: &[u8], work: impl FnOnce(&Module) -> T) -> Result<T> {
    Ok(work(&Module::parse(&Context::create(), bitcode)?))
}

/// The module, in which the optimiser is to pass over all functions but some.
fn only_for(module: &Module, symbols: &IndexSet<String>) -> Vec<u8> {
    // The lowering names a copy after its original.
    let is_wanted = |function: &Value| symbols.contains(function.name().split(".inlined").next().unwrap_or_default());
    for function in module.functions().into_iter().filter(|one| !one.is_declaration() && !is_wanted(one)) {
        for keyword in ["alwaysinline", "optsize", "minsize", "optdebug"] {
            function.remove_attribute(Slot::Function, keyword);
        }
        for keyword in ["optnone", "noinline"] {
            function.add_attribute(Slot::Function, module.keyword(keyword, 0));
        }
    }
    module.bitcode()
}

/// For each candidate, the symbols of the functions that it lands in.
type Homes = HashMap<usize, Vec<String>>;

struct Trials<'t, 'r> {
    optimiser: &'t Optimiser,
    unit: &'t mut Unit<'r>,
    /// It has the carriers of all candidates.
    bitcode: &'t [u8],
    candidates: &'t Candidates,
    /// It shows only on a terminal.
    progress: ProgressBar,
}

impl Trials<'_, '_> {
    fn lower(&mut self, chosen: &Set) -> Result<(Option<Vec<u8>>, Report)> {
        let candidates = self.candidates;
        let is_left_out = |place: &_| candidates.at(place).is_some_and(|index| !chosen.contains(&index));
        self.unit.lower_without(self.bitcode, is_left_out).map(|lowered| (lowered.bitcode, lowered.report))
    }

    /// A trial that fails has no remarks, and so gains nothing.
    fn remarks(&self, lowered: Option<&[u8]>) -> Result<Vec<Remark>> {
        self.progress.inc(1);
        lowered.map_or(Ok(Vec::new()), |lowered| Ok(self.optimiser.run(lowered, &[])?.remarks))
    }

    /// The candidates that draw no message, and the module with all of them.
    fn sound(&mut self) -> Result<(Homes, Option<Vec<u8>>)> {
        let mut chosen: Set = (0..self.candidates.all.len()).collect();
        loop {
            let (bitcode, report) = self.lower(&chosen)?;
            let count = chosen.len();
            for diagnostic in &report.diagnostics {
                let notes = diagnostic.notes.iter().filter_map(|note| note.location.as_ref());
                let places = std::iter::once(&diagnostic.location).chain(notes);
                places
                    .filter_map(|place| self.candidates.at(place))
                    .take(1)
                    .for_each(|index| _ = chosen.remove(&index));
            }
            if chosen.len() == count {
                let mut homes: HashMap<_, Vec<_>> = chosen.into_iter().map(|index| (index, Vec::new())).collect();
                for landing in report.landings {
                    let own = self.candidates.at(&landing.origin.location).and_then(|index| homes.get_mut(&index));
                    own.into_iter().for_each(|own| own.push(landing.symbol.clone()));
                }
                return Ok((homes, bitcode));
            }
        }
    }

    fn run(mut self) -> Result<Advice> {
        let (Some(plain), _) = self.lower(&Set::new())? else { return Ok(Advice::new(Vec::new(), 0)) };
        let before = Run::new(self.remarks(Some(&plain))?);
        let (homes, with_all) = self.sound()?;
        let after = Run::new(self.remarks(with_all.as_deref())?);
        let calls = with_module(&plain, Calls::new)?;
        let gains = before.gains(&after, |position| calls.sources_of(position));
        let pool = |gain: &gains::Gain| {
            let around = calls.around(&gain.function, &gain.position);
            let bears = |index: &usize| {
                let mut symbols = homes[index].iter().chain(&self.candidates.all[*index].symbols);
                symbols.any(|symbol| around.contains(symbol))
            };
            let mut pool: Vec<_> = homes.keys().copied().filter(bears).collect();
            pool.sort();
            Probe::new(pool)
        };
        let mut probes: Vec<_> = gains.iter().map(pool).collect();
        let mut messages = vec![String::new(); gains.len()];
        let mut trial = |chosen: &Set, tested: &[usize], is_whole: bool| {
            let mut lowered = self.lower(chosen)?.0;
            if let Some(whole) = lowered.take_if(|_| !is_whole) {
                let symbols = calls.below(&Vec::from_iter(tested.iter().map(|&index| gains[index].function.clone())));
                lowered = Some(with_module(&whole, |module| only_for(module, &symbols))?);
            }
            let run = Run::new(self.remarks(lowered.as_deref())?);
            let has_gained =
                |&index: &usize| before.gained(&run, &gains[index]).map(|said| messages[index] = said).is_some();
            Ok(tested.iter().map(has_gained).collect())
        };
        search::narrow(&mut probes, |chosen, tested| trial(chosen, tested, false))?;
        let open = probes.iter().filter(|probe| probe.is_open()).count();
        // What else is optimised bears on inlining, so each finding must hold in the whole unit too.
        probes.iter_mut().for_each(Probe::doubt);
        search::narrow(&mut probes, |chosen, tested| trial(chosen, tested, true))?;
        let found = gains.iter().zip(&probes).zip(messages).filter_map(|((gain, probe), message)| {
            let directives = probe.needed()?.iter().map(|&index| self.candidates.describe(index)).collect();
            let place = self.candidates.place_of_user(&calls, &gain.function, &gain.position)?;
            Some((directives, report::Unlocked::new(gain, place, before.obstacle(gain), message)))
        });
        Ok(Advice::new(found.collect(), open))
    }
}
