# Compiles chosen targets through umlaut, with clang as the project's compiler.
#
#   find_package(Umlaut REQUIRED)  # or include(Umlaut), with this folder in CMAKE_MODULE_PATH
#   umlaut_enable(<target>... [CHECK])
#
# CHECK turns the targets' promises into checks at run time.
include_guard(GLOBAL)

find_program(UMLAUT_EXECUTABLE umlaut REQUIRED DOC "The umlaut command")

function(umlaut_enable)
  cmake_parse_arguments(PARSE_ARGV 0 umlaut CHECK "" "")
  get_filename_component(folder "${UMLAUT_EXECUTABLE}" REALPATH)
  get_filename_component(folder "${folder}" DIRECTORY)
  execute_process(COMMAND "${folder}/umlaut-cc" --umlaut-include-dir
    OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  # A new umlaut brings new headers.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${UMLAUT_EXECUTABLE}")

  # The launcher's options stay out of compile_commands.json, where other tools would reject them.
  set(launcher "${UMLAUT_EXECUTABLE}" wrap)
  if(umlaut_CHECK)
    list(APPEND launcher --umlaut-check)
  endif()
  foreach(target IN LISTS umlaut_UNPARSED_ARGUMENTS)
    foreach(language C CXX CUDA HIP)
      get_target_property(other ${target} ${language}_COMPILER_LAUNCHER)
      if(other AND NOT other MATCHES "umlaut")
        message(WARNING "umlaut_enable: ${target} no longer uses the launcher '${other}'. "
          "To keep it, make umlaut-cc and umlaut-cxx the compilers instead.")
      endif()
      set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${launcher})
    endforeach()
    # For clangd, clang-tidy and clang-scan-deps, which run no launcher.
    target_include_directories(${target} SYSTEM PRIVATE "${headers}")
  endforeach()
endfunction()
