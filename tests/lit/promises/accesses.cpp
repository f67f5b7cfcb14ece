// A promise about a value lands on loads and calls that give a value of the source, at its own type.
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='!range' --implicit-check-not='!alias.scope' \
// RUN:   --implicit-check-not='!callees' --implicit-check-not='!invariant.load' --implicit-check-not='!llvm.access.group'
#include <cstdarg>
#define SMALL [[llvm::metadata::range(1, 10)]]
struct bits { unsigned low : 4, high : 4; };
struct pair { int a, b; };
struct base { int inherited; virtual int get(); };
struct derived : virtual base { ~derived(); };
struct owner { int index; ~owner(); };
struct view { int *data; };
typedef int two __attribute__((ext_vector_type(2)));
extern "C" {
int take(pair), known();
pair make();
// CHECK-LABEL: @plain(
// CHECK: load i32, ptr %b{{.*}}!range
// CHECK: call i32 @known(){{.*}}!range
int plain(pair *p) { SMALL return p->b + known(); }
// CHECK-LABEL: @invented(
int invented(bits *b, two *v, int n, va_list list, derived *many) {
  SMALL n += b->high + v->x + __builtin_ffs(n), make();
  SMALL n += va_arg(list, int);
  SMALL delete[] many;
  return n;
}
// The offset of a virtual base is no value of the user's, nor is a guard, nor a struct in a register.
// CHECK-LABEL: @mixed(
// CHECK: load i32, ptr %inherited{{.*}}!range
// CHECK: invoke i32 @take(
// CHECK-NEXT: !range
// CHECK: load i32, ptr @{{.*}}once{{.*}}!range
int mixed(derived *d, pair *p) { SMALL { static int once = d->inherited + take(*p); return once; } }
// A parameter and a capture are no loads of the region, also where the IR reaches them by a pointer.
// CHECK-LABEL: @indirect(
// CHECK: load i32, ptr %arrayidx{{.*}}!range
int indirect(owner given, int *row) { SMALL return row[given.index]; }
// Two bit-fields are apart in the source, and not in the IR.
// CHECK-LABEL: @neighbours(
void neighbours(bits *b) { [[llvm::metadata::alias::scope("low")]] b->low = 1; }
// CHECK-LABEL: @calls(
// CHECK: call noundef i32 %{{[0-9]+}}(){{.*}}!callees
int calls(int (*f)(), base *b) { [[llvm::metadata::callees(known)]] return f() + b->get(); }
// The pointee of a reference is the struct, and not what its members point to.
// CHECK-LABEL: @referent(
// CHECK: load ptr, ptr %data{{.*}}!invariant.load
int referent([[llvm::pointee::metadata::invariant::load]] const view &v) { return v.data[0]; }
// Each iteration has a `scratch` of its own only in the source.
// CHECK-LABEL: @parallel(
// CHECK: store i32 %{{.*}}, ptr %arrayidx{{.*}}!llvm.access.group
void parallel(int *out, int n) {
  [[llvm::metadata::access::group("g"), llvm::metadata::loop::parallel_accesses("g")]] for (int i = 0; i < n; ++i) {
    int scratch[2];
    scratch[n & 1] = i;
    out[i] = scratch[n & 1];
  }
}
}
// CHECK-LABEL: define {{.*}}captured
// CHECK: load i32, ptr %arrayidx{{.*}}!range
int captured(int *row, int index) { return [&] { SMALL return row[index]; }(); }
