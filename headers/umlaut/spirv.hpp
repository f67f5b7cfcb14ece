// SPIR-V for OpenCL and Level Zero: built-ins, group sizes, cache controls and decorations.
#ifndef UMLAUT_SPIRV_HPP
#define UMLAUT_SPIRV_HPP

#include <umlaut/detail/base.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
// The exact, the likely and the largest shape of a work-group, and the exact size of a sub-group.
#pragma umlaut attribute spirv::work_group_size(x, y, z) on function = \
    llvm::function::metadata::reqd_work_group_size(x, y, z)
#pragma umlaut attribute spirv::work_group_size_hint(x, y, z) on function = \
    llvm::function::metadata::work_group_size_hint(x, y, z)
#pragma umlaut attribute spirv::max_work_group_size(x, y, z) on function = \
    llvm::function::metadata::max_work_group_size(x, y, z)
#pragma umlaut attribute spirv::sub_group_size(size) on function = \
    llvm::function::metadata::intel_reqd_sub_group_size(size)

// Where the back end lacks one, `__has_cpp_attribute` denies it, and to use it draws a warning.
#if __clang_major__ < 22
#undef __has_umlaut_spirv__max_work_group_size
#endif

// Any decoration, by its number in the specification. On a field it goes on the pointer of each access.
#pragma umlaut attribute spirv::decorate(number, operands...) on variable = \
    llvm::variable::metadata::named("spirv.Decorations", {int(number), operands...})
#pragma umlaut attribute spirv::decorate(number) on field = llvm::variable::annotation("{", int(number), "}")
#pragma umlaut attribute spirv::decorate(number, a) on field = \
    llvm::variable::annotation("{", int(number), ":\"", a, "\"}")
#pragma umlaut attribute spirv::decorate(number, a, b) on field = \
    llvm::variable::annotation("{", int(number), ":\"", a, ",", b, "\"}")
#endif

#ifdef __cplusplus
// The back end knows these by their mangled names, so they stand outside any namespace.
umlaut::size_t __spirv_BuiltInGlobalInvocationId(int);
umlaut::size_t __spirv_BuiltInLocalInvocationId(int);
umlaut::size_t __spirv_BuiltInWorkgroupId(int);
umlaut::size_t __spirv_BuiltInWorkgroupSize(int);
umlaut::size_t __spirv_BuiltInNumWorkgroups(int);
umlaut::size_t __spirv_BuiltInGlobalSize(int);
umlaut::size_t __spirv_BuiltInGlobalOffset(int);
unsigned __spirv_BuiltInWorkDim();
unsigned __spirv_BuiltInSubgroupSize();
unsigned __spirv_BuiltInSubgroupMaxSize();
unsigned __spirv_BuiltInNumSubgroups();
unsigned __spirv_BuiltInSubgroupId();
unsigned __spirv_BuiltInSubgroupLocalInvocationId();
[[umlaut::convergent]] void __spirv_ControlBarrier(int execution, int memory, int semantics);
[[umlaut::convergent]] unsigned __spirv_GroupNonUniformShuffle(int execution, unsigned word, unsigned lane);

namespace umlaut {
namespace spirv {

/// Decorations' and scopes' numbers in the specification.
enum { cache_control_load = 6442, cache_control_store = 6443 };
enum { work_group_scope = 2, sub_group_scope = 3 };
/// Sequentially consistent, for work-group and global memory.
constexpr int all_memory = 0x10 | 0x100 | 0x200;

/// The built-in variables. `dimension` is 0, 1 or 2.
UMLAUT_INLINE size_t global_invocation_id(unsigned dimension) { return __spirv_BuiltInGlobalInvocationId(dimension); }
UMLAUT_INLINE size_t local_invocation_id(unsigned dimension) { return __spirv_BuiltInLocalInvocationId(dimension); }
UMLAUT_INLINE size_t work_group_id(unsigned dimension) { return __spirv_BuiltInWorkgroupId(dimension); }
UMLAUT_INLINE size_t work_group_size(unsigned dimension) { return __spirv_BuiltInWorkgroupSize(dimension); }
UMLAUT_INLINE size_t num_work_groups(unsigned dimension) { return __spirv_BuiltInNumWorkgroups(dimension); }
UMLAUT_INLINE size_t global_size(unsigned dimension) { return __spirv_BuiltInGlobalSize(dimension); }
UMLAUT_INLINE size_t global_offset(unsigned dimension) { return __spirv_BuiltInGlobalOffset(dimension); }
UMLAUT_INLINE unsigned work_dim() { return __spirv_BuiltInWorkDim(); }
UMLAUT_INLINE unsigned sub_group_size() { return __spirv_BuiltInSubgroupSize(); }
UMLAUT_INLINE unsigned sub_group_max_size() { return __spirv_BuiltInSubgroupMaxSize(); }
UMLAUT_INLINE unsigned num_sub_groups() { return __spirv_BuiltInNumSubgroups(); }
UMLAUT_INLINE unsigned sub_group_id() { return __spirv_BuiltInSubgroupId(); }
UMLAUT_INLINE unsigned sub_group_local_id() { return __spirv_BuiltInSubgroupLocalInvocationId(); }

UMLAUT_INLINE void work_group_barrier() { __spirv_ControlBarrier(work_group_scope, work_group_scope, all_memory); }
UMLAUT_INLINE void sub_group_barrier() { __spirv_ControlBarrier(sub_group_scope, sub_group_scope, all_memory); }

/// The `value` of another lane of the sub-group.
template <class Value> UMLAUT_INLINE Value shuffle(Value value, unsigned lane) {
  return detail::by_words(value, [=](unsigned word) {
    return __spirv_GroupNonUniformShuffle(sub_group_scope, word, lane);
  });
}

/// The policies of SPV_INTEL_cache_controls.
enum class load_cache { uncached, cached, streaming, invalidate_after_read, const_cached };
enum class store_cache { uncached, write_through, write_back, streaming };

namespace raw {
// No object has this type. Without `may_alias`, LLVM would assume that `value` is no field of any other struct.
template <class Value, int Decoration, int Level, int Policy> struct __attribute__((__may_alias__)) cached {
  static_assert(Level >= 0, "cache levels count from 0, the nearest");
  [[spirv::decorate(Decoration, Level, Policy)]] Value value;
};
} // namespace raw

/// A load or a store with a policy for one level of the cache.
template <load_cache Policy, int Level = 0, class Value> UMLAUT_INLINE Value load(const Value *address) {
  return reinterpret_cast<const raw::cached<Value, cache_control_load, Level, int(Policy)> *>(address)->value;
}
template <store_cache Policy, int Level = 0, class Value>
UMLAUT_INLINE void store(Value *address, detail::same<Value> value) {
  reinterpret_cast<raw::cached<Value, cache_control_store, Level, int(Policy)> *>(address)->value = value;
}

} // namespace spirv
} // namespace umlaut
#endif

UMLAUT_HEADER_END

#endif
