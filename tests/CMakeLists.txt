add_library(lodge_test_support STATIC support/main.c)
lodge_configure_target(lodge_test_support)
target_include_directories(lodge_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(lodge_test_support SYSTEM PUBLIC ${CRITERION_INCLUDE_DIR})
target_link_libraries(lodge_test_support PUBLIC lodge::lodge ${CRITERION_LIBRARY})

lodge_add_subdirectories()
