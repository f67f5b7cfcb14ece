// What is left off shows with its reason.
// RUN: umlaut explain %s -- -Werror | FileCheck %s
// RUN: umlaut explain %s --json | python3 -c 'import json, sys; [print(d["line"], d["status"], d["left_off"]) for d in json.load(sys.stdin)["directives"]]' | FileCheck %s --check-prefix=JSON
// CHECK: instruction in back(int const*, unsigned long):
// CHECK-NEXT: add nuw i64
// CHECK-NEXT: left off: clang made this code up
int back(const int *end, unsigned long i) { [[llvm::instruction::flag::nuw]] return *(end - (i + 1)); }
struct bits { unsigned low : 4, high : 4; };
// CHECK: nowhere in high(bits*): lost (it was left off
// CHECK-NEXT: left off: a bit-field is accessed together with its neighbours
// JSON: [[@LINE+1]] lost ['a bit-field is accessed together with its neighbours']
unsigned high(bits *p) { [[llvm::metadata::range(0, 10)]] return p->high; }
struct image { [[umlaut::pointee::restrict]] int *pixels; int *other; };
// CHECK: in with_unknown(image*, int*):
// CHECK: left off: another pointer here may be a copy of it
int with_unknown(image *one, int *p) { *one->pixels = 1; *p = 2; return *one->pixels; }
// CHECK: in with_store(image*):
// CHECK: left off: the pointer may be set again or cease to be here
int with_store(image *one) { *one->pixels = 1; one->other = nullptr; return *one->pixels; }

// Past the cap, a restricted pointer is a plain one.
// RUN: (echo 'int *g(int); void f() {'; for i in $(seq 65); do echo "[[umlaut::pointee::restrict]] int *p$i = g($i); *p$i = 1;"; done; echo '}') > %t.cpp
// RUN: umlaut explain %t.cpp -- -Werror | grep -c 'left off: there are more than 64 restricted pointers' | grep -qx 1
