// REQUIRES: clang-19-or-later
// BECAUSE: the attribute `range` came then
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s
// RUN: umlaut-cxx -O0 -S -emit-llvm -Xclang -disable-llvm-passes -o - %s | FileCheck %s --check-prefix=O0
// RUN: umlaut-cxx -O2 -c %s -o %t.o
#define F llvm::function::attribute
#define P llvm::parameter::attribute
#define R llvm::result::attribute
struct large { long a, b, c; };
struct pair { long a, b; };
struct empty {};
struct host { large member(pair, [[llvm::parameter::attribute::nonnull]] int *p); };
// CHECK: @_ZN4host6member{{.*}}sret{{.*}}%this, i64 %{{[^,]*}}, i64 %{{[^,]*}}, ptr noundef nonnull %p)
large host::member(pair, int *p) { return {*p, 0, 0}; }
extern "C" {
// CHECK: Attrs: {{.*}}memory(argmem: read, inaccessiblemem: write)
// CHECK-NEXT: @words(float noundef nofpclass(nan inf) %0)
[[F::memory(argmem: read, inaccessiblemem: write)]]
void words([[P::nofpclass(nan inf)]] float) {}
// CHECK: Attrs: {{.*}}memory(argmem: read)
// CHECK-NEXT: @retired(ptr {{noundef readonly captures\(none\)|nocapture noundef readonly}} %p)
[[F::argmemonly, F::readonly]] int retired([[P::nocapture, P::readonly]] int *p) { return *p; }
// CHECK: range(i8 0, -56) i8 @ranges(i32 noundef range(i32 -5, 5) %0, i64 noundef range(i64 1, 0) %1)
[[R::range(0, 200)]] unsigned char ranges([[P::range(-5, 5)]] int, [[P::range(1, (__int128)1 << 64)]] unsigned long) { return 0; }
// CHECK: Attrs: {{.*}}allockind("alloc,uninitialized") allocsize(0)
// CHECK-NEXT: noalias nonnull align 64 dereferenceable(8) ptr @allocate(i64 noundef %0, i64 allocalign noundef %1, ptr noundef initializes((0, 4), (8, 12)) %p)
[[F::allockind("alloc", "uninitialized"), F::allocsize(0), R::noalias, R::nonnull, R::align(64), R::dereferenceable(8)]]
void *allocate(long, [[P::allocalign]] long, [[P::initializes((0, 4), {8, 12})]] int *p) { return p; }
// CHECK: @shifted({{.*}}byval{{.*}} %0, i32 inreg noundef "key"="1,true,a b" %n)
int shifted(empty, large, [[P::inreg, P::named("key", 1, true, "a b")]] int n) { return n; }
// CHECK: @caller(
// CHECK: call i32 @shifted({{.*}}, i32 inreg noundef 1)
// CHECK: call i32 @retired(ptr noundef null) [[COLD:#[0-9]+]]
// CHECK: call i32 @retired(ptr noundef null){{$}}
void caller() {
  shifted({}, {}, 1);
  [[F::cold]] retired(nullptr);
  retired(nullptr);
}
// O0: Attrs: alwaysinline mustprogress nounwind uwtable
// O0-NEXT: @forced(
[[F::alwaysinline]] void forced() {}
// CHECK: Attrs: mustprogress noinline nounwind optnone
// CHECK-NEXT: @untouched(
[[F::optnone, F::optnone]] void untouched() {}
}
// CHECK: attributes [[COLD]] = { cold }
