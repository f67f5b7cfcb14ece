// The portable layer on NVIDIA's GPUs. Only for device.hpp to include.
#include <umlaut/nvptx.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
#pragma umlaut attribute umlaut::work_group_size(x, y, z) on function = nvptx::block_size(x, y, z)
#endif

#ifdef __cplusplus
namespace umlaut::detail::machine {
using namespace nvptx;
using nvptx::shuffle;

constexpr bool adds_floats_atomically = true;

UMLAUT_INLINE size_t local_id(unsigned dimension) { return along(dimension, tid_x(), tid_y(), tid_z()); }
UMLAUT_INLINE size_t group_id(unsigned dimension) { return along(dimension, ctaid_x(), ctaid_y(), ctaid_z()); }
UMLAUT_INLINE size_t local_size(unsigned dimension) { return along(dimension, ntid_x(), ntid_y(), ntid_z()); }
UMLAUT_INLINE size_t num_groups(unsigned dimension) { return along(dimension, nctaid_x(), nctaid_y(), nctaid_z()); }
UMLAUT_INLINE size_t global_size(unsigned dimension) { return num_groups(dimension) * local_size(dimension); }
UMLAUT_INLINE size_t global_id(unsigned dimension) {
  return group_id(dimension) * local_size(dimension) + local_id(dimension);
}
UMLAUT_INLINE void barrier() { sync_threads(); }
UMLAUT_INLINE unsigned sub_group_size() { return warp_size; }
UMLAUT_INLINE unsigned lane_id() { return laneid(); }
} // namespace umlaut::detail::machine
#endif

UMLAUT_HEADER_END
