if(NOT LODGE_OPENMP_FLAGS)
  return()
endif()
lodge_add_program(reactor_openmp SOURCES main.c ../reactor/build.c)
target_compile_options(reactor_openmp PRIVATE ${LODGE_OPENMP_FLAGS})
# Each lane of a `simd` loop has only 128 bytes of stack otherwise, and nothing checks that.
target_link_options(reactor_openmp PRIVATE ${LODGE_OPENMP_FLAGS}
                    -foffload-options=nvptx-none=-msoft-stack-reserve-local=1024)
lodge_add_example_test(reactor_openmp_gpu "each matches" GPU reactor_openmp)
