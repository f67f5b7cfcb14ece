// The pipes that Vitis lets OpenCL C 1.2 declare outside any function. This makes a macro of the word `pipe`.
#ifndef UMLAUT_XILINX_PIPES_H
#define UMLAUT_XILINX_PIPES_H

#include <umlaut/detail/base.hpp>
#include <umlaut/vitis_pragmas.h>

#if defined(__UMLAUT__) && defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ < 200
#include <umlaut/detail/opencl_queues.h>

#define pipe extern __constant

#if defined(__SPIR__) || defined(__SPIRV__)
// The IR keeps these calls, for the tool that builds the hardware.
void __read_pipe_block(const __constant void *from, __private void *value);
void __write_pipe_block(const __constant void *to, const __private void *value);
#define UMLAUT_PIPE_READ(from) __read_pipe_block(&(from), &__umlaut_value)
#define UMLAUT_PIPE_WRITE(to) __write_pipe_block(&(to), &__umlaut_value)
#else
#define UMLAUT_PIPE_READ(from) UMLAUT_TRANSFER(__umlaut_read, from)
#define UMLAUT_PIPE_WRITE(to) UMLAUT_TRANSFER(__umlaut_write, to)
#endif

/// These wait, and give 0.
#define read_pipe_block(from, place) \
  ({ UMLAUT_VALUE_OF(from) __umlaut_value; UMLAUT_PIPE_READ(from); *(place) = __umlaut_value; 0; })
#define write_pipe_block(to, place) ({ UMLAUT_VALUE_OF(to) __umlaut_value = *(place); UMLAUT_PIPE_WRITE(to); 0; })
#endif

#endif
