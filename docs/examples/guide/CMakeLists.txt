lodge_add_program(guide SOURCES main.c on_simulated.c on_gpu.cu)
# Each step adds (10 + 100) times the density, which is 3 and then 6, 2, and 1.
lodge_add_example_test(guide "^doses 990 440 220\n$" guide)
set_tests_properties(guide PROPERTIES LABELS gpu)

lodge_add_program(guide_memory SOURCES memory.cu)
lodge_add_example_test(guide_memory "^3\n$" GPU guide_memory)
