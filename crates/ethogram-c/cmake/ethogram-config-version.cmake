# The ABI only gains functions, so a release suits a request for itself or for any earlier one.

include("${CMAKE_CURRENT_LIST_DIR}/ethogram-build.cmake")
set(PACKAGE_VERSION "${_ethogram_version}")

if(NOT PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
