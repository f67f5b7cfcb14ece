// Atomics on global and on local memory.
#include "common.hpp"

using sycl::access::address_space;
template <class T, address_space Space = address_space::generic_space>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>;

template <class T> void count(sycl::queue &queue, const char *what) {
  T *cells = sycl::malloc_shared<T>(7, queue);
  for (int i = 0; i < 7; ++i) cells[i] = 100;
  queue.parallel_for(64, [=](sycl::id<1> i) {
    Atomic<T>(cells[0]) += T(i[0]);
    Atomic<T, address_space::global_space>(cells[1]).fetch_sub(1, sycl::memory_order::acq_rel);
    Atomic<T>(cells[2]).fetch_min(T(i[0] + 3));
    Atomic<T>(cells[3]).fetch_max(T(3 * i[0]));
    Atomic<T> cell(cells[4]);
    for (T old = cell.load(); !cell.compare_exchange_strong(old, old + 2);) {
    }
    Atomic<T>(cells[5]).store(5);
    Atomic<T>(cells[6]).exchange(6);
    sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::device);
  }).wait();
  show(what, cells, 7);
}

int main() {
  sycl::queue queue;
  count<int>(queue, "int");
  count<unsigned long long>(queue, "unsigned long long");
  count<float>(queue, "float");
  count<double>(queue, "double");
  unsigned *bins = sycl::malloc_shared<unsigned>(4, queue);
  int **cursor = sycl::malloc_shared<int *>(1, queue), *start = sycl::malloc_shared<int>(64, queue);
  *cursor = start;
  queue.fill(bins, 0u, 4).wait();
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<unsigned> own(4, handler);
    handler.parallel_for(sycl::nd_range<1>(32, 16), [=](sycl::nd_item<1> item) {
      size_t at = item.get_local_id(0);
      if (at < 4) own[at] = 0;
      sycl::group_barrier(item.get_group());
      ++Atomic<unsigned, address_space::local_space>(own[at % 3]);
      Atomic<unsigned, address_space::local_space>(own[3]) |= 1u << at;
      sycl::group_barrier(item.get_group());
      if (at < 4) Atomic<unsigned>(bins[at]) += own[at];
      Atomic<int *>(*cursor) += 2;
    });
  }).wait();
  show("bins", bins, 4);
  std::printf("cursor: %d\n", int(*cursor - start));
}
