lodge_add_test(declare SOURCES keys.cpp narrow.c order.c order.cpp plugin.c USES lodge::soa)
if(TARGET lodge::image)
  lodge_add_test(declare_files SOURCES files.cpp USES lodge::image)
endif()
lodge_add_test(declare_gpu GPU SOURCES members.cu)

# Two builds of one module, which the loader is likely to put at one address in turn.
foreach(element int double)
  add_library(declare_module_${element} MODULE module.c)
  lodge_configure_target(declare_module_${element})
  target_compile_definitions(declare_module_${element} PRIVATE ELEMENT=${element})
  target_link_libraries(declare_module_${element} PRIVATE lodge::lodge)
endforeach()

# Criterion aborts under ThreadSanitizer, so this is a plain program.
lodge_add_program(test_kept_schemas SOURCES kept_schemas.c USES ${CMAKE_DL_LIBS})
target_include_directories(test_kept_schemas PRIVATE ..)
add_dependencies(test_kept_schemas declare_module_int declare_module_double)
add_test(NAME kept_schemas COMMAND test_kept_schemas $<TARGET_FILE:declare_module_int>
                                   $<TARGET_FILE:declare_module_double>)
set_tests_properties(kept_schemas PROPERTIES LABELS threads)
