// From clang 23 on, SYCL's device code cannot call a variadic function. `umlaut build` includes this first.
#ifndef UMLAUT_DETAIL_SYCL_LIBRARY_HPP
#define UMLAUT_DETAIL_SYCL_LIBRARY_HPP
#pragma clang system_header

namespace std {
// GNU's `at` reports through a function like `printf`. This overload is a better match.
template <class First, class... Rest>
[[noreturn]] void __throw_out_of_range_fmt(const char *, const First &, const Rest &...) {
  __builtin_trap();
}
} // namespace std

#endif
