// Instantiates range-v3's views, actions and algorithms.
#include <cstdio>
#include <range/v3/action.hpp>
#include <range/v3/algorithm.hpp>
#include <range/v3/numeric.hpp>
#include <range/v3/view.hpp>
#include <vector>

namespace views = ranges::views;

template <class Range> void print(Range &&range) {
  ranges::for_each(range, [](int element) { std::printf("%d ", element); });
  std::puts("");
}

int main() {
  auto values = views::iota(1, 30) | views::transform([](int i) { return i * 17 % 13; }) | ranges::to<std::vector>;
  print(values | views::filter([](int i) { return i % 2; }) | views::reverse | views::take(5));
  print(views::zip_with(std::plus(), values, values | views::drop(3)));
  print(values | views::chunk(4) | views::join | views::stride(3));
  print(views::concat(values, views::single(7)) | views::partial_sum);
  ranges::stable_sort(values);
  values |= ranges::actions::unique;
  std::printf("%d\n", ranges::accumulate(values, 0));
}
