// The portable layer on a CPU. Only for device.hpp to include.
//
// A kernel that is simply called runs as the only work-item of the only group. This file needs no C library, so that
// kernels cross-compile without one.
UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
#pragma umlaut attribute umlaut::work_group_size(x, y, z) on function = \
    llvm::function::metadata::reqd_work_group_size(x, y, z)
#endif

#ifdef __cplusplus
namespace umlaut {

/// A size or a position in up to three dimensions.
struct extent {
  size_t x, y, z;
  constexpr extent(size_t along_x = 1, size_t along_y = 1, size_t along_z = 1) : x(along_x), y(along_y), z(along_z) {}
  constexpr size_t count() const { return x * y * z; }
  size_t operator[](unsigned dimension) const { return detail::along(dimension, x, y, z); }
};

namespace detail::machine {

constexpr bool adds_floats_atomically = true;
constexpr unsigned launched_lanes = 32;

enum class waiting { for_sub_group, for_group, for_nothing };

/// The work-item that is running.
struct work_item {
  extent groups, size, group{0, 0, 0}, local{0, 0, 0};
  unsigned lanes = 1, lane = 0;
  /// Lets the others run.
  void (*wait)(waiting) = nullptr;
  /// What each lane offers in a shuffle.
  unsigned offered[launched_lanes] = {};
};
UMLAUT_PROCESS_WIDE inline thread_local work_item current;

inline void wait(waiting reason) {
  if (current.wait) current.wait(reason);
}

UMLAUT_INLINE size_t local_id(unsigned dimension) { return current.local[dimension]; }
UMLAUT_INLINE size_t group_id(unsigned dimension) { return current.group[dimension]; }
UMLAUT_INLINE size_t local_size(unsigned dimension) { return current.size[dimension]; }
UMLAUT_INLINE size_t num_groups(unsigned dimension) { return current.groups[dimension]; }
UMLAUT_INLINE size_t global_size(unsigned dimension) { return num_groups(dimension) * local_size(dimension); }
UMLAUT_INLINE size_t global_id(unsigned dimension) {
  return group_id(dimension) * local_size(dimension) + local_id(dimension);
}
UMLAUT_INLINE void barrier() { wait(waiting::for_group); }
UMLAUT_INLINE unsigned sub_group_size() { return current.lanes; }
UMLAUT_INLINE unsigned lane_id() { return current.lane; }

template <class Value> UMLAUT_INLINE Value shuffle(Value value, unsigned lane) {
  return by_words(value, [=](unsigned word) {
    current.offered[current.lane] = word;
    wait(waiting::for_sub_group);
    word = current.offered[lane % current.lanes];
    wait(waiting::for_sub_group);
    return word;
  });
}

} // namespace detail::machine
} // namespace umlaut

#if __has_include(<ucontext.h>) && __has_include(<sys/ucontext.h>)
#include <umlaut/detail/launch.hpp>
#endif
#endif

UMLAUT_HEADER_END
