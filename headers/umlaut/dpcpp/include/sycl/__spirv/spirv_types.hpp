// The types and the functions of SPIR-V that DPC++'s compiler declares by itself.
#pragma once
#pragma clang system_header

#ifdef __SYCL_DEVICE_ONLY__
#define __ocl_RPipeTy __umlaut_unused_read_pipe
#define __ocl_WPipeTy __umlaut_unused_write_pipe
#include_next <sycl/__spirv/spirv_types.hpp>
#undef __ocl_RPipeTy
#undef __ocl_WPipeTy

// By these address spaces the target knows where to put SPIR-V's own types.
struct ocl_pipe;
template <class> using __ocl_RPipeTy = __attribute__((address_space(101))) ocl_pipe *const;
template <class> using __ocl_WPipeTy = __attribute__((address_space(102))) ocl_pipe *const;
#define __spirv_TaskSequenceINTEL __spirv_TaskSequenceINTEL __attribute__((address_space(103)))

typedef struct ocl_event *__ocl_event_t;
typedef struct ocl_sampler *__ocl_sampler_t;
#define UMLAUT_IMAGES(shape)                                                                                           \
  typedef struct ocl_##shape##_ro *__ocl_##shape##_ro_t;                                                               \
  typedef struct ocl_##shape##_wo *__ocl_##shape##_wo_t;                                                               \
  typedef struct ocl_sampled_##shape *__ocl_sampled_##shape##_ro_t;
UMLAUT_IMAGES(image1d) UMLAUT_IMAGES(image2d) UMLAUT_IMAGES(image3d)
UMLAUT_IMAGES(image1d_array) UMLAUT_IMAGES(image2d_array)
#undef UMLAUT_IMAGES

#include <umlaut/dpcpp/spirv_functions.hpp>
#else
#include_next <sycl/__spirv/spirv_types.hpp>
#endif
