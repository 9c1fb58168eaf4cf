lodge_add_test(arena SOURCES arena.c backend.c extensions.c simulated.c staging.c)
lodge_add_test(arena_gpu GPU SOURCES gpu.cu guest_gpu.cu)

# The core's own sources, over a driver that pretends to have four GPUs.
if(LODGE_WITH_CUDA)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/arena/src/backends/gpu/*.c)
  list(APPEND sources ${LODGE_SOURCES_WITHOUT_GPU})
  list(FILTER sources EXCLUDE REGEX "/(cuda/driver|no_cuda)\\.c$")
  lodge_add_test(fake_gpus SOURCES guest.c gpu_memory.c fake_cuda.c fake_initcheck.c ${sources}
                 DEFINES LODGE_VERSION_TEXT="${PROJECT_VERSION}" LODGE_WITH_JEMALLOC=0
                         NVTX_NO_IMPL) # fake_initcheck.c has NVTX's functions
  target_include_directories(test_fake_gpus SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  # Otherwise a sanitized build loads the shared library too, and ASan finds each global twice.
  target_link_options(test_fake_gpus PRIVATE LINKER:--as-needed)
endif()
