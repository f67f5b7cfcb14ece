// Local memory, barriers, and copies by a whole group.
#include "common.hpp"

int main() {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(16, queue);
  for (int i = 0; i < 16; ++i) data[i] = i;
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int, 2> tile(sycl::range(4, 4), handler);
    handler.parallel_for(sycl::nd_range<2>({4, 4}, {4, 4}), [=](sycl::nd_item<2> item) {
      tile[item.get_local_id(0)][item.get_local_id(1)] = data[item.get_global_linear_id()];
      sycl::group_barrier(item.get_group());
      data[item.get_global_linear_id()] = tile[item.get_local_id(1)][item.get_local_id(0)];
    });
  }).wait();
  show("transposed", data, 16);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> line(8, handler);
    handler.parallel_for(sycl::nd_range<1>(16, 8), [=](sycl::nd_item<1> item) {
      using namespace sycl::access;
      auto own = sycl::address_space_cast<address_space::global_space, decorated::yes>(data + 8 * item.get_group(0));
      item.async_work_group_copy(line.get_multi_ptr<decorated::yes>(), own, 8).wait();
      for (int step = 4; step > 0; step /= 2) {
        if (item.get_local_id(0) < step) line[item.get_local_id(0)] += line[item.get_local_id(0) + step];
        item.barrier(fence_space::local_space);
      }
      own[item.get_local_id(0)] = line[0];
    });
  }).wait();
  show("sums", data, 16);
  queue.parallel_for(sycl::nd_range<1>(8, 4), [=](sycl::nd_item<1> item) {
    auto &one = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[4]>(item.get_group());
    auto &other = *sycl::ext::oneapi::group_local_memory<int[4]>(item.get_group());
    one[item.get_local_id(0)] = item.get_global_id(0);
    sycl::group_barrier(item.get_group());
    data[item.get_global_id(0)] = one[3 - item.get_local_id(0)] + other[0];
  }).wait();
  show("reversed", data, 8);
}
