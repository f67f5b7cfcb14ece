// `cargo test` builds this program from examples/vendor_wrapper.rs.
// REQUIRES: vendor_wrapper
// RUN: test "$(wc -l <%S/../../../examples/vendor_wrapper.rs)" -lt 100
// RUN: vendor_wrapper wrap clang++ -Wall -Werror -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='call{{.*}}mac'
// RUN: vendor_wrapper wrap clang++ -O2 %s -o dot && ./dot
// RUN: vendor_wrapper build %s --target cpu,nvptx --emit ir -o out && cat out/* | grep -c '"acme-multipliers"="2"' | grep -x 2

// A directive that no handler takes is an error, as is one that its handler refuses.
// RUN: not vendor_wrapper wrap clang++ -DWRONG -c %s -o out.o 2>&1 | FileCheck %s --check-prefix=WRONG && test ! -e out.o
// RUN: not umlaut-cxx -c %s 2>&1 | grep "error: unknown directive 'acme::op::latency'"
template <class T> [[llvm::function::intrinsic("acme::op::mac")]] T mac(T sum, T a, T b);

// CHECK: c"{latency:2}\00"
// CHECK: define {{.*}} @_Z3dotILi3EEiPKiS1_i({{.*}} #[[TWO:[0-9]+]]
// CHECK: br label %{{.*}}, !llvm.loop ![[LOOP:[0-9]+]]
template <int Cycles> int dot(const int *a, const int *b, int n) {
  [[acme::op::latency(2)]] int sum = 0;
  [[acme::op::latency(Cycles)]] for (int i = 0; i < n; i += 2) sum = mac(mac(sum, a[i], b[i]), a[i + 1], b[i + 1]);
  return sum;
}
template int dot<3>(const int *, const int *, int);

// CHECK: define {{.*}} @main({{.*}} #[[ONE:[0-9]+]]
int main() {
  const int a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8};
  return mac(-70, dot<3>(a, b, 4), 1);
}
// CHECK: attributes #[[TWO]] = {{.*}} "acme-multipliers"="2"
// CHECK: attributes #[[ONE]] = {{.*}} "acme-multipliers"="1"
// CHECK: ![[LOOP]] = distinct !{![[LOOP]], {{.*}}![[LATENCY:[0-9]+]]}
// CHECK: ![[LATENCY]] = !{!"acme.loop.latency", i32 3}

#ifdef WRONG
// WRONG-DAG: wrapper.cpp:[[@LINE+1]]:{{.*}} error: no extension takes 'acme::op::divide'
[[llvm::function::intrinsic("acme::op::divide")]] int divide(int); void call() { divide(1); }
void wrong(int n) {
  [[acme::op::latancy(1)]] while (n--) {} // WRONG-DAG: wrapper.cpp:[[@LINE]]:{{.*}} error: no extension takes 'acme::op::latancy'
  [[acme::op::latency(0)]] while (n--) {} // WRONG-DAG: wrapper.cpp:[[@LINE]]:{{.*}} error: a latency is one integer
  [[acme::op::latency(1)]] ++n;           // WRONG-DAG: wrapper.cpp:[[@LINE]]:{{.*}} warning: {{.*}} there is no loop
  mac(1.0, 2.0, 3.0);                     // WRONG-DAG: wrapper.cpp:[[@LINE]]:{{.*}} error: 'mac' takes three integers
}
#endif
