if(NOT TARGET lodge::image)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
lodge_add_test(lookup SOURCES ${sources} USES lodge::lookup lodge::image
               DEFINES UNSLICED_GRIDS="${CMAKE_CURRENT_SOURCE_DIR}/unsliced-grids.lodge")
lodge_add_test(lookup_gpu GPU PORTABLE SOURCES gpu.cu USES lodge::lookup)
target_compile_options(test_lookup PRIVATE -Wno-overlength-strings) # Criterion quotes expanded macros
