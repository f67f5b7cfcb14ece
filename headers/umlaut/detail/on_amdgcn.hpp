// The portable layer on AMD's GPUs. Only for device.hpp to include.
#include <umlaut/amdgcn.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
#pragma umlaut attribute umlaut::work_group_size(x, y, z) on function = amdgcn::work_group_size(x, y, z)
#endif

#ifdef __cplusplus
namespace umlaut::detail::machine {
using amdgcn::lane_id;
using amdgcn::shuffle;

constexpr bool adds_floats_atomically = true;

UMLAUT_INLINE size_t local_id(unsigned dimension) {
  return along(dimension, amdgcn::work_item_x(), amdgcn::work_item_y(), amdgcn::work_item_z());
}
UMLAUT_INLINE size_t group_id(unsigned dimension) {
  return along(dimension, amdgcn::work_group_x(), amdgcn::work_group_y(), amdgcn::work_group_z());
}
// Sizes are no registers. Where they lie in memory depends on the version of the code object, which clang knows.
UMLAUT_INLINE size_t local_size(unsigned dimension) {
  return along(dimension, __builtin_amdgcn_workgroup_size_x(), __builtin_amdgcn_workgroup_size_y(),
               __builtin_amdgcn_workgroup_size_z());
}
UMLAUT_INLINE size_t global_size(unsigned dimension) {
  return along(dimension, __builtin_amdgcn_grid_size_x(), __builtin_amdgcn_grid_size_y(),
               __builtin_amdgcn_grid_size_z());
}
// The last group may be smaller than the others, and counts too.
UMLAUT_INLINE size_t num_groups(unsigned dimension) {
  return (unsigned(global_size(dimension)) - 1) / unsigned(local_size(dimension)) + 1;
}
UMLAUT_INLINE size_t global_id(unsigned dimension) {
  return group_id(dimension) * local_size(dimension) + local_id(dimension);
}
// The instruction alone orders no memory.
UMLAUT_INLINE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  amdgcn::raw::barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
UMLAUT_INLINE unsigned sub_group_size() { return amdgcn::wave_size(); }
} // namespace umlaut::detail::machine
#endif

UMLAUT_HEADER_END
