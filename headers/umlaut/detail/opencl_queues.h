// What Intel's channels and Xilinx's pipes share. Only for their headers to include.
//
// Each is only declared, as an external constant, and so has a type and an address. An access uses storage that stands
// for that address. On a CPU that is a queue without a bound.
#ifndef UMLAUT_DETAIL_OPENCL_QUEUES_H
#define UMLAUT_DETAIL_OPENCL_QUEUES_H

UMLAUT_HEADER_BEGIN

[[llvm::function::intrinsic("intel::fpga::channel")]]
__global void *__umlaut_channel(const __constant void *, int size, int alignment);

#if !defined(__SPIR__) && !defined(__SPIRV__)
// OpenCL C has no library of its own for these.
[[llvm::function::ir("declare ptr @malloc(i64)\n%block = call ptr @malloc(i64 %0)\nret ptr %block")]]
__global void *__umlaut_allocate(long);
[[llvm::function::ir("declare void @free(ptr)\ncall void @free(ptr %0)\nret void")]]
void __umlaut_free(__global void *);

struct __umlaut_packet { __global struct __umlaut_packet *next; };
struct __umlaut_ends { __global struct __umlaut_packet *first, *last; int is_locked; };
typedef __global struct __umlaut_ends *__umlaut_queue;

static inline void __umlaut_lock(__umlaut_queue queue) {
  while (__atomic_exchange_n(&queue->is_locked, 1, __ATOMIC_ACQUIRE)) {
  }
}
static inline int __umlaut_try_write(__umlaut_queue queue, __private void *value, int size, int alignment) {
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
static inline int __umlaut_try_read(__umlaut_queue queue, __private void *value, int size, int alignment) {
  __umlaut_lock(queue);
  __global struct __umlaut_packet *packet = queue->first;
  if (packet) queue->first = packet->next;
  __atomic_store_n(&queue->is_locked, 0, __ATOMIC_RELEASE);
  if (!packet) return -1;
  __builtin_memcpy(value, packet + 1, size);
  __umlaut_free(packet);
  return 0;
}
static inline void __umlaut_write(__umlaut_queue queue, __private void *value, int size, int alignment) {
  while (__umlaut_try_write(queue, value, size, alignment) != 0) {
  }
}
static inline void __umlaut_read(__umlaut_queue queue, __private void *value, int size, int alignment) {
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

#endif
