[[llvm::function::intrinsic("llvm.ctpop")]] unsigned population(unsigned);

unsigned ones(unsigned x) { return population(x); }
