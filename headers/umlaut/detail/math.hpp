// The functions of <cmath> that a GPU has no instruction for. `umlaut build` compiles this file on its own, and links
// in what a kernel calls. It needs no library.
//
// Everything is worked out in `double`, by a reduction of the argument and then a plain series.
#ifndef UMLAUT_DETAIL_MATH_HPP
#define UMLAUT_DETAIL_MATH_HPP

#ifdef __cplusplus
namespace umlaut::detail::math {
#pragma clang fp contract(off)

/// A number in twice the precision: `high + low`.
struct wide {
  double high, low;
};

constexpr wide ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}, ln10{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr wide half_pi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54}, third{0x1.5555555555555p-2, 0x1.5555555555555p-56};
constexpr double half_pi_rest = -0x1.f1976b7ed8fbcp-110, root_pi = 0x1.c5bf891b4ef6bp+0;
constexpr double infinity = __builtin_inf(), not_a_number = __builtin_nan("");

inline double abs(double x) { return __builtin_fabs(x); }
inline double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
inline double sqrt(double x) { return __builtin_sqrt(x); }
inline double with_sign(double x, double of) { return __builtin_copysign(x, of); }

inline wide sum(double a, double b) {
  double high = a + b, from_b = high - a;
  return {high, (a - (high - from_b)) + (b - from_b)};
}
inline wide product(wide a, double b) {
  double high = a.high * b;
  return {high, fma(a.high, b, -high) + a.low * b};
}
inline double quotient(wide a, wide b) {
  double rough = a.high / b.high;
  return __builtin_isfinite(rough) ? rough + (fma(-rough, b.high, a.high) + a.low - rough * b.low) / b.high : rough;
}

inline double power_of_two(int exponent) { return __builtin_bit_cast(double, (exponent + 1023LL) << 52); }

/// The sum of `x^k / (first + k * step)!` times `first!`, for `k` below `terms`. `step` is 1 or 2.
template <int first, int step, int terms> double factorial_series(double x) {
  double total = 1;
#pragma unroll
  for (int n = first + (terms - 1) * step; n > first; n -= step)
    total = fma(total, x * (1.0 / (step == 1 ? n : n * (n - 1))), 1);
  return total;
}

/// The sum of `x^k / (2k + first)`, for `k` below `terms`.
template <int first, int terms> double odd_series(double x) {
  double total = 0;
#pragma unroll
  for (int k = terms - 1; k >= 0; --k) total = fma(total, x, 1.0 / (2 * k + first));
  return total;
}

inline double exp(wide x) {
  if (!(abs(x.high) < 746)) return x.high < 0 ? 0 : x.high * infinity;
  double twos = __builtin_rint(x.high / ln2.high);
  double rest = fma(-twos, ln2.low, fma(-twos, ln2.high, x.high)) + x.low;
  int half = int(twos) / 2;
  return factorial_series<0, 1, 15>(rest) * power_of_two(half) * power_of_two(int(twos) - half);
}
inline double exp(double x) { return exp(wide{x, 0}); }
inline double exp2(double x) { return exp(product(ln2, x)); }
inline double exp10(double x) { return exp(product(ln10, x)); }
inline double expm1(double x) { return abs(x) < 0.7 ? x * factorial_series<1, 1, 18>(x) : exp(x) - 1; }

/// By `log(m) = 2 atanh((m - 1) / (m + 1))`, for an `m` near 1.
inline wide wide_log(double x) {
  if (!(x > 0 && x < infinity)) return {x == 0 ? -infinity : x < 0 ? not_a_number : x, 0};
  int scaled = x < 0x1p-1000 ? 100 : 0;
  auto bits = __builtin_bit_cast(long long, x * power_of_two(scaled));
  long long twos = (bits - __builtin_bit_cast(long long, 0x1.6a09e667f3bcdp-1)) >> 52;
  double near_one = __builtin_bit_cast(double, bits - twos * (1LL << 52));
  wide below = sum(near_one, 1);
  double ratio = (near_one - 1) / below.high;
  double error = (fma(-ratio, below.high, near_one - 1) - ratio * below.low) / below.high;
  // `pow` multiplies the error by up to 745, so the second term needs twice the precision too.
  wide square = product({ratio, 0}, ratio), cube = product(square, ratio), second = product(third, cube.high);
  double tail = error * (1 + square.high) + second.low + cube.low * third.high +
                cube.high * square.high * odd_series<5, 10>(square.high);
  wide whole = product(ln2, double(twos - scaled)), head = sum(whole.high, 2 * ratio);
  wide most = sum(head.high, 2 * second.high);
  return sum(most.high, most.low + head.low + whole.low + 2 * tail);
}
inline double log(double x) { return wide_log(x).high; }
inline double log2(double x) { return quotient(wide_log(x), ln2); }
inline double log10(double x) { return quotient(wide_log(x), ln10); }
inline double log1p(double x) {
  wide above = sum(1, x);
  return above.high == 1 ? x : log(above.high) + (above.high > 0 && x < infinity ? above.low / above.high : 0);
}

inline double pow(double x, double y) {
  if (y == 0 || x == 1 || (x == -1 && abs(y) == infinity)) return 1;
  bool whole = __builtin_trunc(y) == y, odd = whole && __builtin_trunc(y / 2) * 2 != y;
  if (x < 0 && x > -infinity && !whole) return not_a_number;
  double size = exp(product(wide_log(abs(x)), y));
  return odd ? with_sign(size, x) : size;
}

/// A finite number without its sign, as `digits * 2^twos`.
struct split {
  unsigned long long digits;
  int twos;
};
inline split split_of(double x) {
  auto bits = __builtin_bit_cast(unsigned long long, abs(x));
  int field = int(bits >> 52);
  return field == 0 ? split{bits, -1074} : split{bits % (1ULL << 52) + (1ULL << 52), field - 1075};
}

/// By long division of the digits, so it is exact.
inline double fmod(double x, double y) {
  if (!(abs(x) < infinity && abs(y) > 0)) return not_a_number;
  if (abs(x) < abs(y)) return x;
  split above = split_of(x), below = split_of(y);
  unsigned long long rest = above.digits % below.digits;
  // The rest has at most 53 bits, which leaves room for 11 more.
  for (int left = above.twos - below.twos; left > 0; left -= 11)
    rest = (rest << (left < 11 ? left : 11)) % below.digits;
  int half = below.twos / 2;
  return with_sign(double(rest) * power_of_two(half) * power_of_two(below.twos - half), x);
}

/// An angle as `quadrant * pi / 2 + rest`, with a rest of about pi / 4 at most. Whole turns do not count.
struct angle {
  long long quadrant;
  double rest;
};

/// The bits of 2 / pi. The first word is those before the point.
constexpr unsigned long long two_over_pi[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

/// For a finite `x` from 2^45 on, by Payne and Hanek's method. Only 192 bits of 2 / pi bear on `x * 2 / pi`: those
/// before them add whole turns, and those after them too little.
inline angle reduce_large(double x) {
  using twice = unsigned __int128;
  split size = split_of(x);
  int word = (size.twos + 62) / 64, bit = (size.twos + 62) % 64;
  auto times = [&](int index) {
    twice both = twice(two_over_pi[word + index]) << 64 | two_over_pi[word + index + 1];
    return (both << bit >> 64) * size.digits;
  };
  // Two bits of quadrant and 126 of fraction.
  twice quarters = (times(0) << 64) + times(1) + (times(2) >> 64);
  auto quadrant = (long long)((quarters + (twice(1) << 125)) >> 126);
  twice fraction = quarters << 2;
  wide part = sum(double(int(fraction >> 96)) * 0x1p-32 + double(unsigned(fraction >> 64) >> 12) * 0x1p-52,
                  double((unsigned long long)(fraction >> 24) % (1ULL << 52)) * 0x1p-104);
  part.low += double(unsigned(fraction) % (1 << 24)) * 0x1p-128;
  wide head = product(half_pi, part.high);
  double rest = head.high + fma(half_pi.high, part.low, head.low);
  return x < 0 ? angle{-quadrant, -rest} : angle{quadrant, rest};
}

inline angle reduce(double x) {
  if (!(abs(x) < infinity)) return {0, x - x};
  if (abs(x) >= 0x1p45) return reduce_large(x);
  double turns = __builtin_rint(x / half_pi.high);
  double rest = turns == 0 ? x : fma(-turns, half_pi_rest, fma(-turns, half_pi.low, fma(-turns, half_pi.high, x)));
  return {(long long)turns, rest};
}

/// `sin(x + quarters * pi / 2)`.
inline double sine(double x, int quarters) {
  angle reduced = reduce(x);
  long long quadrant = reduced.quadrant + quarters;
  double rest = reduced.rest;
  double square = rest * rest;
  double size = quadrant & 1 ? factorial_series<0, 2, 10>(-square) : rest * factorial_series<1, 2, 9>(-square);
  return quadrant & 2 ? -size : size;
}
inline double sin(double x) { return sine(x, 0); }
inline double cos(double x) { return sine(x, 1); }
inline double tan(double x) { return sin(x) / cos(x); }

inline double atan(double x) {
  double size = abs(x), eighths = size > 2.414 ? 2 : size > 0.414 ? 1 : 0;
  double rest = eighths == 2 ? -1 / size : eighths == 1 ? (size - 1) / (size + 1) : size;
  double small = fma(-rest * rest * rest, odd_series<3, 20>(-rest * rest), eighths / 2 * half_pi.low) + rest;
  return with_sign(fma(eighths / 2, half_pi.high, small), x);
}
inline double atan2(double y, double x) {
  double angle = abs(y) == abs(x) ? (y == 0 ? 0 : half_pi.high / 2) : atan(abs(y / x));
  return with_sign(__builtin_signbit(x) ? 2 * half_pi.high - (angle - 2 * half_pi.low) : angle, y);
}
inline double asin(double x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
inline double acos(double x) { return atan2(sqrt((1 - x) * (1 + x)), x); }

/// `exp(x) / 2`, which is finite for a little longer than `exp(x)`.
inline double half_exp(double x) {
  wide less = sum(x, -ln2.high);
  return exp(wide{less.high, less.low - ln2.low});
}
inline double sinh(double x) {
  if (abs(x) > 20) return with_sign(half_exp(abs(x)), x);
  double grown = expm1(abs(x));
  return with_sign((grown + grown / (grown + 1)) / 2, x);
}
inline double cosh(double x) {
  double half = half_exp(abs(x));
  return half + 0.25 / half;
}
inline double tanh(double x) {
  double grown = expm1(2 * abs(x));
  return with_sign(abs(x) > 20 ? 1 : grown / (grown + 2), x);
}
inline double asinh(double x) {
  return with_sign(abs(x) > 0x1p30 ? log(abs(x)) + ln2.high : log1p(abs(x) + x * x / (1 + sqrt(fma(x, x, 1)))), x);
}
inline double acosh(double x) {
  return x < 1 ? not_a_number : x > 0x1p30 ? log(x) + ln2.high : log1p(x - 1 + sqrt((x - 1) * (x + 1)));
}
inline double atanh(double x) { return with_sign(log1p(2 * abs(x) / (1 - abs(x))) / 2, x); }

inline double cbrt(double x) {
  if (x == 0 || !__builtin_isfinite(x)) return x;
  double root = with_sign(exp(log(abs(x)) / 3), x);
  return root + (x / (root * root) - root) / 3;
}
inline double hypot(double x, double y) {
  if (abs(x) == infinity || abs(y) == infinity) return infinity;
  double rough = abs(x) + abs(y), scale = rough > 0x1p500 ? 0x1p-600 : rough < 0x1p-500 ? 0x1p600 : 1;
  x *= scale, y *= scale;
  return sqrt(fma(x, x, y * y)) / scale;
}
inline double fdim(double x, double y) { return x <= y ? 0 : x - y; }

inline double erf_near_zero(double x) {
  return 2 / root_pi * x * [square = x * x] {
    double total = 0;
    for (int k = 20; k > 0; --k) total = -square / k * (total + 1.0 / (2 * k + 1));
    return total + 1;
  }();
}
/// From 1 on, by Laplace's continued fraction.
inline double erfc(double x) {
  if (abs(x) < 1) return 1 - erf_near_zero(x);
  double size = abs(x), fraction = size;
  for (int k = size < 3 ? 200 : 40; k > 0; --k) fraction = size + 0.5 * k / fraction;
  double tail = exp(product({-size, 0}, size)) / (root_pi * fraction);
  return x < 0 ? 2 - tail : tail;
}
inline double erf(double x) { return abs(x) < 1 ? erf_near_zero(x) : with_sign(1 - erfc(abs(x)), x); }

#define UMLAUT_UNARY(name)                                                                                             \
  extern "C" double umlaut_##name(double x) { return name(x); }                                                        \
  extern "C" float umlaut_##name##f(float x) { return float(name(double(x))); }
#define UMLAUT_BINARY(name)                                                                                            \
  extern "C" double umlaut_##name(double x, double y) { return name(x, y); }                                           \
  extern "C" float umlaut_##name##f(float x, float y) { return float(name(double(x), double(y))); }

// clang-format off
UMLAUT_UNARY(exp) UMLAUT_UNARY(exp2) UMLAUT_UNARY(exp10) UMLAUT_UNARY(expm1)
UMLAUT_UNARY(log) UMLAUT_UNARY(log2) UMLAUT_UNARY(log10) UMLAUT_UNARY(log1p)
UMLAUT_UNARY(sin) UMLAUT_UNARY(cos) UMLAUT_UNARY(tan) UMLAUT_UNARY(asin) UMLAUT_UNARY(acos) UMLAUT_UNARY(atan)
UMLAUT_UNARY(sinh) UMLAUT_UNARY(cosh) UMLAUT_UNARY(tanh) UMLAUT_UNARY(asinh) UMLAUT_UNARY(acosh) UMLAUT_UNARY(atanh)
UMLAUT_UNARY(cbrt) UMLAUT_UNARY(erf) UMLAUT_UNARY(erfc)
UMLAUT_BINARY(pow) UMLAUT_BINARY(atan2) UMLAUT_BINARY(hypot) UMLAUT_BINARY(fdim) UMLAUT_BINARY(fmod)
// clang-format on

} // namespace umlaut::detail::math
#endif

#endif
