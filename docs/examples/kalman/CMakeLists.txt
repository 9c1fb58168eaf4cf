if(NOT LODGE_EIGEN_INCLUDE_DIR)
  return()
endif()

lodge_add_program(kalman_host SOURCES host.cpp USES lodge::soa)
lodge_add_example_test(kalman_host "^1000 updates agree with plain Eigen\n$" kalman_host)

lodge_add_program(kalman SOURCES gpu.cu USES lodge::soa)
if(TARGET kalman)
  # Eigen 3.4 annotates defaulted functions, which nvcc warns of.
  target_compile_options(kalman PRIVATE --expt-relaxed-constexpr -diag-suppress=20012)
endif()
lodge_add_example_test(kalman "^1000 updates agree with plain Eigen\n$" GPU kalman)
