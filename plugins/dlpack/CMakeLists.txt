lodge_add_plugin(dlpack SOURCES src/export.c)
