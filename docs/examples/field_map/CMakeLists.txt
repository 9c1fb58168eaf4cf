lodge_add_program(field_map SOURCES main.c USES lodge::lookup)
# The field is (2 y, 2 x, 0).
lodge_add_example_test(field_map "^-1.5 0.5 0 T\n$" field_map)
