// Hands a unit's device images to DPC++'s runtime when the program starts. Only for prelude.hpp to include.
//
// The layouts are those of the runtime's `sycl_device_binaries`, version 1, and `sycl_device_binary`, version 2.
#pragma clang system_header

namespace umlaut_sycl {
namespace {
using size_t = decltype(sizeof 0);

struct entry { void *address; const char *name; size_t size; int flags, reserved; };
struct property { const char *name; const void *bytes; unsigned type; unsigned long long size_or_number; };
struct property_set { const char *name; const property *begin, *end; };
struct image {
  unsigned short version;
  unsigned char kind, format;
  const char *target, *compile_options, *link_options, *manifest_begin, *manifest_end, *begin, *end;
  const entry *entries_begin, *entries_end;
  const property_set *sets_begin, *sets_end;
};
struct images { unsigned short version, count; const image *list; const entry *host_begin, *host_end; };
} // namespace

extern "C" __attribute__((visibility("default"))) void __sycl_register_lib(const void *);
extern "C" __attribute__((visibility("default"))) void __sycl_unregister_lib(const void *);

// Each list ends in an empty element, since an array must have one.
#define UMLAUT_ENTRY(symbol) {nullptr, symbol, 0, 0, 0},
#define UMLAUT_NUMBER(name, number) {name, nullptr, 1, number},
#define UMLAUT_BYTES(name, bytes) {name, bytes, 2, sizeof bytes - 1},
#define UMLAUT_END(list) list + sizeof list / sizeof *list - 1
#define UMLAUT_SET(name, list) {name, list, UMLAUT_END(list)}
#define UMLAUT_KERNEL(...)
#define UMLAUT_IMAGE(number, code, kernels, requirements, exports, imports)                                            \
  namespace {                                                                                                          \
  namespace image_##number {                                                                                           \
  alignas(8) constexpr char spirv[] = code;                                                                            \
  constexpr entry entries[] = {kernels{}};                                                                             \
  constexpr property required[] = {requirements{}}, exported[] = {exports{}}, imported[] = {imports{}};                \
  constexpr property_set sets[] = {UMLAUT_SET("SYCL/device requirements", required),                                   \
                                   UMLAUT_SET("SYCL/exported symbols", exported),                                      \
                                   UMLAUT_SET("SYCL/imported symbols", imported), {}};                                 \
  constexpr image own = {2, 4, 2, "spir64", "", "", nullptr, nullptr, spirv, UMLAUT_END(spirv),                        \
                         entries, UMLAUT_END(entries), sets, UMLAUT_END(sets)};                                        \
  constexpr images all = {1, 1, &own, nullptr, nullptr};                                                               \
  /* Before the user's static objects are made, and after they are gone: they may launch kernels. */                   \
  __attribute__((constructor(100))) void add() { __sycl_register_lib(&all); }                                          \
  __attribute__((destructor(100))) void remove() { __sycl_unregister_lib(&all); }                                      \
  }                                                                                                                    \
  }
// The runtime links the images. These symbols let the host's linker find each in an archive, or say that it is missing.
#define UMLAUT_EXPORT(number, symbol)                                                                                  \
  __attribute__((weak, visibility("default"))) extern const char export_##number __asm__(symbol ".device") = 0;
#define UMLAUT_IMPORT(number, symbol)                                                                                  \
  __attribute__((visibility("default"))) extern const char import_##number __asm__(symbol ".device");                  \
  __attribute__((used, retain)) static const char *const needs_##number = &import_##number;
#include <umlaut/dpcpp/unit.inc>
#undef UMLAUT_KERNEL
#undef UMLAUT_IMAGE
#undef UMLAUT_EXPORT
#undef UMLAUT_IMPORT
} // namespace umlaut_sycl
