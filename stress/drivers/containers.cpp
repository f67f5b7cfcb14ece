// A small part of libstdc++, for a quick run.
#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>

int main() {
  std::vector<int> values;
  for (int i = 0; i < 40; ++i) values.insert(values.begin() + i / 2, i * 37 % 23);
  std::make_heap(values.begin(), values.end(), [](int a, int b) { return a > b; });
  std::map<int, std::vector<int>> groups;
  for (int value : values) groups[value % 5].push_back(value);
  auto copy = groups;
  copy.erase(2);
  try {
    copy.at(2).clear();
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
  for (auto &[key, group] : copy) std::printf("%d %zu %d\n", key, group.size(), group.back());
}
