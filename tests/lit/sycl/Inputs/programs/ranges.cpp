// The indices of `range` and `nd_range`, a range that the library rounds up, and required sizes.
#include "common.hpp"

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(10007, queue);
  queue.parallel_for(10007, [=](sycl::item<1> item) { out[item] = item.get_range(0) - item[0]; }).wait();
  show("rounded", out + 10004, 3);
  queue.parallel_for(sycl::nd_range<3>({2, 2, 4}, {1, 2, 2}), [=](sycl::nd_item<3> item) {
    out[item.get_global_linear_id()] = 100 * item.get_group_linear_id() + 10 * item.get_local_id(1) +
                                       item.get_local_id(2) + 1000 * item.get_group_range(2);
  }).wait();
  show("indices", out, 16);
  auto fixed = [=](sycl::nd_item<2> item) [[sycl::reqd_work_group_size(2, 4), sycl::reqd_sub_group_size(4)]] {
    out[item.get_global_linear_id()] = item.get_sub_group().get_local_range()[0];
  };
  queue.parallel_for(sycl::nd_range<2>({2, 8}, {2, 4}), fixed).wait();
  show("sub-groups", out, 2);
  auto refused = [&](const char *what, auto launch) {
    try {
      launch().wait();
    } catch (sycl::exception &error) {
      std::printf("%s: %d\n", what, error.code().value());
    }
  };
  refused("other size", [&] { return queue.parallel_for(sycl::nd_range<2>({2, 8}, {2, 2}), fixed); });
  refused("odd sub-group", [&] {
    return queue.parallel_for(sycl::nd_range<1>(6, 6), [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(3)]] {});
  });
  refused("aspect", [&] { return queue.single_task([]() [[sycl::device_has(sycl::aspect::gpu)]] {}); });
}
