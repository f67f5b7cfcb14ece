// A SYCL library in little: what DPC++'s headers say to its compiler.
#define SYCL_TYPE(kind) [[__sycl_detail__::sycl_type(kind)]]
#define GLOBAL __attribute__((opencl_global))

template <class Name, class Body> __attribute__((sycl_kernel)) void launch(const Body &body) { body(); }

namespace sycl {
enum class SYCL_TYPE(aspect) aspect { cpu = 1, fp16 = 5, fp64 = 6 };
enum mode { read = 1024, write, read_write };
struct range { unsigned long size; };

struct SYCL_TYPE(buffer_location) buffer_location { template <int> struct instance {}; };
struct SYCL_TYPE(no_alias) no_alias { template <bool = true> struct instance {}; };
template <class...> struct SYCL_TYPE(accessor_property_list) properties {};

template <class T, int Dimensions = 1, mode Mode = read_write, int Target = 2014, int = 0, class = properties<>>
class __attribute__((sycl_special_class)) SYCL_TYPE(accessor) accessor {
  GLOBAL T *data;
  unsigned long size, start = 7;
  void __init(GLOBAL T *given, range own, range, range offset) { data = given + offset.size, size = own.size; }

public:
  GLOBAL T &operator[](int at) const { return data[start + at]; }
};

template <class T, int Width> struct __attribute__((sycl_special_class)) SYCL_TYPE(annotated_arg) annotated {
  T *pointer;
  void __init([[__sycl_detail__::add_ir_attributes_kernel_parameter("sycl-dwidth", "sycl-alignment", "sycl-stable", Width,
                                                                    16, nullptr)]] GLOBAL T *given) {
    pointer = given;
  }
};

class SYCL_TYPE(kernel_handler) kernel_handler {
  char *buffer;
  void __init_specialization_constants_buffer(char *given) { buffer = given; }
};
} // namespace sycl
