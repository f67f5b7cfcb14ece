// The portable layer: one kernel source for CPUs, SPIR-V devices, and NVIDIA's and AMD's GPUs.
#ifndef UMLAUT_DEVICE_HPP
#define UMLAUT_DEVICE_HPP

#include <umlaut/detail/base.hpp>

// Each of these defines `umlaut::work_group_size(x, y, z)` and the namespace `umlaut::detail::machine`.
#if defined(__NVPTX__)
#include <umlaut/detail/on_nvptx.hpp>
#elif defined(__AMDGCN__)
#include <umlaut/detail/on_amdgcn.hpp>
#elif defined(__SPIRV__) || defined(__SPIR__)
#include <umlaut/detail/on_spirv.hpp>
#else
#define UMLAUT_ON_CPU 1
#include <umlaut/detail/on_cpu.hpp>
#endif

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
// Clang's own attribute refuses templates, so `umlaut build` makes the entry points itself, of the functions that
// have the attribute "kernel".
#if defined(__UMLAUT_TARGET__) || defined(UMLAUT_ON_CPU)
#pragma umlaut attribute umlaut::entry_point on function = llvm::function::attribute::named("kernel")
#elif __clang_major__ >= 22
#pragma umlaut attribute umlaut::entry_point on function = clang::device_kernel
#elif defined(__NVPTX__)
#pragma umlaut attribute umlaut::entry_point on function = clang::nvptx_kernel
#elif defined(__AMDGCN__)
#pragma umlaut attribute umlaut::entry_point on function = clang::amdgpu_kernel
#else
#pragma umlaut attribute umlaut::entry_point on function = llvm::function::convention::spir_kernel
#endif

// A function that a host can launch. Its pointer parameters point to global memory.
#ifdef UMLAUT_SYCL_OUTLINES
#pragma umlaut attribute umlaut::kernel on function = clang::sycl_external, umlaut::entry_point
#elif defined(__NVPTX__) || defined(__AMDGCN__)
#pragma umlaut attribute umlaut::kernel on function = gnu::used, umlaut::entry_point
#else
#pragma umlaut attribute umlaut::kernel on function = umlaut::entry_point
#endif

#pragma umlaut attribute umlaut::work_group_size(x) on function = umlaut::work_group_size(x, 1, 1)
#pragma umlaut attribute umlaut::work_group_size(x, y) on function = umlaut::work_group_size(x, y, 1)

// One object for each work-group, with no initial value.
#pragma umlaut attribute umlaut::shared on variable = llvm::variable::address_space(3)
#endif

#ifdef __cplusplus
namespace umlaut {

/// Where this work-item is, and how large the launch is. `dimension` is 0, 1 or 2.
UMLAUT_INLINE size_t global_id(unsigned dimension = 0) { return detail::machine::global_id(dimension); }
UMLAUT_INLINE size_t local_id(unsigned dimension = 0) { return detail::machine::local_id(dimension); }
UMLAUT_INLINE size_t group_id(unsigned dimension = 0) { return detail::machine::group_id(dimension); }
UMLAUT_INLINE size_t local_size(unsigned dimension = 0) { return detail::machine::local_size(dimension); }
UMLAUT_INLINE size_t num_groups(unsigned dimension = 0) { return detail::machine::num_groups(dimension); }
UMLAUT_INLINE size_t global_size(unsigned dimension = 0) { return detail::machine::global_size(dimension); }

/// Waits for the whole work-group, whose writes to shared and global memory can then be read.
UMLAUT_INLINE void barrier() { detail::machine::barrier(); }

/// The lanes of a full sub-group, and which of them this work-item is.
UMLAUT_INLINE unsigned sub_group_size() { return detail::machine::sub_group_size(); }
UMLAUT_INLINE unsigned lane_id() { return detail::machine::lane_id(); }

/// The `value` of another lane. Every lane of a full sub-group must make the call. `lane` counts modulo the size of
/// the sub-group. Up and down, a lane with no such neighbour keeps its own.
template <class Value> UMLAUT_INLINE Value shuffle(Value value, unsigned lane) {
  return detail::machine::shuffle(value, lane);
}
template <class Value> UMLAUT_INLINE Value shuffle_xor(Value value, unsigned bits) {
  return umlaut::shuffle(value, lane_id() ^ bits);
}
template <class Value> UMLAUT_INLINE Value shuffle_up(Value value, unsigned distance) {
  unsigned lane = lane_id();
  return umlaut::shuffle(value, distance <= lane ? lane - distance : lane);
}
template <class Value> UMLAUT_INLINE Value shuffle_down(Value value, unsigned distance) {
  unsigned lane = lane_id();
  return umlaut::shuffle(value, distance < sub_group_size() - lane ? lane + distance : lane);
}

// Atomics on global and shared memory. They are relaxed, hold across the device, and give the value that was there.

#define UMLAUT_RELAXED __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE

namespace detail {
/// The type of the values in an object, which may be `volatile`. It takes no part in deduction.
template <class Object> struct values_of : identity<Object> {};
template <class Object> struct values_of<volatile Object> : identity<Object> {};
template <class Object> using plain = typename values_of<Object>::type;

template <size_t Bytes> struct word;
template <> struct word<4> { using type = unsigned; };
template <> struct word<8> { using type = unsigned long long; };

/// Replaces `*address` by `change(*address)`. Not every device has atomics on floats, but all can swap their bits.
template <class Object, class Change> UMLAUT_INLINE plain<Object> atomic_update(Object *address, Change change) {
  using Value = plain<Object>;
  using Word = typename word<sizeof(Value)>::type;
  Word *bits = reinterpret_cast<Word *>(const_cast<Value *>(address));
  Word seen = __scoped_atomic_load_n(bits, UMLAUT_RELAXED);
  while (!__scoped_atomic_compare_exchange_n(bits, &seen,
                                             __builtin_bit_cast(Word, change(__builtin_bit_cast(Value, seen))), false,
                                             __ATOMIC_RELAXED, UMLAUT_RELAXED)) {
  }
  return __builtin_bit_cast(Value, seen);
}

template <class Value> constexpr bool is_float = __is_same(plain<Value>, float) || __is_same(plain<Value>, double);
/// The instructions would add bytes, and leave one that is neither `true` nor `false`.
template <class Value> constexpr bool is_bool = __is_same(plain<Value>, bool);
} // namespace detail

template <class Value>
UMLAUT_INLINE detail::plain<Value> atomic_add(Value *address, detail::plain<Value> value) {
  if constexpr (detail::is_float<Value> && !detail::machine::adds_floats_atomically)
    return detail::atomic_update(address, [=](auto old) { return old + value; });
  else if constexpr (detail::is_bool<Value>)
    return __scoped_atomic_fetch_or(address, value, UMLAUT_RELAXED);
  else
    return __scoped_atomic_fetch_add(address, value, UMLAUT_RELAXED);
}
template <class Value>
UMLAUT_INLINE detail::plain<Value> atomic_sub(Value *address, detail::plain<Value> value) {
  if constexpr (detail::is_float<Value>)
    return umlaut::atomic_add(address, -value);
  else if constexpr (detail::is_bool<Value>)
    return __scoped_atomic_fetch_xor(address, value, UMLAUT_RELAXED);
  else
    return __scoped_atomic_fetch_sub(address, value, UMLAUT_RELAXED);
}
template <class Value>
UMLAUT_INLINE detail::plain<Value> atomic_min(Value *address, detail::plain<Value> value) {
  if constexpr (detail::is_float<Value>)
    return detail::atomic_update(address, [=](auto old) { return value < old ? value : old; });
  else
    return __scoped_atomic_fetch_min(address, value, UMLAUT_RELAXED);
}
template <class Value>
UMLAUT_INLINE detail::plain<Value> atomic_max(Value *address, detail::plain<Value> value) {
  if constexpr (detail::is_float<Value>)
    return detail::atomic_update(address, [=](auto old) { return value > old ? value : old; });
  else
    return __scoped_atomic_fetch_max(address, value, UMLAUT_RELAXED);
}
template <class Value>
UMLAUT_INLINE detail::plain<Value> atomic_exchange(Value *address, detail::plain<Value> value) {
  if constexpr (detail::is_float<Value>)
    return detail::atomic_update(address, [=](auto) { return value; });
  else
    return __scoped_atomic_exchange_n(address, value, UMLAUT_RELAXED);
}
template <class Integer>
UMLAUT_INLINE detail::plain<Integer> atomic_and(Integer *address, detail::plain<Integer> value) {
  return __scoped_atomic_fetch_and(address, value, UMLAUT_RELAXED);
}
template <class Integer>
UMLAUT_INLINE detail::plain<Integer> atomic_or(Integer *address, detail::plain<Integer> value) {
  return __scoped_atomic_fetch_or(address, value, UMLAUT_RELAXED);
}
template <class Integer>
UMLAUT_INLINE detail::plain<Integer> atomic_xor(Integer *address, detail::plain<Integer> value) {
  return __scoped_atomic_fetch_xor(address, value, UMLAUT_RELAXED);
}
/// Stores `desired` if `expected` is there.
template <class Integer>
UMLAUT_INLINE detail::plain<Integer> atomic_compare_exchange(Integer *address, detail::plain<Integer> expected,
                                                             detail::plain<Integer> desired) {
  __scoped_atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED, UMLAUT_RELAXED);
  return expected;
}

#undef UMLAUT_RELAXED

} // namespace umlaut
#endif

UMLAUT_HEADER_END

#endif
