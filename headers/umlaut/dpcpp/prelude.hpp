// What DPC++'s compiler knows before it reads a source. umlaut includes this first, on the host and on the device.
//
// The folder `include` is searched before the library's own. Each header there wraps the library's header of that name.
#ifndef UMLAUT_DPCPP_PRELUDE_HPP
#define UMLAUT_DPCPP_PRELUDE_HPP
#pragma clang system_header

#define __SYCL_UNNAMED_LAMBDA__ 1
#define __SYCL_ANY_DEVICE_HAS_ANY_ASPECT__ 1
#ifndef __SYCL_ID_QUERIES_FIT_IN_INT__
#define __SYCL_ID_QUERIES_FIT_IN_INT__ 1
#endif

#include <umlaut/sycl_kernels.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_USE_NATIVE_FP_ATOMICS 1
#define __SPIRV_BUILTIN_DECLARATIONS__ 1
// Stock clang takes `opencl_constant` for no address space in SYCL.
#define opencl_constant address_space(2)
// Only what a kernel calls is refused, so this may stand in code that is never emitted.
extern "C" const char *__umlaut_specialization_constant();
#define __builtin_sycl_unique_stable_id(constant) __umlaut_specialization_constant()
#else
#include <umlaut/dpcpp/registration.hpp>
#endif

#endif
