# Sourced by the tests that run SPIR-V on PoCL.
export OCL_ICD_VENDORS=$UMLAUT_POCL/etc/OpenCL/vendors POCL_CACHE_DIR=$PWD/pocl-cache
