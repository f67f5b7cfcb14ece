// The portable layer on SPIR-V devices. Only for device.hpp to include.
#include <umlaut/spirv.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
#pragma umlaut attribute umlaut::work_group_size(x, y, z) on function = spirv::work_group_size(x, y, z)
#endif

#ifdef __cplusplus
namespace umlaut::detail::machine {
// It would take an extension that not every runtime has.
constexpr bool adds_floats_atomically = false;

UMLAUT_INLINE size_t global_id(unsigned dimension) { return spirv::global_invocation_id(dimension); }
UMLAUT_INLINE size_t local_id(unsigned dimension) { return spirv::local_invocation_id(dimension); }
UMLAUT_INLINE size_t group_id(unsigned dimension) { return spirv::work_group_id(dimension); }
UMLAUT_INLINE size_t local_size(unsigned dimension) { return spirv::work_group_size(dimension); }
UMLAUT_INLINE size_t num_groups(unsigned dimension) { return spirv::num_work_groups(dimension); }
// No product: a runtime may let the last group be smaller than the others.
UMLAUT_INLINE size_t global_size(unsigned dimension) { return spirv::global_size(dimension); }
UMLAUT_INLINE void barrier() { spirv::work_group_barrier(); }
UMLAUT_INLINE unsigned sub_group_size() { return spirv::sub_group_max_size(); }
UMLAUT_INLINE unsigned lane_id() { return spirv::sub_group_local_id(); }
// The other machines count lanes round. Here a lane past the last would give an undefined value.
template <class Value> UMLAUT_INLINE Value shuffle(Value value, unsigned lane) {
  return spirv::shuffle(value, lane % sub_group_size());
}
} // namespace umlaut::detail::machine
#endif

UMLAUT_HEADER_END
