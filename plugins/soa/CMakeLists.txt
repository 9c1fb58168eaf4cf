lodge_add_plugin(soa SOURCES src/soa.c)
target_compile_definitions(lodge_soa PRIVATE LODGE_HAS_CUDA=$<BOOL:${LODGE_WITH_CUDA}>)
if(LODGE_WITH_CUDA)
  target_sources(lodge_soa PRIVATE src/kernels.cu)
endif()

# Only eigen.hpp needs Eigen. A program that uses an installed Lodge brings its own.
find_path(LODGE_EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3)
if(LODGE_EIGEN_INCLUDE_DIR)
  target_include_directories(lodge_soa SYSTEM INTERFACE
                             $<BUILD_INTERFACE:${LODGE_EIGEN_INCLUDE_DIR}>)
endif()
