cmake_minimum_required(VERSION 3.22)
project(lodge VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "Typed tables for GPU simulations: built on the host, mirrored in one copy")

include(GNUInstallDirs)
# By their paths, since a project around Lodge may have modules of the same names.
include(cmake/Options.cmake)
include(cmake/Gpu.cmake)
include(cmake/Targets.cmake)
include(cmake/Jemalloc.cmake)
message(STATUS "Lodge: CUDA ${LODGE_WITH_CUDA}, HIP ${LODGE_WITH_HIP}, "
               "jemalloc ${LODGE_WITH_JEMALLOC}, checked ${LODGE_CHECKED}")

add_subdirectory(ldg)
add_subdirectory(arena)
add_subdirectory(collection)
add_subdirectory(plugins)
lodge_publish_files(lodge.h lodge.hpp)

include(cmake/Package.cmake)

if(LODGE_BUILD_TESTS OR LODGE_BUILD_EXAMPLES)
  enable_testing()
  include(cmake/Testing.cmake)
endif()
if(LODGE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(LODGE_BUILD_EXAMPLES)
  add_subdirectory(docs/examples)
endif()
