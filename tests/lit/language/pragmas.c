// Defined pragmas: their options, their places and their macros. The same in C and C++, however the file was saved.
// RUN: flags="-I %S/Inputs -S -emit-llvm -fno-discard-value-names -o - -Wall -Wextra -pedantic -Wno-unused-label -Werror"
// RUN: check() { umlaut-cc $flags "$@" >out.ll && FileCheck %s <out.ll --implicit-check-not='{{umlaut|llvm.assume}}' \
// RUN:   && %S/../fpga/Inputs/facts.py <out.ll | FileCheck %s --check-prefix=LOOP --match-full-lines; }
// RUN: cp %s clean.c && check clean.c && check -x c++ clean.c
// RUN: (printf '\xef\xbb\xbf/* \xe9 */' && sed 's/^#pragma v /  #  pragma\tv  /; s/$/\r/' %s) >'odd one.c' \
// RUN:   && check -Wno-invalid-utf8 'odd one.c'
// RUN: umlaut-cc -x c-header %S/Inputs/pragmas.h -o defined.pch && grep -v '^#include' %s >bare.c && check -include-pch defined.pch bare.c
#include "pragmas.h"
#define EACH for (int i = 0; i < n; ++i)
#define TWICE(x) ((x) * 2)
#define PRAGMA(text) _Pragma(#text)
#define TUNE(n) PRAGMA(v tune rate = n)
enum { three = 3 };
#ifdef __cplusplus
extern "C" {
#endif

// CHECK: @llvm.global.annotations = {{.*}} @banked,
#pragma v bank 2
int banked;
#pragma v version three
#pragma v old with = (any text
#pragma v banked
struct rows { int cells[2][3]; };

// CHECK-LABEL: define {{.*}} @a_options(
// LOOP-LABEL: function a_options
void a_options(int *p, int n) {
  EACH {
#pragma v tune
    p[i] = 0; // LOOP-NEXT: loop {"v.tune", i32 1, i32 0, i1 false, ""}
  }
  EACH {
#pragma V TUNE Twice tag=first FAST RATE = three + 1
    p[i] = 0; // LOOP-NEXT: loop {"v.tune", i32 4, i32 7, i1 true, "first"}
  }
  EACH {
    const int local = 5;
    p[i] = 0; // LOOP-NEXT: loop {"v.tune", i32 10, i32 7, i1 false, "a b"}
#pragma v tune rate(TWICE(local)), kind = fast, \
               twice = false tag="a b"
  }
#define rate 9
#define fast slow
  EACH {
#pragma v tune rate=rate fast
    p[i] = 0; // LOOP-NEXT: loop {"v.tune", i32 9, i32 7, i1 false, ""}
  }
#undef rate
  EACH { TUNE(6) p[i] = 0; } // LOOP-NEXT: loop {"v.tune", i32 6, i32 0, i1 false, ""}
  EACH {
#pragma v if (three > 3) tune rate=1
#pragma v if (three == 3) tune rate=2
    p[i] = 0; // LOOP-NEXT: loop {"v.tune", i32 2, i32 0, i1 false, ""}
  }
}

// LOOP-LABEL: function b_places
void b_places(int *p, int n) {
#ifdef __cplusplus
outer:
#else
outer: __attribute__((unused))
#endif
  EACH {
#pragma lanes 4
#pragma unroll 2
    for (int j = 0; j < n; ++j) p[j] = 0; // LOOP-NEXT: loop {"llvm.loop.unroll.count", i32 2} {"v.lanes", i32 4, i32 8}
#pragma v tune rate=2
  } // LOOP-NEXT: loop {"v.label", "outer"} {"v.tune", i32 2, i32 0, i1 false, ""}
  while (n-- > 9)
#pragma v tune rate=3
    p[n] = 0; // LOOP-NEXT: loop {"v.tune", i32 3, i32 0, i1 false, ""}
#pragma lanes 2, 3
named:
  do {
    if (p[n]) continue;
#pragma v tune rate=4
  } while (n--); // LOOP-NEXT: loop {"v.label", "named"} {"v.lanes", i32 2, i32 3} {"v.tune", i32 4, i32 0, i1 false, ""}
#pragma clang acme
#pragma clang loop interleave_count(2)
  EACH p[i] = 0; // LOOP-NEXT: loop {{.*}}"llvm.loop.interleave.count", i32 2}{{.*}} {"v.shared"}
}

// CHECK-LABEL: define {{.*}} @c_subjects(
// CHECK-SAME: #[[SUBJECTS:[0-9]+]]
#pragma v entry name=start
void c_subjects(int *p, int n) {
  if (n) {
#pragma v tune rate=5
    *p = 1; // CHECK: store i32 1, {{.*}} !v.tune
  }
  *p = 2; // CHECK: store i32 2, ptr %{{[0-9]+}}, align 4{{$}}
#pragma v tune rate=8
}

struct pair { int first, second[4]; };
// CHECK-LABEL: define {{.*}} @d_objects(
void d_objects(int *p, short n) {
  struct rows table; // CHECK: %table = alloca {{.*}} !v.banked
  struct pair both;
  int *next = p + n;
  // CHECK:      [ "v.hold"(ptr %p, i32 2, i64 0) ]
  // CHECK-NEXT: [ "v.hold"(i16 %n, i32 2, i64 16) ]
#pragma v hold variable=p, n depth=2
  // CHECK:      [ "v.hold"(ptr %both, i32 0, i64 160) ]
  // CHECK:      [ "v.hold"(ptr %second, i32 0, i64 128) ]
  // CHECK:      [ "v.hold"(ptr @banked, i32 0, i64 32) ]
#pragma v hold variable=both variable=both.second, banked
  // CHECK:      [ "v.hold"(ptr %arrayidx, i32 1, i64 96) ]
#pragma v hold variable=&table.cells[1] depth=1;
  // CHECK:      [[NEXT:%[0-9]+]] = load ptr, ptr %next
  // CHECK-NEXT: [ "v.hold"(ptr [[NEXT]], i32 0, i64 0) ]
#pragma v hold variable=next
}

#ifdef __cplusplus
}
#endif
// CHECK: attributes #[[SUBJECTS]] = {{.*}} "v.entry"="start" "v.tune"="8"
// CHECK: !v.version = !{![[VERSION:[0-9]+]]}
// CHECK: ![[VERSION]] = !{i32 3}
