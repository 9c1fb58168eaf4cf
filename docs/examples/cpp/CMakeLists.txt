lodge_add_program(example_cpp SOURCES masses.cu)
lodge_add_example_test(example_cpp "48 g. 10 g. done" GPU example_cpp)
lodge_add_program(example_wrapper SOURCES wrapper.cpp)
lodge_add_example_test(example_wrapper "radius 2.5. daughters.1.: id 7" example_wrapper)
