// The library asks the compiler for the type of each member of a kernel's function object, to see that it can be copied
// to a device.
#pragma once
#pragma clang system_header

#ifdef __SYCL_DEVICE_ONLY__
#include <umlaut/dpcpp/members.hpp>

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
