// An ordinary C++ file. The benchmark writes total.hpp, with directives or without.
#include <algorithm>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "total.hpp"

std::map<std::string, int> count_words(const std::string &text) {
  std::istringstream in(text);
  std::map<std::string, int> counts;
  for (std::string word; in >> word;) ++counts[word];
  return counts;
}

std::vector<std::string> by_length(const std::map<std::string, int> &counts) {
  std::vector<std::string> words;
  for (auto &[word, count] : counts) words.push_back(word);
  std::sort(words.begin(), words.end(), [](auto &a, auto &b) { return a.size() < b.size(); });
  return words;
}

std::string report(const std::unordered_map<int, std::vector<float>> &series, std::function<float(float)> scale) {
  std::ostringstream out;
  for (auto [key, values] : series) {
    std::transform(values.begin(), values.end(), values.begin(), scale);
    std::sort(values.begin(), values.end());
    out << key << ' ' << total<4>(values.data(), values.size()) << '\n';
  }
  return out.str();
}

int checksum(const std::vector<int> &values) { return total<8>(values.data(), values.size()); }
