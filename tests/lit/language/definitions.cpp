// RUN: %ir -Wall -Wextra -Werror -I %S/Inputs %s | FileCheck %s
// RUN: %ir -Wall -Wextra -Werror -I %S/Inputs -x c -std=c23 %s | FileCheck %s
// RUN: umlaut-cxx -I %S/Inputs -x c++-header %S/Inputs/acme.h -o %t.pch && %ir -std=gnu++17 -O0 -DPRECOMPILED -include-pch %t.pch %s | FileCheck %s
// RUN: clang++ -I %S/Inputs -fsyntax-only -w %s
#ifndef PRECOMPILED
#include "acme.h"
#endif
#ifdef __cplusplus
#define HAS(name) __has_cpp_attribute(name)
#else
#define HAS(name) __has_c_attribute(name)
#endif
#if defined(__UMLAUT__) && (!HAS(acme::interval) || HAS(acme::dead) || HAS(acme::later))
#error "the queries are wrong"
#endif
#pragma umlaut attribute acme::later = acme::tags()
[[acme::interval(2)]] void function(void) {}
[[acme::tags(1, "b", 1 + 2), acme::slow]] void packs(void) {}
[[acme::later]] void none(void) {}
#if defined __cplusplus && defined __UMLAUT__
[[acme::slow, acme::tags(7)]] extern "C" void before_linkage() {}
#else
void [[acme::slow, acme::tags(7)]] after_type(void) {}
#endif
// CHECK-DAG: cold {{.*}}noinline {{.*}}"tags"="1,7"
void loops(int n) { [[acme::interval(1 + 2)]] while (n--) {} [[acme::interval]] while (n++) {} }
// CHECK-DAG: define {{.*}}function{{.*}} !interval
// CHECK-DAG: cold {{.*}}noinline {{.*}}"tags"="3,1,b,3"
// CHECK-DAG: "tags"="0"
// CHECK-DAG: !{!"acme.interval", i32 6}
// CHECK-DAG: !{!"acme.interval", i32 16}
