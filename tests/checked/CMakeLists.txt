lodge_add_program(gpu_mistakes SOURCES mistakes.cu)
if(TARGET gpu_mistakes)
  target_include_directories(gpu_mistakes PRIVATE ..)
endif()
lodge_add_example_test(freeing_after_cuda_has_shut_down_is_silent "^read 32\nno error\n$"
                       GPU gpu_mistakes none)

# Not a test: .ci/sanitize-gpu runs it, and requires each tool to object.
lodge_add_program(planted_gpu_faults SOURCES planted.cu USES lodge_test_support)

if(NOT LODGE_CHECKED)
  return()
endif()

lodge_add_example_test(a_bad_index_stops_a_kernel
  "mistakes.cu:[0-9]+: lodge: reals: index 6 is out of bounds .size 6. in block .0,0,0., thread .3,0,0."
  GPU gpu_mistakes index)
lodge_add_example_test(a_freed_mirror_stops_a_kernel "reals: view used after its owner was freed"
                       GPU gpu_mistakes freed)

lodge_add_test(stops SOURCES stops.c DEFINES LODGE_SIMULATE_DEVICE=1)

lodge_add_program(overruns SOURCES overruns.c)
target_include_directories(overruns PRIVATE ..)
set(watch bash ${CMAKE_CURRENT_SOURCE_DIR}/watch.sh)
set(mistakes "arena block mirror scratch rewound reused")
find_program(VALGRIND valgrind)
find_program(COMPUTE_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR})

if(LODGE_SANITIZE MATCHES address)
  add_test(NAME asan_sees_overruns
           COMMAND ${watch} use-after-poison "${mistakes}" $<TARGET_FILE:overruns>)
elseif(VALGRIND AND NOT LODGE_SANITIZE)
  add_test(NAME valgrind_sees_overruns COMMAND ${watch} "Invalid read of size 8" "${mistakes}"
                                               ${VALGRIND} --error-exitcode=1 $<TARGET_FILE:overruns>)
endif()

if(COMPUTE_SANITIZER AND TARGET gpu_mistakes)
  add_test(NAME compute_sanitizer_sees_overruns
           COMMAND ${watch} "Invalid __global__ read of size 8"
                   "overrun large-overrun freed-pointer arena-overrun arena-rewound"
                   ${COMPUTE_SANITIZER} --error-exitcode=1 $<TARGET_FILE:gpu_mistakes>)
  set_tests_properties(compute_sanitizer_sees_overruns PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
endif()
