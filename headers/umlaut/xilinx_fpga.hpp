// AMD/Xilinx FPGAs: the loop tuples, operand bundles and attributes that Vitis HLS reads.
#ifndef UMLAUT_XILINX_FPGA_HPP
#define UMLAUT_XILINX_FPGA_HPP

#include <umlaut/vitis_pragmas.h>

#if !defined(__cplusplus) || __cplusplus >= 201103L
#include <umlaut/detail/base.hpp>

UMLAUT_HEADER_BEGIN
#pragma clang diagnostic ignored "-Wgcc-compat"
#pragma clang diagnostic ignored "-Wbit-int-extension"
#pragma clang diagnostic ignored "-Wunused-parameter"
#ifndef __cplusplus
#pragma clang diagnostic ignored "-Wc23-extensions"
#endif

/// In the IR a switch has one bit, and the style of a pipeline two.
typedef unsigned _BitInt(1) umlaut_xilinx_flag;
typedef _BitInt(2) umlaut_xilinx_style;

#ifdef __UMLAUT__
#pragma umlaut attribute xilinx_detail::pipeline_loop(interval, rewind, style) = \
    llvm::metadata::loop::named("llvm.loop.pipeline.enable", interval, rewind, style)
#pragma umlaut attribute xilinx_detail::pipeline_function(interval, style) = \
    llvm::function::attribute::named("fpga.static.pipeline", {interval, ".", style})
#pragma umlaut attribute xilinx_detail::dataflow_loop = llvm::metadata::loop::named("llvm.loop.dataflow.enable")
#pragma umlaut attribute xilinx_detail::dataflow_function = llvm::function::attribute::named("fpga.dataflow.func", "0")
#pragma umlaut attribute xilinx_detail::interval(is_valid) = \
    umlaut::check::that(is_valid, "the initiation interval must be positive, 0 for no pipeline, or -1 for any")
#pragma umlaut attribute xilinx_detail::cycles(n) = xilinx_detail::interval((int)n == n && (int)n >= -1)
#pragma umlaut attribute xilinx_detail::loop(name, operands...) = llvm::metadata::loop::named(name, operands...)
// A bundle takes any value, and a message only constants.
#pragma umlaut attribute xilinx_detail::constant(values...) = umlaut::check::that(1, "", values...)
#pragma umlaut attribute xilinx_detail::partition(array, kind, factor, dimension) = \
    umlaut::marker::argument(0), llvm::call::bundle("xlx_array_partition", array, kind, factor, dimension), \
    xilinx_detail::constant(factor, dimension)
#pragma umlaut attribute xilinx_detail::bundle(tag, values...) = llvm::call::bundle(tag, values...)
#pragma umlaut attribute xilinx_detail::require(condition, message) = umlaut::check::that(condition, message)
#pragma umlaut attribute xilinx_detail::at_loop = umlaut::marker::loop
#pragma umlaut attribute xilinx_detail::at_scope = umlaut::marker::scope, umlaut::marker::through_helpers
#pragma umlaut attribute xilinx_detail::through_helpers = umlaut::marker::through_helpers
#pragma umlaut attribute xilinx_detail::at_function = umlaut::marker::function
#pragma umlaut attribute xilinx_detail::at_object = umlaut::marker::argument(0)
#pragma umlaut attribute xilinx_detail::decorator = umlaut::marker::decorator

// The function that becomes the hardware, and further arguments for the tool that builds it.
#pragma umlaut attribute xilinx::top on function = vitis::top
#pragma umlaut attribute xilinx::kernel_param(text) on function = \
    llvm::function::attribute::named("fpga.vpp.extraargs", text)

// The bank of memory behind a pointer parameter of the top function.
#pragma umlaut attribute xilinx_detail::port(memory, bank, unset = umlaut::i64(-1)) = \
    umlaut::check::that(umlaut::bits(umlaut::subject()) == 0, "a memory bank is for a pointer that is a parameter"), \
    llvm::parameter::attribute::named("xlx.port.bundle", {memory, bank}), \
    on sideeffect llvm::call::bundle("xlx_m_axi", umlaut::subject(), umlaut::chars({memory, bank}), unset, \
                                     umlaut::chars("slave"), umlaut::chars(""), unset, unset, unset, unset, unset, \
                                     unset)
#pragma umlaut attribute xilinx::ddr_bank(bank: int(0)) on parameter = xilinx_detail::port("ddrmem", bank)
#pragma umlaut attribute xilinx::hbm_bank(bank: int(0)) on parameter = xilinx_detail::port("hbmem", bank)

// What the decorators below do, and the hints that have none.
#pragma umlaut attribute xilinx::pipeline = xilinx::pipeline(-1)
#pragma umlaut attribute xilinx::pipeline(interval) on loop = xilinx_detail::cycles(interval), \
    xilinx_detail::pipeline_loop((int)interval, (umlaut_xilinx_flag)0, (umlaut_xilinx_style)-1)
#pragma umlaut attribute xilinx::pipeline(interval) on function = \
    xilinx_detail::cycles(interval), xilinx_detail::pipeline_function((int)interval, -1)
#pragma umlaut attribute xilinx::dataflow on loop = xilinx_detail::dataflow_loop
#pragma umlaut attribute xilinx::dataflow on function = xilinx_detail::dataflow_function
#pragma umlaut attribute xilinx::unroll on loop = llvm::metadata::loop::unroll::full
#pragma umlaut attribute xilinx::unroll(factor) on loop = llvm::metadata::loop::unroll::count(factor)
#pragma umlaut attribute xilinx::flatten on loop = \
    xilinx_detail::loop("llvm.loop.flatten.enable", (umlaut_xilinx_flag)1)
#pragma umlaut attribute xilinx::loop_name(name) on loop = xilinx_detail::loop("llvm.loop.name", name)
#pragma umlaut attribute xilinx::trip_count(least, most, usual) on loop = \
    xilinx_detail::require(0 <= least && least <= usual && usual <= most, "the usual count must lie in the range"), \
    xilinx_detail::require(most <= 2147483647, "a trip count can be at most 2147483647"), \
    xilinx_detail::loop("llvm.loop.tripcount", (int)least, (int)most, (int)usual)
#endif

// The pseudo-intrinsics of Vivado HLS. They overload a C++ source's own declarations with `...`, and win.
// In a loop the first two are for that loop, and elsewhere for the function. Unnamed parameters are not read.
// Vivado inlined the helpers that call them, so they act through those.
#define UMLAUT_SSDM __attribute__((__overloadable__)) static inline void
#define UMLAUT_KIND(name) __attribute__((__enable_if__(__builtin_strcmp(kind, name) == 0, "the kind is not " name)))

[[xilinx_detail::at_scope, xilinx_detail::pipeline_loop(umlaut::arg(0), (umlaut_xilinx_flag)0, (umlaut_xilinx_style)-1),
  xilinx_detail::pipeline_function(umlaut::arg(0), -1)]]
UMLAUT_SSDM _ssdm_op_SpecPipeline(int interval, int, int, int, const char *) {}
[[xilinx_detail::at_scope, xilinx_detail::dataflow_loop, xilinx_detail::dataflow_function]]
UMLAUT_SSDM _ssdm_op_SpecDataflowPipeline(int, const char *) {}
[[xilinx_detail::at_loop, xilinx_detail::through_helpers,
  xilinx_detail::loop("llvm.loop.tripcount", umlaut::arg(0), umlaut::arg(1), umlaut::arg(2))]]
UMLAUT_SSDM _ssdm_op_SpecLoopTripCount(int least, int most, int usual, const char *) {}
[[xilinx_detail::at_loop, xilinx_detail::through_helpers, xilinx_detail::loop("llvm.loop.name", umlaut::arg(0))]]
UMLAUT_SSDM _ssdm_op_SpecLoopName(const char *name) {}

[[xilinx_detail::partition(umlaut::arg(0), 0, umlaut::arg(3), umlaut::arg(1)), xilinx_detail::through_helpers]]
UMLAUT_SSDM _ssdm_SpecArrayPartition(const void *array, int dimension, const char *kind, int factor,
                                     const char *) UMLAUT_KIND("CYCLIC") {}
[[xilinx_detail::partition(umlaut::arg(0), 1, umlaut::arg(3), umlaut::arg(1)), xilinx_detail::through_helpers]]
UMLAUT_SSDM _ssdm_SpecArrayPartition(const void *array, int dimension, const char *kind, int factor,
                                     const char *) UMLAUT_KIND("BLOCK") {}
[[xilinx_detail::partition(umlaut::arg(0), 2, umlaut::arg(3), umlaut::arg(1)), xilinx_detail::through_helpers]]
UMLAUT_SSDM _ssdm_SpecArrayPartition(const void *array, int dimension, const char *kind, int factor,
                                     const char *) UMLAUT_KIND("COMPLETE") {}
__attribute__((__overloadable__, __unavailable__("the kind must be \"CYCLIC\", \"BLOCK\" or \"COMPLETE\"")))
void _ssdm_SpecArrayPartition(const void *, int, const char *, int, const char *);

#undef UMLAUT_KIND
#undef UMLAUT_SSDM

#if __cplusplus >= 201402L
namespace umlaut {
namespace xilinx {

enum class pipeline_style { unspecified = -1, stall, flushable, free_running };

// The markers. `is_valid` brings a check to the user's line.
namespace raw {
[[xilinx_detail::at_loop, xilinx_detail::interval(umlaut::arg(3)),
  xilinx_detail::pipeline_loop(umlaut::arg(0), umlaut::arg(1), umlaut::arg(2))]]
inline void pipeline(int interval, bool rewind, umlaut_xilinx_style, bool is_valid) {}
[[xilinx_detail::at_function, xilinx_detail::interval(umlaut::arg(2)),
  xilinx_detail::pipeline_function(umlaut::arg(0), umlaut::arg(1))]]
inline void pipeline_kernel(int interval, int style, bool is_valid) {}
[[xilinx_detail::at_loop, xilinx_detail::dataflow_loop]] inline void dataflow() {}
[[xilinx_detail::at_function, xilinx_detail::dataflow_function]] inline void dataflow_kernel() {}
[[xilinx_detail::at_loop, xilinx_detail::loop("llvm.loop.unroll.full")]] inline void unroll_fully() {}
[[xilinx_detail::at_loop, xilinx_detail::loop(umlaut::arg(0), umlaut::arg(1)),
  xilinx_detail::require(umlaut::arg(2), "the factor to unroll by must be positive, or 0 for all")]]
inline void unroll(const char *property, int factor, bool is_valid) {}
[[xilinx_detail::partition(umlaut::arg(0), umlaut::arg(1), umlaut::arg(2), umlaut::arg(3)),
  xilinx_detail::require(umlaut::arg(4), "a partition needs a positive factor, and a dimension that the array has")]]
inline void partition(const void *array, int kind, int factor, int dimension, bool is_valid) {}
[[xilinx_detail::at_object,
  xilinx_detail::bundle("xlx_bind_storage", umlaut::arg(0), umlaut::arg(1), umlaut::arg(2), umlaut::arg(3))]]
inline void bind_storage(const void *array, int operation, int implementation, int latency) {}
template <class Pointer>
[[xilinx_detail::at_object, xilinx::ddr_bank(umlaut::arg(1))]] void ddr_bank(Pointer parameter, int bank) {}
template <class Pointer>
[[xilinx_detail::at_object, xilinx::hbm_bank(umlaut::arg(1))]] void hbm_bank(Pointer parameter, int bank) {}

template <int Kind, int Factor, int Dimension> struct partitioning {
  static constexpr int kind = Kind, factor = Factor, dimension = Dimension;
};
} // namespace raw

// Decorators. Each runs `body`, and marks the loop around its call.

/// Starts an iteration every `Interval` cycles. -1 leaves that to the tool, and 0 turns the pipeline off.
template <int Interval = -1, bool Rewind = false, pipeline_style Style = pipeline_style::unspecified, class Body>
[[xilinx_detail::decorator]] UMLAUT_INLINE void pipeline(Body &&body) {
  raw::pipeline(Interval, Rewind, umlaut_xilinx_style(Style), Interval >= -1);
  body();
}

/// Runs the calls in `body` side by side.
template <class Body> [[xilinx_detail::decorator]] UMLAUT_INLINE void dataflow(Body &&body) {
  raw::dataflow();
  body();
}

/// Unrolls `Factor` times, or fully for 0. Without `Checked`, the factor must divide the trip count.
template <int Factor = 0, bool Checked = true, class Body>
[[xilinx_detail::decorator]] UMLAUT_INLINE void unroll(Body &&body) {
  if constexpr (Factor == 0)
    raw::unroll_fully();
  else
    raw::unroll(Checked ? "llvm.loop.unroll.count" : "llvm.loop.unroll.withoutcheck", Factor, Factor > 0);
  body();
}

/// These mark the calling function.
template <int Interval = -1, pipeline_style Style = pipeline_style::unspecified, class Body>
[[xilinx_detail::decorator]] UMLAUT_INLINE void pipeline_kernel(Body &&body) {
  raw::pipeline_kernel(Interval, int(Style), Interval >= -1);
  body();
}
template <class Body> [[xilinx_detail::decorator]] UMLAUT_INLINE void dataflow_kernel(Body &&body) {
  raw::dataflow_kernel();
  body();
}

/// The ways to spread an array over memories: by turns, in runs, or one for each element. Dimension 0 is all.
inline namespace partition {
template <int Factor, int Dimension = 1> using cyclic = raw::partitioning<0, Factor, Dimension>;
template <int Factor, int Dimension = 1> using block = raw::partitioning<1, Factor, Dimension>;
template <int Dimension = 1> using complete = raw::partitioning<2, 0, Dimension>;
} // namespace partition

namespace raw {
// Before clang 20, `__array_rank` is 0 for a type that depends on a template's parameter.
template <class Type> constexpr int rank = 0;
template <class Element, size_t Size> constexpr int rank<Element[Size]> = 1 + rank<Element>;
} // namespace raw

/// Asks a `partition_array` not to start with zeros.
constexpr struct uninitialised_t {} uninitialised{};

/// An array that is spread over several memories. `Value` may be an array.
template <class Value, size_t Size, class Partition = complete<>> class partition_array {
  struct storage { Value elements[Size]; } array;

  [[xilinx_detail::decorator]] UMLAUT_INLINE void mark() {
    constexpr bool has_dimension = Partition::dimension >= 0 && Partition::dimension <= raw::rank<Value[Size]>;
    raw::partition(this, Partition::kind, Partition::factor, Partition::dimension,
                   has_dimension && (Partition::factor > 0 || Partition::kind == complete<>::kind));
  }

public:
  using value_type = Value;

  [[xilinx_detail::decorator]] UMLAUT_INLINE partition_array() : array{} { mark(); }
  [[xilinx_detail::decorator]] UMLAUT_INLINE explicit partition_array(uninitialised_t) { mark(); }
  [[xilinx_detail::decorator]] UMLAUT_INLINE partition_array(const partition_array &other)
      : array(other.array) { mark(); }
  template <class... Rest>
  [[xilinx_detail::decorator]] UMLAUT_INLINE partition_array(const Value &first, const Rest &...rest)
      : array{{first, static_cast<Value>(rest)...}} { mark(); }
  partition_array &operator=(const partition_array &) = default;

  static constexpr size_t size() { return Size; }
  UMLAUT_INLINE Value &operator[](size_t index) { return array.elements[index]; }
  UMLAUT_INLINE const Value &operator[](size_t index) const { return array.elements[index]; }
  UMLAUT_INLINE Value *begin() { return array.elements; }
  UMLAUT_INLINE const Value *begin() const { return array.elements; }
  UMLAUT_INLINE Value *end() { return array.elements + Size; }
  UMLAUT_INLINE const Value *end() const { return array.elements + Size; }
};

/// The kinds of memory, by their ports and what they are made of, as Vitis numbers them.
enum storage_kind {
  ram_1p_auto = 17, ram_1p_bram, ram_1p_lutram, ram_1p_uram, ram_2p_auto, ram_2p_bram, ram_2p_lutram, ram_2p_uram,
  ram_s2p_bram, ram_s2p_bram_ecc, ram_s2p_lutram, ram_s2p_uram, ram_s2p_uram_ecc, ram_t2p_bram, ram_t2p_uram,
  rom_1p_auto, rom_1p_bram, rom_1p_lutram, rom_2p_auto, rom_2p_bram, rom_2p_lutram, rom_np_bram, rom_np_lutram
};

/// Builds an array from a kind of memory. A `Latency` of -1 leaves that to the tool.
template <int Implementation, int Latency = -1, class Array>
[[xilinx_detail::decorator]] UMLAUT_INLINE void bind_storage(const Array &array) {
  constexpr int memory_operation = 666;
  raw::bind_storage(__builtin_addressof(array), memory_operation, Implementation, Latency);
}

/// As the attributes, from inside the function.
template <int Bank, class Pointer> [[xilinx_detail::decorator]] UMLAUT_INLINE void ddr_bank(Pointer parameter) {
  raw::ddr_bank(parameter, Bank);
}
template <int Bank, class Pointer> [[xilinx_detail::decorator]] UMLAUT_INLINE void hbm_bank(Pointer parameter) {
  raw::hbm_bank(parameter, Bank);
}

} // namespace xilinx
} // namespace umlaut
#endif

UMLAUT_HEADER_END
#endif

#endif
