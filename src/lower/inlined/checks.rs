//! `--umlaut-check`, for the promises about all that a function accesses. Its inline callees are a part of it by now.

use super::flatten::Was;
use super::pointers::{maybe_based, surely_based};
use super::seeds::{Role, Seeds};
use crate::ir::{Module, Value};
use crate::lower::apply::checks::{Checks, Watch, message};
use crate::lower::apply::scopes::Scope;
use crate::lower::effects::{self, Regions, Touch};
use crate::lower::trace::place_of_user;

pub fn add<'c>(module: &Module<'c>, function: Value<'c>, seeds: &Seeds<'c>, checks: &mut Checks<'c>) {
    let code = function.instructions();
    let is_users = |one: &Value| Was::of(*one) != Some(Was::Invented) && one.metadata("nosanitize").is_none();
    let touches: Vec<Touch> =
        code.iter().copied().filter(is_users).flat_map(|one| effects::touches(module, one)).collect();
    for &seed in &code {
        if let Some(((Role::Caller, task), place)) = seeds.of(seed).and_then(|own| Some((own, place_of_user(seed)?))) {
            seed.set_operand(0, module.add_string(message(task, &place).as_bytes(), 0));
        }
        let Some((Role::Check(watch), task)) = seeds.of(seed) else { continue };
        let through = surely_based(&[seed], |_| false);
        let (own, others): (Vec<_>, Vec<Touch>) = touches.iter().partition(|touch| through.contains(&touch.address));
        match watch {
            Watch::Alone => {
                let based = maybe_based(&code, &[seed], |_| false);
                let others = others.into_iter().filter(|touch| !based.contains(&touch.address)).collect();
                checks.keep_apart(Scope { own, others, ..Scope::new(task, seed) });
            }
            Watch::Uses => {
                let wrong = effects::forbidden(&code, &own, |_| effects::allowed_by(task.known_name()));
                wrong.into_iter().for_each(|touch| checks.forbid(task, touch));
            }
            Watch::Effects(bits) => {
                let regions = Regions::new(&code);
                let wrong = effects::forbidden(&code, &touches, |touch| regions.allowed(bits, touch.address));
                wrong.into_iter().for_each(|touch| checks.forbid(task, touch));
            }
        }
    }
}
