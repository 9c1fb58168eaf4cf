lodge_add_test(single SOURCES single.c DEFINES LODGE_SIMULATE_DEVICE=1)
lodge_add_test(single_gpu GPU SOURCES gpu.cu)
