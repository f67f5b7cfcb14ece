// Pipes and annotated pointers. Only for intel_fpga.hpp to include.
UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
#pragma umlaut attribute intel_detail::io_pipe(id) = llvm::variable::metadata::named("io_pipe_id", id)
#pragma umlaut attribute intel_detail::pointer(decorations, values, policies) = \
    intel::fpga::pointer(decorations, values, policies)
#endif

// The translator knows these functions by their mangled names. C has no type for the pipe that they pass.
#define UMLAUT_PIPE(access, create, result, transfer)                                                                  \
  "declare spir_func target(\"spirv.Pipe\", " access ") @" create "($T0)\n"                                            \
  "declare spir_func " result " @" transfer "(target(\"spirv.Pipe\", " access "), $T1, i32, i32)\n"                    \
  "%pipe = call spir_func target(\"spirv.Pipe\", " access ") @" create "($T0 %0)\n"                                    \
  "call spir_func " result " @" transfer "(target(\"spirv.Pipe\", " access ") %pipe, $T1 %1, i32 %2, i32 %3)\n"
#define UMLAUT_READING(result, transfer)                                                                               \
  UMLAUT_PIPE("0", "_Z38__spirv_CreatePipeFromPipeStorage_readIcEK8ocl_pipePK19ConstantPipeStorage", result, transfer)
#define UMLAUT_WRITING(result, transfer)                                                                               \
  UMLAUT_PIPE("1", "_Z39__spirv_CreatePipeFromPipeStorage_writeIcEK8ocl_pipePK19ConstantPipeStorage", result, transfer)
// Each takes the storage, the value's address, its size and its alignment. The last two give 0 on success.
#define UMLAUT_READ_PIPE UMLAUT_READING("void", "_Z29__spirv_ReadPipeBlockingINTELIcEv8ocl_pipePT_ii") "ret void"
#define UMLAUT_WRITE_PIPE UMLAUT_WRITING("void", "_Z30__spirv_WritePipeBlockingINTELIcEv8ocl_pipePKT_ii") "ret void"
#define UMLAUT_TRY_READ_PIPE UMLAUT_READING("i32", "_Z16__spirv_ReadPipeIcEi8ocl_pipePT_ii") "ret i32 %4"
#define UMLAUT_TRY_WRITE_PIPE UMLAUT_WRITING("i32", "_Z17__spirv_WritePipeIcEi8ocl_pipePKT_ii") "ret i32 %4"

#ifdef __cplusplus
namespace umlaut {
namespace intel {
namespace raw {

#if defined(__SPIR__) || defined(__SPIRV__)
struct pipe_storage { int size, alignment, capacity; };

[[intel_detail::ir(UMLAUT_READ_PIPE)]] void read_pipe(const pipe_storage *, void *, int, int);
[[intel_detail::ir(UMLAUT_WRITE_PIPE)]] void write_pipe(const pipe_storage *, const void *, int, int);
[[intel_detail::ir(UMLAUT_TRY_READ_PIPE)]] int try_read_pipe(const pipe_storage *, void *, int, int);
[[intel_detail::ir(UMLAUT_TRY_WRITE_PIPE)]] int try_write_pipe(const pipe_storage *, const void *, int, int);

template <class Name, class Value, int Capacity, int Id> struct channel {
  [[intel_detail::io_pipe(Id)]] static constexpr inline pipe_storage storage{sizeof(Value), alignof(Value), Capacity};
};
template <class Name, class Value, int Capacity> struct channel<Name, Value, Capacity, -1> {
  static constexpr inline pipe_storage storage{sizeof(Value), alignof(Value), Capacity};
};
#else
/// A pipe on a CPU. It has no bound, so that a producer may finish before its consumer starts.
struct pipe_storage {
  struct packet { packet *next; };
  packet *first, *last;
  bool is_locked;

  void lock() {
    while (__atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE)) {
    }
  }
  void unlock() { __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE); }
};

inline int try_write_pipe(pipe_storage *pipe, const void *value, int size, int) {
  auto *packet = static_cast<pipe_storage::packet *>(__builtin_malloc(sizeof(pipe_storage::packet) + size_t(size)));
  if (!packet) return -1;
  packet->next = nullptr;
  __builtin_memcpy(packet + 1, value, size_t(size));
  pipe->lock();
  (pipe->first ? pipe->last->next : pipe->first) = packet;
  pipe->last = packet;
  pipe->unlock();
  return 0;
}
inline int try_read_pipe(pipe_storage *pipe, void *value, int size, int) {
  pipe->lock();
  pipe_storage::packet *packet = pipe->first;
  if (packet) pipe->first = packet->next;
  pipe->unlock();
  if (!packet) return -1;
  __builtin_memcpy(value, packet + 1, size_t(size));
  __builtin_free(packet);
  return 0;
}
inline void write_pipe(pipe_storage *pipe, const void *value, int size, int alignment) {
  while (try_write_pipe(pipe, value, size, alignment) != 0) {
  }
}
inline void read_pipe(pipe_storage *pipe, void *value, int size, int alignment) {
  while (try_read_pipe(pipe, value, size, alignment) != 0) {
  }
}

template <class Name, class Value, int Capacity, int Id> struct channel {
  UMLAUT_PROCESS_WIDE static inline pipe_storage storage;
};
#endif

/// A decoration of SPIR-V, by its number.
template <int Decoration, int Value, int Policy = 0> struct property {
  static_assert(Value >= 0, "a pointer's property cannot be negative");
  static constexpr int decoration = Decoration, value = Value, policy = Policy;
};
} // namespace raw

/// A queue between kernels that holds at least `Capacity` values. The type is the pipe, and `Name` tells pipes apart.
template <class Name, class Value, int Capacity = 0, int Id = -1> class pipe {
  static_assert(__is_trivially_copyable(Value), "only a trivially copyable value can go through a pipe");
  static_assert(Capacity >= 0, "a pipe's capacity cannot be negative");
  using channel = raw::channel<Name, Value, Capacity, Id>;

public:
  pipe() = delete;

  /// These wait.
  UMLAUT_INLINE static Value read() {
    Value value;
    raw::read_pipe(&channel::storage, __builtin_addressof(value), sizeof(Value), alignof(Value));
    return value;
  }
  UMLAUT_INLINE static void write(const Value &value) {
    raw::write_pipe(&channel::storage, __builtin_addressof(value), sizeof(Value), alignof(Value));
  }

  /// These do not.
  UMLAUT_INLINE static Value read(bool &success) {
    Value value{};
    success = raw::try_read_pipe(&channel::storage, __builtin_addressof(value), sizeof(Value), alignof(Value)) == 0;
    return value;
  }
  UMLAUT_INLINE static void write(const Value &value, bool &success) {
    success = raw::try_write_pipe(&channel::storage, __builtin_addressof(value), sizeof(Value), alignof(Value)) == 0;
  }
};

/// A pipe to or from the board's channel `Id`.
template <unsigned short Id, class Value, int Capacity = 0> using io_pipe = pipe<void, Value, Capacity, Id>;

/// The interface of a kernel's pointer parameter: its bits of address and of data, its cycles, and its memory.
template <int Bits> using awidth = raw::property<6177, Bits>;
template <int Bits> using dwidth = raw::property<6178, Bits>;
template <int Cycles> using latency = raw::property<6179, Cycles>;
template <int Memory> using buffer_location = raw::property<5921, Memory>;

/// How one level of the cache treats its loads and its stores. Level 0 is the nearest.
enum class read_policy { uncached, cached, streaming, invalidate_after_read, const_cached };
enum class write_policy { uncached, write_through, write_back, streaming };
template <read_policy Policy, int Level = 0> using read_hint = raw::property<6442, Level, int(Policy)>;
template <write_policy Policy, int Level = 0> using write_hint = raw::property<6443, Level, int(Policy)>;

/// A plain pointer with those properties, wherever a declaration has this name for its type.
template <class Value, class... Properties>
using annotated_ptr
    [[intel_detail::pointer({Properties::decoration...}, {Properties::value...}, {Properties::policy...})]] = Value *;

} // namespace intel
} // namespace umlaut
#endif

UMLAUT_HEADER_END
