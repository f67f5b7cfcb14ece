// How each compiler makes a SYCL entry point of a lambda.
#ifdef __INTEL_LLVM_COMPILER
template <class Name, class Kernel> [[clang::sycl_kernel]] void launch(const Kernel &kernel) { kernel(); }
#elif defined(__SYCL_DEVICE_ONLY__)
template <class Name, class... Arguments> void sycl_kernel_launch(const char *, Arguments &&...) {}
template <class Name, class Kernel> [[clang::sycl_kernel_entry_point(Name)]] void launch(Kernel kernel) { kernel(); }
#else
template <class Name, class Kernel> void launch(Kernel kernel) { kernel(); }
#endif
