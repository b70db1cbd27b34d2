# Only the installed package is used, so this folder builds from anywhere:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=path/to/target/dist/c
cmake_minimum_required(VERSION 3.16)
project(ethogram_examples C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)

find_package(ethogram 0.1 REQUIRED)

add_executable(door door.c)
target_link_libraries(door PRIVATE ethogram::static)

add_executable(crate crate.c)
target_link_libraries(crate PRIVATE ethogram::shared)

add_executable(courier_c courier.c)
target_link_libraries(courier_c PRIVATE ethogram::shared)

add_executable(courier_cpp courier.cpp)
target_link_libraries(courier_cpp PRIVATE ethogram::shared)

add_executable(stack stack.cpp)
target_link_libraries(stack PRIVATE ethogram::shared)
