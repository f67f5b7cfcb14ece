// RUN: umlaut expand %s -- -I %S/Inputs/tree | FileCheck %s
// RUN: umlaut expand %s --overlay rewritten -- -I %S/Inputs/tree
// RUN: clang++ -D__UMLAUT__ -ivfsoverlay rewritten/overlay.yaml -I %S/Inputs/tree -fsyntax-only %s
// RUN: not umlaut expand %s -- -I %S/Inputs/tree -DWRONG 2>&1 | grep 'expand.cpp:.*error: unknown directive'
// RUN: not umlaut expand %s 2>&1 | grep "'p.h' file not found"
// RUN: not umlaut expand missing.cpp 2>&1 | grep "^umlaut: error: no such file or directory: 'missing.cpp'"
// RUN: echo 'int  x; // as it is' > plain.c && umlaut expand plain.c | cmp - plain.c
#include "p.h"
[[llvm::function::attribute::cold]] int f() { return twice(1); } // stays
// CHECK: {{^ *}}int f() {{.*__builtin_assume.*}} return twice(1); } // stays
#ifdef WRONG
[[llvm::function::attribute::clod]] void g();
#endif
// CHECK: {{^}}#if 0 // {{.*}}p.h becomes:
// CHECK: annotate{{.*}}in-header
