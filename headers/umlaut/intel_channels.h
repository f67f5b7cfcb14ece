// The channels of Intel's FPGA SDK for OpenCL. This makes a macro of the word `channel`.
//
// On the device a channel has the storage that `umlaut::intel::pipe` has.
#ifndef UMLAUT_INTEL_CHANNELS_H
#define UMLAUT_INTEL_CHANNELS_H

#include <umlaut/intel_fpga.hpp>

#if defined(__UMLAUT__) && defined(__OPENCL_C_VERSION__)
#include <umlaut/detail/opencl_queues.h>

#pragma OPENCL EXTENSION cl_intel_channels : begin
#pragma OPENCL EXTENSION cl_intel_channels : end
#pragma OPENCL EXTENSION cl_altera_channels : begin
#pragma OPENCL EXTENSION cl_altera_channels : end
#define cl_intel_channels 1
#define CLK_CHANNEL_MEM_FENCE 4

#define channel extern __constant
#pragma umlaut attribute depth(values: int(0)) on variable = llvm::variable::metadata::named("depth", values)
#pragma umlaut attribute io(port: string) on variable = llvm::variable::metadata::named("io", port)

UMLAUT_HEADER_BEGIN

#if defined(__SPIR__) || defined(__SPIRV__)
[[intel_detail::ir(UMLAUT_READ_PIPE)]] void __umlaut_read(__global void *, __private void *, int, int);
[[intel_detail::ir(UMLAUT_WRITE_PIPE)]] void __umlaut_write(__global void *, __private void *, int, int);
[[intel_detail::ir(UMLAUT_TRY_READ_PIPE)]] int __umlaut_try_read(__global void *, __private void *, int, int);
[[intel_detail::ir(UMLAUT_TRY_WRITE_PIPE)]] int __umlaut_try_write(__global void *, __private void *, int, int);
#endif

UMLAUT_HEADER_END

/// These wait.
#define read_channel_intel(from)                                                                                       \
  ({ UMLAUT_VALUE_OF(from) __umlaut_value; UMLAUT_TRANSFER(__umlaut_read, from); __umlaut_value; })
#define write_channel_intel(to, ...)                                                                                   \
  ({ UMLAUT_VALUE_OF(to) __umlaut_value = (__VA_ARGS__); UMLAUT_TRANSFER(__umlaut_write, to); })

/// These do not, and say whether they succeeded.
#define read_channel_nb_intel(from, is_valid)                                                                          \
  ({ UMLAUT_VALUE_OF(from) __umlaut_value; __builtin_memset(&__umlaut_value, 0, sizeof(from));                         \
     *(is_valid) = UMLAUT_TRANSFER(__umlaut_try_read, from) == 0; __umlaut_value; })
#define write_channel_nb_intel(to, ...)                                                                                \
  ({ UMLAUT_VALUE_OF(to) __umlaut_value = (__VA_ARGS__); (bool)(UMLAUT_TRANSFER(__umlaut_try_write, to) == 0); })

/// Their older names.
#define read_channel_altera read_channel_intel
#define write_channel_altera write_channel_intel
#define read_channel_nb_altera read_channel_nb_intel
#define write_channel_nb_altera write_channel_nb_intel
#endif

#endif
