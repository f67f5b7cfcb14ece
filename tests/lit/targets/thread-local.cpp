// Host code may have thread-local variables. A device's code may not use them, unless the device has one thread.
// RUN: . %S/../Inputs/release.sh
// RUN: for target in $(spirv) nvptx fpga-intel; do \
// RUN:   umlaut build %s --target $target --emit ir -o - -- -Wall -Werror | not grep -E thread_local \
// RUN:   && not umlaut build %s --target $target --emit ir -o - -- -DUSED 2>&1 | python3 %S/../Inputs/expect.py %s || exit; done
// RUN: umlaut build %s --target fpga-xilinx --emit ir -o - -- -DUSED | grep 'count = linkonce_odr dso_local global i32 0'
// RUN: umlaut build %s --target cpu --emit ir -o - -- -DUSED | grep 'count = linkonce_odr .*thread_local .*global i32 0'

// Nor is it a use that a library exports one.
// RUN: echo 'enum E { a } thread_local exported; int f(int x) { return x; }' | umlaut build - --target nvptx -o out.ptx
#include <umlaut/device.hpp>

inline int next() {
  thread_local int count = 0; // error: a device has no thread-local storage
  return ++count;
}
struct Host { static thread_local int member; };
thread_local int Host::member; // error: a device has no thread-local storage
extern thread_local int elsewhere;
extern thread_local int elsewhere; // error: a device has no thread-local storage
struct After { int value; } thread_local after; // error: a device has no thread-local storage
extern thread_local const int unused = 1;

extern "C" [[umlaut::kernel]] void k(int *out) {
  *out = 1;
#ifdef USED
  *out = next() + Host::member + elsewhere + after.value;
#endif
}
