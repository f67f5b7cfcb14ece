// RUN: %ir -Wall -Wextra -Werror -DBUNDLES %s | FileCheck %s --implicit-check-not=.used
// RUN: for level in 0 2; do umlaut-cxx -O$level %s -o %t && %t || exit; done
struct guard { ~guard() {} };
int global;
extern "C" {
// CHECK: define dso_local fastcc i32 @fast(
[[llvm::function::convention::fastcc, gnu::noinline]] int fast(int n) { if (n < 0) throw n; return n + 1; }
// CHECK: define weak_odr protected void @linked()
[[llvm::function::linkage::weak_odr, llvm::function::visibility::protected]] void linked() {}
[[llvm::function::linkage::internal]] inline void demoted() {}
// CHECK-LABEL: @count(
// CHECK: musttail call i64 @count(
long count(long n, long sum) { if (!n) return sum; [[llvm::call::tail::must]] return count(n - 1, sum + 1); }
#ifdef BUNDLES
// CHECK: define {{.*}} @collected() #{{[0-9]+}} gc "shadow-stack"
[[llvm::function::gc("shadow-stack")]] void collected() {}
// CHECK-LABEL: @bundles(
// CHECK: %call = call fastcc i32 @fast(i32 noundef 1) [[NOMERGE:#[0-9]+]] [ "a"(i32 1, ptr @global), "b"() ], !note
// CHECK: invoke fastcc i32 @fast(i32 noundef %{{.*}}) [ "deopt"(i64 2) ]
int bundles() {
  [[llvm::call::bundle("a", 1, &global), llvm::call::bundle("b"), llvm::call::attribute::nomerge, llvm::metadata::named("note")]] int n = fast(1);
  guard needs_unwinding;
  [[llvm::call::bundle("deopt", 2L)]] return fast(n);
}
#endif
}
int main(int one, char **) { demoted(); return !(fast(one) == 2 && count(50000000, one) == 50000001); }
// CHECK: define internal void @demoted() #{{[0-9]+}} {
// CHECK: attributes [[NOMERGE]] = { nomerge }
