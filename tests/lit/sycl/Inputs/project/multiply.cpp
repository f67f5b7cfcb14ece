#include "shared.hpp"

static void run(sycl::queue &queue, int *cell) {
  short by = 3;
  queue.single_task([by, cell] { *cell *= by; }).wait();
}
void multiply(sycl::queue &queue, int *cell) { run(queue, cell), increment(queue, cell); }
