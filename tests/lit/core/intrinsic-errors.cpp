// RUN: not umlaut-cxx -std=c++20 -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
[[llvm::function::intrinsic("llvm.ctpopp")]] int typo(int); // error: did you mean 'llvm.ctpop'
[[llvm::function::intrinsic("ctpop")]] int bare(int); // error: did you mean 'llvm.ctpop'
[[llvm::function::intrinsic("llvm.ctpop")]] float real(float); // error: does not fit the intrinsic
[[llvm::function::intrinsic("llvm.ctpop")]] int two(int, int); // error: does not fit the intrinsic
[[llvm::function::intrinsic("llvm.ctpop.i64")]] int suffix(int); // error: which give 'llvm.ctpop.i32'
[[llvm::function::intrinsic("llvm.nvvm.read.ptx.sreg.tid.x")]] int foreign(); // error: does not have
[[llvm::function::intrinsic("llvm.smul.fix")]] int scaled(int, int, int); // error: LLVM rejects
[[llvm::function::intrinsic("llvm.abs")]] int absolute(int, bool);
[[llvm::function::intrinsic("llvm.abs")]] int magnitude(int, bool);
[[llvm::function::intrinsic("llvm.smax"), llvm::function::intrinsic("llvm.smin")]] int both(int, int); // error: contradicts
struct base { [[llvm::function::intrinsic("llvm.trap")]] virtual void stop(); }; // error: virtual
[[llvm::function::intrinsic("llvm.x86.sse2.pmaxs.w")]] int retired(int); // error: intrinsic 'llvm.x86.sse2.pmaxs.w'
[[llvm::function::intrinsic("llvm.dbg.value")]] void debug(int, int, int); // error: debug information
[[umlaut::marker::loop, umlaut::marker::loop, llvm::function::intrinsic("llvm.trap")]] void mixed(); // error: cannot stand on a loop
bool changing;
inline bool read() { return changing; }
int use(int n, bool on) {
  retired(n), debug(n, n, n);
  absolute(n, read()); // error: needs a constant for operand 1
  scaled(n, n, 99);
  auto *address = magnitude; // error: its address is taken
  return typo(n) + bare(n) + real(n) + two(n, n) + suffix(n) + foreign() + address(n, on) + both(n, n) +
         absolute(n, on); // error: needs a constant for operand 1
}
