# The tests, with the installed package's examples.
cmake_minimum_required(VERSION 3.16)
project(ethogram_tests C CXX)
find_package(ethogram REQUIRED)
add_subdirectory("${CMAKE_PREFIX_PATH}/examples" examples)

foreach(source abi.c attach.cpp unreal.cpp wrapper.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ethogram::shared)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 CXX_STANDARD 17)
endforeach()
target_compile_options(unreal PRIVATE -fno-exceptions -fno-rtti -Wshadow -Wundef)
target_link_libraries(abi PRIVATE m)
