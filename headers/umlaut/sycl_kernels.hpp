// The attributes by which a SYCL library gets its kernels, and those that users put on kernels, as DPC++ spells them.
//
// `umlaut build` includes this for a source that names one of the first. On a host, those do nothing.
#ifndef UMLAUT_SYCL_KERNELS_HPP
#define UMLAUT_SYCL_KERNELS_HPP

#include <umlaut/detail/base.hpp>

#if defined(__SYCL_DEVICE_ONLY__) && defined(__UMLAUT__) && !defined(__INTEL_LLVM_COMPILER)
#define UMLAUT_SYCL_MAKES_KERNELS 1
#endif

#if !defined(SYCL_EXTERNAL) && defined(UMLAUT_SYCL_MAKES_KERNELS)
#define SYCL_EXTERNAL __attribute__((sycl_device))
#elif !defined(SYCL_EXTERNAL)
#define SYCL_EXTERNAL
#endif

#if defined(__UMLAUT__) && defined(__cplusplus) && !defined(__INTEL_LLVM_COMPILER)
UMLAUT_HEADER_BEGIN

#ifdef UMLAUT_SYCL_MAKES_KERNELS
#pragma umlaut attribute sycl_kernel on function = umlaut::sycl::launcher
#pragma umlaut attribute sycl_device on function = umlaut::sycl::external
#pragma umlaut attribute sycl_special_class on type = umlaut::sycl::special_class
// The other kinds, such as `multi_ptr` and `aspect`, do not bear on a kernel's parameters.
#pragma umlaut attribute __sycl_detail__::sycl_type(kind: name) =
#pragma umlaut attribute __sycl_detail__::sycl_type(kind: { \
    accessor, local_accessor, stream, sampler, annotated_arg, annotated_ptr, work_group_memory, \
    dynamic_work_group_memory, dynamic_local_accessor, kernel_handler, buffer_location, no_alias}) on type = \
    umlaut::sycl::type(#kind)
#pragma umlaut attribute __sycl_detail__::device_global on type = umlaut::sycl::type("device_global")
#pragma umlaut attribute __sycl_detail__::global_variable_allowed on type = default umlaut::sycl::type("global")
#pragma umlaut attribute __sycl_detail__::wg_scope on type = umlaut::sycl::type("wg_scope"), \
    llvm::variable::address_space(3)
#pragma umlaut attribute intel::device_indirectly_callable on function = \
    umlaut::sycl::external, llvm::function::attribute::named("referenced-indirectly")
#else
#pragma umlaut attribute sycl_kernel =
#pragma umlaut attribute sycl_device =
#pragma umlaut attribute sycl_special_class =
#pragma umlaut attribute __sycl_detail__::sycl_type(kind: name) =
#pragma umlaut attribute __sycl_detail__::device_global =
#pragma umlaut attribute __sycl_detail__::global_variable_allowed =
#pragma umlaut attribute __sycl_detail__::wg_scope =
#pragma umlaut attribute intel::device_indirectly_callable =
#endif
#pragma umlaut attribute clang::sycl_kernel on function = sycl_kernel
#pragma umlaut attribute clang::sycl_special_class on type = sycl_special_class
#pragma umlaut attribute __sycl_detail__::__uses_aspects__(aspects...) =
#pragma umlaut attribute io_pipe_id(id: int(0)) on variable = llvm::variable::metadata::named("io_pipe_id", id)

UMLAUT_HEADER_END
#endif

#include <umlaut/detail/intel_attributes.hpp>

#if defined(__UMLAUT__) && defined(__cplusplus) && !defined(__INTEL_LLVM_COMPILER)
UMLAUT_HEADER_BEGIN

#pragma umlaut attribute sycl::work_group_size_hint(a) on function = sycl::work_group_size_hint(1, 1, a)
#pragma umlaut attribute sycl::work_group_size_hint(a, b) on function = sycl::work_group_size_hint(1, a, b)
#pragma umlaut attribute sycl::work_group_size_hint(a, b, c) on function = \
    intel_detail::group("work_group_size_hint", a, b, c)
#pragma umlaut attribute sycl::vec_type_hint(type) on function = \
    umlaut::check::warning("'sycl::vec_type_hint' is deprecated, and has no effect")
// All the names and then all the values, which the target puts in pairs.
#pragma umlaut attribute sycl::device_has(aspects...) on function = llvm::function::metadata::named( \
    "sycl_declared_aspects", ::umlaut_sycl::name_of<aspects>..., (int)aspects...)

#pragma umlaut attribute intel::named_sub_group_size(size: {automatic = "automatic", primary = "primary"}) \
    on function = llvm::function::metadata::named("intel_reqd_sub_group_size", size)
#pragma umlaut attribute intel::sub_group_size(n) on function = intel::reqd_sub_group_size(n)
#pragma umlaut attribute intel::min_work_groups_per_cu(n) on function = \
    umlaut::check::warning("'intel::min_work_groups_per_cu' has no effect: it is for NVIDIA's devices")
#pragma umlaut attribute intel::max_work_groups_per_mp(n) on function = \
    umlaut::check::warning("'intel::max_work_groups_per_mp' has no effect: it is for NVIDIA's devices")
#pragma umlaut attribute intel::sycl_explicit_simd on function = \
    llvm::function::metadata::named("sycl_explicit_simd"), intel_detail::attach("intel_reqd_sub_group_size", 1)
#pragma umlaut attribute intel::sycl_esimd_vectorize(n) on function = intel_detail::attach("sycl_esimd_vectorize", n)
#pragma umlaut attribute clang::loop_unroll on loop = llvm::metadata::loop::unroll::enable
#pragma umlaut attribute clang::loop_unroll(n: int(0)) on loop = \
    if (n == 0) llvm::metadata::loop::unroll::enable else if (n == 1) llvm::metadata::loop::unroll::disable \
    else llvm::metadata::loop::unroll::count(n)

// The spellings that SYCL 2020 has deprecated.
#pragma umlaut attribute intel::ii(n) = intel::initiation_interval(n)
#pragma umlaut attribute cl::reqd_work_group_size(a, b, c) on function = sycl::reqd_work_group_size(a, b, c)
#pragma umlaut attribute gnu::reqd_work_group_size(a, b, c) on function = sycl::reqd_work_group_size(a, b, c)
#pragma umlaut attribute gnu::vec_type_hint(type) on function = sycl::vec_type_hint(type)
#pragma umlaut attribute gnu::sycl_explicit_simd on function = intel::sycl_explicit_simd
#pragma umlaut attribute gnu::work_group_size_hint(a, b, c) on function = sycl::work_group_size_hint(a, b, c)
#pragma umlaut attribute gnu::intel_reqd_sub_group_size(n) on function = sycl::reqd_sub_group_size(n)

#if __cplusplus >= 201703L
namespace umlaut_sycl {
struct name { char text[64]; };

/// The name of an enumerator, without its scope. This function's own ends in `Value = scope::name]`.
template <auto Value> constexpr name enumerator() {
  const char *end = __PRETTY_FUNCTION__ + sizeof __PRETTY_FUNCTION__ - 2, *start = end;
  while (start[-1] != ':' && start[-1] != ' ') --start;
  name own{};
  for (int at = 0; start + at != end && at < 63; ++at) own.text[at] = start[at];
  return own;
}
template <auto Value> constexpr name name_of = enumerator<Value>();
} // namespace umlaut_sycl
#endif

UMLAUT_HEADER_END
#endif

#endif
