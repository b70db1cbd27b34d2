cmake_minimum_required(VERSION 3.16)
project(ethogram_tests C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)

find_package(ethogram 0.1 REQUIRED)

add_executable(abi abi.c)
target_link_libraries(abi PRIVATE ethogram::shared)

add_executable(wrapper wrapper.cpp)
target_link_libraries(wrapper PRIVATE ethogram::shared)

add_executable(attach attach.cpp)
target_link_libraries(attach PRIVATE ethogram::shared)
