//! A vendor's own `umlaut`, with every command of it and one more namespace:
//!
//! ```cpp
//! [[llvm::function::intrinsic("acme::op::mac")]] int mac(int sum, int a, int b);
//! [[acme::op::latency(3)]] for (int i = 0; i < n; ++i) sum = mac(sum, a[i], b[i]);
//! ```
//!
//! `vendor_wrapper wrap clang++ -c dot.cpp` marks the loop, builds the operation, and gives the function an attribute
//! that says how many multipliers it needs.

use std::process::ExitCode;
use umlaut::extension::inkwell::attributes::AttributeLoc;
use umlaut::extension::inkwell::values::{BasicValueEnum, FunctionValue};
use umlaut::extension::{Argument, Call, Directive, Extension, Refusal, Site, Subject};

#[derive(Default)]
struct Acme {
    /// Of the function in hand.
    multipliers: u32,
}

impl Extension for Acme {
    fn namespace(&self) -> &str {
        "acme::op"
    }

    fn begin_function(&mut self, _: FunctionValue) {
        self.multipliers = 0;
    }

    fn directive<'c>(&mut self, directive: &Directive<'c>, site: &mut Site<'_, 'c>) -> Result<(), Refusal> {
        if directive.name() != "latency" {
            return Err(Refusal::Unknown);
        }
        let [Argument::Integer(cycles @ 1..=64)] = directive.arguments[..] else {
            return Err(Refusal::Invalid("a latency is one integer from 1 to 64".into()));
        };
        match site.subject() {
            Subject::Variable(_) | Subject::Field(_) => site.annotate(format!("{{latency:{cycles}}}")),
            _ => {
                let cycles = site.module().get_context().i32_type().const_int(cycles as u64, false);
                site.add_loop_property("acme.loop.latency", &[cycles.into()]);
            }
        }
        Ok(())
    }

    fn pseudo_intrinsic<'c>(&mut self, call: &Call<'_, 'c>) -> Result<Option<BasicValueEnum<'c>>, Refusal> {
        use BasicValueEnum::IntValue;
        match (call.name, &call.operands[..]) {
            ("acme::op::mac", &[IntValue(sum), IntValue(a), IntValue(b)])
                if [a, b].iter().all(|factor| factor.get_type() == sum.get_type()) =>
            {
                self.multipliers += 1;
                let product = call.builder.build_int_mul(a, b, "product")?;
                Ok(Some(call.builder.build_int_add(sum, product, "mac")?.into()))
            }
            ("acme::op::mac", _) => Err(Refusal::Invalid("'mac' takes three integers of one type".into())),
            _ => Err(Refusal::Unknown),
        }
    }

    fn end_function(&mut self, function: FunctionValue) {
        if self.multipliers > 0 {
            let context = function.get_type().get_context();
            let attribute = context.create_string_attribute("acme-multipliers", &self.multipliers.to_string());
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

fn main() -> ExitCode {
    umlaut::cli::main(vec![Box::new(Acme::default())])
}
