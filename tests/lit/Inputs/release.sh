# What differs between the releases of clang. Sourced by the tests that cannot be the same for all of them.

# Whether clang is of release $1 or later. For a check that each release passes in its own way.
since() { ((UMLAUT_CLANG_RELEASE >= $1)); }

# Prints $2 from release $1 on, and $3 before it.
pick() { if since "$1"; then echo "$2"; else echo "$3"; fi; }

# For a check that the releases before $1 cannot pass, where it reports a skip.
# It runs the command that follows, if it can. Without a command, it says whether it could.
needs() {
  if since "$1"; then "${@:2}"; else umlaut_skip "it needs clang $1 or later" && (($# > 1)); fi
}

# Prints the target with LLVM's back end for SPIR-V, and then $1, where there is one.
spirv() { needs 20 echo "spirv$1"; }

# The flags for SYCL's device code, and the attribute that gets a function emitted there.
sycl_device=$(pick 20 '-fsycl -fsycl-device-only' '--target=spir64 -Xclang -fsycl-is-device -emit-llvm')
sycl_external=$(pick 22 '[[clang::sycl_external]]')
