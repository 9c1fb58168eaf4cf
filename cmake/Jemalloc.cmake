# jemalloc for Lodge's host memory, and for nothing else in the process.
#
# liblodge cannot simply link libjemalloc.so. That library defines `malloc` and `operator new` for
# everyone, and it has more thread-local storage than `dlopen` can find room for. So jemalloc's
# archive goes into a library of its own, liblodge_jemalloc, with all of its names hidden.
#
# liblodge names that library as an auxiliary one, which the dynamic linker loads if it can and
# otherwise does without. It is marked `nodlopen`, so it is loaded when a program starts, and
# passed over when Lodge arrives by `dlopen`. arena/src/backends/jemalloc.c uses it if it is there.

if(LODGE_JEMALLOC)
  find_path(JEMALLOC_INCLUDE_DIR jemalloc/jemalloc.h)
endif()
lodge_resolve_option(LODGE_WITH_JEMALLOC LODGE_JEMALLOC "${JEMALLOC_INCLUDE_DIR}")
target_compile_definitions(lodge PRIVATE LODGE_WITH_JEMALLOC=$<BOOL:${LODGE_WITH_JEMALLOC}>)
if(NOT LODGE_WITH_JEMALLOC)
  return()
endif()
target_include_directories(lodge SYSTEM PRIVATE ${JEMALLOC_INCLUDE_DIR})

get_filename_component(jemalloc_folder "${JEMALLOC_LIBRARY}" DIRECTORY)
find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a
             HINTS ${jemalloc_folder} ${JEMALLOC_INCLUDE_DIR}/../lib)
if(NOT JEMALLOC_ARCHIVE)
  message(WARNING "Lodge: no libjemalloc_pic.a, so only a program that has jemalloc of its own "
                  "gets it for Lodge's memory. Others get libc's heap.")
  return()
endif()

add_library(lodge_jemalloc SHARED arena/src/backends/jemalloc/private_copy.c)
lodge_configure_shared_library(lodge_jemalloc)
target_compile_definitions(lodge_jemalloc PRIVATE LODGE_IS_PRIVATE_JEMALLOC)
target_include_directories(lodge_jemalloc SYSTEM PRIVATE ${JEMALLOC_INCLUDE_DIR})
target_link_libraries(lodge_jemalloc PRIVATE lodge::ldg ${JEMALLOC_ARCHIVE} Threads::Threads m
                                             ${CMAKE_DL_LIBS})
target_link_options(lodge_jemalloc PRIVATE LINKER:-z,nodlopen)
install(TARGETS lodge_jemalloc LIBRARY NAMELINK_SKIP)

add_dependencies(lodge lodge_jemalloc)
target_link_options(lodge PRIVATE LINKER:--auxiliary=$<TARGET_SONAME_FILE_NAME:lodge_jemalloc>)
set_property(TARGET lodge APPEND PROPERTY BUILD_RPATH "$ORIGIN")
