// Facts that let the optimiser do better on a CPU. Each is a promise: a false one is undefined behaviour.
#ifndef UMLAUT_CPU_HPP
#define UMLAUT_CPU_HPP

#include <umlaut/detail/base.hpp>

UMLAUT_HEADER_BEGIN

#ifdef __UMLAUT__
// C's `restrict`, also on a local, a field or a capture.
#pragma umlaut attribute umlaut::restricted = umlaut::pointee::restrict
// On a field of a view class: the same for each object on its own, so that views of that class are told apart.
#pragma umlaut attribute umlaut::restricted_per_object = umlaut::pointee::restrict(per_object)

// The facts beside it also cover the inline functions that their subject calls, and the pointers that those return.
#pragma umlaut attribute umlaut::inlined = umlaut::region::inlined

// The pointer is aligned.
#pragma umlaut attribute umlaut::aligned(bytes) on parameter = llvm::parameter::attribute::align(bytes)
#pragma umlaut attribute umlaut::aligned(bytes) on function = llvm::result::attribute::align(bytes)
#pragma umlaut attribute umlaut::aligned(bytes) on field = llvm::metadata::align(bytes)
#pragma umlaut attribute umlaut::aligned(bytes) on variable = llvm::metadata::align(bytes)
#pragma umlaut attribute umlaut::aligned(bytes) on type = \
    llvm::parameter::attribute::align(bytes), llvm::result::attribute::align(bytes), llvm::metadata::align(bytes)

// The parameter can be read before the code asks for it. Without the alignment, LLVM would not dare.
#pragma umlaut attribute umlaut::readable(bytes, alignment) = \
    llvm::parameter::attribute::dereferenceable(bytes), llvm::parameter::attribute::align(alignment)

// `low <= value < high`.
#pragma umlaut attribute umlaut::in_range(low, high) on parameter = llvm::parameter::attribute::range(low, high)
#pragma umlaut attribute umlaut::in_range(low, high) on function = llvm::result::attribute::range(low, high)
#pragma umlaut attribute umlaut::in_range(low, high) on field = llvm::metadata::range(low, high)
#pragma umlaut attribute umlaut::in_range(low, high) on variable = llvm::metadata::range(low, high)

// Loads and stores bypass the cache: those of a statement, or those through a pointer.
#pragma umlaut attribute umlaut::streaming = llvm::pointee::metadata::nontemporal
#pragma umlaut attribute umlaut::streaming on statement = llvm::metadata::nontemporal
#pragma umlaut attribute umlaut::streaming on function = llvm::metadata::nontemporal

// A pair like `malloc` and `free`, whose calls may be left out when the memory is not needed. `size` is the index of
// the parameter that holds the bytes, where `this` counts. `umlaut::freed` marks the one that is given back.
#pragma umlaut attribute umlaut::allocator(family, size) on function = \
    llvm::function::attribute::allockind("alloc", "uninitialized"), umlaut::function::allocsize(size), \
    llvm::function::attribute::named("alloc-family", family), llvm::result::attribute::noalias
#pragma umlaut attribute umlaut::allocator(family) on function = umlaut::allocator(family, 0)
#pragma umlaut attribute umlaut::deallocator(family) on function = \
    llvm::function::attribute::allockind("free"), llvm::function::attribute::named("alloc-family", family)
#pragma umlaut attribute umlaut::freed on parameter = llvm::parameter::attribute::allocptr

// The result depends on the arguments alone, and any arguments will do. So it may be called where the source does not.
#pragma umlaut attribute umlaut::speculatable on function = \
    llvm::function::attribute::speculatable, llvm::function::attribute::memory(none), \
    llvm::function::attribute::nounwind, llvm::function::attribute::willreturn

// No branch predictor can guess these conditions, so a conditional move is better.
#pragma umlaut attribute umlaut::unpredictable = llvm::metadata::unpredictable

// Fast-math for one function, statement or initialiser: all of it, or one part.
#pragma umlaut attribute umlaut::fast_math = llvm::instruction::flag::fast
#pragma umlaut attribute umlaut::finite_math = llvm::instruction::flag::nnan, llvm::instruction::flag::ninf
#pragma umlaut attribute umlaut::no_nans = llvm::instruction::flag::nnan
#pragma umlaut attribute umlaut::no_signed_zeros = llvm::instruction::flag::nsz
#pragma umlaut attribute umlaut::reassociate = llvm::instruction::flag::reassoc
#endif

#ifdef __cplusplus
namespace umlaut {

// This file must name each of these only once: a use makes umlaut ask libclang for the types.

/// Plain pointers with the promise of the attribute that has a like name.
template <class Value> using restrict_ptr [[umlaut::restricted]] = Value *;
template <class Value, size_t Bytes = 64> using aligned_ptr [[umlaut::aligned(Bytes)]] = Value *;
template <class Value> using readable_ptr [[umlaut::readable(sizeof(Value), alignof(Value))]] = Value *;
template <class Value> using streaming_ptr [[umlaut::streaming]] = Value *;

namespace detail {
template <class Integer, Integer Low, decltype(Low + 0LL) High, bool = Integer(Low) != Integer(High)> struct bounded {
  [[umlaut::in_range(Low, High)]] Integer value;

  // The field's range is lost once the object is in a register, and that of a local is not. It takes a load of its
  // own: on the field's, the optimiser would drop it as redundant before it gets that far.
  UMLAUT_INLINE static constexpr Integer assume(const Integer &stored) {
    [[umlaut::in_range(Low, High)]] Integer known = Low;
    known = stored;
    return known;
  }
  UMLAUT_INLINE constexpr Integer get() const {
    Integer known = value;
    assume(value);
    return known;
  }
};
/// LLVM has no way to write the range of a whole type.
template <class Integer, Integer Low, decltype(Low + 0LL) High> struct bounded<Integer, Low, High, false> {
  Integer value;

  UMLAUT_INLINE constexpr Integer get() const { return value; }
};
} // namespace detail

/// An integer with `Low <= value < High`. As a class it keeps the promise behind pointers and in containers too.
template <class Integer, Integer Low, decltype(Low + 0LL) High> struct ranged : detail::bounded<Integer, Low, High> {
  static_assert(Low < High, "the range is half-open, and must not be empty");
  static_assert(Integer(High - 1) == High - 1, "the range must fit in the type");

  ranged() = default;
  constexpr ranged(Integer initial) : detail::bounded<Integer, Low, High>{initial} {}

  UMLAUT_INLINE constexpr operator Integer() const { return this->get(); }

  constexpr ranged &operator+=(Integer step) { return *this = Integer(*this + step); }
  constexpr ranged &operator-=(Integer step) { return *this = Integer(*this - step); }
  constexpr ranged &operator++() { return *this += 1; }
  constexpr ranged &operator--() { return *this -= 1; }
  constexpr Integer operator++(int) { return Integer(++*this - 1); }
  constexpr Integer operator--(int) { return Integer(--*this + 1); }
};

/// Stores or loads a number or a vector past the cache.
template <class Value> UMLAUT_INLINE void stream_store(Value *address, detail::same<Value> value) {
  [[umlaut::streaming]] *address = value;
}
template <class Value> UMLAUT_INLINE Value stream_load(const Value *address) {
  [[umlaut::streaming]] return *address;
}
/// Orders streaming stores before later ones, which other threads need.
UMLAUT_INLINE void stream_fence() {
#if defined(__SSE__)
  __builtin_ia32_sfence();
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

/// A vector of any number of lanes.
template <class Element, int Lanes> using simd = Element __attribute__((__ext_vector_type__(Lanes)));

namespace detail {
template <int Value> struct constant { static constexpr int value = Value; };
template <class, int... Index> struct indices {};
template <int Count> using indices_to = __make_integer_seq<indices, int, Count>;

/// The lanes of a vector, and 0 for any other type.
template <class Type, class = void> constexpr int lanes_of = 0;
template <class Type>
constexpr int lanes_of<Type, decltype(void(__builtin_vectorelements(Type)))> = __builtin_vectorelements(Type);

// These have internal linkage, so that clang does not warn that their wide vectors change the ABI.

/// The lanes from `First` on, with zeros past the end. Anything but a vector stays as it is.
template <int First, class Argument, int... Index>
static UMLAUT_INLINE auto slice(const Argument &whole, indices<int, Index...>) {
  constexpr int lanes = lanes_of<Argument>;
  if constexpr (lanes == 0)
    return whole;
  else
    return __builtin_shufflevector(whole, Argument{}, (First + Index < lanes ? First + Index : lanes)...);
}

/// Writes `part` over the lanes of `whole` from `First` on, as far as there are any.
template <int First, class Whole, class Part, int... Index>
static UMLAUT_INLINE void join(Whole &whole, const Part &part, indices<int, Index...>) {
  Whole placed = __builtin_shufflevector(
      part, part, (Index >= First && Index < First + lanes_of<Part> ? Index - First : -1)...);
  whole = __builtin_shufflevector(
      whole, placed, (Index >= First && Index < First + lanes_of<Part> ? lanes_of<Whole> + Index : Index)...);
}

template <int Lanes, int Total, int... Slice, class Operation, class... Arguments>
static UMLAUT_INLINE auto sliced(indices<int, Slice...>, Operation &operation, const Arguments &...arguments) {
  auto part = [&](auto first) __attribute__((__always_inline__)) {
    return operation(detail::slice<decltype(first)::value>(arguments, indices_to<Lanes>{})...);
  };
  using Part = decltype(part(constant<0>{}));
  static_assert(lanes_of<Part> > 0, "the operation must give a vector");
  constexpr int lanes = (Total * lanes_of<Part> + Lanes - 1) / Lanes;
  simd<__remove_cvref(decltype(Part{}[0])), lanes> whole = {};
  (detail::join<Slice * lanes_of<Part>>(whole, part(constant<Slice * Lanes>{}), indices_to<lanes>{}), ...);
  return whole;
}
} // namespace detail

/// Calls `operation`, which takes vectors of `Lanes` lanes, on each slice of vectors of any one width, and joins the
/// results. The last slice is filled with zeros. An argument that is no vector goes to each call as it is.
template <int Lanes, class Operation, class Vector, class... Others>
static UMLAUT_INLINE auto sliced(Operation operation, const Vector &first, const Others &...others) {
  constexpr int total = detail::lanes_of<Vector>;
  static_assert(Lanes > 0 && total > 0, "the first argument must be a vector, and a slice must have lanes");
  static_assert(((detail::lanes_of<Others> == total || detail::lanes_of<Others> == 0) && ...),
                "the vectors must all have the same number of lanes");
  return detail::sliced<Lanes, total>(detail::indices_to<(total + Lanes - 1) / Lanes>{}, operation, first, others...);
}

} // namespace umlaut
#endif

UMLAUT_HEADER_END

#endif
