if(NOT TARGET lodge::mpi)
  add_test(NAME mpi COMMAND sh -c "echo needs MPI; exit 77")
  set_tests_properties(mpi PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/plugins/mpi/Testing.cmake)
include_directories(${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/docs/examples)

# `mpirun -n 2 test_mpi_share large` sends a block above 2 GiB, and needs 5 GB of memory.
lodge_add_program(test_mpi_share SOURCES share.c USES lodge::mpi)
lodge_add_mpi_test(mpi_share " 0 failed" 4 test_mpi_share)

lodge_add_program(test_mpi_lifetimes SOURCES lifetimes.c USES lodge::mpi)
lodge_add_mpi_test(mpi_lifetimes " 0 failed" 3 test_mpi_lifetimes)

lodge_add_program(test_mpi_nodes SOURCES nodes.c USES lodge::mpi)
if(NOT LODGE_SANITIZE MATCHES thread)
  add_test(NAME mpi_nodes COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/nodes.sh ${MPIEXEC_EXECUTABLE}
                                  $<TARGET_FILE:test_mpi_nodes>)
  set_tests_properties(mpi_nodes PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0
                                            SKIP_RETURN_CODE 77 TIMEOUT 120 LABELS mpi)
endif()

lodge_add_program(test_mpi_faults SOURCES faults.c USES lodge::mpi)
lodge_add_mpi_test(mpi_faults " 0 failed" 2 test_mpi_faults)

lodge_add_program(test_mpi_mirror SOURCES mirror.c stand_in_gpus.c USES lodge::mpi
                  DEFINES HAS_STAND_IN_GPUS)
lodge_add_mpi_test(mpi_mirror " 0 failed" 4 test_mpi_mirror)
if(LODGE_WITH_CUDA)
  lodge_add_program(test_mpi_mirror_gpu SOURCES mirror.c USES lodge::mpi)
  lodge_add_mpi_test(mpi_mirror_gpu " 0 failed" GPU 2 test_mpi_mirror_gpu)
endif()
