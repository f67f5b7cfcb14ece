cmake_minimum_required(VERSION 3.20)
project(kernels C CXX)

add_compile_options(-fsycl --umlaut-sycl=${SYCL_PREFIX})
add_link_options(-fsycl --umlaut-sycl=${SYCL_PREFIX})
add_library(archive STATIC add.cpp spread.cpp seed.c)
add_library(dynamic SHARED multiply.cpp)
add_executable(main main.cpp)
target_link_libraries(main archive dynamic)
