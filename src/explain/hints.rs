//! Whether a loop's hint was followed, by the optimiser's own remarks.

use crate::remarks::{Outcome, Remark};

/// What a hint asks for.
enum Wish {
    Vectors,
    Width(i128),
    ScalableVectors,
    Interleaving(i128),
    Unrolling,
    FullUnrolling,
    /// The pass by its name, and how often it is to unroll.
    Count(&'static str, i128),
    Pass(&'static str),
}

const VECTORISER: &str = "loop-vectorize";
const UNROLLER: &str = "loop-unroll";
const JAMMER: &str = "loop-unroll-and-jam";

impl Wish {
    /// `None` for a property that asks for no transformation. One without an operand has the value 1.
    fn of(key: &str, value: i128) -> Option<Self> {
        Some(match (key.strip_prefix("llvm.loop.")?, value) {
            ("vectorize.enable", 1..) => Self::Vectors,
            ("vectorize.width", 2..) => Self::Width(value),
            ("vectorize.scalable.enable", 1..) => Self::ScalableVectors,
            ("interleave.count", 2..) => Self::Interleaving(value),
            ("unroll.enable", _) => Self::Unrolling,
            ("unroll.full", _) => Self::FullUnrolling,
            ("unroll.count", 2..) => Self::Count(UNROLLER, value),
            ("unroll_and_jam.enable", _) => Self::Pass(JAMMER),
            ("unroll_and_jam.count", 2..) => Self::Count(JAMMER, value),
            ("distribute.enable", 1..) => Self::Pass("loop-distribute"),
            _ => return None,
        })
    }

    /// The pass that it speaks to, and how LLVM's warning names a request that is left over.
    fn pass(&self) -> (&'static str, &'static [&'static str]) {
        match *self {
            Self::Pass(JAMMER) | Self::Count(JAMMER, _) => (JAMMER, &["FailedRequestedUnrollAndJamming"]),
            Self::Unrolling | Self::FullUnrolling | Self::Count(..) => (UNROLLER, &["FailedRequestedUnrolling"]),
            Self::Pass(name) => (name, &["FailedRequestedDistribution"]),
            _ => (VECTORISER, &["FailedRequestedVectorization", "FailedRequestedInterleaving"]),
        }
    }

    /// For a remark of its pass that says what was done.
    fn is_granted_by(&self, remark: &Remark) -> bool {
        let width = remark.value("VectorizationFactor");
        let is = |text: Option<&str>, number: i128| {
            text.and_then(|text| text.rsplit(' ').next()?.parse().ok()) == Some(number)
        };
        match *self {
            Self::Vectors => width.is_some(),
            Self::Width(lanes) => is(width, lanes),
            Self::ScalableVectors => width.is_some_and(|width| width.contains("vscale")),
            Self::Interleaving(count) => is(remark.value("InterleaveCount"), count),
            Self::FullUnrolling => remark.name == "FullyUnrolled",
            Self::Count(_, count) => remark.name == "FullyUnrolled" || is(remark.value("UnrollCount"), count),
            Self::Unrolling | Self::Pass(_) => true,
        }
    }
}

pub struct Verdict {
    pub has_failed: bool,
    /// What LLVM has said. The most telling comes first.
    pub remarks: Vec<String>,
}

/// `remarks` are those about one loop, in all its copies. `None` if they do not tell.
pub fn judge(key: &str, value: i128, remarks: &[&Remark]) -> Option<Verdict> {
    let wish = Wish::of(key, value)?;
    let (pass, warnings) = wish.pass();
    let is_own =
        |remark: &&Remark| remark.pass == pass && remark.name != "Peeled" || warnings.contains(&remark.name.as_str());
    let (done, mut refusals): (Vec<_>, Vec<_>) =
        remarks.iter().copied().filter(is_own).partition(|remark| remark.outcome == Outcome::Passed);
    let (granted, other): (Vec<_>, Vec<_>) = done.into_iter().partition(|remark| wish.is_granted_by(remark));
    let is_left_over = refusals.iter().any(|remark| remark.pass != pass);
    // The unroller runs twice, and may refuse the first time.
    let is_final = pass == VECTORISER || granted.is_empty();
    let is_refused = refusals.iter().any(|remark| remark.outcome == Outcome::Missed);
    let has_failed = is_left_over || is_final && (is_refused || !other.is_empty());
    refusals.sort_by_key(|remark| remark.outcome != Outcome::Analysis);
    let shown = if has_failed { [refusals, other].concat() } else { granted };
    let mut remarks = Vec::new();
    for message in shown.into_iter().map(Remark::message) {
        if !remarks.contains(&message) {
            remarks.push(message);
        }
    }
    (!remarks.is_empty()).then_some(Verdict { has_failed, remarks })
}
