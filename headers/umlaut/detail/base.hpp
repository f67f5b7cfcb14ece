// What the bundled headers share.
//
// Other compilers reject an attribute of three names, but only warn about an unknown one of two. So the headers
// spell each directive through a definition of two names, between UMLAUT_HEADER_BEGIN and UMLAUT_HEADER_END.
#ifndef UMLAUT_DETAIL_BASE_HPP
#define UMLAUT_DETAIL_BASE_HPP

#define UMLAUT_HEADER_BEGIN                                                                                            \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wunknown-attributes\"")                        \
  _Pragma("clang diagnostic ignored \"-Wunknown-pragmas\"")                                                            \
  _Pragma("clang diagnostic ignored \"-Wundefined-internal\"")                                                         \
  _Pragma("clang diagnostic ignored \"-Wunused-function\"")                                                            \
  _Pragma("clang diagnostic ignored \"-Wc++14-extensions\"")                                                           \
  _Pragma("clang diagnostic ignored \"-Wc++17-extensions\"")
#define UMLAUT_HEADER_END _Pragma("clang diagnostic pop")

// Inlined at -O0 too, so that a barrier or a shuffle stays where the user wrote it.
#define UMLAUT_INLINE __attribute__((__always_inline__)) inline

// For state that a program and its shared libraries must have in common, even under -fvisibility=hidden.
#define UMLAUT_PROCESS_WIDE __attribute__((__visibility__("default")))

// Before clang 22, SYCL's device mode emits every function, and has no attribute to ask for one.
#if defined(__SYCL_DEVICE_ONLY__) && __clang_major__ >= 22
#define UMLAUT_SYCL_OUTLINES 1
#endif

#ifdef __UMLAUT__
#pragma umlaut attribute umlaut::intrinsic(name) on function = llvm::function::intrinsic(name)
#pragma umlaut attribute umlaut::convergent on function = llvm::function::attribute::convergent
#endif

#ifdef __cplusplus
namespace umlaut {
using size_t = decltype(sizeof 0);

namespace detail {
template <class Type> struct identity { using type = Type; };
/// `Type`, where it takes no part in deduction.
template <class Type> using same = typename identity<Type>::type;

/// `x`, `y` or `z` for dimension 0, 1 or 2.
UMLAUT_INLINE size_t along(unsigned dimension, size_t x, size_t y, size_t z) {
  return dimension == 0 ? x : dimension == 1 ? y : z;
}

/// `word`, with some value for each bit that has none. To pass such a bit to any other function is undefined behaviour.
UMLAUT_INLINE unsigned frozen(__attribute__((__maybe_undef__)) unsigned word) { return word; }

/// Moves a value between lanes, 32 bits at a time, with its padding and the unused bytes of its unions.
template <class Value, class Move> UMLAUT_INLINE Value by_words(Value value, Move move) {
  static_assert(__is_trivially_copyable(Value), "only a trivially copyable value can move between lanes");
  constexpr unsigned count = (sizeof(Value) + 3) / 4;
  unsigned words[count];
  words[count - 1] = 0;
  __builtin_memcpy(words, __builtin_addressof(value), sizeof value);
  for (unsigned index = 0; index < count; ++index) words[index] = move(frozen(words[index]));
  __builtin_memcpy(__builtin_addressof(value), words, sizeof value);
  return value;
}
} // namespace detail
} // namespace umlaut
#endif

#endif
