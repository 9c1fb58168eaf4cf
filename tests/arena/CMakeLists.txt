lodge_add_test(arena SOURCES arena.c backend.c simulated.c staging.c)
lodge_add_test(arena_gpu GPU SOURCES gpu.cu)

# The CUDA backend's own sources, over a runtime that pretends to have two GPUs.
if(LODGE_WITH_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/arena/src/cuda/*.c)
  list(FILTER cuda_sources EXCLUDE REGEX "/(protected|share)\\.c$")
  lodge_add_test(two_gpus SOURCES two_gpus.c fake_cuda.c fake_initcheck.c ${cuda_sources})
  target_include_directories(test_two_gpus SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(test_two_gpus PRIVATE NVTX_NO_IMPL) # fake_initcheck.c has it
endif()
