if(NOT TARGET lodge::image)
  add_test(NAME image COMMAND sh -c "echo needs xxhash.h; exit 77")
  set_tests_properties(image PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()
set(version_1_image ${CMAKE_CURRENT_SOURCE_DIR}/version-1.lodge)
set(version_2_image ${CMAKE_CURRENT_SOURCE_DIR}/version-2.lodge)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIR})

lodge_add_test(image SOURCES from_cxx.cpp matching.c round_trip.c untrusted.c
                     USES lodge::image lodge::soa DEFINES VERSION_1_IMAGE="${version_1_image}")
lodge_add_test(image_types SOURCES access.c converting.c in_cxx.cpp types.c
                           USES lodge::image lodge::soa DEFINES VERSION_2_IMAGE="${version_2_image}")
lodge_add_test(image_durability SOURCES durability.c USES lodge::image)
lodge_add_test(image_gpu GPU SOURCES gpu.cu USES lodge::image)
lodge_add_program(test_image_two_processes SOURCES two_processes.cu USES lodge::image)
lodge_add_example_test(image_two_processes "^importer: passed\nexporter: passed\n$"
                       GPU test_image_two_processes)

lodge_add_program(test_image_threads SOURCES threads.c USES lodge::image)
add_test(NAME image_threads COMMAND test_image_threads)
set_tests_properties(image_threads PROPERTIES LABELS threads)

foreach(name command diff header)
  lodge_add_script_test(image_${name} ${name}.py)
  set_property(TEST image_${name} APPEND PROPERTY ENVIRONMENT
               LODGE_COMMAND=$<TARGET_FILE:lodge_command>)
endforeach()
# These drive no compiler, so they run in every configuration.
set_tests_properties(image_command image_diff PROPERTIES LABELS "")

# The fuzzer needs its own build of the reader, and of the core behind it, to see their branches.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND LODGE_SANITIZE MATCHES address)
  file(GLOB reader ${PROJECT_SOURCE_DIR}/plugins/image/src/*.c)
  list(APPEND reader ${LODGE_SOURCES_WITHOUT_GPU})
  # The shared library is loaded too, and ASan would find the global in status.c twice.
  list(FILTER reader EXCLUDE REGEX "vector_checksum|/base/status\\.c$")
  lodge_add_program(fuzz_image SOURCES fuzz.c ${reader} USES lodge::soa
                    DEFINES LODGE_WITH_JEMALLOC=0)
  target_compile_options(fuzz_image PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_image PRIVATE -fsanitize=fuzzer)
  add_test(NAME image_fuzz COMMAND fuzz_image -seed=1 -runs=4000 -timeout=10 -verbosity=0
                                   -seed_inputs=${version_1_image},${version_2_image})
  set_tests_properties(image_fuzz PROPERTIES LABELS fuzz TIMEOUT 300)
endif()
