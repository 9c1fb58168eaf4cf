lodge_add_test(mirror SOURCES mirror.c DEFINES LODGE_SIMULATE_DEVICE=1)
lodge_add_test(collection_gpu GPU SOURCES gpu.cu)
lodge_add_test(streams_gpu GPU SOURCES streams_gpu.cu)
