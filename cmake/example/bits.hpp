#pragma once

// Under the guard, the directive does not disturb clangd and clang-tidy.
template <class T>
#ifdef __UMLAUT__
[[llvm::function::intrinsic("llvm.bitreverse")]]
#endif
T reverse_bits(T);

extern "C" unsigned ones(unsigned);
