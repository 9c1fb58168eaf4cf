# Three modules in their own namespaces and files, with one calculator for all three places.
lodge_add_test(three_modules SOURCES build.cpp host.cpp simulated.cpp)
if(LODGE_WITH_CUDA)
  lodge_add_test(three_modules_gpu GPU SOURCES build.cpp gpu.cu)
endif()
