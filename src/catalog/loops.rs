//! Loop properties.

use super::parameter::*;
use super::{Operation, Spec};

const SWITCH: &[Parameter] = &[optional("on", Kind::Bool)];
const NUMBER: &[Parameter] = &[one("count", COUNT)];
const FOLLOWUP: &[Parameter] = &[many("property", Kind::Tuple)];

#[rustfmt::skip]
const ROWS: &[(&str, &[Parameter], &str)] = &[
    ("llvm.loop.align", &[one("bytes", Kind::PowerOfTwo { bits: 32, max: 4096 })], "Aligns the loop's code."),
    ("llvm.loop.disable_nonforced", &[], "No transformation that is not asked for."),
    ("llvm.loop.distribute.enable", SWITCH, "Splits the loop so that parts can be vectorised."),
    ("llvm.loop.distribute.followup_all", FOLLOWUP, "Properties of every part, such as `{\"llvm.loop.unroll.count\", 2}`."),
    ("llvm.loop.distribute.followup_coincident", FOLLOWUP, "Properties of the parts without cyclic dependences."),
    ("llvm.loop.distribute.followup_fallback", FOLLOWUP, "Properties of the loop that runs when the checks fail."),
    ("llvm.loop.distribute.followup_sequential", FOLLOWUP, "Properties of the part with cyclic dependences."),
    ("llvm.loop.estimated_trip_count", &[one("count", UNSIGNED)], "How often it usually runs."),
    ("llvm.loop.interleave.count", NUMBER, "Interleaves this many iterations."),
    ("llvm.loop.isdistributed", SWITCH, "Counts as distributed already."),
    ("llvm.loop.isvectorized", SWITCH, "Counts as vectorised already."),
    ("llvm.licm.disable", &[], "Nothing is hoisted out of it."),
    ("llvm.loop.licm_versioning.disable", &[], "Not copied in order to hoist."),
    ("llvm.loop.mustprogress", &[], "Ends or has a visible effect."),
    ("llvm.loop.parallel_accesses", &[some("group", Kind::Group)], "Accesses in these groups carry no dependence."),
    ("llvm.loop.peeled.count", NUMBER, "Counts as peeled this often."),
    ("llvm.loop.pipeline.disable", SWITCH, "No software pipelining."),
    ("llvm.loop.pipeline.initiationinterval", NUMBER, "The software pipeliner's interval."),
    ("llvm.loop.unroll.count", NUMBER, "Unrolls this many times."),
    ("llvm.loop.unroll.disable", &[], "Not unrolled."),
    ("llvm.loop.unroll.enable", &[], "Unrolled, as far as LLVM sees fit."),
    ("llvm.loop.unroll.followup_all", FOLLOWUP, "Properties of both loops after unrolling."),
    ("llvm.loop.unroll.followup_remainder", FOLLOWUP, "Properties of the remainder."),
    ("llvm.loop.unroll.followup_unrolled", FOLLOWUP, "Properties of the unrolled loop."),
    ("llvm.loop.unroll.full", &[], "Unrolled fully."),
    ("llvm.loop.unroll.runtime.disable", &[], "Not unrolled if the trip count is unknown."),
    ("llvm.loop.unroll_and_jam.count", NUMBER, "Unrolls and jams this many times."),
    ("llvm.loop.unroll_and_jam.disable", &[], "Not unrolled and jammed."),
    ("llvm.loop.unroll_and_jam.enable", &[], "Unrolled and jammed."),
    ("llvm.loop.unroll_and_jam.followup_all", FOLLOWUP, "Properties of every resulting loop."),
    ("llvm.loop.unroll_and_jam.followup_inner", FOLLOWUP, "Properties of the jammed inner loop."),
    ("llvm.loop.unroll_and_jam.followup_outer", FOLLOWUP, "Properties of the unrolled outer loop."),
    ("llvm.loop.unroll_and_jam.followup_remainder_inner", FOLLOWUP, "Properties of the remainder's inner loop."),
    ("llvm.loop.unroll_and_jam.followup_remainder_outer", FOLLOWUP, "Properties of the remainder's outer loop."),
    ("llvm.loop.unswitch.injection.disable", &[], "Not unswitched on injected conditions."),
    ("llvm.loop.unswitch.partial.disable", &[], "Not unswitched partially."),
    ("llvm.loop.vectorize.enable", SWITCH, "Vectorised."),
    ("llvm.loop.vectorize.followup_all", FOLLOWUP, "Properties of both loops after vectorising."),
    ("llvm.loop.vectorize.followup_epilogue", FOLLOWUP, "Properties of the scalar epilogue."),
    ("llvm.loop.vectorize.followup_vectorized", FOLLOWUP, "Properties of the vector loop."),
    ("llvm.loop.vectorize.predicate.enable", SWITCH, "Folds the tail into masked iterations."),
    ("llvm.loop.vectorize.scalable.enable", SWITCH, "Uses scalable vectors."),
    ("llvm.loop.vectorize.width", &[one("lanes", Kind::PowerOfTwo { bits: 32, max: 64 })], "The vector width. LLVM ignores any other value."),
    ("", NAMED, "A vendor's own property, by its full name."),
];

pub const RIVALS: &[(&str, &str)] = &[
    ("llvm.loop.unroll.disable", "llvm.loop.unroll.enable"),
    ("llvm.loop.unroll.disable", "llvm.loop.unroll.full"),
    ("llvm.loop.unroll.disable", "llvm.loop.unroll.count"),
    ("llvm.loop.unroll.full", "llvm.loop.unroll.count"),
    ("llvm.loop.unroll_and_jam.disable", "llvm.loop.unroll_and_jam.enable"),
    ("llvm.loop.unroll_and_jam.disable", "llvm.loop.unroll_and_jam.count"),
];

pub fn specs() -> Vec<Spec> {
    let spec = |&(name, parameters, doc): &(&'static str, _, _)| {
        let short = name.trim_start_matches("llvm.").trim_start_matches("loop.");
        Spec { name, ..Spec::new("llvm::metadata::loop", short, Operation::LoopProperty, parameters, doc) }
    };
    ROWS.iter().map(spec).collect()
}
