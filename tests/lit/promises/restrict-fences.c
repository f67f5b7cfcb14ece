// The fence of a restricted local in a loop is left off where the back end cannot compile it.
// RUN: . %S/../Inputs/release.sh
// RUN: compile() { umlaut-cc -O2 -Werror -nogpulib -S %s -o %t.s "$@"; }
// RUN: compile --target=amdgcn-amd-amdhsa -mcpu=gfx90a -DSPACE=1 && grep -q ASMSTART %t.s
// RUN: if needs 19; then compile --target=amdgcn-amd-amdhsa -mcpu=gfx90a -DSPACE=7 && grep -q buffer_store %t.s; fi
// RUN: compile --target=r600 -mcpu=cypress -DSPACE=1 && grep -q MEM_RAT %t.s
typedef __attribute__((address_space(SPACE))) int cell;
[[clang::amdgpu_kernel]] void rows(cell *out, cell *in, int height, int width) {
  for (int y = 0; y < height; ++y) {
    [[umlaut::pointee::restrict]] cell *row = out + y * width;
    for (int x = 0; x < width; ++x) row[x] += in[x];
  }
}
