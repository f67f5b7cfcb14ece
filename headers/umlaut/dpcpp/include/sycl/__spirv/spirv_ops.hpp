// This header of the library's calls `__spirv_GroupAsyncCopy`, which needs to know the work-item.
#pragma once
#pragma clang system_header

#include <sycl/__spirv/spirv_vars.hpp>
#include_next <sycl/__spirv/spirv_ops.hpp>
