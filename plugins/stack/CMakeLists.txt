lodge_add_plugin(stack SOURCES src/stack.c USES fill)
