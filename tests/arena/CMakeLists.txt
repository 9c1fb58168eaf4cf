lodge_add_test(arena SOURCES arena.c backend.c extensions.c simulated.c staging.c)
# The second file calls more of CUDA than cmake/hip/amd.h names.
if(LODGE_WITH_HIP AND LODGE_HIP_PLATFORM STREQUAL "amd")
  lodge_add_test(arena_gpu GPU PORTABLE SOURCES gpu.cu)
else()
  lodge_add_test(arena_gpu GPU PORTABLE SOURCES gpu.cu guest_gpu.cu)
endif()

# The core's own sources, over a driver or a runtime that pretends to have four GPUs.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/arena/src/backends/gpu/*.c)
list(APPEND sources ${LODGE_SOURCES_WITHOUT_GPU} guest.c gpu_memory.c fake_gpu.c)
set(definitions LODGE_VERSION_TEXT="${PROJECT_VERSION}" LODGE_WITH_JEMALLOC=0)
if(LODGE_WITH_CUDA)
  list(FILTER sources EXCLUDE REGEX "/gpu/hip/[^/]*$|/(cuda/driver|no_cuda|no_gpu)\\.c$")
  lodge_add_test(fake_gpus SOURCES ${sources} fake_cuda.c fake_initcheck.c
                 DEFINES ${definitions} NVTX_NO_IMPL) # fake_initcheck.c has NVTX's functions
  target_include_directories(test_fake_gpus SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
elseif(LODGE_WITH_HIP AND LODGE_HIP_PLATFORM STREQUAL "amd")
  list(FILTER sources EXCLUDE REGEX "/gpu/cuda/[^/]*$|/(no_hip|no_gpu)\\.c$")
  lodge_add_test(fake_gpus SOURCES ${sources} fake_hip.c hip.c
                 DEFINES ${definitions} __HIP_PLATFORM_AMD__)
  target_include_directories(test_fake_gpus SYSTEM PRIVATE ${LODGE_HIP_INCLUDE_DIR})
else()
  return()
endif()
# Otherwise a sanitized build loads the shared library too, and ASan finds each global twice.
target_link_options(test_fake_gpus PRIVATE LINKER:--as-needed)
