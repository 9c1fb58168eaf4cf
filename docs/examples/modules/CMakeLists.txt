lodge_add_program(modules SOURCES modules.c)
lodge_add_example_test(modules "^loss: energies.2.: not ascending\ncell 0 is 3 wide\n$" modules)
