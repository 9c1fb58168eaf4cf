cmake_minimum_required(VERSION 3.22)
project(lodge VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Typed tables for GPU simulations: built on the host, mirrored in one copy")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(Options)
include(Targets)

add_subdirectory(ldg)
add_subdirectory(arena)
add_subdirectory(collection)
add_subdirectory(plugins)
lodge_publish_files(lodge.h lodge.hpp)

include(Package)

if(LODGE_BUILD_TESTS OR LODGE_BUILD_EXAMPLES)
  enable_testing()
  include(Testing)
endif()
if(LODGE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(LODGE_BUILD_EXAMPLES)
  add_subdirectory(docs/examples)
endif()
