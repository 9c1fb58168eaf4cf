lodge_add_test(stack SOURCES stack.c DEFINES LODGE_SIMULATE_DEVICE=1 USES lodge::stack lodge::soa)
lodge_add_test(stack_gpu GPU PORTABLE SOURCES gpu.cu USES lodge::stack)

# A plain program, because Criterion aborts under ThreadSanitizer.
lodge_add_program(test_stack_threads SOURCES threads.c USES lodge::stack)
add_test(NAME stack_threads COMMAND test_stack_threads)
set_tests_properties(stack_threads PROPERTIES LABELS threads)
