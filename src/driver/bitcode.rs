//! Makes a job stop at unoptimised IR, and reads that.

use super::again::Again;
use super::session::Session;
use crate::clang::Result;
use crate::clang::job::{BACK_END_OUTPUTS, Job, LINK_OPTIONS, LINKS_LATE};
use crate::ir::patch;
use std::path::Path;

/// Whether the module needs [`patch::correct_address_spaces`]. Intel's DPC++, which alone has `-fsycl-int-header`, is sound.
fn may_be_ill_typed(job: &Job) -> bool {
    let triple = job.value("-triple").unwrap_or_default().to_string_lossy();
    triple.starts_with("amdgcn")
        || job.language().starts_with("cl")
        || triple.starts_with("spir") && !job.has(&["-fsycl-int-*"])
}

/// Also gives the template arguments of a class that is only declared.
const ALL_TEMPLATE_ARGUMENTS: &str = "-debug-forward-template-params";

/// A job whose debug information describes each class in full.
pub fn with_source_types(job: Job) -> Job {
    let job = job.without(&["-debug-info-kind=*", "-gsimple-template-names=*"]);
    job.with(["-debug-info-kind=standalone", ALL_TEMPLATE_ARGUMENTS])
}

pub fn emitting(job: Job, file: &Path, keeps_names: bool) -> Job {
    let job = job.without(BACK_END_OUTPUTS).without(&["-fpass-plugin=*", "-fembed-bitcode=*", "-emit-llvm-uselists"]);
    // Clang acts on these after its optimiser, also when that is off.
    let job = if job.has(&[LINKS_LATE]) { job.without(LINK_OPTIONS) } else { job }.without(&["-funified-lto"]);
    // The process ends where its back end would start, so freeing memory is wasted.
    let job = job.without(&["-clear-ast-before-backend"]).with(["-disable-llvm-passes"]);
    // The lowering takes the names off again.
    let job = if keeps_names { job.without(&["-discard-value-names"]) } else { job };
    match may_be_ill_typed(&job) {
        true => job.with_action("-emit-llvm", file),
        false => job.with_action("-emit-llvm-bc", file).with(["-emit-llvm-uselists"]),
    }
}

/// What `job` wrote to `file`, as LLVM can read it.
pub fn read(job: &Job, file: &Path) -> Option<Vec<u8>> {
    let module = std::fs::read(file).ok()?;
    Some(if may_be_ill_typed(job) { patch::correct_address_spaces(&module) } else { module })
}

/// The module of a job, compiled again so that its instructions know their lines and columns. `None` after an error.
pub fn located(session: &Session, job: &Job, why: Again) -> Result<Option<Vec<u8>>> {
    let file = session.scratch.name("bc");
    let paths = ["-debug-info-kind=*", "-gno-column-info", "-fdebug-prefix-map=*", "-fdebug-compilation-dir=*"];
    let job = session.again(job, why).without(&paths);
    let job = job.with(["-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.", "-w"]);
    let job = if job.has(&[ALL_TEMPLATE_ARGUMENTS]) { with_source_types(job) } else { job };
    emitting(job.clone(), &file, true).process()?.capture()?;
    Ok(read(&job, &file))
}
