if(NOT TARGET lodge::mpi)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/plugins/mpi/Testing.cmake)

lodge_add_program(reactor_mpi SOURCES main.c ../reactor/options.c USES lodge_reactor lodge::mpi)

foreach(ranks 1 2 4)
  lodge_add_mpi_test(reactor_mpi_${ranks} "checksum: 299541\n"
                     ${ranks} reactor_mpi --backend host --lookups 100000)
endforeach()
if(LODGE_WITH_GPU)
  lodge_add_mpi_test(reactor_mpi_gpu "checksum: 299541\n"
                     GPU 2 reactor_mpi --backend gpu --lookups 100000)
  lodge_add_mpi_test(reactor_mpi_full_gpu "checksum: 945990\n" GPU 2 reactor_mpi --backend gpu)
endif()
