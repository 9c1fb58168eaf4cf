lodge_add_program(hello_simulated SOURCES hello.c)
lodge_add_program(hello SOURCES hello.cu)
lodge_add_example_test(hello_simulated "^6 g/cm3\n2 g/cm3\n$" hello_simulated)
lodge_add_example_test(hello "^6 g/cm3\n2 g/cm3\n$" GPU hello)
