// An LLVM pass that gives a vendor's own attribute a meaning: each function with "acme.counter" counts its calls in
// the global of that name. Umlaut has lowered the directives before any pass runs.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

struct CountCalls : PassInfoMixin<CountCalls> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    for (Function &function : module) {
      if (function.isDeclaration() || !function.hasFnAttribute("acme.counter")) continue;
      IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      StringRef name = function.getFnAttribute("acme.counter").getValueAsString();
      builder.CreateAtomicRMW(AtomicRMWInst::Add, module.getOrInsertGlobal(name, builder.getInt32Ty()),
                              builder.getInt32(1), Align(4), AtomicOrdering::Monotonic);
    }
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "acme", "1", [](PassBuilder &builder) {
            builder.registerPipelineStartEPCallback(
                [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(CountCalls()); });
          }};
}
