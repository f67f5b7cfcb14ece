// Runs SPIR-V on the first OpenCL device. Link with -lOpenCL.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

class Device {
  struct Buffer {
    cl_mem memory;
    void *host;
    size_t bytes;
  };

  cl_context context;
  cl_command_queue queue;
  cl_program program;
  std::vector<Buffer> buffers;

  template <class Value> void pass(cl_kernel kernel, cl_uint index, const Value &value) {
    check(clSetKernelArg(kernel, index, sizeof value, &value), "clSetKernelArg");
  }
  template <class Element> void pass(cl_kernel kernel, cl_uint index, std::vector<Element> &host) {
    cl_int status;
    size_t bytes = host.size() * sizeof(Element);
    cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host.data(), &status);
    check(status, "clCreateBuffer");
    buffers.push_back({memory, host.data(), bytes});
    pass(kernel, index, memory);
  }

public:
  explicit Device(const char *path) {
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
    // A runtime that cannot load SPIR-V may hang when it is asked to.
    size_t length = 0;
    check(clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, 0, nullptr, &length) || length < 2, "asking for SPIR-V");

    cl_int status;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
    check(status, "clCreateCommandQueueWithProperties");
    auto code = read_file(path);
    program = clCreateProgramWithIL(context, code.data(), code.size(), &status);
    check(status, "clCreateProgramWithIL");
    status = clBuildProgram(program, 1, &device, "-cl-std=CL3.0", nullptr, nullptr);
    if (status != CL_SUCCESS) {
      char log[1 << 14] = "";
      clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr);
      std::fputs(log, stderr);
    }
    check(status, "clBuildProgram");
  }

  template <class... Arguments> void run(const char *name, Shape groups, Shape size, Arguments &&...arguments) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "clCreateKernel");
    cl_uint index = 0;
    (pass(kernel, index++, arguments), ...);
    size_t global[] = {groups.x * size.x, groups.y * size.y, groups.z * size.z}, local[] = {size.x, size.y, size.z};
    check(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global, local, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    for (auto [memory, host, bytes] : buffers) {
      check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr), "clEnqueueReadBuffer");
      clReleaseMemObject(memory);
    }
    buffers.clear();
    clReleaseKernel(kernel);
  }
};
