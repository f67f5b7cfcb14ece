//! AMD/Xilinx FPGAs: IR with the hints of Vitis HLS. Its own triple, `fpga64`, is unknown to LLVM; SPIR's is nearest.

use super::fpga_intel::inline_wrappers;
use super::{Device, Dialect, Emit, Route, Target, is_kernel, spir};
use crate::ir::{Module, Slot};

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

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            header: "umlaut/xilinx_fpga.hpp",
            signs: &["xilinx::", "using xilinx", "umlaut::xilinx", "_ssdm_"],
            definition: "umlaut attribute xilinx::",
        })
    }

    /// A portable kernel is a top function.
    fn finish(&self, module: &mut Module) -> Result<(), String> {
        inline_wrappers(module);
        for kernel in module.functions().into_iter().filter(|&function| is_kernel(function)) {
            for key in ["fpga.top.func", "fpga.demangled.name"] {
                kernel.add_attribute(Slot::Function, module.text_attribute(key.as_bytes(), kernel.name().as_bytes()));
            }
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
