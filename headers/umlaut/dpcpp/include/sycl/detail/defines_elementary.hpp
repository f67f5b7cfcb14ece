// The library marks some thousand declarations as external. Kernels may call those without that.
#pragma once
#pragma clang system_header

#include_next <sycl/detail/defines_elementary.hpp>
#undef __DPCPP_SYCL_EXTERNAL
#define __DPCPP_SYCL_EXTERNAL
