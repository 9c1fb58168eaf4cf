lodge_add_program(example_view_plugin SOURCES calibrate.cu)
if(NOT TARGET example_view_plugin)
  return()
endif()
# The even numbers below 256 add up to 127 * 128, and the odd ones to 128 * 128.
lodge_add_example_test(example_view_plugin "total energy: 81664" GPU example_view_plugin)

# The hits are streamed and the gains are not. This needs no GPU.
add_test(NAME example_view_plugin_ptx
         COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 -ptx -I${LODGE_INCLUDE_DIR} -o /dev/stdout
                 ${CMAKE_CURRENT_SOURCE_DIR}/calibrate.cu)
set_tests_properties(example_view_plugin_ptx PROPERTIES LABELS toolchain
                     PASS_REGULAR_EXPRESSION "ld\\.global\\.cs\\.v2\\.[ub]64.*ld\\.global\\.nc\\.[fb]32"
                     FAIL_REGULAR_EXPRESSION "ld\\.global\\.nc\\.v[24]")
