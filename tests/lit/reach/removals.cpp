// The argument `false` takes off what clang added, and what a directive further out would.
// RUN: umlaut-cxx -Wall -Werror -O2 -ffast-math -Xclang -disable-llvm-passes -S -emit-llvm %s -o - | FileCheck %s
// RUN: for level in -O0 -O2; do umlaut-cxx $level -ffast-math %s -o %t && %t || exit; done
// RUN: umlaut-cxx -O2 --umlaut-check %s -o %t && %t
// RUN: for mode in on fast; do umlaut-cxx --target=aarch64-linux-gnu -O2 -ffp-contract=$mode -S %s -o - | FileCheck --check-prefix=FUSED %s || exit; done
// RUN: umlaut-cxx --target=nvptx64 -fconvergent-functions -S -emit-llvm %s -o - | FileCheck --check-prefix=GPU %s
// RUN: not umlaut-cxx -DWRONG -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
// RUN: printf '#include <stdbool.h>\nint f([[llvm::parameter::attribute::noundef(false)]] int n) { return n; }' \
// RUN:   | umlaut-cc -xc - -std=c17 -S -emit-llvm -o - | grep '@f(i32 %%'
// RUN: umlaut explain %s | grep -A1 'nsw(false)' | grep consumed
#define FLAG llvm::instruction::flag
#define FUNCTION llvm::function::attribute
#define PARAMETER llvm::parameter::attribute
extern "C" {
// CHECK-LABEL: @is_nan(double noundef nofpclass(inf) %
// CHECK: fcmp reassoc ninf nsz arcp contract afn une
[[FLAG::nnan(false), gnu::noinline]] bool is_nan(double x) { return x != x; }

// CHECK-LABEL: @pieces(double noundef %{{.*}}, i32 %{{.*}}, ptr noundef nonnull %
// CHECK: add i32
// CHECK: add nsw i32
int pieces([[PARAMETER::nofpclass(false)]] double, [[PARAMETER::noundef(false)]] int n,
           [[PARAMETER::dereferenceable(false), PARAMETER::align(false)]] int &m) {
  [[FLAG::nsw(false)]] n += 1;
  return n + m;
}

// CHECK-LABEL: @nested(
// CHECK: fadd double
// CHECK: fsub nnan double
// CHECK: fneg double
// CHECK: phi double
[[FLAG::fast]] double nested(double a, double b, bool first) {
  [[FLAG::fast(false)]] {
    a += b;
    [[FLAG::nnan]] b -= b;
    return first ? -a : b;
  }
}

// The check of the outer promise leaves the inner statement out.
[[FLAG::nnan]] bool tests(const double *x) { [[FLAG::nnan(false)]] return *x != *x; }

// FUSED-LABEL: unfused:
// FUSED: fmul
// FUSED-LABEL: {{^}}fused:
// FUSED: fmadd
double unfused(double a, double b, double c) { [[FLAG::contract(false)]] return a * b + c; }
double fused(double a, double b, double c) { return a * b + c; }

// GPU-LABEL: @calls(
// GPU: call i32 @alone({{[^#]*$}}
// GPU-NOT: Function Attrs: convergent{{.*[[:space:]]}}declare {{.*}}@alone
// GPU: Function Attrs: convergent{{.*[[:space:]]}}declare {{.*}}@together
#ifdef __NVPTX__
[[FUNCTION::convergent(false)]] int alone(int);
int together(int);
int calls(int n) { return alone(n) + together(n); }
#endif
}

// CHECK: Function Attrs: cold{{.*[[:space:]]}}define {{.*}}@_Z6chosenILb1E
// CHECK-NOT: Function Attrs: cold
// CHECK: define {{.*}}@_Z6chosenILb0E
template <bool IsCold> [[FUNCTION::cold(IsCold)]] void chosen() {}
template void chosen<true>();
template void chosen<false>();

#ifdef WRONG
[[FUNCTION::cold, FUNCTION::cold(false)]] void both() {} // error: contradicts
[[gnu::cold]] void rare();
void call() { [[FUNCTION::cold(false)]] rare(); } // warning: the function that is called has the attribute
constexpr int three = 3;
[[FUNCTION::cold(three)]] void number() {} // error: takes no arguments
#endif

int main() {
  volatile unsigned long long bits = 0x7ff8000000000000;
  double value;
  unsigned long long plain = bits;
  __builtin_memcpy(&value, &plain, sizeof value);
  return !(tests(&value) && is_nan(value));
}
