// The channels of Intel's FPGA SDK for OpenCL. This makes a macro of the word `channel`.
//
// A channel is only declared, and so has a type and an address. Each access uses a pipe's storage that stands for that
// address: on the device the one that `umlaut::intel::pipe` has, and on a CPU a queue without a bound.
#ifndef UMLAUT_INTEL_CHANNELS_H
#define UMLAUT_INTEL_CHANNELS_H

#include <umlaut/intel_fpga.hpp>

#if defined(__UMLAUT__) && defined(__OPENCL_C_VERSION__)
#pragma OPENCL EXTENSION cl_intel_channels : begin
#pragma OPENCL EXTENSION cl_intel_channels : end
#define cl_intel_channels 1
#define CLK_CHANNEL_MEM_FENCE 4

#define channel extern __constant
#pragma umlaut attribute depth(values: int(0)) on variable = llvm::variable::metadata::named("depth", values)
#pragma umlaut attribute io(port: string) on variable = llvm::variable::metadata::named("io", port)

UMLAUT_HEADER_BEGIN

[[umlaut::intrinsic("intel::fpga::channel")]] __global void *__umlaut_channel(const __constant void *, int size, int alignment);

#if defined(__SPIR__) || defined(__SPIRV__)
[[intel_detail::ir(UMLAUT_READ_PIPE)]] void __umlaut_read(__global void *, __private void *, int, int);
[[intel_detail::ir(UMLAUT_WRITE_PIPE)]] void __umlaut_write(__global void *, __private void *, int, int);
[[intel_detail::ir(UMLAUT_TRY_READ_PIPE)]] int __umlaut_try_read(__global void *, __private void *, int, int);
[[intel_detail::ir(UMLAUT_TRY_WRITE_PIPE)]] int __umlaut_try_write(__global void *, __private void *, int, int);
#else
// OpenCL C has no library of its own for these.
[[intel_detail::ir("declare ptr @malloc(i64)\n%block = call ptr @malloc(i64 %0)\nret ptr %block")]]
__global void *__umlaut_allocate(long);
[[intel_detail::ir("declare void @free(ptr)\ncall void @free(ptr %0)\nret void")]] void __umlaut_free(__global void *);

struct __umlaut_packet { __global struct __umlaut_packet *next; };
struct __umlaut_queue { __global struct __umlaut_packet *first, *last; int is_locked; };

static inline void __umlaut_lock(__global struct __umlaut_queue *queue) {
  while (__atomic_exchange_n(&queue->is_locked, 1, __ATOMIC_ACQUIRE)) {
  }
}
static inline int __umlaut_try_write(__global struct __umlaut_queue *queue, __private void *value, int size, int alignment) {
  __global struct __umlaut_packet *packet = __umlaut_allocate(sizeof *packet + size);
  if (!packet) return -1;
  packet->next = 0;
  __builtin_memcpy(packet + 1, value, size);
  __umlaut_lock(queue);
  *(queue->first ? &queue->last->next : &queue->first) = packet;
  queue->last = packet;
  __atomic_store_n(&queue->is_locked, 0, __ATOMIC_RELEASE);
  return 0;
}
static inline int __umlaut_try_read(__global struct __umlaut_queue *queue, __private void *value, int size, int alignment) {
  __umlaut_lock(queue);
  __global struct __umlaut_packet *packet = queue->first;
  if (packet) queue->first = packet->next;
  __atomic_store_n(&queue->is_locked, 0, __ATOMIC_RELEASE);
  if (!packet) return -1;
  __builtin_memcpy(value, packet + 1, size);
  __umlaut_free(packet);
  return 0;
}
static inline void __umlaut_write(__global struct __umlaut_queue *queue, __private void *value, int size, int alignment) {
  while (__umlaut_try_write(queue, value, size, alignment) != 0) {
  }
}
static inline void __umlaut_read(__global struct __umlaut_queue *queue, __private void *value, int size, int alignment) {
  while (__umlaut_try_read(queue, value, size, alignment) != 0) {
  }
}
#endif

UMLAUT_HEADER_END

// The type of a channel's values, without its address space.
#define UMLAUT_VALUE_OF(from) __typeof__(({ __auto_type __umlaut_copy = (from); __umlaut_copy; }))
#define UMLAUT_TRANSFER(function, at)                                                                                  \
  function(__umlaut_channel(&(at), sizeof(at), __alignof__(__umlaut_value)), &__umlaut_value, sizeof(at),             \
           __alignof__(__umlaut_value))

/// These wait.
#define read_channel_intel(from)                                                                                       \
  ({ UMLAUT_VALUE_OF(from) __umlaut_value; UMLAUT_TRANSFER(__umlaut_read, from); __umlaut_value; })
#define write_channel_intel(to, ...)                                                                                   \
  ({ UMLAUT_VALUE_OF(to) __umlaut_value = (__VA_ARGS__); UMLAUT_TRANSFER(__umlaut_write, to); })

/// These do not, and say whether they succeeded.
#define read_channel_nb_intel(from, is_valid)                                                                          \
  ({ UMLAUT_VALUE_OF(from) __umlaut_value = {0}; *(is_valid) = UMLAUT_TRANSFER(__umlaut_try_read, from) == 0; __umlaut_value; })
#define write_channel_nb_intel(to, ...)                                                                                \
  ({ UMLAUT_VALUE_OF(to) __umlaut_value = (__VA_ARGS__); (bool)(UMLAUT_TRANSFER(__umlaut_try_write, to) == 0); })
#endif

#endif
