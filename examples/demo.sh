#!/usr/bin/env bash
# What `./dev demo` shows. It needs umlaut's binaries and LLVM's tools on PATH.
set -euo pipefail
readonly examples=$(realpath "$(dirname "$0")") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$examples"/{founding.cpp,kernels,fpga} "$work"
cd "$work"

heading() { printf '\n== %s\n' "$1"; }

# Prints a command and runs it.
run() {
  printf '$ %s\n' "$*"
  "$@"
}

# Prints the lines of the file $2 that match $1, each once.
show() {
  grep -E -- "$1" "$2" | tr -s '\t ' ' ' | awk '!seen[$0]++ { sub(/^ /, ""); print "    " substr($0, 1, 150) }'
}

heading 'Directives in a source, through the drop-in compiler'
sed -n '/^\[\[/,/^void kernel/s/^/    /p' founding.cpp
run umlaut-cxx -O2 -S -emit-llvm -Xclang -disable-llvm-passes founding.cpp -o founding.ll
show 'define.*kernel|Attrs.*noduplicate|!callees|unroll' founding.ll
run umlaut-cxx -O2 founding.cpp -o founding
run ./founding

heading 'One kernel for each target'
sed -n '/void reduce/,/^}/s/^/    /p' kernels/kernels.cpp
run umlaut build kernels/kernels.cpp --target cpu,spirv,nvptx,amdgcn --arch sm_90,gfx90a --emit asm -o out
heading spirv
show 'OpEntryPoint.*"reduce"|LocalSize 64' out/kernels.spirv.spvasm
heading nvptx
show '^\.target|\.entry reduce|\.reqntid 64|\.shared .*reduce|bar\.sync' out/kernels.nvptx.ptx
heading amdgcn
show 'amdgcn_target|amdhsa_kernel reduce|s_barrier' out/kernels.amdgcn.s
heading spir
run umlaut build kernels/kernels.cpp --target spir -o kernels.ll
show '^target triple|define.*@reduce' kernels.ll
heading 'cpu, where the kernels also run'
run umlaut-cxx -rdynamic kernels/host.cpp out/kernels.cpu.s -o host
run ./host

heading "Sources for the FPGA vendors' forks of clang"
grep -h 'intel::' fpga/fir.cpp | sed 's/^ */    /'
run umlaut build fpga/fir.cpp --target fpga-intel -o fir.ll
show 'register:1|numbanks|ii\.count' fir.ll
run umlaut build fpga/fir_xilinx.cpp --target fpga-xilinx -o fir_xilinx.ll
show 'xlx_array_partition|pipeline\.enable' fir_xilinx.ll
