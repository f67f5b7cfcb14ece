// Checks the members of a kernel's function object. Only for is_device_copyable.hpp to include.
//
// Stock clang has one way to visit members: `__builtin_dump_struct` calls a function for each. It goes into bases and
// aggregates without showing their types. Any other class comes by its address, as the only pointer that is no lvalue.
#pragma clang system_header

namespace umlaut_sycl {
template <class Member> struct is_copyable;

template <bool IsCopyable> void inner_member() {}
// The aggregate around it may have been declared copyable, so this is only a warning.
template <> [[deprecated("a kernel takes a class that holds a member which is not device copyable")]]
inline void inner_member<false>() {}

template <class... Any> void visit(const Any &...) {}
/// An indent of two spaces means a member of the function object itself.
template <class Format, unsigned Indent, class Type, class Name, class Member>
void visit(const Format &, const char (&)[Indent], const Type &, const Name &, Member *&&) {
  static_assert(Indent > sizeof "  " || is_copyable<Member>::value,
                "a kernel takes a value whose type is not device copyable");
  inner_member<Indent == sizeof "  " || is_copyable<Member>::value>();
}

template <class Object> auto check_members() {
  __builtin_dump_struct(static_cast<Object *>(nullptr), visit);
  return 0;
}
} // namespace umlaut_sycl
