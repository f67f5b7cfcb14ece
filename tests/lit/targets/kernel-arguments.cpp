// A kernel has one argument for each parameter, with the size and the alignment that the host gives its type.
// RUN: . %S/../Inputs/release.sh
// RUN: for level in -O0 -O2 "-O2 -g"; do \
// RUN:   umlaut build %s --target amdgcn -o %t.s -- $level -Werror && FileCheck %s --check-prefix=AMD <%t.s || exit; \
// RUN: done
// RUN: for target in $(spirv) spir fpga-intel fpga-xilinx nvptx; do \
// RUN:   umlaut build %s --target $target --emit ir -o - | FileCheck %s --check-prefix=BYVAL || exit; \
// RUN: done
// RUN: umlaut build %s --target amdgcn --emit ir -o - | FileCheck %s --check-prefix=VALUES
// A source that can be read only once is no different.
// RUN: umlaut build <(cat %s) --target amdgcn --emit asm -o - -- -xc++ | FileCheck %s --check-prefix=AMD
// RUN: not umlaut build %s --target amdgcn -o %t.s -- -DBAD 2>&1 | FileCheck %s --check-prefix=BAD
#include <tuple>
#include <umlaut/device.hpp>

struct Rgb { unsigned char r, g, b; };
struct Next { int operator()(int a) const { return a + 1; } };
union Shorts { char first; short all[3]; };
struct Span { int size; int *data; };
struct alignas(32) Owner { int value; ~Owner() {} };

// AMD:      .offset: 1{{$}}
// AMD-NEXT: .size: 3
// AMD:      .offset: 4{{$}}
// AMD-NEXT: .size: 1
// AMD:      .offset: 6{{$}}
// AMD-NEXT: .size: 6
// AMD:      .offset: 12{{$}}
// AMD-NEXT: .size: 1
// AMD:      .offset: 16{{$}}
// AMD-NEXT: .size: 16
// AMD:      .name: small
extern "C" [[umlaut::kernel]] void small(char a, Rgb c, Next next, Shorts s, char z, Span span) {
  span.data[span.size] = next(a + c.b + s.all[2] + z);
}

// AMD:      .offset: 2{{$}}
// AMD-NEXT: .size: 4
// AMD:      .offset: 32{{$}}
// AMD-NEXT: .size: 32
// AMD:      .name: _Z7classes
// BYVAL: define {{.*}}classes{{.*}} byval({{.*}}) align 2 {{.*}} byval({{.*}}) align 32
template <class Pair> [[umlaut::kernel]] void classes(char, Pair pair, Owner owner, int *out) {
  *out = std::get<0>(pair) + owner.value;
}
template void classes(char, std::tuple<char, short>, Owner, int *);

// Clang passes the inner struct as one IR value.
// AMD:      .offset: 16{{$}}
// AMD-NEXT: .size: 16
// AMD:      .name: nested
struct alignas(16) Inner { float x; char y; };
struct Outer { Inner inner; };
extern "C" [[umlaut::kernel]] void nested(char *out, Outer outer) { *out = outer.inner.y; }

// The pieces come from their own places.
// VALUES-LABEL: @pieces(
// VALUES-DAG: [[SIZE:%.*]] = load i32, ptr addrspace(4) %0
// VALUES-DAG: [[AT:%.*]] = getelementptr {{.*}}i8, ptr addrspace(4) %0, i64 8
// VALUES-DAG: [[DATA:%.*]] = load ptr, ptr addrspace(4) [[AT]]
// VALUES: [[GLOBAL:%.*]] = addrspacecast ptr [[DATA]]
// VALUES: store i32 [[SIZE]], ptr addrspace(1) [[GLOBAL]]
extern "C" [[umlaut::kernel]] void pieces(Span span) { *span.data = span.size; }

#ifdef BAD
struct Wide { long double values[2]; };
// BAD: arguments.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot take a 'long double'
[[umlaut::kernel]] void wide(const Wide *) {}
// BAD: arguments.cpp:[[@LINE+1]]:{{.*}} error: cannot lay out the classes that this kernel takes
[[umlaut::kernel, gnu::nodebug]] void hidden(Rgb) {}
#endif
