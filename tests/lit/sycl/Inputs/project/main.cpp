#include "shared.hpp"

#include <cstdio>

extern "C" int seed(void);

int main() {
  sycl::queue queue;
  int *cell = sycl::malloc_shared<int>(1, queue);
  *cell = seed();
  add(queue, cell);
  multiply(queue, cell);
  queue.single_task([=] { *cell = spread(cell).first + spread(cell).second; }).wait();
  std::printf("%d\n", *cell);
}
