//! What umlaut knows of DPC++'s library: its folders, its flags, and how its runtime wants a kernel described.
//!
//! The rest of that knowledge is in `headers/umlaut/dpcpp`. The kernel ABI does not depend on either.

use crate::lower::{Capture, CaptureKind, SyclKernel};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Among the bundled headers. A host compile sees the description of its unit in place of this file.
pub const UNIT: &str = "umlaut/dpcpp/unit.inc";

/// Between a kernel's name and what makes its symbol unique. No mangled name has it, and `kernel_desc.hpp` cuts there.
pub const SUFFIX: char = '.';

const HEADER: &str = "include/sycl/sycl.hpp";
const RUNTIME: &str = "lib/libsycl.so";
const HOST_MATHEMATICS: &str = "lib/libsycl-devicelib-host.a";

/// A file that a prefix should have.
pub struct Part {
    pub name: &'static str,
    pub file: &'static str,
    pub purpose: &'static str,
    /// Else only a run, or some kernels, need it.
    pub is_for_building: bool,
}

#[rustfmt::skip]
pub const PARTS: [Part; 7] = [
    Part { name: "headers", file: HEADER, purpose: "to compile", is_for_building: true },
    Part { name: "OpenCL's", file: "include/CL/cl.h", purpose: "unless the system has it", is_for_building: false },
    Part { name: "runtime", file: RUNTIME, purpose: "to link", is_for_building: true },
    Part { name: "C library", file: "lib/libsycl-crt.bc", purpose: "for 'assert' and the like in kernels", is_for_building: false },
    Part { name: "loader", file: "lib/libur_loader.so.0", purpose: "to run", is_for_building: false },
    Part { name: "adapter", file: "lib/libur_adapter_opencl.so.0", purpose: "to run on OpenCL", is_for_building: false },
    Part { name: "CPU device", file: "lib/intel-ocl-cpu/libintelocl.so", purpose: "for OCL_ICD_FILENAMES", is_for_building: false },
];

/// The options of DPC++'s driver that ask for what umlaut does anyway, or that only tune its own tools.
#[rustfmt::skip]
pub const IGNORED_OPTIONS: &[&str] = &[
    "-fsycl", "-sycl-std=2020", "-fsycl-targets=spir64", "-fsycl-targets=spir64-unknown-unknown", "-fsycl-unnamed-lambda",
    "-fsycl-device-code-split*", "-fsycl-early-optimizations", "-fno-sycl-early-optimizations", "-fsycl-rdc",
    "-fno-sycl-instrument-device-code", "-fsycl-dead-args-optimization", "-fno-sycl-dead-args-optimization",
    "-fsycl-max-parallel-link-jobs=*", "-fsycl-id-queries-fit-in-int", "-fsycl-allow-device-image-dependencies",
];

/// The parts of the library that need more of a compiler than umlaut has, by a piece of the name of a built-in that they call.
#[rustfmt::skip]
const UNSUPPORTED: &[(&str, &str)] = &[
    ("specialization_constant", "specialization constants"), ("SpecConstantValue", "specialization constants"),
    ("Image", "images"), ("ConvertHandleTo", "images"), ("Pipe", "pipes, but for the target 'fpga-intel'"),
    ("TaskSequence", "task sequences"), ("CooperativeMatrix", "joint matrices"), ("JointMatrix", "joint matrices"),
    ("__esimd_", "ESIMD"), ("dynamicLocalMemory", "scratch memory of a work-group; use a 'local_accessor'"),
];

/// The name of a function that is in no namespace or class, without what its symbol says of its types.
pub fn identifier(symbol: &str) -> &str {
    let Some(rest) = symbol.strip_prefix("_Z") else { return symbol };
    let (length, name) = rest.split_at(rest.find(|one: char| !one.is_ascii_digit()).unwrap_or(0));
    length.parse().ok().and_then(|length| name.get(..length)).unwrap_or_default()
}

/// What a built-in of the library's stands for, if a program that calls it cannot run.
pub fn unsupported_built_in(symbol: &str) -> Option<&'static str> {
    let name = identifier(symbol);
    let is_built_in = ["__spirv_", "__sycl_", "__umlaut_", "__esimd_"].iter().any(|start| name.starts_with(start));
    UNSUPPORTED.iter().find(|(piece, _)| is_built_in && name.contains(piece)).map(|&(_, what)| what)
}

/// The same for a launcher.
pub fn unsupported_launcher(symbol: &str) -> Option<&'static str> {
    symbol.contains("30kernel_parallel_for_work_groupI").then_some("'parallel_for_work_group'; use an 'nd_range'")
}

/// A folder with DPC++'s `include` and `lib`.
#[derive(Clone)]
pub struct Prefix(PathBuf);

impl Prefix {
    pub fn new(folder: &Path) -> Result<Self, String> {
        let prefix = Self(std::path::absolute(folder).map_err(|_| "the prefix of the SYCL library is empty")?);
        prefix.require(HEADER)?;
        Ok(prefix)
    }

    fn require(&self, file: &str) -> Result<PathBuf, String> {
        let path = self.0.join(file);
        let missing = || format!("'{}' is no prefix of DPC++'s library: it has no '{file}'", self.0.display());
        path.is_file().then_some(path).ok_or_else(missing)
    }

    pub fn include_dir(&self) -> PathBuf {
        self.0.join("include")
    }

    /// For the host's compile and for the device's. `bundled` is the folder of umlaut's headers.
    pub fn compile_flags(&self, bundled: &Path) -> Vec<OsString> {
        let folders =
            [bundled.join("umlaut/dpcpp/include"), self.0.join("include/sycl/stl_wrappers"), self.include_dir()];
        let search = folders.into_iter().flat_map(|folder| ["-isystem".into(), folder.into()]);
        let own = bundled.join("umlaut/dpcpp");
        let quiet =
            OsString::from_iter(["--warning-suppression-mappings=".as_ref(), own.join("warnings.txt").as_os_str()]);
        search.chain(["-include".into(), own.join("prelude.hpp").into(), quiet]).collect()
    }

    /// The libraries go by their paths: with `-L`, the linker would also take the prefix's C++ library.
    pub fn link_flags(&self) -> Result<Vec<OsString>, String> {
        let libraries = [self.require(RUNTIME)?].into_iter().chain(self.require(HOST_MATHEMATICS).ok());
        let words = libraries.chain(["-rpath".into(), self.0.join("lib")]);
        Ok(words.flat_map(|word| ["-Xlinker".into(), word.into()]).collect())
    }

    /// The bitcode that supplies the C library to kernels. An earlier file may call a later one.
    pub fn device_libraries(&self) -> Vec<PathBuf> {
        #[rustfmt::skip]
        let names = [
            "crt", "complex", "complex-fp64", "cmath", "cmath-fp64", "imf", "imf-fp64", "imf-bf16", "fallback-cstring",
            "fallback-complex", "fallback-complex-fp64", "fallback-cmath", "fallback-cmath-fp64", "fallback-imf",
            "fallback-imf-fp64", "fallback-imf-bf16", "fallback-bfloat16",
        ];
        names.iter().filter_map(|name| self.require(&format!("lib/libsycl-{name}.bc")).ok()).collect()
    }
}

/// The runtime's `kernel_param_desc_t` of each capture: its kind, its size or a code for it, and its offset.
pub fn parameters(kernel: &SyclKernel) -> Result<Vec<[u64; 3]>, String> {
    const ACCESSOR: u64 = 0;
    const BYTES: u64 = 1;
    const POINTER: u64 = 3;
    const CONSTANTS_BUFFER: u64 = 4;
    const STREAM: u64 = 5;
    const WORK_GROUP_MEMORY: u64 = 6;
    /// Of `sycl::access::target`.
    const LOCAL: i128 = 2016;
    const IMAGES: [i128; 2] = [2017, 2020];

    let describe = |Capture { kind, offset, size }: &Capture| {
        let [kind, info] = match kind {
            CaptureKind::Bytes => [BYTES, *size],
            CaptureKind::Pointer => [POINTER, *size],
            CaptureKind::Handler => [CONSTANTS_BUFFER, *size],
            CaptureKind::Special { role, name, arguments, is_lone_pointer } => {
                let argument = |index: usize| arguments.get(index).copied().flatten();
                let accessor = |target: i128| [ACCESSOR, (argument(1).unwrap_or(0) << 11 | target) as u64];
                match (&**role, argument(3), is_lone_pointer) {
                    ("accessor", Some(target), _) if !IMAGES.contains(&target) => accessor(target),
                    ("local_accessor", ..) | ("", Some(LOCAL), None) => accessor(LOCAL),
                    ("stream", ..) => [STREAM, *size],
                    ("work_group_memory", ..) => [WORK_GROUP_MEMORY, *size],
                    ("annotated_arg" | "annotated_ptr" | "", _, Some(true)) => [POINTER, 8],
                    ("annotated_arg" | "", _, Some(false)) => [BYTES, *size],
                    _ => return Err(format!("umlaut cannot pass '{name}' to a kernel")),
                }
            }
        };
        Ok([kind, info, *offset])
    };
    kernel.captures.iter().map(describe).collect()
}
