// The output of -E compiles again in each of its formats, and its pragmas keep their own lines.
// RUN: for flags in '-P -fminimize-whitespace' -fminimize-whitespace -P '-P -C' '-CC -fminimize-whitespace -P' -dD \
// RUN:   -fuse-line-directives -fdirectives-only '-fkeep-system-includes -P -fminimize-whitespace' -frewrite-includes; do \
// RUN:   umlaut-cxx -E $flags %s -o again.cpp && not grep '_[_]umlaut' again.cpp && %ir again.cpp | FileCheck %s || exit; done
// RUN: umlaut-cxx -E -P -fminimize-whitespace %s -o again.ii && %ir again.ii | FileCheck %s
#include <stddef.h>
#define SIZE(type) sizeof(type)
int before;
#pragma umlaut attribute acme::a on function = llvm::function::attribute::cold // a comment
/* another */ #pragma umlaut attribute acme::b on function = \
    llvm::function::attribute::named("size", SIZE(size_t))
#pragma clang attribute push(__attribute__((section("pushed"))), apply_to = function)
[[acme::a, acme::b]] int f() { return 1; }
#pragma clang attribute pop
int g() { return 2; }
// CHECK: define {{.*}} @_Z1fv() #[[F:[0-9]+]] section "pushed" {
// CHECK: define {{.*}} @_Z1gv() #{{[0-9]+}} {
// CHECK: attributes #[[F]] = { cold {{.*}}"size"="8"
