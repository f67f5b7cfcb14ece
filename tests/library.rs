//! The library's calls, as a program makes them.

#![allow(unsafe_code)]

use umlaut::{Compiler, Emit, Error, Program, Warning};

fn compile(machine: &str, source: &str) -> Result<Program, Error> {
    Compiler::new(machine.parse().unwrap()).compile_text("source.cpp", source)
}

fn text(program: &Program, emit: Emit) -> String {
    String::from_utf8(program.emit(emit).unwrap().bytes).unwrap()
}

#[test]
fn the_back_end_needs_no_source() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scale.cpp");
    std::fs::write(&file, "void scale(float *a) { for (int i = 0; i < 64; ++i) a[i] *= 3; }").unwrap();
    let program = Compiler::new("cpu:x86-64".parse().unwrap()).compile(&file).unwrap();
    folder.close().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| assert!(!text(&program, Emit::Asm).contains("ymm")));
        scope.spawn(|| assert!(text(&program.for_arch("x86-64-v3").unwrap(), Emit::Asm).contains("ymm")));
    });
    assert!(program.emit(Emit::Obj).unwrap().bytes.starts_with(b"\x7fELF"));
    assert!(program.for_arch("aarch64").err().unwrap().to_string().contains("another ABI"));
}

#[test]
fn a_program_lists_its_functions_and_directives() {
    let source = "#include <umlaut/device.hpp>\n\
        extern \"C\" [[llvm::function::attribute::cold]] void rare() {}\n\
        extern \"C\" [[umlaut::kernel]] void entry() { rare(); }\n";
    for machine in ["cpu", "spirv", "amdgcn"] {
        let program = compile(machine, source).unwrap();
        assert!(program.functions().any(|function| function.name == "rare" && !function.is_kernel));
        assert_eq!(program.kernels().map(|kernel| &kernel.name).collect::<Vec<_>>(), ["entry"]);
        let cold = program.directives().find(|directive| directive.symbol == "rare").unwrap();
        assert_eq!((&*cold.path, cold.location.line), ("llvm::function::attribute::cold", 2));
    }
}

#[test]
fn errors_and_warnings_are_data() {
    let Err(Error::Rejected(messages)) = compile("cpu", "\n[[llvm::function::attribute::colt]] void f() {}") else {
        panic!("the typo was accepted");
    };
    assert_eq!(messages.diagnostics[0].location().line, 2);
    assert!(messages.text.contains("did you mean 'llvm::function::attribute::cold'"));

    let program = compile("cpu", "[[llvm::metadata::nontemporal]] void f() {}").unwrap();
    assert_eq!(program.messages().diagnostics[0].warning(), Some(Warning::Unapplied));
    assert!(matches!(Compiler::new("cpu".parse().unwrap()).compile("missing.cpp"), Err(Error::Impossible(_))));
}

#[test]
fn another_architecture_is_checked_again() {
    let source = "#include <umlaut/device.hpp>\n[[umlaut::kernel, nvptx::cluster_dims(2, 1, 1)]] void f() {}";
    let error = compile("nvptx:sm_90", source).unwrap().for_arch("sm_80").err().unwrap();
    assert!(error.to_string().starts_with("source.cpp:2:"), "{error}");
}

#[test]
fn a_loaded_program_has_its_globals_and_the_launcher() {
    let source = "#include <umlaut/device.hpp>\n\
        struct Start { int value; Start() : value(100) {} } start;\n\
        [[umlaut::kernel]] void count(int *sum) { umlaut::barrier(); umlaut::atomic_add(sum, 1); }\n\
        extern \"C\" int run(int groups) { int sum = start.value; umlaut::launch(groups, 4, count, &sum); return sum; }";
    // SAFETY: the constructor is sound, and the types are those of the source.
    unsafe {
        let loaded = compile("cpu", source).unwrap().load().unwrap();
        assert_eq!(loaded.function::<extern "C" fn(i32) -> i32>("run").unwrap()(3), 112);
        assert!(loaded.function::<extern "C" fn()>("absent").is_none());
    }
}

#[test]
fn what_cannot_be_loaded_is_an_error() {
    for (machine, reason) in [("cpu", "undefined symbol: nowhere"), ("nvptx", "compile it for 'cpu'")] {
        let program = compile(machine, "extern \"C\" void nowhere(); void f() { nowhere(); }").unwrap();
        // SAFETY: the source has no globals.
        let error = unsafe { program.load() }.err().unwrap();
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn a_machine_round_trips_through_text() {
    for text in ["cpu", "nvptx:sm_90", "amdgcn:gfx90a:xnack+"] {
        assert_eq!(text.parse::<umlaut::Machine>().unwrap().to_string(), text);
    }
}
