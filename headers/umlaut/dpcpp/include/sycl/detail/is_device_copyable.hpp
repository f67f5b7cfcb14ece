// The library asks the compiler for the type of each member of a kernel's function object, to see that it can be copied
// to a device. Stock clang has one way to visit members: `__builtin_dump_struct`.
#pragma once
#pragma clang system_header

#ifdef __SYCL_DEVICE_ONLY__
namespace umlaut_sycl {
template <class Member> struct is_copyable;

/// The calls that `__builtin_dump_struct` makes. A class that is no aggregate comes by its address, as the only
/// pointer that is no lvalue. An indent of two spaces means a member of the function object itself.
template <class... Any> void visit(const Any &...) {}
template <class Format, class Type, class Name, class Member>
void visit(const Format &, const char (&)[3], const Type &, const Name &, Member *&&) {
  static_assert(is_copyable<Member>::value, "a kernel takes a value whose type is not device copyable");
}

template <class Object> auto check_members() {
  __builtin_dump_struct(static_cast<Object *>(nullptr), visit);
  return 0;
}
} // namespace umlaut_sycl

#define __builtin_num_fields(Object) (0 * sizeof(::umlaut_sycl::check_members<Object>()))
#define __builtin_num_bases(Object) 0
#define __builtin_field_type(Object, index) index
#define __builtin_base_type(Object, index) index
#endif

#include_next <sycl/detail/is_device_copyable.hpp>

#ifdef __SYCL_DEVICE_ONLY__
template <class Member> struct umlaut_sycl::is_copyable {
  static constexpr bool value = sycl::detail::is_deprecated_device_copyable_v<Member>;
};
#endif
