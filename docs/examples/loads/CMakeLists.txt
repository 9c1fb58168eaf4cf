lodge_add_program(example_spans SOURCES spans.c)
lodge_add_example_test(example_spans "total 3, width 21, density 5" example_spans)
lodge_add_program(example_wide_loads SOURCES wide.cu)
lodge_add_example_test(example_wide_loads "100 100 100 found" GPU example_wide_loads)
