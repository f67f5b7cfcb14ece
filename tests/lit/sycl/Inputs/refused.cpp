// What a device cannot run. Each line with an error names it in a comment. `-DLATE` chooses those that show only once
// the kernels are made and optimised, and `-DEARLY` those that show before they are.
#include <sycl/sycl.hpp>

#include <string>

int counter;
extern const int table[];
int elsewhere(int);
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); } // LATE: is recursive
constexpr int digits[] = {1, 2, 3};
constexpr const int *tails[] = {digits, digits + 1};
struct Shape { virtual int area() const = 0; };
constexpr sycl::specialization_id<int> width{4};
sycl::ext::oneapi::experimental::device_global<int> shared;

void launch(sycl::queue &queue, sycl::handler &handler, int *out, Shape *shape, int (*function)(), int n) {
#if defined(EARLY)
  queue.single_task([&] { *out = n; }); // EARLY: by reference
  queue.single_task<class Twice>([] {});
  queue.single_task<class Twice>([] {}); // EARLY: already has the name
#elif defined(LATE)
  queue.single_task([=] { *out = elsewhere(n); }); // LATE: neither defined here nor SYCL_EXTERNAL
  queue.single_task([=] { *out = fibonacci(n); }); // LATE: is recursive
  queue.single_task([=] { *out = shape->area() + function(); }); // LATE: virtual function, nor through a pointer
  queue.single_task([=] { *out = std::to_string(n).size(); }); // LATE: cannot call
  queue.single_task([=] { *out = *tails[n]; }); // LATE: points into another
  handler.single_task([=](sycl::kernel_handler own) { *out = own.get_specialization_constant<width>(); }); // LATE: specialization
#elif defined(WIDE) // From release 23 on, clang's front end stops at this.
  queue.single_task([=] { *out = n * 0.1L; }); // WIDE: 'long double'
#elif defined(THROW)
  queue.single_task([=] { if (n) throw n; }); // THROW: cannot throw
#elif defined(COPY)
  struct { std::string text; } holder;
  queue.single_task([=] { *out = sizeof holder + holder.text.size(); });
  std::vector<int> list;
  queue.single_task([=] { *out = list[0]; }); // COPY
#else
  queue.single_task([=] { *out = counter; }); // MIDDLE: a static variable
  queue.single_task([=] { *out = table[n]; }); // MIDDLE: does not define
  queue.single_task([=] { *out = shared; }); // MIDDLE: 'device_global'
  handler.parallel_for_work_group(sycl::range(1), sycl::range(1), [=](sycl::group<1>) { *out = 0; }); // MIDDLE: 'parallel_for_work_group'
#endif
}
