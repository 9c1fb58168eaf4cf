lodge_add_test(cpp SOURCES owners.cpp ranges.cpp DEFINES LODGE_SIMULATE_DEVICE=1)

# Early releases of CUDA 12 have no cuda::std::mdspan or algorithms.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.9)
  lodge_add_test(cpp_gpu GPU SOURCES gpu.cu)
endif()

if(cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES)
  lodge_add_test(cpp20 SOURCES cpp20.cpp DEFINES LODGE_SIMULATE_DEVICE=1)
  set_target_properties(test_cpp20 PROPERTIES CXX_STANDARD 20)
endif()

lodge_add_test(generic SOURCES generic.cpp USES lodge::soa)
lodge_add_test(generic_gpu GPU SOURCES generic.cu)
# The OpenMP runtimes are not built with the sanitizers, which then report their threads.
find_package(OpenMP QUIET COMPONENTS CXX)
if(TARGET OpenMP::OpenMP_CXX AND NOT LODGE_SANITIZE)
  target_link_libraries(test_generic PRIVATE OpenMP::OpenMP_CXX)
endif()
