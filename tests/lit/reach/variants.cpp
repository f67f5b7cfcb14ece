// A vector variant stays declared until the vectoriser calls it.
// RUN: umlaut-cxx -O2 -Werror -S %s -o - | FileCheck %s
// RUN: not umlaut-cxx -DWRONG -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
typedef float four __attribute__((vector_size(16)));
extern "C" {
four gain4(four, int);
[[gnu::const, llvm::function::vector_variant(gain4)]] float gain(float, int);
[[gnu::const, llvm::function::attribute::named("vector-function-abi-variant", "_ZGV_LLVM_N4v_curve(curve4)")]] float curve(float);
static four own4(four x) { return x * x + x; }
[[gnu::const, llvm::function::vector_variant(own4)]] float own(float);
// CHECK-DAG: {{call.*|bl}}gain4
// CHECK-DAG: {{call.*|bl}}curve4
// CHECK-DAG: {{call.*|bl}}{{.*}}own4
void apply(float *p, int n) { for (int i = 0; i < 1024; ++i) p[i] = own(curve(gain(p[i], n))); }
}
#ifdef WRONG
[[llvm::function::vector_variant(gain4)]] double other(double, int); // error: vectors of one length
double use() { return other(1, 2); }
#endif
