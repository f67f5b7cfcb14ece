// A pass of your own that acts on what umlaut has lowered, with no Rust. It puts a call of `acme_wait(cycles)` after
// each instruction that has `!acme.latency`.
//
//   clang++ -shared -fPIC $(llvm-config --cxxflags) latency.cpp -o latency.so
//   umlaut-cxx -O2 -fpass-plugin=./latency.so device.cpp -o device
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

namespace {
struct InsertWaits : PassInfoMixin<InsertWaits> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        if (MDNode *latency = instruction.getMetadata("acme.latency")) {
          IRBuilder<> builder(instruction.getNextNode());
          Value *cycles = mdconst::extract<Constant>(latency->getOperand(0));
          builder.CreateCall(module.getOrInsertFunction("acme_wait", builder.getVoidTy(), cycles->getType()), cycles);
        }
    return PreservedAnalyses::none();
  }
};
} // namespace

// At the start of the pipeline, no other pass has dropped metadata that it does not know.
extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "latency", "1", [](PassBuilder &builder) {
            builder.registerPipelineStartEPCallback(
                [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(InsertWaits()); });
          }};
}
