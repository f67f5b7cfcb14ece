// A parameter that the ABI splits or packs bears facts about its one pointer.
// RUN: for target in x86_64 aarch64 riscv64; do umlaut-cxx --target=$target-linux-gnu -O2 -Werror -S -emit-llvm %s -o - | FileCheck %s || exit; done
// RUN: umlaut-cxx --target=x86_64-linux-gnu -O2 -S -emit-llvm %s -o - | grep 'declare .*@elsewhere(i64, ptr readonly'
// RUN: not umlaut-cxx --target=x86_64-linux-gnu -DWRONG -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
#define PARAMETER llvm::parameter::attribute
struct span { int *data; long size; int &operator[](long i) const { return data[i]; } };
struct reversed { long size; int *data; };
extern "C" {
// CHECK-LABEL: @apart(
// CHECK: ret i32 7
int apart([[umlaut::pointee::restrict]] span a, span b) { a[0] = 7, b[0] = 2; return a[0]; }
// CHECK-LABEL: @attribute(
// CHECK: ret i32 7
int attribute(int *p, [[PARAMETER::noalias]] reversed a) { *p = 7, *a.data = 2; return *p; }
// CHECK-LABEL: @known(
// CHECK-NOT: icmp
// CHECK: load i32, {{.*}}align 64
long known([[PARAMETER::nonnull]] span a, [[PARAMETER::align(64)]] span b) { return a.data ? b[0] : 0; }
#ifdef __x86_64__
void elsewhere([[PARAMETER::readonly]] reversed);
void calls(reversed a) { elsewhere(a); }
#endif
}
#ifdef WRONG
struct ends { int *first, *last; };
void two([[PARAMETER::nonnull]] ends) {} // error: splits this parameter
void number([[PARAMETER::noundef]] span) {} // error: splits this parameter
#endif
