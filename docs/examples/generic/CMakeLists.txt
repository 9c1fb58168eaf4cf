lodge_add_program(example_generic SOURCES generic.cpp)
lodge_add_example_test(example_generic "float 12.5, double 12.5" example_generic)
