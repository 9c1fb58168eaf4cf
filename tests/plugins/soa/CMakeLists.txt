lodge_add_test(soa SOURCES soa.c owners.c DEFINES LODGE_SIMULATE_DEVICE=1 USES lodge::soa)
lodge_add_test(soa_cpp SOURCES soa.cpp DEFINES LODGE_SIMULATE_DEVICE=1 USES lodge::soa)
lodge_add_test(soa_gpu GPU PORTABLE SOURCES gpu.cu USES lodge::soa)
