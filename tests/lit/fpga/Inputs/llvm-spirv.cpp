// A stand-in for the Khronos translator's program, of which conda-forge has only the library. It takes what umlaut
// passes, `OPTION INPUT -o OUTPUT`, and always has every extension on.
#include <cstring>
#include <fstream>
#include <iostream>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

namespace llvm {
class Module;
bool writeSpirv(Module *, std::ostream &, std::string &error);
} // namespace llvm
namespace SPIRV {
bool convertSpirv(std::istream &, std::ostream &, std::string &error, bool from_text, bool to_text);
}

static bool translate(const char *option, const char *input, std::ostream &out, std::string &error) {
  if (std::ifstream in(input, std::ios::binary); !std::strcmp(option, "-to-text"))
    return SPIRV::convertSpirv(in, out, error, false, true);
  LLVMMemoryBufferRef buffer;
  LLVMModuleRef module;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(input, &buffer, &message) ||
      LLVMParseIRInContext2(LLVMContextCreate(), buffer, &module, &message))
    return error = message, false;
  return llvm::writeSpirv(reinterpret_cast<llvm::Module *>(module), out, error);
}

int main(int count, char **arguments) {
  if (count != 5) return 2;
  std::ofstream out(arguments[4], std::ios::binary);
  std::string error;
  if (translate(arguments[1], arguments[2], out, error)) return 0;
  std::cerr << error << '\n';
  return 1;
}
