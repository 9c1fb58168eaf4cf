lodge_add_program(gpu_mistakes SOURCES mistakes.cu)
if(TARGET gpu_mistakes)
  target_include_directories(gpu_mistakes PRIVATE ..)
endif()
lodge_add_example_test(freeing_after_cuda_has_shut_down_is_silent "^read 32\nno error\n$"
                       GPU gpu_mistakes none)

if(NOT LODGE_CHECKED)
  return()
endif()

lodge_add_example_test(a_bad_index_stops_a_kernel
  "mistakes.cu:[0-9]+: lodge: reals: index 6 is out of bounds .size 6. in block .0,0,0., thread .3,0,0."
  GPU gpu_mistakes index)
lodge_add_example_test(a_freed_mirror_stops_a_kernel "reals: view used after its owner was freed"
                       GPU gpu_mistakes freed)
