# The library's own sources are compiled in, so that the linker can reroute their allocations.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/arena/src/*.c
     ${PROJECT_SOURCE_DIR}/arena/src/no_cuda/*.c ${PROJECT_SOURCE_DIR}/collection/src/*.c)
lodge_add_test(faults SOURCES faults.c injection.c ${sources}
               DEFINES LODGE_VERSION_TEXT="${PROJECT_VERSION}" LODGE_WITH_JEMALLOC=0
                       LODGE_STAGING_THRESHOLD=9000000)
foreach(function malloc calloc realloc aligned_alloc free pthread_create)
  target_link_options(test_faults PRIVATE LINKER:--wrap=${function})
endforeach()
# Otherwise a sanitized build loads the shared library too, and ASan finds each global twice.
target_link_options(test_faults PRIVATE LINKER:--as-needed)
