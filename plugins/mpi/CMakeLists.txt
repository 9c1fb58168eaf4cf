set(LODGE_MPI AUTO CACHE STRING "Build the MPI plugin: AUTO, ON or OFF")
if(LODGE_MPI AND TARGET lodge::image)
  find_package(MPI 3.0 QUIET COMPONENTS C)
endif()
lodge_resolve_option(with_mpi LODGE_MPI "${MPI_C_FOUND}")
if(NOT with_mpi)
  return()
endif()

lodge_add_plugin(mpi SOURCES src/fingerprint.c src/mirror.c src/room.c src/share.c src/team.c
                     USES image)
target_link_libraries(lodge_mpi PUBLIC MPI::MPI_C)
# In C++, mpi.h would otherwise bring in the bindings that MPI 3 removed, and need their library.
target_compile_definitions(lodge_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
