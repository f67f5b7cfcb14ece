// Runs PTX on the first NVIDIA GPU. It loads the driver when it starts, so it builds without a CUDA toolkit.
#include <dlfcn.h>

class Device {
  struct Buffer {
    unsigned long long memory;
    void *host;
    size_t bytes;
  };

  void *driver = dlopen("libcuda.so.1", RTLD_NOW), *module = nullptr;
  std::vector<Buffer> buffers;

  /// Calls the driver. The arguments must have exactly the types of its parameters.
  template <class... Arguments> void call(const char *name, Arguments... arguments) {
    auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
    check(function ? function(arguments...) : -1, name);
  }

  template <class Value> const void *pass(const Value &value) { return &value; }
  template <class Element> const void *pass(std::vector<Element> &host) {
    Buffer &buffer = buffers.emplace_back(Buffer{0, host.data(), host.size() * sizeof(Element)});
    call("cuMemAlloc_v2", &buffer.memory, buffer.bytes);
    call("cuMemcpyHtoD_v2", buffer.memory, buffer.host, buffer.bytes);
    return &buffer.memory;
  }

public:
  explicit Device(const char *path) {
    check(!driver, "loading NVIDIA's driver, libcuda.so.1,");
    int device;
    void *context;
    call("cuInit", 0u);
    call("cuDeviceGet", &device, 0);
    call("cuDevicePrimaryCtxRetain", &context, device);
    call("cuCtxSetCurrent", context);
    auto code = read_file(path);
    code.push_back('\0');
    call("cuModuleLoadData", &module, code.data());
  }

  template <class... Arguments> void run(const char *name, Shape groups, Shape size, Arguments &&...arguments) {
    void *kernel, *none = nullptr;
    call("cuModuleGetFunction", &kernel, module, name);
    buffers.reserve(sizeof...(arguments)); // `pass` gives addresses of elements.
    const void *addresses[] = {pass(arguments)...};
    call("cuLaunchKernel", kernel, unsigned(groups.x), unsigned(groups.y), unsigned(groups.z), unsigned(size.x),
         unsigned(size.y), unsigned(size.z), 0u, none, addresses, none);
    call("cuCtxSynchronize");
    for (auto [memory, host, bytes] : buffers) {
      call("cuMemcpyDtoH_v2", host, memory, bytes);
      call("cuMemFree_v2", memory);
    }
    buffers.clear();
  }
};
