// RUN: . %S/../Inputs/release.sh
// RUN: for level in 0 2; do umlaut-cxx -std=c++20 -O$level -g -Wall -Wextra $(pick 22 '' -Wno-psabi) -Werror %s -o %t && %t || exit; done
// RUN: %ir %s | FileCheck %s --implicit-check-not=umlaut_
// RUN: umlaut-cxx -std=c++20 --target=aarch64-linux-gnu -Xclang -fexperimental-max-bitint-width=256 -DNO_LIBRARY -O0 -c %s -o %t.o
// RUN: %ir --target=x86_64-pc-windows-msvc -DNO_LIBRARY -Xclang -fexperimental-max-bitint-width=256 %s | grep "@llvm.ctlz.i32(i32 %%.*, i1 false)"
#ifdef NO_LIBRARY
#define assert(x) ((x) ? void() : __builtin_trap())
namespace std { template <class A, class B> struct pair { A first; B second; }; }
#else
#include <cassert>
#include <utility>
#endif
#define INTRINSIC(name) [[llvm::function::intrinsic("llvm." name)]]
template <class T, int N> using vec __attribute__((ext_vector_type(N))) = T;
template <class T> struct overflow { T value; bool happened; };
template <class T> INTRINSIC("ctpop") T ones(T);
template <class T> INTRINSIC("ctlz") T leading(T, bool zero_is_poison);
template <class T> INTRINSIC("fma") T fused(T, T, T);
template <class T> INTRINSIC("sadd.with.overflow") overflow<T> add(T, T);
INTRINSIC("umul.with.overflow") std::pair<unsigned, bool> multiply(unsigned, unsigned);
template <class T, int N> INTRINSIC("vector.reduce.add") T total(vec<T, N>);
template <int N> INTRINSIC("vector.reduce.or") bool any(vec<bool, N>);
template <int N> INTRINSIC("is.fpclass") vec<bool, N> classify(vec<float, N>, int mask);
#if __clang_major__ >= 22
template <int N> INTRINSIC("masked.load") vec<int, N> masked(const int *, vec<bool, N>, vec<int, N>);
#else
template <int N> INTRINSIC("masked.load") vec<int, N> masked_load(const int *, int alignment, vec<bool, N>, vec<int, N>);
template <int N> vec<int, N> masked(const int *p, vec<bool, N> mask, vec<int, N> rest) { return masked_load<N>(p, 4, mask, rest); }
#endif
INTRINSIC("prefetch") void prefetch(const void *, int write, int locality, int data);
INTRINSIC("bswap.i32") constexpr unsigned swap(unsigned x) { return x >> 24 | (x >> 8 & 0xff00) | (x & 0xff00) << 8 | x << 24; }
static_assert(swap(1) == 1u << 24);
template <class R, class... T> INTRINSIC("fshl") R variadic(T...);
struct unit { INTRINSIC("smax") static int larger(int, int); INTRINSIC("smin") int smaller(int, int) const; };
struct guard { ~guard() {} };

int main(int one, char **) {
  guard needs_unwinding;
  // CHECK: call i8 @llvm.ctpop.i8(
  // CHECK: call i128 @llvm.ctpop.i128(
  // CHECK: call i7 @llvm.ctpop.i7(
  // CHECK: call i200 @llvm.ctpop.i200(
  assert(ones<unsigned char>(one * 255) == 8 && ones(-(__int128)one) == 128);
  assert(ones((unsigned _BitInt(7))(one * 127)) == 7 && ones(-(_BitInt(200))one) == 200);
  // CHECK: call i32 @llvm.ctlz.i32(i32 %{{.*}}, i1 false)
  assert(leading(one - 1, false) == 32);
  // CHECK: call <2 x float> @llvm.fma.v2f32(
  // CHECK: call <3 x float> @llvm.fma.v3f32(
  // CHECK: call <16 x double> @llvm.fma.v16f64(
  // CHECK: call x86_fp80 @llvm.fma.f80(
  assert(fused(vec<float, 2>(one), vec<float, 2>(2), vec<float, 2>{3, 4})[1] == 6);
  assert(fused(vec<float, 3>(one), vec<float, 3>(2), vec<float, 3>{3, 4, 5})[2] == 7);
  assert(fused(vec<double, 16>(one), vec<double, 16>(2), vec<double, 16>(3))[15] == 5 && fused<long double>(one, 2, 3) == 5);
  // CHECK: call { i8, i1 } @llvm.sadd.with.overflow.i8(
  // CHECK: call { i64, i1 } @llvm.sadd.with.overflow.i64(
  assert(add<signed char>(127, one).happened && add<long>(41, one).value == 42 && !add<__int128>(1, one).happened);
  assert(multiply(1u << 31, 2 * one).second && multiply(6, 7 * one).first == 42);
  // CHECK: call i8 @llvm.vector.reduce.add.v4i8(
  assert((total<char, 4>(vec<char, 4>{1, 2, 3, char(one)}) == 7));
  // CHECK: call <4 x i1> @llvm.is.fpclass.v4f32(<4 x float> %{{.*}}, {{.*}}i32 96)
  // CHECK: call i1 @llvm.vector.reduce.or.v64i1(
  auto zeros = classify<4>(vec<float, 4>{1, 0, 2, float(one - 1)}, 96);
  assert(!zeros[0] && zeros[1] && !zeros[2] && zeros[3] && any<4>(zeros));
  assert(any<64>(classify<64>(vec<float, 64>(one), 256)) && !any<8>(classify<8>(vec<float, 8>(one), 3)));
  const int cells[4] = {1, 2, 3, 4};
  assert(masked<4>(cells, zeros, vec<int, 4>(9))[0] == 9 && masked<4>(cells, zeros, vec<int, 4>(9))[3] == 4);
  // CHECK: call void @llvm.prefetch.p0(ptr %{{.*}}, i32 0, i32 3, i32 1)
  // CHECK: call i32 @llvm.bswap.i32(
  prefetch(cells, 0, [] { return 1 + 2; }(), 1);
  assert(swap(one) == 1u << 24 && variadic<int>(one, 0, 4) == 16 && unit::larger(one, 2) == 2 && unit().smaller(one, 2) == 1);
}
