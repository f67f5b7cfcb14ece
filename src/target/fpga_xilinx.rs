//! AMD/Xilinx FPGAs: IR with the hints of Vitis HLS. Its own triple, `fpga64`, is unknown to LLVM; SPIR's is nearest.

use super::fpga_intel::inline_wrappers;
use super::{Device, Dialect, Emit, Route, Target, Unit, is_kernel, spir};
use crate::diagnostic::{Diagnostic, Warning};
use crate::ir::{Module, Slot, Value, pointer};
use crate::lower::{Landing, Place};

const TOP: &str = "fpga.top.func";

pub struct FpgaXilinx;

impl Target for FpgaXilinx {
    fn name(&self) -> &'static str {
        "fpga-xilinx"
    }

    fn flags(&self, _: Option<&str>) -> Vec<String> {
        vec![format!("--target={}", spir::TRIPLE)]
    }

    fn device(&self) -> Option<Device> {
        // Vitis has one address space.
        Some(Device { generic_space: 0, global_space: None, takes_sycl: false, ..spir::DEVICE })
    }

    fn dialects(&self) -> &'static [Dialect] {
        &[
            Dialect {
                header: "umlaut/xilinx_fpga.hpp",
                signs: &["xilinx::", "using xilinx", "umlaut::xilinx", "_ssdm_"],
                definition: "umlaut attribute xilinx::",
            },
            Dialect {
                header: "umlaut/vitis_pragmas.h",
                signs: &["pragma HLS", "pragma hls", "((xcl_", "annotate(\"xilinx_"],
                definition: "umlaut pragma HLS",
            },
            Dialect {
                header: "umlaut/xilinx_pipes.h",
                signs: &["read_pipe_block(", "write_pipe_block("],
                definition: "define pipe ",
            },
        ]
    }

    fn has_one_thread(&self) -> bool {
        true
    }

    fn mark_top<'c>(&self, module: &Module<'c>, function: Value<'c>, name: &str) {
        for key in [TOP, "fpga.demangled.name"] {
            function.add_attribute(Slot::Function, module.text_attribute(key.as_bytes(), name.as_bytes()));
        }
    }

    fn check(&self, unit: &Unit) -> Vec<Diagnostic> {
        [stray_ports(unit), lost_by_inlining(unit)].concat()
    }

    /// A portable kernel is a top function.
    fn finish(&self, module: &mut Module) -> Result<(), String> {
        inline_wrappers(module);
        for kernel in module.functions().into_iter().filter(|&function| is_kernel(function)) {
            self.mark_top(module, kernel, &kernel.name());
        }
        Ok(())
    }

    /// The optimiser would act on the hints for unrolling, and take arrays apart.
    fn optimises_by_default(&self) -> bool {
        false
    }

    fn default_emit(&self) -> Emit {
        Emit::Bc
    }

    fn route(&self, _: Emit, _: Option<&str>) -> Route {
        Route::Closed("only Vitis HLS can take the IR further; use '--emit bc' or '--emit ir'")
    }
}

/// Vitis makes ports only for the top function. Without one, the source may be a library.
fn stray_ports(unit: &Unit) -> Vec<Diagnostic> {
    let is_top = |function: Value| is_kernel(function) || function.text_attribute(Slot::Function, TOP).is_some();
    if !unit.module.functions().into_iter().any(is_top) {
        return Vec::new();
    }
    let is_port = |landing: &&Landing| {
        let is_mode = ["xlx_m_axi", "xlx_s_axilite", "xlx_axis", "xlx_bram"].contains(&&*landing.key);
        is_mode || landing.key.starts_with("xlx_ap_") && !landing.key.starts_with("xlx_ap_ctrl_")
    };
    let strays = unit
        .landings
        .iter()
        .filter(is_port)
        .filter(|landing| !unit.module.function(&landing.symbol).is_some_and(is_top));
    let warning = |landing: &Landing| {
        landing.origin.warning(Warning::Unapplied, format!("'{}' has no effect outside the top function", landing.text))
    };
    strays.map(warning).collect()
}

/// The attributes of a function and of its parameters do not reach its callers.
fn lost_by_inlining(unit: &Unit) -> Vec<Diagnostic> {
    let is_inlined = |function: Value| {
        function.attribute(Slot::Function, "alwaysinline").is_some() && !pointer::calls(function).is_empty()
    };
    let is_lost = |landing: &&Landing| {
        matches!(landing.place, Place::Function | Place::Parameter)
            && landing.key.starts_with("fpga.")
            && !landing.key.contains("inline")
            && unit.module.function(&landing.symbol).is_some_and(is_inlined)
    };
    let warning = |landing: &Landing| {
        landing
            .origin
            .warning(Warning::Unapplied, format!("'{}' has no effect where its function is inlined", landing.text))
    };
    unit.landings.iter().filter(is_lost).map(warning).collect()
}
