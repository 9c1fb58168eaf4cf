lodge_add_program(tutorial SOURCES tutorial.cu)
# By Beer and Lambert's law, the exponents are 0.17069, 1.7069 and 2.9006.
set(expected "^1 cm: 0.843 get through\n10 cm: 0.181 get through\n1 cm: 0.055 get through\n$")
lodge_add_example_test(tutorial "${expected}" GPU tutorial)
