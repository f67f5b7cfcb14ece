// Instantiates libstdc++'s containers, algorithms, regular expressions and utilities.
#include <algorithm>
#include <any>
#include <bitset>
#include <charconv>
#include <chrono>
#include <complex>
#include <deque>
#include <forward_list>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <ranges>
#include <regex>
#include <set>
#include <sstream>
#include <unordered_map>
#include <valarray>
#include <variant>

template <class Range> void print(Range &&range) {
  for (auto &&element : range) std::cout << element << ' ';
  std::cout << '\n';
}

void containers(std::vector<int> values) {
  std::deque<int> queue(values.begin(), values.end());
  queue.insert(queue.begin() + 3, 4, 9);
  queue.erase(queue.begin() + 1, queue.begin() + 5);
  print(queue);
  std::list<int> list(values.begin(), values.end());
  list.sort();
  list.unique();
  print(list);
  std::forward_list<int> forward(values.begin(), values.end());
  forward.sort();
  print(forward);
  print(std::multiset<int>(values.begin(), values.end()));
  std::unordered_map<std::string, int> counts;
  for (int value : values) ++counts[std::to_string(value % 7)];
  counts.erase("3");
  for (auto &[key, count] : std::map(counts.begin(), counts.end())) std::cout << key << '=' << count << '\n';
  std::vector<bool> bits(70, true);
  bits.insert(bits.begin() + 5, 3, false);
  print(bits);
}

void algorithms(std::vector<int> values) {
  std::nth_element(values.begin(), values.begin() + 9, values.end());
  std::stable_partition(values.begin(), values.end(), [](int value) { return value % 2; });
  std::stable_sort(values.begin(), values.end(), std::greater());
  std::rotate(values.begin(), values.begin() + 7, values.end());
  std::next_permutation(values.begin(), values.end());
  std::partial_sum(values.begin(), values.end(), values.begin());
  std::ranges::sort(values);
  print(values);
}

void text() {
  std::string line = "width=12, height=345";
  std::regex pair(R"((\w+)=([0-9]{1,3}))");
  for (std::sregex_iterator match(line.begin(), line.end(), pair), end; match != end; ++match) print(*match);
  std::cout << std::regex_replace(line, pair, "$2:$1") << std::quoted(line) << std::bitset<70>(12345).flip() << '\n';
  char digits[20];
  print(std::string_view(digits, std::to_chars(digits, digits + 20, 987654321L, 7).ptr));
}

void utilities() {
  std::variant<int, std::string> either = 3;
  either = "three";
  std::visit([](const auto &value) { std::cout << value << '\n'; }, either);
  auto shared = std::make_shared<std::optional<std::any>>(4);
  std::function<int(int)> add = [weak = std::weak_ptr(shared)](int x) { return x + std::any_cast<int>(**weak.lock()); };
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::cout << std::apply(add, std::tuple(5)) << std::pow(std::complex(1.0, 2.0), 3) << '\n';
  std::valarray<int> numbers{1, 2, 3, 4};
  std::cout << (numbers * numbers + 1).sum() << ' ';
  std::cout << std::chrono::floor<std::chrono::hours>(std::chrono::seconds(9999)).count() << '\n';
}

int main() {
  std::mt19937 random(1);
  std::vector<int> values(40);
  std::ranges::generate(values, [&] { return std::uniform_int_distribution(0, 99)(random); });
  std::cout << std::poisson_distribution(20.0)(random) << ' ' << std::gamma_distribution(2.0)(random) << '\n';
  containers(values);
  algorithms(values);
  text();
  utilities();
}
