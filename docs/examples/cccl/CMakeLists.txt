lodge_add_program(example_cccl SOURCES doses.cu USES lodge::cccl)
lodge_add_example_test(example_cccl "4.0 Gy in all, 2 cells spared" GPU example_cccl)
