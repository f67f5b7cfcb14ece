// Each access to these registers is followed by a wait, which the pass in latency.cpp inserts.
#include <cstdio>

#pragma umlaut attribute acme::latency(cycles) on field = llvm::metadata::named("acme.latency", int(cycles))

struct Registers {
  [[acme::latency(3)]] int command;
  [[acme::latency(10)]] int status;
} registers;

static int waited;
extern "C" void acme_wait(int cycles) { waited += cycles; }

int main() {
  registers.command = 1;
  int status = registers.status;
  std::printf("status %d after %d cycles\n", status, waited);
}
