// The GPUs' math functions, run on this CPU against the C library's `long double` ones.
// RUN: umlaut-cxx -O1 %s -o %t && %t
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <umlaut/detail/math.hpp>

using namespace umlaut::detail::math;

static int failures;
static const double special[] = {0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 710, -745, 5e-324, INFINITY, -INFINITY, NAN};

static void compare(const char *name, double x, double y, double got, long double exact, double ulps) {
  double rounded = exact, ulp = std::nextafter(std::fabs(rounded), INFINITY) - std::fabs(rounded);
  bool same = got == rounded ? std::signbit(got) == std::signbit(rounded) : std::fabs(got - exact) <= ulps * ulp;
  if (!same && !(std::isnan(got) && std::isnan(rounded)) && failures++ < 20)
    std::printf("%s(%a, %a) is %a, not %a\n", name, x, y, got, rounded);
}

/// Of either sign, with an exponent up to `most` either way.
static double sample(int most) { return std::ldexp(2 * drand48() - 1, lrand48() % (2 * most + 1) - most); }

static void unary(const char *name, double (*ours)(double), long double (*exact)(long double), double ulps) {
  for (double x : special) compare(name, x, 0, ours(x), exact(x), ulps);
  for (int range : {2, 10, 60, 1000})
    for (int round = 0; round < 5000; ++round) {
      double x = sample(range);
      compare(name, x, 0, ours(x), exact(x), ulps);
    }
}

static void binary(const char *name, double (*ours)(double, double), long double (*exact)(long double, long double),
                   double ulps) {
  for (double x : special)
    for (double y : special) compare(name, x, y, ours(x, y), exact(x, y), ulps);
  for (int range : {2, 10, 1000})
    for (int round = 0; round < 5000; ++round) {
      double x = sample(range), y = sample(range);
      compare(name, x, y, ours(x, y), exact(x, y), ulps);
    }
}

#define UNARY(name, ...) unary(#name, umlaut_##name, name##l, __VA_ARGS__)
#define BINARY(name, ulps) binary(#name, umlaut_##name, name##l, ulps)

int main() {
  UNARY(exp, 4), UNARY(exp2, 4), UNARY(exp10, 4), UNARY(expm1, 4);
  UNARY(log, 4), UNARY(log2, 4), UNARY(log10, 4), UNARY(log1p, 4);
  UNARY(sin, 4), UNARY(cos, 4), UNARY(tan, 4), UNARY(asin, 4), UNARY(acos, 4), UNARY(atan, 4);
  UNARY(sinh, 4), UNARY(cosh, 4), UNARY(tanh, 4), UNARY(asinh, 4), UNARY(acosh, 4), UNARY(atanh, 4);
  UNARY(cbrt, 4), UNARY(erf, 4), UNARY(erfc, 16);
  BINARY(pow, 4), BINARY(atan2, 4), BINARY(hypot, 4), BINARY(fdim, 1), BINARY(fmod, 0);
  // The double that is nearest to a multiple of pi / 2, and the largest.
  for (double x : {0x1.6ac5b262ca1ffp+849, 0x1.fffffffffffffp+1023, 0x1p45}) compare("cos", x, 0, umlaut_cos(x), cosl(x), 4);
  compare("fmod", 1e17, 3, umlaut_fmod(1e17, 3), 1, 0);
  compare("fmodf", 1e30f, 0.1f, umlaut_fmodf(1e30f, 0.1f), fmodl(1e30f, 0.1f), 0);
  compare("powf", 2, 10, umlaut_powf(2, 10), 1024, 0);
  compare("log2", 8, 0, umlaut_log2(8), 3, 0);
  compare("log10", 1000, 0, umlaut_log10(1000), 3, 0);
  return failures != 0;
}
