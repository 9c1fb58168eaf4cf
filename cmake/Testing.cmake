# How tests, examples and benchmarks are added.

if(LODGE_BUILD_TESTS)
  find_path(CRITERION_INCLUDE_DIR criterion/criterion.h)
  find_library(CRITERION_LIBRARY criterion)
  if(NOT CRITERION_INCLUDE_DIR OR NOT CRITERION_LIBRARY)
    message(FATAL_ERROR "The tests need Criterion (Debian: libcriterion-dev). "
                        "To build without them, pass -DLODGE_BUILD_TESTS=OFF.")
  endif()
  find_package(Python3 3.10 COMPONENTS Interpreter)
endif()

# The libraries are configured by now, and keep their kernels.
if(NOT LODGE_BUILD_CUDA_PROGRAMS)
  set(LODGE_WITH_CUDA OFF)
  set(LODGE_WITH_GPU OFF)
endif()

# For tests that compile the core themselves, to instrument it. They open no GPU.
file(GLOB_RECURSE LODGE_SOURCES_WITHOUT_GPU CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/arena/src/*.c
     ${PROJECT_SOURCE_DIR}/collection/src/*.c)
list(FILTER LODGE_SOURCES_WITHOUT_GPU EXCLUDE REGEX "/arena/src/(cuda|backends/gpu)/")

# Goes before a test's program, so that .ci/sanitize-gpu can put compute-sanitizer there.
set(LODGE_GPU_LAUNCHER bash ${PROJECT_SOURCE_DIR}/tests/support/launch.sh)

# A program of Lodge's own, in bin/. Without CUDA its .cu sources are left out, and if it has no
# others, so is the program. LODGE_HAS_CUDA tells the sources which it is. PORTABLE says that they
# compile as HIP too: see hip/amd.h.
#   lodge_add_program(<name> [PORTABLE] SOURCES <file>... [USES <library>...]
#                     [DEFINES <definition>...])
function(lodge_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PORTABLE" "" "SOURCES;USES;DEFINES")
  set(kernels "")
  if(LODGE_WITH_CUDA OR (LODGE_WITH_GPU AND arg_PORTABLE))
    set(kernels ${arg_SOURCES})
    list(FILTER kernels INCLUDE REGEX "\\.(cu|hip)$")
  endif()
  list(FILTER arg_SOURCES EXCLUDE REGEX "\\.(cu|hip)$")
  if(NOT arg_SOURCES AND NOT kernels)
    return()
  endif()
  add_executable(${name} ${arg_SOURCES})
  if(kernels)
    lodge_add_kernels(${name} ${kernels})
  endif()
  lodge_configure_target(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_compile_definitions(${name} PRIVATE LODGE_HAS_CUDA=$<BOOL:${LODGE_WITH_CUDA}> ${arg_DEFINES})
  target_link_libraries(${name} PRIVATE lodge::lodge ${arg_USES} Threads::Threads m)
endfunction()

# A Criterion program, test_<name>, with tests/support/ at hand. GPU gives it the label `gpu`, and
# runs its tests one at a time, since each starts a CUDA context of its own.
#   lodge_add_test(<name> [GPU] <the arguments of lodge_add_program>...)
function(lodge_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU" "" "")
  lodge_add_program(test_${name} ${arg_UNPARSED_ARGUMENTS})
  if(NOT TARGET test_${name})
    return()
  endif()
  target_link_libraries(test_${name} PRIVATE lodge_test_support)
  if(arg_GPU)
    add_test(NAME ${name} COMMAND ${LODGE_GPU_LAUNCHER} $<TARGET_FILE:test_${name}> --jobs 1)
    set_tests_properties(${name} PROPERTIES LABELS gpu)
  else()
    add_test(NAME ${name} COMMAND test_${name})
  endif()
  # tests/support/main.c exits with 77 if every test skipped.
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  # Criterion ignores what happens to a test's process after its body, where leaks are reported.
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION
                       "SUMMARY: [A-Za-z]+Sanitizer;: runtime error: ;during its setup or teardown")
endfunction()

# What tests/support/toolchain.py needs to know of this build.
function(lodge_write_script_settings)
  set(nvcc "")
  if(LODGE_WITH_CUDA)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  endif()
  get_target_property(exported_options lodge_ldg INTERFACE_COMPILE_OPTIONS)
  string(REGEX MATCHALL "-[^>]+" exported_cuda_flags "${exported_options}")
  file(GLOB folders RELATIVE ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/plugins/*)
  foreach(name lodge ${folders})
    if(TARGET lodge::${name})
      list(APPEND targets ${name})
      list(APPEND include_dirs "$<TARGET_PROPERTY:lodge::${name},INTERFACE_INCLUDE_DIRECTORIES>")
      list(APPEND definitions "$<TARGET_PROPERTY:lodge::${name},INTERFACE_COMPILE_DEFINITIONS>")
    endif()
  endforeach()
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/settings.json CONTENT "{
    \"cmake\": \"${CMAKE_COMMAND}\", \"cpack\": \"${CMAKE_CPACK_COMMAND}\", \"nvcc\": \"${nvcc}\",
    \"exported_cuda_flags\": \"${exported_cuda_flags}\", \"sanitize\": \"${LODGE_SANITIZE}\",
    \"jemalloc_archive\": \"$<$<TARGET_EXISTS:lodge_jemalloc>:${JEMALLOC_ARCHIVE}>\",
    \"targets\": \"${targets}\", \"include_dirs\": \"${include_dirs}\",
    \"definitions\": \"${definitions}\"}\n")
endfunction()
lodge_write_script_settings()

# A unittest script that drives compilers or reads the source tree: see tests/support/toolchain.py.
# It has the label `toolchain`, since one configuration's run speaks for all.
function(lodge_add_script_test name script)
  if(Python3_Interpreter_FOUND)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  else()
    add_test(NAME ${name} COMMAND sh -c "echo needs Python 3.10; exit 77")
  endif()
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support LODGE_BUILD=${PROJECT_BINARY_DIR})
  # The cost makes these, the longest, start first.
  set_tests_properties(${name} PROPERTIES LABELS toolchain SKIP_RETURN_CODE 77 TIMEOUT 900 COST 100
                                          ENVIRONMENT "${environment}")
endfunction()

# Runs a program, which must exit with 0 and print something that matches <pattern>. With GPU it is
# skipped where it says that there is no usable GPU, unless LODGE_REQUIRE_GPU=1.
#   lodge_add_example_test(<name> <pattern> [GPU] <program> [<argument>...])
function(lodge_add_example_test name pattern)
  cmake_parse_arguments(PARSE_ARGV 2 arg "GPU" "" "")
  list(POP_FRONT arg_UNPARSED_ARGUMENTS program)
  if(NOT TARGET ${program})
    return()
  endif()
  add_test(NAME ${name} COMMAND bash ${PROJECT_SOURCE_DIR}/tests/support/expect.sh "${pattern}"
                                ${LODGE_GPU_LAUNCHER} $<TARGET_FILE:${program}>
                                ${arg_UNPARSED_ARGUMENTS})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  if(arg_GPU)
    set_tests_properties(${name} PROPERTIES LABELS gpu)
  endif()
endfunction()
