lodge_publish_headers(arena)
file(GLOB sources CONFIGURE_DEPENDS src/*.c src/backends/*.c src/device/*.c)
target_sources(lodge PRIVATE ${sources})
target_compile_definitions(lodge PRIVATE LODGE_VERSION_TEXT="${PROJECT_VERSION}"
                                         LODGE_WITH_JEMALLOC=$<BOOL:${LODGE_WITH_JEMALLOC}>)

if(LODGE_WITH_JEMALLOC)
  target_include_directories(lodge SYSTEM PRIVATE ${JEMALLOC_INCLUDE_DIR})
  target_link_libraries(lodge PRIVATE ${JEMALLOC_LIBRARY})
endif()

if(LODGE_WITH_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS src/cuda/*.c src/cuda/*.cu)
  target_sources(lodge PRIVATE ${cuda_sources})
  target_link_libraries(lodge PRIVATE CUDA::cudart_static)
else()
  target_sources(lodge PRIVATE src/no_cuda/cuda.c)
endif()
