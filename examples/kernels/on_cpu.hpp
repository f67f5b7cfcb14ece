// Runs kernels that are linked into this program. Link with -rdynamic, so that they can be found by name.
#include <dlfcn.h>
#include <umlaut/device.hpp>

class Device {
  template <class Value> static Value pass(const Value &value) { return value; }
  template <class Element> static Element *pass(std::vector<Element> &buffer) { return buffer.data(); }

public:
  explicit Device(const char *) {}

  template <class... Arguments> void run(const char *name, Shape groups, Shape size, Arguments &&...arguments) {
    auto kernel = reinterpret_cast<void (*)(decltype(pass(arguments))...)>(dlsym(RTLD_DEFAULT, name));
    check(!kernel, "dlsym");
    umlaut::launch({groups.x, groups.y, groups.z}, {size.x, size.y, size.z}, kernel, pass(arguments)...);
  }
};
