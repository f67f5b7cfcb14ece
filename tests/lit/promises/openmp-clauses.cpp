// The clauses of OpenMP load the user's variables and call the user's operators, and take no promise.
// RUN: for flags in -O2 "-O1 --umlaut-check"; do umlaut-cxx -std=c++20 -fopenmp -Werror -Wno-vla $flags %s -o %t -Wl,-rpath,$(llvm-config --libdir) && %t || exit; done
// RUN: %ir -fopenmp -Wno-vla %s | FileCheck %s
#include <cassert>
#include <vector>
#define DIGITS [[llvm::metadata::range(0, 10)]]
#define TEST extern "C" [[gnu::noinline]]

TEST int by_iterators(const std::vector<int> &digits) {
  int total = 0;
  DIGITS {
#pragma omp parallel for reduction(+ : total)
    for (int digit : digits) total += digit;
  }
  return total;
}
TEST int in_task(int n, const int *digit) {
  int result = 0;
  char bytes[n];
  DIGITS {
#pragma omp task shared(bytes, result)
    result = (sizeof bytes > 50) + *digit;
#pragma omp taskwait
  }
  return result;
}
struct number { int value = 0; [[gnu::noinline]] number &operator=(const number &other) noexcept { value = other.value; return *this; } };
TEST int square(int x) { return x * x; }
TEST int last_private() {
  number last;
  [[llvm::function::attribute::memory(none)]] {
#pragma omp parallel for lastprivate(last)
    for (int i = 0; i < 10; ++i) last.value = square(i);
  }
  return last.value;
}
TEST DIGITS bool scanned(const int *digit, int *out, int n) {
  int sum = 0;
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < n; ++i) {
    sum += digit[i];
#pragma omp scan inclusive(sum)
    out[i] = sum > 50;
  }
  return sum > 50;
}
TEST void atomically(float *product, const int *digit) {
  DIGITS {
#pragma omp atomic
    *product *= *digit;
  }
}
TEST [[llvm::instruction::flag::nuw]] void depending(int *p, int low, int high) {
#pragma omp task depend(iterator(i = low : high), in : p[i])
  *p = 1;
}
// The identity of `min` is 255, and a shared array is still a local.
// CHECK-LABEL: define {{.*}}@least(
// CHECK-NOT: zext nneg
// CHECK-NOT: !invariant.load
// CHECK-LABEL: define {{.*}}@main(
TEST [[llvm::instruction::flag::nneg]] unsigned char least(const int *all, int n) {
  unsigned char found = 100;
#pragma omp parallel for reduction(min : found)
  for (int i = 0; i < n; ++i)
    if (all[i] == 7) found = 7;
  return found;
}
TEST int shared_array(int i) {
  int own[4] = {}, sum = 0;
#pragma omp parallel num_threads(1)
  [[llvm::metadata::invariant::load]] { sum += own[i]; own[2] = 3; sum += own[i]; }
  return sum;
}

int main() {
  std::vector<int> sevens(1000, 7), out(1000);
  float product = 3;
  assert(by_iterators(sevens) == 7000 && in_task(100, &sevens[0]) == 8 && last_private() == 81);
  assert(scanned(&sevens[0], &out[0], 20) && least(&sevens[0], 8) == 7 && shared_array(2) == 3);
  atomically(&product, &sevens[0]);
  depending(&out[1], -1, 2);
  assert(product == 21);
}
