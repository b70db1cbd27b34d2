# The package that find_package(ethogram) reads. It may be moved with its folder.
#
#   ethogram::static   ethogram::shared

if(TARGET ethogram::static)
  return()
endif()

get_filename_component(_ethogram_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_ethogram_lib "${_ethogram_root}/lib")
include("${CMAKE_CURRENT_LIST_DIR}/ethogram-build.cmake")

add_library(ethogram::static STATIC IMPORTED)
set_target_properties(ethogram::static PROPERTIES
  IMPORTED_LOCATION "${_ethogram_lib}/${_ethogram_static}"
  INTERFACE_INCLUDE_DIRECTORIES "${_ethogram_root}/include"
  INTERFACE_LINK_LIBRARIES "${_ethogram_system_libraries}")

add_library(ethogram::shared SHARED IMPORTED)
set_target_properties(ethogram::shared PROPERTIES
  IMPORTED_LOCATION "${_ethogram_lib}/${_ethogram_shared}"
  IMPORTED_IMPLIB "${_ethogram_lib}/${_ethogram_import}"
  INTERFACE_INCLUDE_DIRECTORIES "${_ethogram_root}/include")

foreach(_ethogram_name root lib static shared import system_libraries version)
  unset(_ethogram_${_ethogram_name})
endforeach()
