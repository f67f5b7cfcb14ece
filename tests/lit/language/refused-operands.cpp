// An operand that only the back end refuses is an error at its call.
// RUN: compile() { umlaut-cxx --target=riscv32 -march=rv32i_zkne -c %s -o out.o "$@"; }
// RUN: compile && rm out.o
// RUN: for level in -O0 -O2; do (! compile -DWRONG $level 2>&1) | tee errors | python3 %S/../Inputs/expect.py %s \
// RUN:   && grep 'note: in instantiation of .*step<5>' errors && not grep -i 'bug report' errors && test ! -e out.o || exit; done

// A call that the optimiser removes does not hide the one that fails.
// RUN: (! compile -DDEAD -O2 2>&1) | grep -E "operands.cpp:[0-9:]+ error: .*'llvm.riscv.orc.b"
[[llvm::function::intrinsic("llvm.riscv.aes32esi")]] int round_of(int, int, int);
[[llvm::function::ir("%r = call i32 @llvm.riscv.aes32esmi(i32 %0, i32 %1, i32 9) \n ret i32 %r")]] int mixed(int, int);

template <int Byte> int step(int a, int b) {
  return round_of(a, b, Byte); // error: llvm.riscv.aes32esi
}
int right(int a, int b) { return step<3>(a, b); }
#ifdef DEAD
[[llvm::function::intrinsic("llvm.riscv.orc.b")]] short bytes(short);
static int never() { return 0; }
int dead(int a) { return never() ? round_of(a, a, 77) : bytes(a); }
#endif
#ifdef WRONG
int in_template(int a, int b) { return step<5>(a, b); }
int in_ir(int a, int b) { return mixed(a, b); } // error: llvm.riscv.aes32esmi
#endif
