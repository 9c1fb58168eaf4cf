lodge_add_test(fill SOURCES fill.c USES lodge::fill lodge::soa)
lodge_add_test(fill_gpu GPU PORTABLE SOURCES gpu.cu USES lodge::fill lodge::soa)
