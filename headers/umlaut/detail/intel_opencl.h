// The spellings of Intel's FPGA SDK for OpenCL. On the FPGA, C and C++ have its pragmas too.
#if defined(__UMLAUT__) && (defined(__OPENCL_C_VERSION__) || defined(__UMLAUT_FPGA_INTEL__)) && \
    !defined(UMLAUT_DETAIL_INTEL_OPENCL_H)
#define UMLAUT_DETAIL_INTEL_OPENCL_H

#include <umlaut/intel_fpga.hpp>

// Pragmas, which stand before their loops.
#pragma umlaut pragma ii(cycles: int(1), /) on loop = intel::initiation_interval(cycles)
#pragma umlaut pragma ivdep(array...: object = {}) on loop = \
    if (sizeof...(array) == 0) intel::ivdep, intel::ivdep(array)...
#pragma umlaut pragma ivdep(array...: object = {}, safelen: int(0)) on loop = \
    if (sizeof...(array) == 0) intel::ivdep(safelen), intel::ivdep(array, safelen)...
#pragma umlaut pragma loop_coalesce on loop = intel::loop_coalesce
#pragma umlaut pragma loop_coalesce(levels: int(1), /) on loop = intel::loop_coalesce(levels)
#pragma umlaut pragma max_concurrency(iterations: int(0), /) on loop = intel::max_concurrency(iterations)
#pragma umlaut pragma max_interleaving(iterations: int(0), /) on loop = intel::max_interleaving(iterations)
#pragma umlaut pragma speculated_iterations(iterations: int(0), /) on loop = intel::speculated_iterations(iterations)
#pragma umlaut pragma disable_loop_pipelining on loop = intel::disable_loop_pipelining
#pragma umlaut pragma nofusion on loop = intel::nofusion
#pragma umlaut pragma ii_at_most(cycles: int(1), /) on loop = \
    llvm::metadata::loop::named("llvm.loop.intel.ii.at.most.count", cycles)
#pragma umlaut pragma ii_at_least(cycles: int(1), /) on loop = \
    llvm::metadata::loop::named("llvm.loop.intel.ii.at.least.count", cycles)
#pragma umlaut pragma min_ii_at_target_fmax on loop = \
    llvm::metadata::loop::named("llvm.loop.intel.min.ii.at.target.fmax")
#pragma umlaut pragma force_hyperopt on loop = llvm::metadata::loop::named("llvm.loop.intel.hyperopt")
#pragma umlaut pragma force_no_hyperopt on loop = llvm::metadata::loop::named("llvm.loop.intel.nohyperopt")
#pragma umlaut pragma loop_count(min: int(0) = -1, max: int(0) = -1, avg: int(0) = -1) on loop = \
    if (min >= 0) intel::loop_count_min(min), if (max >= 0) intel::loop_count_max(max), \
    if (avg >= 0) intel::loop_count_avg(avg)
#pragma umlaut attribute intel_detail::ignored(what) = \
    umlaut::check::warning("'", what, "' has no effect: there is no IR for it")
#pragma umlaut pragma loop_fuse(depth: int(1) = 1, independent: flag) on statement = \
    intel_detail::ignored("#pragma loop_fuse")

#ifdef __OPENCL_C_VERSION__
// Memory.
#pragma umlaut attribute register = intel::fpga_register
#pragma umlaut attribute memory = intel::fpga_memory
#pragma umlaut attribute memory(kind: {MLAB = "MLAB", BLOCK_RAM = "BLOCK_RAM"}) = \
    intel::fpga::memory("fpga_memory", "memory", kind)
#pragma umlaut attribute singlepump = intel::singlepump
#pragma umlaut attribute doublepump = intel::doublepump
#pragma umlaut attribute bankwidth(bytes: int(1)) = intel::bankwidth(bytes)
#pragma umlaut attribute numbanks(banks: int(1)) = intel::numbanks(banks)
#pragma umlaut attribute private_copies(copies: int(0)) = intel::private_copies(copies)
#pragma umlaut attribute max_concurrency(copies: int(0)) on variable = intel::private_copies(copies)
#pragma umlaut attribute bank_bits(bits...: int(0)) = intel::bank_bits(bits...)
#pragma umlaut attribute max_replicates(copies: int(1)) = intel::max_replicates(copies)
#pragma umlaut attribute merge(group: string, direction: {depth = "depth", width = "width"}) = \
    intel::fpga::memory("merge", "merge", group, direction)
#pragma umlaut attribute simple_dual_port = intel::simple_dual_port
#pragma umlaut attribute force_pow2_depth(is_forced: int(0, 1)) = intel::force_pow2_depth(is_forced)

// Kernels. Unlike in SYCL, sizes are in the order of the IR.
#pragma umlaut attribute max_global_work_dim(dimensions: int(0, 3)) on function = intel::max_global_work_dim(dimensions)
#pragma umlaut attribute max_work_group_size(x: int(1), y: int(1) = 1, z: int(1) = 1) on function = \
    intel::max_work_group_size(z, y, x)
#pragma umlaut attribute num_simd_work_items(lanes: int(1)) on function = intel::num_simd_work_items(lanes)
#pragma umlaut attribute scheduler_target_fmax_mhz(mhz: int(0)) on function = intel::scheduler_target_fmax_mhz(mhz)
#pragma umlaut attribute use_stall_enable_clusters on function = intel::use_stall_enable_clusters
#pragma umlaut attribute stall_enable on function = intel::use_stall_enable_clusters
#pragma umlaut attribute uses_global_work_offset(is_used: bool) on function = \
    llvm::function::metadata::named("uses_global_work_offset", is_used), if (!is_used) intel::no_global_work_offset
#pragma umlaut attribute num_compute_units(x: int(1), y: int(1) = 1, z: int(1) = 1) on function = \
    llvm::function::metadata::named("num_compute_units", x, y, z)
#pragma umlaut attribute autorun on function = llvm::function::metadata::named("autorun", umlaut::i1(1))
#pragma umlaut attribute stall_free on function = llvm::function::metadata::named("stall_free", umlaut::i1(1))
// The old way to say that a kernel has one work-item.
#pragma umlaut attribute task on function = default intel_detail::attach("max_global_work_dim", 0)

// Parameters of kernels.
#pragma umlaut attribute buffer_location(memory: string) on parameter = \
    llvm::parameter::attribute::named("buffer_location", memory)
#pragma umlaut attribute local_mem_size(bytes: int(2, 131072)) on parameter = \
    intel_detail::power_of_two("local_mem_size", bytes), llvm::parameter::attribute::named("local_mem_size", bytes)

/// The number of this copy of a kernel that has `num_compute_units`.
size_t get_compute_id(int dimension);

UMLAUT_HEADER_BEGIN
[[intel_detail::ir(UMLAUT_REGISTER_INTEGER)]] __attribute__((__overloadable__)) char __umlaut_register(char);
[[intel_detail::ir(UMLAUT_REGISTER_INTEGER)]] __attribute__((__overloadable__)) short __umlaut_register(short);
[[intel_detail::ir(UMLAUT_REGISTER_INTEGER)]] __attribute__((__overloadable__)) int __umlaut_register(int);
[[intel_detail::ir(UMLAUT_REGISTER_INTEGER)]] __attribute__((__overloadable__)) long __umlaut_register(long);
[[intel_detail::ir(UMLAUT_REGISTER_OBJECT)]] __private void *__umlaut_register_object(__private void *);
UMLAUT_HEADER_END

/// The value, after a stage of registers. It goes through them as an integer if one has its size.
#define __fpga_reg(...) ({ \
    __auto_type __umlaut_copy = (__VA_ARGS__); \
    __auto_type __umlaut_bits = UMLAUT_BITS_OF(__umlaut_copy); \
    if (sizeof __umlaut_bits == sizeof __umlaut_copy) { \
      __builtin_memcpy(&__umlaut_bits, &__umlaut_copy, sizeof __umlaut_bits); \
      __umlaut_bits = __umlaut_register(__umlaut_bits); \
      __builtin_memcpy(&__umlaut_copy, &__umlaut_bits, sizeof __umlaut_bits); \
    } \
    sizeof __umlaut_bits == sizeof __umlaut_copy ? __umlaut_copy \
        : *(__typeof__(&__umlaut_copy))__umlaut_register_object(&__umlaut_copy); })
#define UMLAUT_BITS_OF(x) __builtin_choose_expr(sizeof x == 8, 0l, __builtin_choose_expr(sizeof x == 4, 0, \
    __builtin_choose_expr(sizeof x == 2, (short)0, (char)0)))
#endif

#endif
