// Text from a kernel: a stream, and `printf`.
#include "common.hpp"

#include <cassert>

static constexpr int squares[] = {0, 1, 4, 9};

int main() {
  sycl::queue queue;
  int three = 3;
  queue.submit([&](sycl::handler &handler) {
    sycl::stream out(1024, 256, handler);
    handler.single_task([=] { out << "stream " << squares[three] << ' ' << 2.5f << ' ' << sycl::int2(three, 4) << "\n"; });
  }).wait();
  queue.single_task([=] {
    assert(three == 3);
    sycl::ext::oneapi::experimental::printf("printf %d %.2f %c\n", three, 0.5 * three, char('a' + three));
  }).wait();
}
