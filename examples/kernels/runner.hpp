// The least that a host needs to run a kernel. Define ON_OPENCL or ON_CUDA; without either it runs on the CPU.
//
//   Device device("kernels.spv");
//   device.run("name", groups, size, arguments...);
//
// A `std::vector` argument is copied to the device and back, and the kernel gets a pointer.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

struct Shape {
  size_t x, y = 1, z = 1;
};

/// Ends the program unless `status` is zero.
inline void check(long status, const char *call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed with %ld\n", call, status);
  std::exit(1);
}

inline void expect(const char *name, bool right) {
  std::printf("%s: %s\n", name, right ? "equals the host's result" : "WRONG");
  if (!right) std::exit(1);
}

inline std::vector<char> read_file(const char *path) {
  std::FILE *file = path ? std::fopen(path, "rb") : nullptr;
  check(!file, "opening the file of kernels");
  std::vector<char> bytes;
  for (int byte; (byte = std::fgetc(file)) != EOF;) bytes.push_back(char(byte));
  std::fclose(file);
  return bytes;
}

#if defined(ON_OPENCL)
#include "on_opencl.hpp"
#elif defined(ON_CUDA)
#include "on_cuda.hpp"
#else
#include "on_cpu.hpp"
#endif
