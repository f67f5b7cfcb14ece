#!/usr/bin/env bash
# build.sh FOLDER FLAGS...: builds FOLDER/measure, with the loops compiled by umlaut and by plain clang.
set -euo pipefail
readonly here=$(dirname "$0") out=$1
shift
# The flags align each loop, so that where the linker happens to put one does not decide the race.
readonly -a flags=(-std=c++20 -falign-loops=64 -falign-functions=64 "$@")
umlaut-cxx "${flags[@]}" -c "$here/kernels.cpp" -o "$out/with_umlaut.o"
clang++ "${flags[@]}" -Wno-unknown-attributes -I "$here/../../headers" \
  "$here"/{kernels,by_hand,measure}.cpp "$out/with_umlaut.o" -o "$out/measure"
