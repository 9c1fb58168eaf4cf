# The library's own sources are compiled in, so that the linker can reroute their allocations.
lodge_add_test(faults SOURCES faults.c injection.c lookup.c plugins.c ${LODGE_SOURCES_WITHOUT_GPU}
               DEFINES LODGE_VERSION_TEXT="${PROJECT_VERSION}" LODGE_WITH_JEMALLOC=0
                       LODGE_STAGING_THRESHOLD=9000000)
foreach(function malloc calloc realloc aligned_alloc free mremap pthread_create tsearch
                 open_memstream lodge_arena_allocate_array lodge_member_reserve lodge_member_edit)
  target_link_options(test_faults PRIVATE LINKER:--wrap=${function})
endforeach()
# Otherwise a sanitized build loads the shared library too, and ASan finds each global twice.
target_link_options(test_faults PRIVATE LINKER:--as-needed)

if(TARGET lodge::image)
  target_sources(test_faults PRIVATE image.c)
  target_include_directories(test_faults SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
endif()
foreach(plugin dlpack fill image lookup soa)
  if(TARGET lodge::${plugin})
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugins/${plugin}/src/*.c)
    list(FILTER sources EXCLUDE REGEX "vector_checksum")
    target_sources(test_faults PRIVATE ${sources})
    target_link_libraries(test_faults PRIVATE lodge::${plugin})
  endif()
endforeach()
