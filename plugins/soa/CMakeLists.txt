lodge_add_plugin(soa SOURCES src/soa.c)
lodge_add_kernels(lodge_soa src/kernels.cu)

# Only eigen.hpp needs Eigen. A program that uses an installed Lodge brings its own.
find_path(LODGE_EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3)
if(LODGE_EIGEN_INCLUDE_DIR)
  target_include_directories(lodge_soa SYSTEM INTERFACE
                             $<BUILD_INTERFACE:${LODGE_EIGEN_INCLUDE_DIR}>)
endif()
