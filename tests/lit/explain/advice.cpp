// Each finding names a directive that does what it says, once it is written there. No other loop draws any.
// RUN: cp %s 'a b.cpp' && flags='-std=c++20 -isystem %S/Inputs --target=x86_64-linux-gnu'
// RUN: umlaut advise 'a b.cpp' -- $flags | FileCheck %s --implicit-check-not='then at' && cmp %s 'a b.cpp'
// RUN: umlaut advise 'a b.cpp' --json -- $flags | python3 %S/Inputs/follow.py > vectorised
// RUN: umlaut-cxx -O2 $flags -Werror -Rpass=loop-vectorize -c 'a b.cpp' 2>&1 | grep -c 'remark: vectorized' | diff - <(expr $(cat vectorised) + 1)
// RUN: umlaut advise 'a b.cpp' -- $flags | grep '^No fact'
// RUN: echo 'int f() { return missing; }' > c.c && not umlaut advise c.c 2>&1 | grep 'c.c:1:18: error:'
namespace library {
#include <system.hpp>
}
// CHECK: b.cpp:[[@LINE+3]]:49: write {{..}}llvm::instruction::flag::reassoc]] before 'for'
// CHECK-NEXT: you would promise: floating-point operations in this loop may be done in another order
// CHECK-NEXT: then at a b.cpp:[[@LINE+1]]:49, in sum(float const*, int), the loop is vectorised
float sum(const float *p, int n) { float s = 0; for (int i = 0; i < n; ++i) s += p[i]; return s; }
// CHECK: write {{.*}}nnan, {{.*}}nsz]] before 'for'
// CHECK: then at {{.*}} in largest(
float largest(const float *p, int n) { float m = 0; for (int i = 0; i < n; ++i) m = p[i] > m ? p[i] : m; return m; }
// CHECK: write {{.*}}reassoc, umlaut::region::inlined]] after 'total'
// CHECK: then at a b.cpp:[[@LINE+1]]:{{.*}} in total(
float total(const float *p, int n) { return library::accumulate(p, p + n); }
// CHECK: b.cpp:[[@LINE+2]]:10: write {{.*}}memory(none){{.*}} after 'scale'
// CHECK: then at {{.*}} in scaled(
int scale(int);
void scaled(int *p, int n, int k) { for (int i = 0; i < n; ++i) p[i] *= scale(k); }
// CHECK: write {{.*}}dereferenceable(4), {{.*}}align(4)]] after 'weight'
// CHECK: then at {{.*}} in weighted(
int weighted(const int *p, int n, const int *weight) { int s = 0; for (int i = 0; i < n; ++i) if (p[i] > 0) s += p[i] * *weight; return s; }
// CHECK: write {{..}}umlaut::pointee::restrict]] after 'pixels'
// CHECK: then at {{.*}} in Image::invert(), the loop is vectorised
struct Image { unsigned char *pixels; int size; void invert(); };
void Image::invert() { for (int i = 0; i < size; ++i) pixels[i] ^= 255; }
// CHECK: write {{.*}}llvm::call::attribute::memory(none)]] before 'for'
// CHECK: then at {{.*}} in roots(
void roots(float *p, int n) { for (int i = 0; i < n; ++i) p[i] = __builtin_sqrtf(p[i]); }
// CHECK: write {{..}}umlaut::pointee::restrict]] after 'to'
// CHECK: then at {{.*}} the loop becomes memcpy or memset
void copy(int *to, const int *from, int n) { for (int i = 0; i < n; ++i) to[i] = from[i]; }

void fine(float *p, int n) { for (int i = 0; i < n; ++i) p[i] *= 2; }
void prefix(int *p, int n) { for (int i = 1; i < n; ++i) p[i] += p[i - 1]; }
void talk(int);
int draw();
void effects(int *p, int n) { for (int i = 0; i < n; ++i) talk(n), p[i] = draw(); }
