lodge_add_test(collection SOURCES adopt.c build.c describe.c growth.c model.c pages.c peak.c
                                  resets.c schema.c seal.c)
lodge_add_test(modules SOURCES modules.c)
lodge_add_test(modules_cpp SOURCES modules.cpp)
if(TARGET lodge::image)
  lodge_add_test(modules_image SOURCES modules_image.c USES lodge::image)
endif()
lodge_add_test(device SOURCES edit.c lifetimes.c mirror.c state.c DEFINES LODGE_SIMULATE_DEVICE=1)
lodge_add_test(collection_gpu GPU PORTABLE SOURCES gpu.cu)
if(NOT LODGE_HIP_PLATFORM STREQUAL "amd") # it calls more of CUDA than cmake/hip/amd.h names
  lodge_add_test(streams_gpu GPU PORTABLE SOURCES streams_gpu.cu)
endif()
lodge_add_test(modules_gpu GPU SOURCES modules_gpu.cu)

# Criterion aborts under ThreadSanitizer, so these are plain programs.
foreach(name threads processes)
  lodge_add_program(test_${name} SOURCES ${name}.c)
  target_include_directories(test_${name} PRIVATE ..)
  add_test(NAME ${name} COMMAND test_${name})
endforeach()
set_tests_properties(threads PROPERTIES LABELS threads)
