cmake_minimum_required(VERSION 3.19)
project(example C CXX)

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/..")
include(Umlaut)

add_executable(example main.cpp ones.c)
target_compile_features(example PRIVATE cxx_std_20)
target_precompile_headers(example PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/bits.hpp>")
umlaut_enable(example)
