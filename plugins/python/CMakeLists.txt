# Only `pip install` builds this, through scikit-build-core: see pyproject.toml.
if(NOT SKBUILD)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
if(NOT TARGET lodge_image)
  message(FATAL_ERROR "The Python package needs xxHash 0.8 or later (Debian: libxxhash-dev).")
endif()

nanobind_add_module(lodge_python NB_SUPPRESS_WARNINGS src/module.cpp)
lodge_configure_target(lodge_python)
target_link_libraries(lodge_python PRIVATE lodge::dlpack lodge::image)
set_target_properties(lodge_python PROPERTIES OUTPUT_NAME _core INSTALL_RPATH "$ORIGIN")

nanobind_add_module(lodge_python_lookup NB_SUPPRESS_WARNINGS src/lookup.cpp)
lodge_configure_target(lodge_python_lookup)
target_link_libraries(lodge_python_lookup PRIVATE lodge::image lodge::lookup)
set_target_properties(lodge_python_lookup PROPERTIES OUTPUT_NAME _lookup INSTALL_RPATH "$ORIGIN")
add_dependencies(lodge_python lodge_python_lookup)

# A wheel holds no links, so the libraries have no versions. Their own names keep an installed
# Lodge, which may be of another release, from being loaded in their place.
set(libraries lodge lodge_dlpack lodge_image lodge_lookup)
foreach(library ${libraries})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ${library}_for_python)
  set_property(TARGET ${library} PROPERTY VERSION)
  set_property(TARGET ${library} PROPERTY SOVERSION)
endforeach()
install(TARGETS lodge_python lodge_python_lookup ${libraries}
        LIBRARY DESTINATION lodge COMPONENT python)

# The command, which `python -m lodge` runs.
set_target_properties(lodge_command PROPERTIES INSTALL_RPATH "$ORIGIN/..")
add_dependencies(lodge_python lodge_command)
install(TARGETS lodge_command RUNTIME DESTINATION lodge/bin COMPONENT python)

# The headers, for kernels that are compiled at run time.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/arena ${PROJECT_SOURCE_DIR}/collection
                  ${PROJECT_SOURCE_DIR}/ldg ${PROJECT_SOURCE_DIR}/plugins/
        DESTINATION lodge/include/lodge COMPONENT python
        FILES_MATCHING REGEX "\\.(h|hpp|cuh)$" PATTERN src EXCLUDE PATTERN python EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/lodge.h DESTINATION lodge/include/lodge COMPONENT python)
