#include <cstdio>

#pragma umlaut attribute acme::counted(name) on function = llvm::function::attribute::named("acme.counter", name)

int steps;

[[acme::counted("steps")]] int collatz(int n) { return n % 2 ? 3 * n + 1 : n / 2; }

int main() {
  for (int n = 27; n != 1;) n = collatz(n);
  std::printf("%d steps\n", steps);
}
