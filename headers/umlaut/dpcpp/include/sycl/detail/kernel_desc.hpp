// Describes each kernel to the host's side of the library, as DPC++'s integration header does.
#pragma once
#pragma clang system_header

#ifdef __SYCL_DEVICE_ONLY__
#include_next <sycl/detail/kernel_desc.hpp>
#else

namespace umlaut_sycl {
struct parameter { int kind, info, offset; };
struct kernel { const char *name, *symbol; long size; unsigned count; const parameter *parameters; };

#define UMLAUT_PARAMETER(kind, info, offset) {kind, info, offset},
#define UMLAUT_IMAGE(...)
#define UMLAUT_EXPORT(...)
#define UMLAUT_IMPORT(...)
#define UMLAUT_KERNEL(number, name, symbol, size, list) static constexpr parameter parameters_##number[] = {list{}};
#include <umlaut/dpcpp/unit.inc>
#undef UMLAUT_KERNEL
#define UMLAUT_KERNEL(number, name, symbol, size, list)                                                                \
  {name, symbol, size, sizeof parameters_##number / sizeof(parameter) - 1, parameters_##number},
static constexpr kernel kernels[] = {
#include <umlaut/dpcpp/unit.inc>
    {"", "", 0, 0, nullptr}};
#undef UMLAUT_KERNEL
#undef UMLAUT_IMAGE
#undef UMLAUT_EXPORT
#undef UMLAUT_IMPORT

/// A search by halves, since they are in the order of their names. The empty one at the end stands for none.
static constexpr const kernel &find(const char *name) {
  unsigned count = sizeof kernels / sizeof *kernels - 1;
  for (unsigned low = 0, high = count; low < high;) {
    unsigned middle = (low + high) / 2;
    int order = __builtin_strcmp(name, kernels[middle].name);
    if (order == 0) return kernels[middle];
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return kernels[count];
}

/// The library spells out the result as the arguments of `KernelInfoData`: the symbol of a kernel of this unit, which
/// no other kernel of the program has, or else the name as it is.
static constexpr const char *key(const char *name) { return *find(name).symbol ? find(name).symbol : name; }
} // namespace umlaut_sycl

#define __builtin_sycl_unique_stable_name(Name) ::umlaut_sycl::key(__builtin_sycl_unique_stable_name(Name))
#include_next <sycl/detail/kernel_desc.hpp>
#undef __builtin_sycl_unique_stable_name

namespace sycl {
inline namespace _V1 {
namespace detail {
template <char... Rest> struct KernelInfoData<'_', Rest...> {
  static constexpr char symbol[] = {'_', Rest..., 0}, name[] = {'_', (Rest == '.' ? '\0' : Rest)..., 0};
  static constexpr unsigned count = ::umlaut_sycl::find(name).count;
  static constexpr long size = ::umlaut_sycl::find(name).size;
  struct list { kernel_param_desc_t at[count + 1]; };
  static constexpr list parameters = [] {
    list all{};
    for (unsigned index = 0; index < count; ++index) {
      ::umlaut_sycl::parameter own = ::umlaut_sycl::find(name).parameters[index];
      all.at[index] = {kernel_param_kind_t(own.kind), own.info, own.offset};
    }
    return all;
  }();

  static constexpr const char *getName() { return symbol; }
  static constexpr unsigned getNumParams() { return count; }
  static constexpr const kernel_param_desc_t &getParamDesc(int index) { return parameters.at[index]; }
  static constexpr int64_t getKernelSize() { return size; }
  static constexpr bool isESIMD() { return false; }
};
} // namespace detail
} // namespace _V1
} // namespace sycl
#endif
