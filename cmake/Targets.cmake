# The library's target, and the functions that every folder uses to add to it.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(LODGE_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${LODGE_INCLUDE_DIR}/lodge)

# Warnings and sanitizers for one of Lodge's own targets. None of it reaches a user's.
function(lodge_configure_target target)
  set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
  set(cuda_warnings -Xcompiler=-Wall,-Wextra)
  if(LODGE_WARNINGS_AS_ERRORS)
    list(APPEND warnings -Werror)
    list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings}>")
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
  if(LODGE_SANITIZE)
    set(sanitize -fsanitize=${LODGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${sanitize}>")
    target_link_options(${target} PRIVATE ${sanitize})
  endif()
endfunction()

# Makes this folder's headers <lodge/NAME/...>, in the build tree by a link and in an install.
function(lodge_publish_headers name)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${LODGE_INCLUDE_DIR}/lodge/${name} SYMBOLIC)
  file(GLOB headers CONFIGURE_DEPENDS *.h *.hpp *.cuh)
  install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lodge/${name})
  file(GLOB details CONFIGURE_DEPENDS detail/*)
  if(details)
    install(FILES ${details} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lodge/${name}/detail)
  endif()
endfunction()

# The same for headers that are <lodge/FILE>.
function(lodge_publish_files)
  foreach(file ${ARGN})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${LODGE_INCLUDE_DIR}/lodge/${file} SYMBOLIC)
  endforeach()
  install(FILES ${ARGN} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lodge)
endfunction()

# Adds <target>, which users link as lodge::<name>: SHARED, or else headers only.
function(lodge_add_library target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SHARED" "" "")
  if(arg_SHARED)
    add_library(${target} SHARED)
    lodge_configure_target(${target})
    set_target_properties(${target} PROPERTIES
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
      C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib INSTALL_RPATH "$ORIGIN")
    # Each library has its own CUDA runtime, which must not be confused with the program's.
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  else()
    add_library(${target} INTERFACE)
  endif()
  add_library(lodge::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT lodge)
endfunction()

# Adds the plugin in this folder as lodge::<name>, with its headers as <lodge/NAME/...>.
#   lodge_add_plugin(<name> [SOURCES <file>...] [USES <plugin>...])
function(lodge_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  list(TRANSFORM arg_USES PREPEND lodge::)
  if(arg_SOURCES)
    lodge_add_library(lodge_${name} ${name} SHARED)
    target_sources(lodge_${name} PRIVATE ${arg_SOURCES})
    target_link_libraries(lodge_${name} PUBLIC lodge::lodge ${arg_USES})
  else()
    lodge_add_library(lodge_${name} ${name})
    target_link_libraries(lodge_${name} INTERFACE lodge::lodge ${arg_USES})
  endif()
  lodge_publish_headers(${name})
endfunction()

# Adds every folder here that has a CMakeLists.txt.
function(lodge_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Always shared: jemalloc then stays behind the program's libc in the search for `malloc`.
lodge_add_library(lodge lodge SHARED)
target_link_libraries(lodge PUBLIC lodge::ldg PRIVATE Threads::Threads)
target_compile_definitions(lodge PRIVATE LODGE_WITH_JEMALLOC=$<BOOL:${LODGE_WITH_JEMALLOC}>)
if(LODGE_WITH_JEMALLOC)
  target_include_directories(lodge SYSTEM PRIVATE ${JEMALLOC_INCLUDE_DIR})
  target_link_libraries(lodge PRIVATE ${JEMALLOC_LIBRARY})
endif()
