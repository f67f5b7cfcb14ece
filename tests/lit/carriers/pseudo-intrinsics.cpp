// RUN: . %S/../Inputs/release.sh
// RUN: %ir -Wall -Wextra $(pick 22 '' -Wno-psabi) -Werror %s | FileCheck %s --implicit-check-not=umlaut_ --implicit-check-not=invoke
namespace { struct hidden {}; }
template <class T> [[umlaut::marker::function, llvm::function::attribute::cold]] void note(T);
typedef float wide __attribute__((vector_size(32)));
[[llvm::function::intrinsic("llvm.fabs")]] wide magnitude(wide);
[[llvm::function::intrinsic("llvm.ctpop")]] static int ones(int);
[[llvm::function::intrinsic("llvm.bswap")]] int swap(int);
int swap(int);
struct guard { ~guard(); };
// CHECK: Attrs: cold
// CHECK: call i32 @llvm.bswap.i32(
// CHECK: call i32 @llvm.ctpop.i32(
int types(int n) { guard needs_unwinding; note([] {}), note(hidden{}); return ones(swap(n)); }
// CHECK: call <8 x float> @llvm.fabs.v8f32(
void without_avx(wide *p) { *p = magnitude(*p); }
// CHECK: call <8 x float> @llvm.fabs.v8f32(
[[gnu::target("avx"), llvm::function::intrinsic("llvm.fabs")]] wide avx_magnitude(wide);
[[gnu::target("avx")]] void with_avx(wide *p) { *p = avx_magnitude(*p); }
// CHECK: call <8 x float> @llvm.ceil.v8f32(
template <class T> [[llvm::function::intrinsic("llvm.ceil")]] T ceiling(T);
__attribute__((target("fma,avx2"))) void from_avx(wide *p) { *p = ceiling(*p); }
