# Compiles chosen targets through umlaut, with clang as the project's compiler.
#
#   find_package(Umlaut REQUIRED)  # or copy this file into the project, and include(Umlaut)
#   umlaut_enable(<target>... [CHECK] [OPTIONAL])
#
# CHECK turns the targets' promises into checks at run time. With OPTIONAL, the targets are left as they are if umlaut
# is not installed, if the compiler is no clang that it supports, or if UMLAUT_ENABLE is off.

find_program(UMLAUT_EXECUTABLE umlaut HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" DOC "The umlaut command")
option(UMLAUT_ENABLE "Use umlaut for the targets where it is optional" ON)

# Sets `result` to the reason why umlaut cannot compile this project, or to nothing.
function(_umlaut_obstacle result)
  set(${result} "" PARENT_SCOPE)
  if(NOT UMLAUT_EXECUTABLE OR NOT EXISTS "${UMLAUT_EXECUTABLE}")
    set(${result} "umlaut is not installed" PARENT_SCOPE)
  endif()
  foreach(language C CXX)
    set(id "${CMAKE_${language}_COMPILER_ID}")
    if(id AND NOT id STREQUAL "IntelLLVM" AND (NOT id STREQUAL "Clang" OR CMAKE_${language}_COMPILER_VERSION VERSION_LESS 18))
      set(${result} "the ${language} compiler is not clang 18 or later" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Has the scan for C++20 modules see what the compile will. CMake runs no launcher for it.
function(_umlaut_scan folder)
  if(CMAKE_CXX_SCANDEP_SOURCE AND NOT CMAKE_CXX_COMPILER_CLANG_SCAN_DEPS MATCHES "umlaut-clang-scan-deps")
    set(scanner "\"${folder}/umlaut-clang-scan-deps\"")
    if(NOT CMAKE_CXX_COMPILER_LAUNCHER MATCHES "umlaut")
      string(APPEND scanner " --umlaut-only-enabled")
    endif()
    string(REPLACE "\"${CMAKE_CXX_COMPILER_CLANG_SCAN_DEPS}\"" "${scanner}" rule "${CMAKE_CXX_SCANDEP_SOURCE}")
    set(CMAKE_CXX_SCANDEP_SOURCE "${rule}" PARENT_SCOPE)
  endif()
endfunction()

if(UMLAUT_EXECUTABLE)
  get_filename_component(_umlaut_folder "${UMLAUT_EXECUTABLE}" REALPATH)
  get_filename_component(_umlaut_folder "${_umlaut_folder}" DIRECTORY)
  set_property(GLOBAL PROPERTY UMLAUT_FOLDER "${_umlaut_folder}")
  _umlaut_obstacle(_umlaut_why)
  if(NOT _umlaut_why)
    _umlaut_scan("${_umlaut_folder}")
  endif()
endif()

function(umlaut_enable)
  cmake_parse_arguments(PARSE_ARGV 0 umlaut "CHECK;OPTIONAL" "" "")
  _umlaut_obstacle(why)
  if(umlaut_OPTIONAL AND NOT UMLAUT_ENABLE)
    set(why "UMLAUT_ENABLE is off")
  endif()
  if(why AND umlaut_OPTIONAL)
    message(STATUS "Building ${umlaut_UNPARSED_ARGUMENTS} without umlaut, as ${why}")
    return()
  elseif(NOT UMLAUT_EXECUTABLE)
    message(FATAL_ERROR "umlaut_enable: umlaut is not installed")
  endif()
  get_property(folder GLOBAL PROPERTY UMLAUT_FOLDER)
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
    get_target_property(home ${target} SOURCE_DIR)
    get_directory_property(rule DIRECTORY "${home}" DEFINITION CMAKE_CXX_SCANDEP_SOURCE)
    if(rule AND NOT rule MATCHES "umlaut")
      message(WARNING "umlaut_enable: the scan of ${target} for C++20 modules will not see umlaut. "
        "Load this module after project(), in the target's folder or one above it.")
    endif()
    # For tools that run no launcher. The scan knows the target by this.
    target_include_directories(${target} SYSTEM PRIVATE "${headers}")
  endforeach()
endfunction()
