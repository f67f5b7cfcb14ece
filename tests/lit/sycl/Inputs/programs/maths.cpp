// SYCL's mathematics, and the standard library's.
#include "common.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>

#define TRY(Type, ...)                                                                                                 \
  each<double>(queue, #__VA_ARGS__, 3, [=](double *out, int i) { Type x = Type(i * 3 + 2) / scale; out[i] = __VA_ARGS__; })

int main() {
  sycl::queue queue;
  int scale = 4;
  TRY(float, sycl::sqrt(x) + sycl::rsqrt(x) + sycl::cbrt(x));
  TRY(double, sycl::sin(x) + sycl::cospi(x) + sycl::atan2(x, 2.0));
  TRY(float, sycl::pow(x, 2.5f) + sycl::pown(x, 3) + sycl::rootn(x, 2) + sycl::ldexp(x, 3));
  TRY(double, sycl::exp10(x) + sycl::log1p(x) + sycl::tgamma(x) + sycl::erf(x));
  TRY(float, sycl::fma(x, x, x) + sycl::fmod(x, 0.3f) + sycl::floor(x) + sycl::rint(x) + sycl::copysign(x, -1.0f));
  TRY(float, sycl::mix(x, 2.0f, 0.25f) + sycl::step(1.0f, x) + sycl::clamp(x, 1.0f, 1.5f) + sycl::degrees(x));
  TRY(float, [=] { float whole; int power; return sycl::modf(x, sycl::private_ptr<float>(&whole)) + 10 * whole +
                                                  sycl::frexp(x, sycl::private_ptr<int>(&power)) + 100 * power; }());
  TRY(float, sycl::isnan(sycl::nan(1u)) + 2 * sycl::isinf(1 / (x - 0.5f)) + sycl::ilogb(8 * x));
  TRY(sycl::half, sycl::floor(x) + sycl::fabs(-x));
  TRY(float, sycl::round(sycl::native::exp2(4 * x)));
  TRY(float, std::sin(x) + std::exp(x) + std::pow(x, 1.5f) + std::tanh(x) + std::hypot(x, 1.0f));
  TRY(double, std::log(x) + std::acos(x / 4) + std::fmod(x, 0.3) + std::nextafter(x, 9.0));
  TRY(double, [=] { int power; double whole; return std::frexp(x, &power) + power + std::modf(x, &whole); }());
  TRY(float, std::abs(std::exp(std::complex<float>(x, 1)) / std::complex<float>(2, x)));
  scale = 1;
  TRY(int, sycl::abs(-x) + sycl::max(x, 4) + sycl::clamp(x, 3, 6) + sycl::mul24(x, x) + sycl::hadd(x, 4));
  TRY(unsigned, sycl::clz(x) + 100 * sycl::popcount(x) + sycl::rotate(x, 3u) + sycl::ctz(x) + sycl::mul_hi(x, ~0u));
  TRY(long, sycl::add_sat(x, 3L) + sycl::min(x, 3L) + std::abs(-x) + std::div(x, 3L).rem);
  TRY(uint8_t, sycl::add_sat(x, uint8_t(250)) + sycl::upsample(x, x));
  TRY(int, [=] { char text[12] = "abcdefghijk", copy[12] = {}; std::memcpy(copy, text, x); return copy[4]; }());
  TRY(int, [=] { int all[] = {5, x, 3}; return *std::max_element(all, all + 3); }());
}
