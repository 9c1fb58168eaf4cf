if(NOT TARGET lodge::image)
  return()
endif()
lodge_add_plugin(interop SOURCES src/find.c src/tables.c USES image)

include(fortran/lodgeFortran.cmake)
install(DIRECTORY fortran DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lodge)
