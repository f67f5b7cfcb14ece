# Lets `find_package(Umlaut)` load the module beside this file.
include("${CMAKE_CURRENT_LIST_DIR}/Umlaut.cmake")
