# What can be chosen. Everything optional is used if it is present.

option(LODGE_CHECKED "Check indexes and lifetimes, and put guard zones to work" OFF)
option(LODGE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LODGE_BUILD_EXAMPLES "Build the examples" ${LODGE_BUILD_TESTS})
option(LODGE_BUILD_CUDA_PROGRAMS "Include .cu files in the tests and examples" ON)
option(LODGE_WARNINGS_AS_ERRORS "Fail on a warning in Lodge's own code" OFF)
set(LODGE_CUDA AUTO CACHE STRING "Use the CUDA Toolkit: AUTO, ON or OFF")
set(LODGE_HIP AUTO CACHE STRING "Use HIP in place of CUDA: AUTO, ON or OFF")
set(LODGE_JEMALLOC AUTO CACHE STRING "Use jemalloc for host memory: AUTO, ON or OFF")
set(LODGE_OPENMP_FLAGS "" CACHE STRING "With these offload flags, build the OpenMP test and example")
set(LODGE_SANITIZE "" CACHE STRING "Sanitizers for Lodge's own code, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Sets <result> from an AUTO, ON or OFF option and whether the dependency was found.
function(lodge_resolve_option result option found)
  if(${option} AND NOT ${option} STREQUAL "AUTO" AND NOT found)
    message(FATAL_ERROR "${option} is ON, but what it needs was not found")
  endif()
  if(${option} AND found)
    set(${result} ON PARENT_SCOPE)
  else()
    set(${result} OFF PARENT_SCOPE)
  endif()
endfunction()

find_package(Threads REQUIRED)
