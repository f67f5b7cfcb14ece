// Intel's FPGA attributes and builtins, as its compiler spells and emits them, with pipes and annotated pointers.
#ifndef UMLAUT_INTEL_FPGA_HPP
#define UMLAUT_INTEL_FPGA_HPP

#include <umlaut/detail/base.hpp>

#ifndef SYCL_EXTERNAL
#if defined(UMLAUT_SYCL_OUTLINES) && defined(__UMLAUT__)
// The fork's may stand before `extern "C"` and among the specifiers, and so may an attribute that is defined.
#pragma umlaut attribute intel_detail::external = clang::sycl_external
#define SYCL_EXTERNAL [[intel_detail::external]]
#elif defined(UMLAUT_SYCL_OUTLINES)
#define SYCL_EXTERNAL [[clang::sycl_external]]
#else
#define SYCL_EXTERNAL
#endif
#endif

#include <umlaut/detail/intel_attributes.hpp>
#include <umlaut/detail/intel_opencl.h>
#include <umlaut/detail/intel_types.hpp>

#endif
