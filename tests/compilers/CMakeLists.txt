# The one suite, as a program for each way to run it. .ci/compilers sets LODGE_OPENMP_FLAGS, builds
# it with Clang too, and runs check.py.
set(uses lodge::lookup lodge::soa $<TARGET_NAME_IF_EXISTS:lodge::image>)
set(common USES ${uses} DEFINES HAS_IMAGES=$<TARGET_EXISTS:lodge::image>)

lodge_add_program(suite_simulated SOURCES main.c on_simulated.c ${common})
lodge_add_example_test(suite_simulated " 0 failed" suite_simulated)

if(LODGE_WITH_GPU)
  lodge_add_program(suite_gpu PORTABLE SOURCES main.c on_gpu.cu ${common})
  lodge_add_example_test(suite_gpu " 0 failed, 0 skipped" GPU suite_gpu)
endif()

if(LODGE_OPENMP_FLAGS)
  lodge_add_program(suite_openmp SOURCES main.c on_openmp.c ${common})
  target_compile_options(suite_openmp PRIVATE ${LODGE_OPENMP_FLAGS})
  target_link_options(suite_openmp PRIVATE ${LODGE_OPENMP_FLAGS})
  lodge_add_example_test(suite_openmp " 0 failed" suite_openmp)
endif()

foreach(program suite_simulated suite_openmp)
  if(LODGE_CHECKED AND TARGET ${program})
    # The shell turns the abort into an exit code, which CTest ignores beside a pattern.
    add_test(NAME ${program}_stops COMMAND sh -c "\"$0\" overrun; exit" $<TARGET_FILE:${program}>)
    set_tests_properties(${program}_stops PROPERTIES PASS_REGULAR_EXPRESSION
                         "runner.h:[0-9]+: lodge: [a-zA-Z.]*outcomes: index [0-9]+ is out of bounds")
  endif()
endforeach()
