// The library reads a work-item's place from variables. LLVM's back end is sound only with the functions for that.
#pragma once
#pragma clang system_header

#if defined(__SYCL_DEVICE_ONLY__) && defined(__UMLAUT_SPIRV__)
#include <sycl/__spirv/spirv_types.hpp>

#define UMLAUT_PLACE(own, built_in)                                                                                    \
  __attribute__((const)) unsigned long built_in(int);                                                                  \
  extern "C" inline const umlaut_sycl::_ulong3 own() { return {built_in(0), built_in(1), built_in(2)}; }
#define UMLAUT_WHOLE(Type, own, built_in)                                                                              \
  __attribute__((const)) umlaut_sycl::Type built_in();                                                                 \
  extern "C" inline const umlaut_sycl::Type own() { return built_in(); }
UMLAUT_PLACE(__umlaut_GlobalSize, __spirv_BuiltInGlobalSize)
UMLAUT_PLACE(__umlaut_GlobalInvocationId, __spirv_BuiltInGlobalInvocationId)
UMLAUT_PLACE(__umlaut_WorkgroupSize, __spirv_BuiltInWorkgroupSize)
UMLAUT_PLACE(__umlaut_NumWorkgroups, __spirv_BuiltInNumWorkgroups)
UMLAUT_PLACE(__umlaut_LocalInvocationId, __spirv_BuiltInLocalInvocationId)
UMLAUT_PLACE(__umlaut_WorkgroupId, __spirv_BuiltInWorkgroupId)
UMLAUT_PLACE(__umlaut_GlobalOffset, __spirv_BuiltInGlobalOffset)
UMLAUT_WHOLE(_uint, __umlaut_SubgroupSize, __spirv_BuiltInSubgroupSize)
UMLAUT_WHOLE(_uint, __umlaut_SubgroupMaxSize, __spirv_BuiltInSubgroupMaxSize)
UMLAUT_WHOLE(_uint, __umlaut_NumSubgroups, __spirv_BuiltInNumSubgroups)
UMLAUT_WHOLE(_uint, __umlaut_SubgroupId, __spirv_BuiltInSubgroupId)
UMLAUT_WHOLE(_uint, __umlaut_SubgroupLocalInvocationId, __spirv_BuiltInSubgroupLocalInvocationId)
UMLAUT_WHOLE(_uint4, __umlaut_SubgroupEqMask, __spirv_BuiltInSubgroupEqMask)
UMLAUT_WHOLE(_uint4, __umlaut_SubgroupGeMask, __spirv_BuiltInSubgroupGeMask)
UMLAUT_WHOLE(_uint4, __umlaut_SubgroupGtMask, __spirv_BuiltInSubgroupGtMask)
UMLAUT_WHOLE(_uint4, __umlaut_SubgroupLeMask, __spirv_BuiltInSubgroupLeMask)
UMLAUT_WHOLE(_uint4, __umlaut_SubgroupLtMask, __spirv_BuiltInSubgroupLtMask)
#undef UMLAUT_PLACE
#undef UMLAUT_WHOLE

// With these, the library's declaration of each variable is one of a function above, and each use is a call.
#define __spirv_BuiltInGlobalSize __umlaut_GlobalSize()
#define __spirv_BuiltInGlobalInvocationId __umlaut_GlobalInvocationId()
#define __spirv_BuiltInWorkgroupSize __umlaut_WorkgroupSize()
#define __spirv_BuiltInNumWorkgroups __umlaut_NumWorkgroups()
#define __spirv_BuiltInLocalInvocationId __umlaut_LocalInvocationId()
#define __spirv_BuiltInWorkgroupId __umlaut_WorkgroupId()
#define __spirv_BuiltInGlobalOffset __umlaut_GlobalOffset()
#define __spirv_BuiltInSubgroupSize __umlaut_SubgroupSize()
#define __spirv_BuiltInSubgroupMaxSize __umlaut_SubgroupMaxSize()
#define __spirv_BuiltInNumSubgroups __umlaut_NumSubgroups()
#define __spirv_BuiltInSubgroupId __umlaut_SubgroupId()
#define __spirv_BuiltInSubgroupLocalInvocationId __umlaut_SubgroupLocalInvocationId()
#define __spirv_BuiltInSubgroupEqMask __umlaut_SubgroupEqMask()
#define __spirv_BuiltInSubgroupGeMask __umlaut_SubgroupGeMask()
#define __spirv_BuiltInSubgroupGtMask __umlaut_SubgroupGtMask()
#define __spirv_BuiltInSubgroupLeMask __umlaut_SubgroupLeMask()
#define __spirv_BuiltInSubgroupLtMask __umlaut_SubgroupLtMask()
#endif

#include_next <sycl/__spirv/spirv_vars.hpp>

#ifdef __SYCL_DEVICE_ONLY__
// C++ has no type for SPIR-V's events. So the work-items copy at once, a share each, and to wait is a barrier.
namespace umlaut_sycl {
template <class To, class From>
void copy_together(To *to, unsigned long to_stride, From *from, unsigned long from_stride, unsigned long count) {
  _ulong3 id = __spirv_BuiltInLocalInvocationId, size = __spirv_BuiltInWorkgroupSize;
  for (unsigned long at = (id.z * size.y + id.y) * size.x + id.x; at < count; at += size.x * size.y * size.z)
    to[at * to_stride] = from[at * from_stride];
}
} // namespace umlaut_sycl
template <class T>
__ocl_event_t __spirv_GroupAsyncCopy(int, __attribute__((opencl_local)) T *to,
                                     const __attribute__((opencl_global)) T *from, unsigned long count,
                                     unsigned long stride, __ocl_event_t event) noexcept {
  return umlaut_sycl::copy_together(to, 1, from, stride, count), event;
}
template <class T>
__ocl_event_t __spirv_GroupAsyncCopy(int, __attribute__((opencl_global)) T *to,
                                     const __attribute__((opencl_local)) T *from, unsigned long count,
                                     unsigned long stride, __ocl_event_t event) noexcept {
  return umlaut_sycl::copy_together(to, stride, from, 1, count), event;
}
inline void __spirv_GroupWaitEvents(int scope, int, __ocl_event_t *) noexcept {
  // Sequentially consistent, for local and for global memory.
  __spirv_ControlBarrier(scope, scope, 0x10 | 0x100 | 0x200);
}
#endif
