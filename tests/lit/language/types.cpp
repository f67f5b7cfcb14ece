// RUN: . %S/../Inputs/release.sh
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='"by"' --implicit-check-not=umlaut_
// RUN: %ir $sycl_device "-DEXPORT=$sycl_external" %s | FileCheck %s --check-prefix=DEVICE
// RUN: umlaut-cxx -std=c++11 -Wall -Wextra -Wpedantic -Werror -g -c %s -o %t.o
#ifndef EXPORT
#define EXPORT
#endif
#define BY(...) llvm::parameter::attribute::named("by", __VA_ARGS__)
using plain [[BY(1), llvm::result::attribute::nonnull]] = float *;
typedef plain again;
template <class T, int N = 2> using sized [[BY(N, sizeof(T))]] = T *;
namespace space { template <int N> struct [[BY(N), llvm::variable::metadata::named("banks", N)]] banked { int first; }; }
using space::banked;
struct [[llvm::metadata::range(0, 10)]] digit { int value; };
template <class T> struct holder { int before; T inside[2]; };
template <class T> int generic() { T made{}; return made.first; }
// CHECK-DAG: @table = {{.*}}!banks [[NINE:![0-9]+]]
banked<9> table[40] = {{1}};
extern "C" {
// CHECK: define {{.*}}nonnull ptr @aliases(ptr noundef "by"="1" %a, ptr noundef "by"="1" %b, ptr noundef %c, ptr noundef nonnull align 8 dereferenceable(8) %d)
// DEVICE: @aliases({{.*}} "by"="1" %a
EXPORT plain aliases(plain a, const again b, plain *c, plain &d) { return a == b ? *c : d; }
// CHECK: @templates(ptr noundef "by"="2,1" %0, ptr noundef "by"="5,8" %1, i32 "by"="3" %{{.*}})
// DEVICE: @templates({{.*}} "by"="2,1" %0, {{.*}} "by"="5,8" %1, {{.*}} "by"="3"
EXPORT void templates(sized<char>, sized<const double, 5>, banked<3>) {}
// CHECK-LABEL: @objects(
// CHECK: %local = alloca [2 x %"struct.space::banked{{.*}}"], align 4, !banks
// CHECK: %pointer = alloca ptr, align 8{{$}}
// CHECK: load i32, ptr %value{{.*}}!range
// DEVICE: %local = alloca {{.*}}!banks
// DEVICE: load i32, {{.*}}%value{{.*}}!range
EXPORT int objects(holder<digit> *p) {
  banked<4> local[2] = {}, *pointer = local;
  return p->inside[1].value + pointer->first + generic<banked<6>>();
}
// CHECK: %made = alloca {{.*}}!banks [[SIX:![0-9]+]]
// DEVICE: %made = alloca {{.*}}!banks
void declared(sized<int, 7>, banked<8>);
}
// CHECK: declare void @declared(ptr noundef "by"="7,4", i32 "by"="8")
// CHECK: define {{.*}}dependent{{.*}}(ptr noundef "by"="2,2" %0)
template <class T> void dependent(sized<T>) {}
void use() { declared(nullptr, {}), dependent<short>(nullptr); }
// CHECK-DAG: [[NINE]] = !{i32 9}
// CHECK-DAG: [[SIX]] = !{i32 6}
