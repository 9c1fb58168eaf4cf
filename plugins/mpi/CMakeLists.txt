set(LODGE_MPI AUTO CACHE STRING "Build the MPI plugin: AUTO, ON or OFF")
if(LODGE_MPI AND TARGET lodge::image)
  find_package(MPI 3.0 QUIET COMPONENTS C)
endif()
lodge_resolve_option(with_mpi LODGE_MPI "${MPI_C_FOUND}")
if(NOT with_mpi)
  return()
endif()

# In C++, mpi.h would otherwise bring in the bindings that MPI 3 removed, and need their library.
set(definitions -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE include_flags)
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
lodge_add_plugin(mpi SOURCES ${sources} USES image
                     PKG_CONFIG_CFLAGS ${definitions} ${include_flags}
                     PKG_CONFIG_LIBS ${MPI_C_LINK_FLAGS} ${MPI_C_LIBRARIES})
target_compile_definitions(lodge_mpi INTERFACE ${definitions})

# A project that has only C++ cannot have MPI's target for C.
set(has_only_cxx "$<AND:$<TARGET_EXISTS:MPI::MPI_CXX>,$<NOT:$<TARGET_EXISTS:MPI::MPI_C>>>")
target_link_libraries(lodge_mpi PRIVATE Threads::Threads
                      PUBLIC $<BUILD_INTERFACE:MPI::MPI_C>
                             $<INSTALL_INTERFACE:MPI::MPI_$<IF:${has_only_cxx},CXX,C>>)
