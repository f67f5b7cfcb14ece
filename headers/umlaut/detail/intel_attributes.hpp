// Intel's attributes and builtins, and SYCL's attributes, as Intel's compiler spells and emits them.
//
// `intel::fpga::…` are the directives of umlaut's own extension, for what a definition cannot say.
#ifndef UMLAUT_DETAIL_INTEL_ATTRIBUTES_HPP
#define UMLAUT_DETAIL_INTEL_ATTRIBUTES_HPP

#include <umlaut/detail/base.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
// Checks. Only for an integer is 1 / 2 zero. A condition that names nothing is checked even in unused code.
#pragma umlaut attribute intel_detail::within(name, n, low, high, wanted) = \
    umlaut::check::that((n * 0 + 1) / 2 == 0 && n >= low && n <= high, \
                        "'intel::", name, "' needs ", wanted, ", not ", n)
#pragma umlaut attribute intel_detail::positive(name, n) = \
    intel_detail::within(name, n, 1, 2147483647, "a positive 32-bit integer")
#pragma umlaut attribute intel_detail::natural(name, n) = \
    intel_detail::within(name, n, 0, 2147483647, "a non-negative 32-bit integer")
#pragma umlaut attribute intel_detail::power_of_two(name, n) = \
    umlaut::check::that(n > 0 && (n & (n - 1)) == 0, "'intel::", name, "' needs a positive power of two, not ", n)
// Of the attributes on one subject, none may want what another rules out.
#pragma umlaut attribute intel_detail::pipelined(name, on) = intel::fpga::agree("pipelining", name, on)

// Loops.
#pragma umlaut attribute intel_detail::property(name, n) = llvm::metadata::loop::named(name, (int)n)

#pragma umlaut attribute intel::ivdep on loop = intel::fpga::ivdep, intel_detail::pipelined("ivdep", 1)
#pragma umlaut attribute intel::ivdep(one) on loop = \
    intel::fpga::ivdep(umlaut::operand(one)), intel_detail::pipelined("ivdep", 1)
#pragma umlaut attribute intel::ivdep(one, other) on loop = \
    intel::fpga::ivdep(umlaut::operand(one), umlaut::operand(other)), intel_detail::pipelined("ivdep", 1)
#pragma umlaut attribute intel::initiation_interval(n) on loop = intel_detail::positive("initiation_interval", n), \
    intel_detail::property("llvm.loop.ii.count", n), intel_detail::pipelined("initiation_interval", 1)
#pragma umlaut attribute intel::max_concurrency(n) on loop = intel_detail::natural("max_concurrency", n), \
    intel_detail::property("llvm.loop.max_concurrency.count", n), intel_detail::pipelined("max_concurrency", 1)
#pragma umlaut attribute intel::loop_coalesce on loop = \
    llvm::metadata::loop::named("llvm.loop.coalesce.enable"), intel::fpga::agree("all levels", "loop_coalesce", 1)
#pragma umlaut attribute intel::loop_coalesce(n) on loop = intel_detail::positive("loop_coalesce", n), \
    intel_detail::property("llvm.loop.coalesce.count", n), intel::fpga::agree("all levels", "loop_coalesce(N)", 0)
#pragma umlaut attribute intel::disable_loop_pipelining on loop = \
    intel_detail::property("llvm.loop.intel.pipelining.enable", 0), \
    intel_detail::pipelined("disable_loop_pipelining", 0)
#pragma umlaut attribute intel::enable_loop_pipelining on loop = \
    intel_detail::property("llvm.loop.intel.pipelining.enable", 1), \
    intel_detail::pipelined("enable_loop_pipelining", 1)
#pragma umlaut attribute intel::max_interleaving(n) on loop = \
    intel_detail::natural("max_interleaving", n), intel_detail::property("llvm.loop.max_interleaving.count", n)
#pragma umlaut attribute intel::speculated_iterations(n) on loop = intel_detail::natural("speculated_iterations", n), \
    intel_detail::property("llvm.loop.intel.speculated.iterations.count", n), \
    intel_detail::pipelined("speculated_iterations", 1)
#pragma umlaut attribute intel::nofusion on loop = llvm::metadata::loop::named("llvm.loop.fusion.disable")
#pragma umlaut attribute intel::loop_count_min(n) on loop = \
    intel_detail::natural("loop_count_min", n), intel_detail::property("llvm.loop.intel.loopcount_min", n)
#pragma umlaut attribute intel::loop_count_max(n) on loop = \
    intel_detail::natural("loop_count_max", n), intel_detail::property("llvm.loop.intel.loopcount_max", n)
#pragma umlaut attribute intel::loop_count_avg(n) on loop = \
    intel_detail::natural("loop_count_avg", n), intel_detail::property("llvm.loop.intel.loopcount_avg", n)
#pragma umlaut attribute intel::loop_count(n) on loop = \
    intel_detail::natural("loop_count", n), intel_detail::property("llvm.loop.intel.loopcount", n)
#pragma umlaut attribute intel::max_reinvocation_delay(n) on loop = \
    intel_detail::positive("max_reinvocation_delay", n), \
    intel_detail::property("llvm.loop.intel.max_reinvocation_delay.count", n), \
    intel_detail::pipelined("max_reinvocation_delay", 1)

// Memory: the attribute's name, then the key and the values of its piece of the object's annotation.
#pragma umlaut attribute intel::fpga_register = intel::fpga::memory("fpga_register", "register", 1)
#pragma umlaut attribute intel::fpga_memory = intel::fpga::memory("fpga_memory", "memory", "DEFAULT")
#pragma umlaut attribute intel::fpga_memory(kind) = intel::fpga::memory("fpga_memory", "memory", kind), \
    umlaut::check::that(!__builtin_strcmp(kind, "MLAB") || !__builtin_strcmp(kind, "BLOCK_RAM"), \
                        "'intel::fpga_memory' needs MLAB or BLOCK_RAM, not ", kind)
#pragma umlaut attribute intel::singlepump = intel::fpga::memory("singlepump", "pump", 1)
#pragma umlaut attribute intel::doublepump = intel::fpga::memory("doublepump", "pump", 2)
#pragma umlaut attribute intel::bankwidth(n) = \
    intel_detail::power_of_two("bankwidth", n), intel::fpga::memory("bankwidth", "bankwidth", n)
#pragma umlaut attribute intel::private_copies(n) = \
    intel_detail::natural("private_copies", n), intel::fpga::memory("private_copies", "private_copies", n)
#pragma umlaut attribute intel::numbanks(n) = \
    intel_detail::power_of_two("numbanks", n), intel::fpga::memory("numbanks", "numbanks", n)
#pragma umlaut attribute intel::bank_bits(bits...) = intel::fpga::memory("bank_bits", "bank_bits", bits...)
#pragma umlaut attribute intel::max_replicates(n) = \
    intel_detail::positive("max_replicates", n), intel::fpga::memory("max_replicates", "max_replicates", n)
#pragma umlaut attribute intel::merge(group, direction) = intel::fpga::memory("merge", "merge", group, direction), \
    umlaut::check::that(!__builtin_strcmp(direction, "depth") || !__builtin_strcmp(direction, "width"), \
                        "'intel::merge' needs the direction depth or width, not ", direction)
#pragma umlaut attribute intel::simple_dual_port = intel::fpga::memory("simple_dual_port", "simple_dual_port", 1)
#pragma umlaut attribute intel::force_pow2_depth(on) = intel_detail::within("force_pow2_depth", +on, 0, 1, "0 or 1"), \
    intel::fpga::memory("force_pow2_depth", "force_pow2_depth", on)

// Kernels and functions. SYCL's last dimension is the IR's first.
#pragma umlaut attribute intel_detail::attach(name, n) = llvm::function::metadata::named(name, (int)n)
#pragma umlaut attribute intel_detail::sizes(name, a, b, c) = \
    intel_detail::positive(name, a), intel_detail::positive(name, b), intel_detail::positive(name, c)
#pragma umlaut attribute intel_detail::fuse(name, depth, independent) = \
    intel_detail::natural(name, depth), llvm::function::metadata::named("loop_fuse", (int)depth, independent)

#pragma umlaut attribute intel::max_work_group_size(a, b, c) on function = \
    intel_detail::sizes("max_work_group_size", a, b, c), intel::fpga::group("max_work_group_size", a, b, c), \
    llvm::function::metadata::named("max_work_group_size", (int)c, (int)b, (int)a)
#pragma umlaut attribute intel::max_global_work_dim(n) on function = \
    intel_detail::within("max_global_work_dim", n, 0, 3, "an integer between 0 and 3"), \
    intel_detail::attach("max_global_work_dim", n), intel::fpga::group("max_global_work_dim", n)
#pragma umlaut attribute intel::num_simd_work_items(n) on function = \
    intel_detail::positive("num_simd_work_items", n), intel_detail::attach("num_simd_work_items", n), \
    intel::fpga::group("num_simd_work_items", n)
#pragma umlaut attribute intel::no_global_work_offset on function = intel::no_global_work_offset(true)
#pragma umlaut attribute intel::no_global_work_offset(on) on function = \
    if (on) llvm::function::metadata::named("no_global_work_offset"), \
    intel::fpga::agree("global offset", on ? "no_global_work_offset" : "no_global_work_offset(false)", !!on)
#pragma umlaut attribute intel::scheduler_target_fmax_mhz(n) on function = \
    intel_detail::natural("scheduler_target_fmax_mhz", n), intel_detail::attach("scheduler_target_fmax_mhz", n)
#pragma umlaut attribute intel::reqd_sub_group_size(n) on function = \
    intel_detail::positive("reqd_sub_group_size", n), intel_detail::attach("intel_reqd_sub_group_size", n)
#pragma umlaut attribute intel::kernel_args_restrict on function = intel::fpga::restrict_parameters
#pragma umlaut attribute intel::use_stall_enable_clusters on function = intel_detail::attach("stall_enable", 1)
#pragma umlaut attribute intel::loop_fuse on function = intel::loop_fuse(1)
#pragma umlaut attribute intel::loop_fuse(depth) on function = intel_detail::fuse("loop_fuse", depth, 0)
#pragma umlaut attribute intel::loop_fuse_independent on function = intel::loop_fuse_independent(1)
#pragma umlaut attribute intel::loop_fuse_independent(depth) on function = \
    intel_detail::fuse("loop_fuse_independent", depth, 1)
#pragma umlaut attribute intel::initiation_interval(n) on function = intel_detail::positive("initiation_interval", n), \
    intel_detail::attach("initiation_interval", n), intel_detail::pipelined("initiation_interval", 1)
#pragma umlaut attribute intel::max_concurrency(n) on function = intel_detail::natural("max_concurrency", n), \
    intel_detail::attach("max_concurrency", n), intel_detail::pipelined("max_concurrency", 1)
#pragma umlaut attribute intel::disable_loop_pipelining on function = \
    intel_detail::attach("pipeline_kernel", 0), intel_detail::pipelined("disable_loop_pipelining", 0)

#pragma umlaut attribute intel::prefer_dsp on function = intel_detail::attach("prefer_dsp", 1)
#pragma umlaut attribute intel::prefer_softlogic on function = intel_detail::attach("prefer_dsp", 0)
#pragma umlaut attribute intel::propagate_dsp_preference on function = \
    intel_detail::attach("propagate_dsp_preference", 1)

// The generic attributes behind SYCL's lists of properties: an optional list of the names to keep, all the names, and
// then all the values.
#pragma umlaut attribute intel_detail::pair(name, value) on function = llvm::function::attribute::named(name, value)
#pragma umlaut attribute intel_detail::pair(name, value) on parameter = llvm::parameter::attribute::named(name, value)
#pragma umlaut attribute intel_detail::pair(name, value) on type = llvm::variable::attribute::named(name, value)
#pragma umlaut attribute intel_detail::pair(name, value) on field = \
    llvm::variable::annotate("sycl-properties", name, {value})
#pragma umlaut attribute intel_detail::pairs(names...: string, values...) = \
    { if (!umlaut::in(names, "")) intel_detail::pair(names, values) }...
#pragma umlaut attribute intel_detail::pairs(kept: list, names...: string, values...) = \
    { if (!umlaut::in(names, "") && umlaut::in(names, kept)) intel_detail::pair(names, values) }...
#pragma umlaut attribute __sycl_detail__::add_ir_attributes_function(all...) on function = intel_detail::pairs(all...)
#pragma umlaut attribute __sycl_detail__::add_ir_attributes_kernel_parameter(all...) on parameter = \
    intel_detail::pairs(all...)
#ifdef UMLAUT_SYCL_MAKES_KERNELS
// The variables of a SYCL type are found without a parse by libclang.
#pragma umlaut attribute __sycl_detail__::add_ir_attributes_global_variable(all...) on type = \
    default umlaut::sycl::type("global"), intel_detail::pairs(all...)
#else
#pragma umlaut attribute __sycl_detail__::add_ir_attributes_global_variable(all...) on type = \
    intel_detail::pairs(all...)
#endif
#pragma umlaut attribute __sycl_detail__::add_ir_annotations_member(all...) on field = \
    llvm::variable::annotate("sycl-properties"), intel_detail::pairs(all...)

// SYCL's own, which stand beside those in most kernels. A size keeps the width of its type.
#pragma umlaut attribute intel_detail::group(name, a, b, c) = \
    umlaut::check::that((a * 0 + 1) / 2 + (b * 0 + 1) / 2 + (c * 0 + 1) / 2 == 0 && a > 0 && b > 0 && c > 0, \
                        "'sycl::", name, "' needs positive integers"), \
    llvm::function::metadata::named(name, +c, +b, +a)
#pragma umlaut attribute intel_detail::required(dimensions, a, b, c) = \
    intel_detail::group("reqd_work_group_size", a, b, c), intel::fpga::group("reqd_work_group_size", a, b, c), \
    intel_detail::attach("work_group_num_dim", dimensions)
#pragma umlaut attribute sycl::reqd_work_group_size(a) on function = intel_detail::required(1, 1, 1, a)
#pragma umlaut attribute sycl::reqd_work_group_size(a, b) on function = intel_detail::required(2, 1, a, b)
#pragma umlaut attribute sycl::reqd_work_group_size(a, b, c) on function = intel_detail::required(3, a, b, c)
#pragma umlaut attribute sycl::reqd_sub_group_size(n) on function = \
    llvm::function::metadata::intel_reqd_sub_group_size(n)

#pragma umlaut attribute intel_detail::ir(text) = llvm::function::ir(text)
#endif

// The translator reads an annotation's string only from global memory.
#if defined(__SPIR__) || defined(__SPIRV__)
#define UMLAUT_SPACE "addrspace(1)"
#else
#define UMLAUT_SPACE "addrspace(0)"
#endif
#define UMLAUT_REGISTER_NAME                                                                                           \
  "@.reg = private unnamed_addr " UMLAUT_SPACE " constant [25 x i8] c\"__builtin_intel_fpga_reg\\00\","               \
  " section \"llvm.metadata\"\n"
#define UMLAUT_REGISTER_OPERANDS ", ptr " UMLAUT_SPACE " @.reg, ptr " UMLAUT_SPACE " @.reg, i32 0"
#define UMLAUT_REGISTER_INTEGER                                                                                        \
  UMLAUT_REGISTER_NAME "%held = call $R @llvm.annotation($T0 %0" UMLAUT_REGISTER_OPERANDS ")\nret $R %held"
#define UMLAUT_REGISTER_OBJECT                                                                                         \
  UMLAUT_REGISTER_NAME "%held = call $R @llvm.ptr.annotation($T0 %0" UMLAUT_REGISTER_OPERANDS ", ptr " UMLAUT_SPACE    \
                       " null)\nret $R %held"

#if defined(__cplusplus) && !__has_builtin(__builtin_intel_fpga_reg)
#ifdef __UMLAUT__
#pragma umlaut builtin __builtin_intel_fpga_reg
#pragma umlaut builtin __builtin_intel_fpga_mem(pointer, flags: int, cache_bytes: int(0), anchor: int, \
                                                target_anchor: int, type: int, cycles: int) = \
    llvm::function::ir("ret $R %0"), \
    llvm::result::annotation("{params:", flags, "}{cache-size:", cache_bytes, "}{anchor-id:", anchor, \
                             "}{target-anchor:", target_anchor, "}{type:", type, "}{cycle:", cycles, "}")
#pragma umlaut builtin __builtin_intel_sycl_ptr_annotation(pointer, names...: string, values...: i64) = \
    llvm::function::ir("ret $R %0"), llvm::result::annotate("sycl-properties"), \
    llvm::result::annotate("sycl-properties", names, {values})...
#endif

// Only an integer can be annotated, so other scalars go there and back.
#define UMLAUT_REGISTER_AS(integer, there, back)                                                                       \
  UMLAUT_REGISTER_NAME "%bits = " there " $T0 %0 to " integer "\n"                                                     \
  "%held = call " integer " @llvm.annotation(" integer " %bits" UMLAUT_REGISTER_OPERANDS ")\n"                         \
  "%value = " back " " integer " %held to $R\nret $R %value"

namespace umlaut {
namespace intel {
namespace raw {
template <bool, class> struct when_type {};
template <class Type> struct when_type<true, Type> { using type = Type; };
template <class Type> constexpr bool is_integer = __is_integral(Type) || __is_enum(Type);
template <class Type> using integer = typename when_type<is_integer<Type>, Type>::type;
template <class Type> using real16 = typename when_type<__is_floating_point(Type) && sizeof(Type) == 2, Type>::type;
template <class Type> using real32 = typename when_type<__is_floating_point(Type) && sizeof(Type) == 4, Type>::type;
template <class Type> using real64 = typename when_type<__is_floating_point(Type) && sizeof(Type) == 8, Type>::type;
template <class Type> using object = typename when_type<
    !is_integer<Type> && !__is_pointer(Type) && !(__is_floating_point(Type) && sizeof(Type) <= 8), Type>::type;

template <class Object>
[[intel_detail::ir(UMLAUT_REGISTER_OBJECT)]] Object *in_register(Object *copy) { return copy; }
} // namespace raw
} // namespace intel
} // namespace umlaut

/// The value, after a stage of registers.
template <class Value>
[[intel_detail::ir(UMLAUT_REGISTER_INTEGER)]]
umlaut::intel::raw::integer<Value> __builtin_intel_fpga_reg(Value value) { return value; }
template <class Value> [[intel_detail::ir(UMLAUT_REGISTER_AS("i16", "bitcast", "bitcast"))]]
umlaut::intel::raw::real16<Value> __builtin_intel_fpga_reg(Value value) { return value; }
template <class Value> [[intel_detail::ir(UMLAUT_REGISTER_AS("i32", "bitcast", "bitcast"))]]
umlaut::intel::raw::real32<Value> __builtin_intel_fpga_reg(Value value) { return value; }
template <class Value> [[intel_detail::ir(UMLAUT_REGISTER_AS("i64", "bitcast", "bitcast"))]]
umlaut::intel::raw::real64<Value> __builtin_intel_fpga_reg(Value value) { return value; }
template <class Value> [[intel_detail::ir(UMLAUT_REGISTER_AS("i64", "ptrtoint", "inttoptr"))]]
Value *__builtin_intel_fpga_reg(Value *value) { return value; }
template <class Value> UMLAUT_INLINE umlaut::intel::raw::object<Value> __builtin_intel_fpga_reg(Value copy) {
  return static_cast<Value &&>(*umlaut::intel::raw::in_register(__builtin_addressof(copy)));
}

/// The pointer, with a style for the accesses through it. The bits of `flags`: 1 coalesces bursts, 2 caches, 4 rules
/// out static coalescing, 8 prefetches. The rest constrain the latency.
template <class Value>
Value *__builtin_intel_fpga_mem(Value *pointer, int /*flags*/, int /*cache bytes*/, int /*anchor*/ = -1,
                                int /*target anchor*/ = 0, int /*type*/ = 0, int /*cycles*/ = 0) { return pointer; }

/// The pointer, with properties for the accesses through it: all the names, and then all the values.
template <class Value, class... Properties>
Value *__builtin_intel_sycl_ptr_annotation(Value *pointer, Properties... all) { return (void)sizeof...(all), pointer; }

#undef UMLAUT_REGISTER_AS
#endif

UMLAUT_HEADER_END

#endif
