lodge_add_test(ldg SOURCES in_c.c in_cpp.cpp warps.cpp wide.cpp)
lodge_add_test(ldg_checked SOURCES checked.cpp)
lodge_add_test(ldg_gpu GPU SOURCES gpu.cu against_cub.cu)

# Linked to no library, which shows that ldg/ needs none.
add_executable(ldg_alone alone.c)
lodge_configure_target(ldg_alone)
target_link_libraries(ldg_alone PRIVATE lodge::ldg)
add_test(NAME ldg_alone COMMAND ldg_alone)
