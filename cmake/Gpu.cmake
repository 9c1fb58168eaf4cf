# Decides which GPU runtime Lodge uses, if any. Sets LODGE_WITH_CUDA, LODGE_WITH_HIP and
# LODGE_WITH_GPU, and says how a target gets kernels.
#
# A build has one runtime. Unless HIP is asked for, it is taken only on a machine with no CUDA
# compiler, and LODGE_CUDA=OFF means no GPU at all.

set(LODGE_WITH_CUDA OFF)
set(LODGE_WITH_HIP OFF)
if(LODGE_HIP AND NOT LODGE_HIP STREQUAL "AUTO")
  if(LODGE_CUDA AND NOT LODGE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "LODGE_CUDA and LODGE_HIP are both ON, but a build of Lodge has only one")
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/Hip.cmake)
elseif(LODGE_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
  if(LODGE_HIP AND NOT cuda_compiler AND NOT cuda_problem)
    include(${CMAKE_CURRENT_LIST_DIR}/Hip.cmake)
  endif()
endif()

set(LODGE_WITH_GPU OFF)
set(LODGE_GPU_RUNTIME none)
if(LODGE_WITH_CUDA)
  set(LODGE_WITH_GPU ON)
  set(LODGE_GPU_RUNTIME cuda)
elseif(LODGE_WITH_HIP)
  set(LODGE_WITH_GPU ON)
  set(LODGE_GPU_RUNTIME hip)
endif()

# Adds files with kernels to <target>, if the build has a GPU, and then defines LODGE_HAS_GPU for
# its sources.
function(lodge_add_kernels target)
  if(NOT LODGE_WITH_GPU)
    return()
  endif()
  target_compile_definitions(${target} PRIVATE LODGE_HAS_GPU)
  if(LODGE_WITH_HIP)
    lodge_add_hip_kernels(${target} ${ARGN})
  else()
    target_sources(${target} PRIVATE ${ARGN})
  endif()
endfunction()
