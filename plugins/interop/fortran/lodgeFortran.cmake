# Gives lodge::fortran to a project that has enabled Fortran. Its own compiler builds the module, and
# only if some target links it.
if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET lodge::fortran)
  add_library(lodge_fortran STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/lodge.f90)
  add_library(lodge::fortran ALIAS lodge_fortran)
  set_target_properties(lodge_fortran PROPERTIES POSITION_INDEPENDENT_CODE ON
                        Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lodge_modules)
  target_include_directories(lodge_fortran INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/lodge_modules)
  target_link_libraries(lodge_fortran PRIVATE lodge::interop)
endif()
