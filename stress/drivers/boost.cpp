// Instantiates some of Boost's header-only libraries.
#include <boost/algorithm/string.hpp>
#include <boost/circular_buffer.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/crc.hpp>
#include <boost/dynamic_bitset.hpp>
#include <boost/format.hpp>
#include <boost/intrusive/set.hpp>
#include <boost/rational.hpp>
#include <boost/tokenizer.hpp>
#include <iostream>

struct Item : boost::intrusive::set_base_hook<> {
  int key = 0;
  bool operator<(const Item &other) const { return key < other.key; }
};

int main() {
  std::string line = "  one,two,\"three, four\",two ";
  boost::trim(line);
  boost::replace_all(line, "one", "five");
  boost::container::flat_map<std::string, int> counts;
  for (const auto &word : boost::tokenizer<boost::escaped_list_separator<char>>(line)) ++counts[word];
  for (const auto &[word, count] : counts) std::cout << boost::format("%-12s %03d\n") % word % count;

  Item items[20];
  boost::intrusive::set<Item> set;
  boost::circular_buffer<int> last(4);
  for (int i = 0; i < 20; ++i) {
    items[i].key = i * 7 % 20;
    set.insert(items[i]);
  }
  set.erase(items[3]);
  for (const Item &item : set) last.push_back(item.key);

  boost::crc_32_type crc;
  crc.process_bytes(line.data(), line.size());
  std::cout << last.front() << ' ' << (boost::dynamic_bitset<>(40, crc.checksum()) << 3) << ' '
            << boost::rational<int>(3, 4) + boost::rational<int>(5, 6) << '\n';
}
