// The launcher on the CPU: ids in three dimensions, atomics, shuffles, and launches from two threads.
// RUN: umlaut-cxx -O2 -Wall -Wextra -Werror %s -o %t && %t
#include <cassert>
#include <thread>
#include <umlaut/device.hpp>

using namespace umlaut;

[[umlaut::kernel]] void visit(int (*grid)[6][8]) {
  assert(global_size(0) == 8 && num_groups(1) == 2 && local_size(2) == 2);
  assert(global_id(1) == group_id(1) * 3 + local_id(1));
  grid[global_id(2)][global_id(1)][global_id(0)] += 1;
}

struct Totals {
  int sum, least, most, bits, winners, flag;
  float real, real_most;
};

[[umlaut::kernel]] void combine(Totals *all) {
  int me = global_id();
  atomic_add(&all->sum, me), atomic_sub(&all->sum, 1);
  atomic_min(&all->least, -me), atomic_max(&all->most, me);
  atomic_or(&all->bits, 1 << me % 4), atomic_and(&all->bits, ~1), atomic_xor(&all->bits, 16);
  atomic_add(&all->winners, atomic_compare_exchange(&all->flag, 0, 1) == 0);
  atomic_sub(&all->real, 0.5f), atomic_max(&all->real_most, me);
}

[[umlaut::kernel]] void exchange() {
  struct Odd {
    char bytes[7];
  } odd{{1, 2, 3, 4, 5, 6, char(lane_id())}};
  unsigned lane = lane_id(), last = sub_group_size() - 1, me = local_id();
  assert(shuffle(odd, 5).bytes[6] == 5 && shuffle_xor(1.0 * me, 1) == (me ^ 1));
  assert(shuffle_up(me, 1) == (lane == 0 ? me : me - 1) && shuffle_down(me, 1) == (lane == last ? me : me + 1));
}

template <int Size> [[umlaut::kernel]] void rotate(int *data) {
  [[umlaut::shared]] int tile[Size];
  tile[local_id()] = data[global_id()];
  barrier();
  data[global_id()] = tile[(local_id() + 1) % Size];
}

static void rotate_fully(int first) {
  int data[100];
  for (int i = 0; i < 100; ++i) data[i] = first + i;
  for (int round = 0; round < 51; ++round) launch(2, 50, rotate<50>, data);
  assert(data[0] == first + 1 && data[99] == first + 50);
}

int main() {
  int grid[4][6][8] = {};
  launch({2, 2, 2}, {4, 3, 2}, visit, grid);
  for (int i = 0; i < 192; ++i) assert(grid[i / 48][i / 8 % 6][i % 8] == 1);

  Totals all{};
  launch(5, 5, combine, &all);
  assert(all.sum == 275 && all.least == -24 && all.most == 24 && all.bits == 30 && all.winners == 1);
  assert(all.real == -12.5f && all.real_most == 24 && atomic_exchange(&all.real, 1) == -12.5f && all.real == 1);

  launch(2, 96, exchange);
  std::thread other(rotate_fully, 1000);
  rotate_fully(0);
  other.join();

  // Outside a launch, a kernel is one work-item.
  int alone = 7;
  rotate<1>(&alone);
  assert(alone == 7 && global_size() == 1);
}
