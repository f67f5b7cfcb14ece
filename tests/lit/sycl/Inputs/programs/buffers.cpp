// Buffers and accessors: in several dimensions, with offsets, and inside structs, bases and arrays.
#include "common.hpp"

using Writer = sycl::accessor<int, 1, sycl::access_mode::read_write>;
struct Base { char tag; Writer first; };
struct Nested { int weight; Writer others[2]; };
struct Sum : Base {
  Nested nested;
  void operator()(sycl::id<1> i) const { first[i] += tag + nested.weight * (nested.others[0][i] + nested.others[1][i]); }
};

int main() {
  sycl::queue queue;
  std::vector<int> a{1, 2, 3, 4}, b{10, 20, 30, 40}, c{100, 200, 300, 400}, grid(12), cube(8);
  {
    sycl::buffer x(a), y(b), z(c);
    sycl::buffer plane(grid.data(), sycl::range(3, 4));
    sycl::buffer space(cube.data(), sycl::range(2, 2, 2));
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(4, Sum{{1, Writer(x, handler)}, {2, {Writer(y, handler), Writer(z, handler)}}});
    });
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor in(x, handler, sycl::read_only);
      sycl::accessor window(plane, handler, sycl::range(2, 2), sycl::id(1, 2));
      handler.parallel_for(sycl::range(2, 2), [=](sycl::item<2> item) { window[item] = in[item.get_linear_id()]; });
    });
    sycl::accessor later(space, sycl::write_only);
    queue.submit([&](sycl::handler &handler) {
      handler.require(later);
      sycl::accessor<int, 0, sycl::access_mode::read> first(y, handler);
      handler.parallel_for(space.get_range(), [=](sycl::id<3> i) { later[i[0]][i[1]][i[2]] = first + 4 * i[0] + i[2]; });
    });
    queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(z, handler), 7); });
    sycl::host_accessor seen(z, sycl::read_only);
    show("filled", &seen[0], 4);
  }
  show("sum", a.data(), 4);
  show("window", grid.data(), 12);
  show("cube", cube.data(), 8);
}
