lodge_add_test(cpp_gpu GPU SOURCES gpu.cu)
