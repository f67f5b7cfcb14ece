// The preprocessor's output keeps the directives, and compiles again.
// RUN: umlaut-cc -E %s -o a.i && umlaut-cc -Wall -Werror -pedantic -std=c23 -S -emit-llvm a.i -o - | FileCheck %s
// RUN: not grep __umlaut a.i
// RUN: umlaut-cxx -xc++ -E %s > a.ii && umlaut-cxx -Wall -Werror -S -emit-llvm a.ii -o - | FileCheck %s
// RUN: umlaut-cc -E -P %s | umlaut-cc -x cpp-output - -S -emit-llvm -o - | FileCheck %s
// RUN: umlaut-cc -E -frewrite-includes %s -o all.c && umlaut-cc -S -emit-llvm all.c -o - | FileCheck %s
// RUN: umlaut-cc -save-temps -S -emit-llvm %s -o - | FileCheck %s
// RUN: umlaut-cc -S -emit-llvm a.i -o - | grep 'source_filename = ".*preprocess.c"'
// RUN: umlaut-cc -MM %s | grep 'Inputs/tree/p.h'
// RUN: umlaut-cc -M %s -MF a.d && grep 'stddef.h' a.d
// RUN: umlaut-cc -fsyntax-only -Wall -Werror %s 2>&1 | count 0
// RUN: not umlaut-cc -E -DMISSING %s -o b.i 2>&1 | grep "'missing.h' file not found" && test ! -e b.i
#include <stddef.h>
#define cold a macro that shares a name
#pragma umlaut attribute acme::tag(n) = llvm::function::attribute::named("acme", n)
#ifdef __cplusplus
#define HAS __has_cpp_attribute
#else
#define HAS __has_c_attribute
#endif
#if HAS(acme::tag)
#include "Inputs/tree/p.h"
#endif
#ifdef MISSING
#include "missing.h"
#endif
[[llvm::function::attribute::cold, acme::tag(sizeof(size_t))]] int f(void) { return twice(1); }
// CHECK-DAG: attributes {{.*}} cold {{.*}}"acme"="8"
// CHECK-DAG: "in-header"
