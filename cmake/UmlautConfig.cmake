# Lets `find_package(Umlaut)` load the module beside this file.
include("${CMAKE_CURRENT_LIST_DIR}/Umlaut.cmake")
if(NOT UMLAUT_EXECUTABLE)
  set(Umlaut_FOUND FALSE)
  set(Umlaut_NOT_FOUND_MESSAGE "The module is installed, but the command 'umlaut' is not on PATH.")
endif()
