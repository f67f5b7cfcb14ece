#include "shared.hpp"

// The same names as in multiply.cpp.
static void run(sycl::queue &queue, int *cell) { queue.single_task([=] { *cell += 10; }).wait(); }
void add(sycl::queue &queue, int *cell) { run(queue, cell), increment(queue, cell); }
