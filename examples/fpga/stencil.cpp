// A five-point stencil as one writes it for Intel's FPGA compiler. Each cell is read once, into three rows on the chip.
//
//   umlaut build stencil.cpp --target fpga-intel -o stencil.spv
template <int Width> void smooth(const float *in, float *out, int height) {
  [[intel::fpga_memory("BLOCK_RAM"), intel::numbanks(4), intel::bankwidth(sizeof(float)), intel::max_replicates(3)]]
  float rows[3][Width];
  [[intel::loop_coalesce(2)]]
  for (int y = 0; y < height; ++y) {
    // An iteration writes a cell of the newest row that no other one reads.
    [[intel::ivdep(rows), intel::initiation_interval(1)]]
    for (int x = 0; x < Width; ++x) {
      float below = rows[y % 3][x] = in[y * Width + x];
      if (y < 2 || x == 0 || x == Width - 1) continue;
      int middle = (y - 1) % 3;
      float around = rows[(y - 2) % 3][x] + rows[middle][x - 1] + rows[middle][x + 1] + below;
      out[(y - 1) * Width + x] = rows[middle][x] / 2 + around / 8;
    }
  }
}

[[intel::kernel_args_restrict]] SYCL_EXTERNAL void stencil(const float *in, float *out, int height) {
  smooth<16>(in, out, height);
}
