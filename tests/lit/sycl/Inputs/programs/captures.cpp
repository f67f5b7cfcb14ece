// Each kind of value arrives as it was.
#include "common.hpp"

#include <array>
#include <complex>
#include <optional>
#include <tuple>

struct View { const int *data; short size; };
struct __attribute__((packed)) Packed { char tag; long value; };
struct alignas(32) Wide { float lanes[3]; };
union Bits { int whole; float real; };
enum class Colour : unsigned char { red, blue = 200 };
struct Empty {};

int main() {
  sycl::queue queue;
  int *numbers = sycl::malloc_shared<int>(2, queue);
  numbers[0] = 11, numbers[1] = 12;
  bool yes = true;
  signed char small = -3;
  unsigned short medium = 60000;
  double real = 2.5;
  int array[2][2] = {{1, 2}, {3, 4}}, *pointers[2] = {numbers + 1, numbers};
  View view{numbers, 2};
  Packed packed{'a', 1234};
  Wide wide{{1, 2, 3}};
  Bits bits{7};
  Colour colour = Colour::blue;
  Empty empty;
  std::array<long, 3> list{5, 6, 7};
  std::tuple<char, double> pair{1, 9.5};
  std::optional<int> maybe = 8;
  std::complex<float> complex{3, 4};
  sycl::half half = 1.5f;
  sycl::int3 three{4, 5, 6};
  auto twice = [real](int x) { return x * real; };
  each<double>(queue, "captures", 18, [=](double *out, int i) {
    (void)empty;
    double all[] = {double(yes), double(small), double(medium), real, double(array[1][0]), double(*pointers[0]),
                    double(view.data[view.size - 1]), double(packed.value), wide.lanes[2], double(bits.whole),
                    double(colour), double(list[2]), std::get<1>(pair), double(*maybe), complex.imag(), half,
                    double(three.z()), twice(4)};
    out[i] = all[i];
  });
  double *out = sycl::malloc_shared<double>(1, queue);
  queue.single_task([=] {
    *out = yes + small + medium + array[1][1] + *pointers[1] + *view.data + packed.value + wide.lanes[1] + bits.whole +
           int(colour) + list[1] + std::get<1>(pair) + *maybe + complex.real() + float(half) + three.y() + twice(2);
  }).wait();
  std::printf("one by one: %.1f\n", *out);
}
