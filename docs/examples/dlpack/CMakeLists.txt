lodge_add_program(example_dlpack SOURCES lend.c USES lodge::dlpack)
add_test(NAME example_dlpack COMMAND example_dlpack)
