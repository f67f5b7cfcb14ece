#include <cmath>
#include <complex>

struct Affine {
  char offset;
  double scale;
};

struct Weights {
  float of[40];
};

template <class Real> Real formula(Real x) {
  int twos;
  Real whole, parts = std::frexp(x, &twos) + std::modf(x / 5, &whole);
  std::complex<Real> z(x, 1);
  return parts + twos + whole + (z * z).imag() + std::lrint(x) + std::scalbn(x, twos) + std::exp2(Real(twos)) +
         std::sqrt(x) + std::sin(x) * std::cos(x) + std::exp(-x) + std::log(x + 1) + std::pow(x, Real(1.5)) +
         std::tanh(x) + std::atan2(x, Real(2)) + std::erf(x) + std::cbrt(x) + std::hypot(x, Real(3)) + std::fabs(-x) +
         std::floor(x / 3) + std::round(x / 7) + std::fmax(x, Real(4)) + std::fmod(x, Real(4)) + std::fma(x, x, x) +
         std::ldexp(x, int(x) % 3) + std::lround(x) + std::isnan(x) + std::copysign(x, Real(-1));
}
