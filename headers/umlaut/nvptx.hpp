// NVIDIA GPUs: launch bounds, clusters, special registers and warp operations.
#ifndef UMLAUT_NVPTX_HPP
#define UMLAUT_NVPTX_HPP

#include <umlaut/detail/base.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
// The most threads in a block, and the fewest blocks that a multiprocessor should hold.
#pragma umlaut attribute nvptx::launch_bounds(threads) on function = \
    umlaut::check::that(threads > 0 && threads <= 1024, "a block has from 1 to 1024 threads"), \
    llvm::function::attribute::named("nvvm.maxntid", threads)
#pragma umlaut attribute nvptx::launch_bounds(threads, blocks) on function = \
    nvptx::launch_bounds(threads), llvm::function::attribute::named("nvvm.minctasm", blocks)

// The exact shape of a block.
#pragma umlaut attribute nvptx::block_size(x, y, z) on function = \
    umlaut::check::that(x > 0 && y > 0 && z > 0 && x * y * z <= 1024, "a block has from 1 to 1024 threads"), \
    llvm::function::attribute::named("nvvm.reqntid", x, y, z)

// The most registers for one thread.
#pragma umlaut attribute nvptx::maxnreg(registers) on function = \
    umlaut::check::that(registers > 0 && registers <= 255, "a thread has from 1 to 255 registers"), \
    llvm::function::attribute::named("nvvm.maxnreg", registers)

// The exact shape of a cluster, or the most blocks in one. From sm_90 on.
#pragma umlaut attribute nvptx::cluster_dims(x, y, z) on function = \
    llvm::function::attribute::named("nvvm.cluster_dim", x, y, z)
#pragma umlaut attribute nvptx::max_cluster_rank(blocks) on function = \
    llvm::function::attribute::named("nvvm.maxclusterrank", blocks)

// A struct parameter that is never written, so that taking its address copies nothing. From sm_70 on.
#pragma umlaut attribute nvptx::grid_constant on parameter = llvm::parameter::attribute::named("nvvm.grid_constant")

// Where the back end lacks one, `__has_cpp_attribute` denies it, and to use it is an error that names the release.
#if __clang_major__ < 19
#undef __has_umlaut_nvptx__grid_constant
#endif
#if __clang_major__ < 20
#undef __has_umlaut_nvptx__cluster_dims
#endif

// What is read through this pointer does not change while the kernel runs, so the read-only cache may serve it.
#if defined(__NVPTX__) || defined(__AMDGCN__) || defined(__SPIRV__) || defined(__SPIR__)
#pragma umlaut attribute nvptx::read_only = llvm::pointee::metadata::invariant::load
#else
// To LLVM that means for as long as the program runs. On a CPU this includes the host, which may refill the buffer.
#pragma umlaut attribute nvptx::read_only = umlaut::check::that(1, "")
#endif
#endif

#ifdef __cplusplus
namespace umlaut {
namespace nvptx {

// Special registers, by their names in PTX.
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.tid.x")]] unsigned tid_x();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.tid.y")]] unsigned tid_y();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.tid.z")]] unsigned tid_z();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.ntid.x")]] unsigned ntid_x();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.ntid.y")]] unsigned ntid_y();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.ntid.z")]] unsigned ntid_z();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.ctaid.x")]] unsigned ctaid_x();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.ctaid.y")]] unsigned ctaid_y();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.ctaid.z")]] unsigned ctaid_z();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.nctaid.x")]] unsigned nctaid_x();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.nctaid.y")]] unsigned nctaid_y();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.nctaid.z")]] unsigned nctaid_z();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.laneid")]] unsigned laneid();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.lanemask.lt")]] unsigned lanemask_lt();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.warpid")]] unsigned warpid();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.smid")]] unsigned smid();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.nsmid")]] unsigned nsmid();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.clock64")]] unsigned long long clock64();
#if __clang_major__ >= 19 || !defined(__NVPTX__)
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.globaltimer")]] unsigned long long globaltimer();
#else
UMLAUT_INLINE unsigned long long globaltimer() {
  unsigned long long time;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}
#endif
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.cluster.ctarank")]] unsigned cluster_ctarank();
[[umlaut::intrinsic("llvm.nvvm.read.ptx.sreg.cluster.nctarank")]] unsigned cluster_nctarank();

constexpr unsigned warp_size = 32;
/// The mask of a whole warp.
constexpr unsigned all_lanes = ~0u;

namespace raw {
[[umlaut::intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all")]] void barrier(unsigned number);
[[umlaut::intrinsic("llvm.nvvm.barrier.cluster.arrive.aligned")]] void cluster_arrive();
[[umlaut::intrinsic("llvm.nvvm.barrier.cluster.wait.aligned")]] void cluster_wait();
[[umlaut::intrinsic("llvm.nvvm.bar.warp.sync")]] void warp_barrier(unsigned mask);
[[umlaut::intrinsic("llvm.nvvm.shfl.sync.idx.i32")]] unsigned idx(unsigned mask, unsigned, unsigned, unsigned clamp);
[[umlaut::intrinsic("llvm.nvvm.shfl.sync.up.i32")]] unsigned up(unsigned mask, unsigned, unsigned, unsigned clamp);
[[umlaut::intrinsic("llvm.nvvm.shfl.sync.down.i32")]] unsigned down(unsigned mask, unsigned, unsigned, unsigned clamp);
[[umlaut::intrinsic("llvm.nvvm.shfl.sync.bfly.i32")]] unsigned bfly(unsigned mask, unsigned, unsigned, unsigned clamp);
[[umlaut::intrinsic("llvm.nvvm.vote.all.sync")]] bool all(unsigned mask, bool);
[[umlaut::intrinsic("llvm.nvvm.vote.any.sync")]] bool any(unsigned mask, bool);
[[umlaut::intrinsic("llvm.nvvm.vote.ballot.sync")]] unsigned ballot(unsigned mask, bool);
} // namespace raw

/// Waits for the block, for the lanes of `mask`, or for the cluster.
UMLAUT_INLINE void sync_threads() { raw::barrier(0); }
UMLAUT_INLINE void sync_warp(unsigned mask = all_lanes) { raw::warp_barrier(mask); }
UMLAUT_INLINE void sync_cluster() {
  raw::cluster_arrive();
  raw::cluster_wait();
}

/// The `value` of another lane. Up and down, a lane with no such neighbour keeps its own.
template <class Value> UMLAUT_INLINE Value shuffle(Value value, unsigned lane, unsigned mask = all_lanes) {
  return detail::by_words(value, [=](unsigned word) { return raw::idx(mask, word, lane, warp_size - 1); });
}
template <class Value> UMLAUT_INLINE Value shuffle_up(Value value, unsigned distance, unsigned mask = all_lanes) {
  // The instruction reads only five bits of the distance.
  unsigned near = distance < warp_size ? distance : 0;
  return detail::by_words(value, [=](unsigned word) { return raw::up(mask, word, near, 0); });
}
template <class Value> UMLAUT_INLINE Value shuffle_down(Value value, unsigned distance, unsigned mask = all_lanes) {
  unsigned near = distance < warp_size ? distance : 0;
  return detail::by_words(value, [=](unsigned word) { return raw::down(mask, word, near, warp_size - 1); });
}
template <class Value> UMLAUT_INLINE Value shuffle_xor(Value value, unsigned bits, unsigned mask = all_lanes) {
  return detail::by_words(value, [=](unsigned word) { return raw::bfly(mask, word, bits, warp_size - 1); });
}

/// Whether `vote` holds in all or any of the lanes, and in which.
UMLAUT_INLINE bool all(bool vote, unsigned mask = all_lanes) { return raw::all(mask, vote); }
UMLAUT_INLINE bool any(bool vote, unsigned mask = all_lanes) { return raw::any(mask, vote); }
UMLAUT_INLINE unsigned ballot(bool vote, unsigned mask = all_lanes) { return raw::ballot(mask, vote); }

/// Reads a number or a vector from global memory through the read-only cache, as CUDA's `__ldg` does.
template <class Value> UMLAUT_INLINE Value load_read_only(const Value *address) {
  static_assert(!__is_class(Value) && !__is_union(Value), "read a struct's fields one by one");
  using Global = const __attribute__((__address_space__(1))) Value;
  [[nvptx::read_only]] auto *global = (Global *)address;
  return *global;
}

} // namespace nvptx
} // namespace umlaut
#endif

UMLAUT_HEADER_END

#endif
