lodge_add_program(example_spans SOURCES spans.c)
lodge_add_example_test(example_spans "total 3, width 21, density 5" example_spans)

# Early releases of CUDA 12 have no cuda::std::mdspan.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.9)
  lodge_add_program(example_wide_loads SOURCES wide.cu)
endif()
lodge_add_example_test(example_wide_loads "100 100 100 found" GPU example_wide_loads)
