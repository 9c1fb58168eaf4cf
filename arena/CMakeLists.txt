lodge_publish_headers(arena)

# Each runtime that the build lacks has a file of stand-ins, so that any program links.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
if(LODGE_WITH_CUDA)
  list(FILTER sources EXCLUDE REGEX "/src/backends/(gpu/hip/|no_(gpu|cuda)\\.c$)")
  # The runtime only launches Lodge's own kernel. All else goes to the driver, which dlopen finds.
  target_link_libraries(lodge PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
elseif(LODGE_WITH_HIP)
  list(FILTER sources EXCLUDE REGEX "/src/backends/(gpu/cuda/|no_(gpu|hip)\\.c$)")
  if(LODGE_HIP_PLATFORM STREQUAL "nvidia")
    # So that programs link on a machine that has only the toolkit's stub of the driver.
    target_link_libraries(lodge INTERFACE $<BUILD_INTERFACE:CUDA::cuda_driver>)
  endif()
else()
  list(FILTER sources EXCLUDE REGEX "/src/backends/gpu/")
endif()
target_sources(lodge PRIVATE ${sources})
target_compile_definitions(lodge PRIVATE LODGE_VERSION_TEXT="${PROJECT_VERSION}")
lodge_add_kernels(lodge src/backends/gpu/${LODGE_GPU_RUNTIME}/gather.cu)
