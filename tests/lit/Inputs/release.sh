# What differs between the releases of clang. Sourced by the tests that have a few lines which not all of them can pass.

# Runs a command if clang is of release $1 or later. Without a command, says whether it is.
since() { if ((UMLAUT_CLANG_RELEASE >= $1)); then "${@:2}"; else (($# > 1)); fi; }

# The target with LLVM's back end for SPIR-V, where there is one.
spirv=$(since 20 && echo spirv || true)

# The flags for SYCL's device code, and the attribute that gets a function emitted there.
sycl_device=$(since 20 && echo -fsycl -fsycl-device-only || echo --target=spir64 -Xclang -fsycl-is-device -emit-llvm)
sycl_external=$(since 22 && echo '[[clang::sycl_external]]' || true)
