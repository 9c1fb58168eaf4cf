lodge_add_program(example_wrapper SOURCES wrapper.cpp)
lodge_add_example_test(example_wrapper "radius 2.5. daughters.1.: id 7" example_wrapper)
