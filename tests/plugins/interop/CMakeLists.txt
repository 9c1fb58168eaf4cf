if(NOT TARGET lodge::interop)
  return()
endif()

lodge_add_test(interop SOURCES interop.c USES lodge::interop lodge::soa)
lodge_add_test(interop_gpu GPU SOURCES gpu.cu USES lodge::interop)
