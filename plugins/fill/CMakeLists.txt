lodge_add_plugin(fill SOURCES src/fill.c)
target_link_libraries(lodge_fill PRIVATE m)
lodge_add_kernels(lodge_fill src/kernels.cu)
