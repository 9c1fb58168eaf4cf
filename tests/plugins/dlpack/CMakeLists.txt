lodge_add_test(dlpack SOURCES export.c USES lodge::dlpack lodge::soa)
lodge_add_test(dlpack_gpu GPU SOURCES gpu.c USES lodge::dlpack)
