// AMD GPUs: work-group sizes, occupancy and lane operations.
#ifndef UMLAUT_AMDGCN_HPP
#define UMLAUT_AMDGCN_HPP

#include <umlaut/detail/base.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
// The fewest and the most work-items in a group.
#pragma umlaut attribute amdgcn::flat_work_group_size(fewest, most) on function = \
    umlaut::check::that(0 < fewest && fewest <= most && most <= 1024, "a work-group has from 1 to 1024 work-items"), \
    llvm::function::attribute::named("amdgpu-flat-work-group-size", fewest, most)

// The exact shape of a group.
#pragma umlaut attribute amdgcn::work_group_size(x, y, z) on function = \
    amdgcn::flat_work_group_size(x * y * z, x * y * z), llvm::function::metadata::reqd_work_group_size(x, y, z)

// The fewest, and the most, waves that an execution unit should hold. More waves leave fewer registers to each.
#pragma umlaut attribute amdgcn::waves_per_eu(fewest) on function = \
    umlaut::check::that(fewest > 0, "an execution unit holds at least one wave"), \
    llvm::function::attribute::named("amdgpu-waves-per-eu", fewest)
#pragma umlaut attribute amdgcn::waves_per_eu(fewest, most) on function = \
    umlaut::check::that(0 < fewest && fewest <= most, "the fewest waves must be positive, and at most the most"), \
    llvm::function::attribute::named("amdgpu-waves-per-eu", fewest, most)

// The most groups in a launch.
#pragma umlaut attribute amdgcn::max_work_groups(x, y, z) on function = \
    llvm::function::attribute::named("amdgpu-max-num-workgroups", x, y, z)

// Where the back end lacks one, `__has_cpp_attribute` denies it, and to use it is an error that names the release.
#if __clang_major__ < 19
#undef __has_umlaut_amdgcn__max_work_groups
#endif
#endif

#ifdef __cplusplus
namespace umlaut {
namespace amdgcn {

[[umlaut::intrinsic("llvm.amdgcn.workitem.id.x")]] unsigned work_item_x();
[[umlaut::intrinsic("llvm.amdgcn.workitem.id.y")]] unsigned work_item_y();
[[umlaut::intrinsic("llvm.amdgcn.workitem.id.z")]] unsigned work_item_z();
[[umlaut::intrinsic("llvm.amdgcn.workgroup.id.x")]] unsigned work_group_x();
[[umlaut::intrinsic("llvm.amdgcn.workgroup.id.y")]] unsigned work_group_y();
[[umlaut::intrinsic("llvm.amdgcn.workgroup.id.z")]] unsigned work_group_z();

/// 32 or 64.
[[umlaut::intrinsic("llvm.amdgcn.wavefrontsize")]] unsigned wave_size();
/// The lanes in which `vote` holds.
[[umlaut::intrinsic("llvm.amdgcn.ballot")]] unsigned long long ballot(bool vote);

namespace raw {
[[umlaut::intrinsic("llvm.amdgcn.s.barrier")]] void barrier();
[[umlaut::intrinsic("llvm.amdgcn.mbcnt.lo")]] unsigned count_low(unsigned mask, unsigned base);
[[umlaut::intrinsic("llvm.amdgcn.mbcnt.hi")]] unsigned count_high(unsigned mask, unsigned base);
[[umlaut::intrinsic("llvm.amdgcn.ds.bpermute")]] unsigned pull(unsigned byte, unsigned word);
#if __clang_major__ >= 22
#define UMLAUT_HAS_WAVE_SHUFFLE 1
[[umlaut::intrinsic("llvm.amdgcn.wave.shuffle")]] unsigned wave_shuffle(unsigned word, unsigned lane);
#endif
[[umlaut::intrinsic("llvm.amdgcn.readlane")]] unsigned read_lane(unsigned word, unsigned lane);
[[umlaut::intrinsic("llvm.amdgcn.readfirstlane")]] unsigned read_first_lane(unsigned word);

/// Reads each lane in turn, which every processor can.
UMLAUT_INLINE unsigned shuffle_by_reading(unsigned word, unsigned lane) {
  unsigned result = 0;
  for (unsigned other = 0; other < wave_size(); ++other) {
    unsigned offered = read_lane(word, other);
    result = other == lane ? offered : result;
  }
  return result;
}

UMLAUT_INLINE unsigned shuffle(unsigned word, unsigned lane) {
#if defined(__GFX6__) || defined(__GFX7__)
  return shuffle_by_reading(word, lane);
#elif defined(UMLAUT_HAS_WAVE_SHUFFLE) && !defined(__GFX10__)
  return wave_shuffle(word, lane);
#elif defined(__GFX8__) || defined(__GFX9__)
  return pull(lane * 4, word);
#else
  // In a wave of 64, `pull` stays within each half. GFX10 has no instruction that swaps the halves.
  return wave_size() == 32 ? pull(lane * 4, word) : shuffle_by_reading(word, lane);
#endif
}
} // namespace raw

UMLAUT_INLINE unsigned lane_id() { return raw::count_high(~0u, raw::count_low(~0u, 0)); }

/// Whether `vote` holds in any or all of the active lanes.
UMLAUT_INLINE bool any(bool vote) { return ballot(vote) != 0; }
UMLAUT_INLINE bool all(bool vote) { return !any(!vote); }

/// The `value` of `lane`, which may differ from lane to lane.
template <class Value> UMLAUT_INLINE Value shuffle(Value value, unsigned lane) {
  return detail::by_words(value, [=](unsigned word) { return raw::shuffle(word, lane % wave_size()); });
}
/// The `value` of `lane`, which is the same in all lanes, or of the first active one. The result is a scalar register.
template <class Value> UMLAUT_INLINE Value read_lane(Value value, unsigned lane) {
  return detail::by_words(value, [=](unsigned word) { return raw::read_lane(word, lane); });
}
template <class Value> UMLAUT_INLINE Value read_first_lane(Value value) {
  return detail::by_words(value, [](unsigned word) { return raw::read_first_lane(word); });
}

} // namespace amdgcn
} // namespace umlaut
#endif

UMLAUT_HEADER_END

#endif
