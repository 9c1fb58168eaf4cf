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
  set(clang_warnings -Wall -Wextra -Wno-unknown-cuda-version)
  if(LODGE_WARNINGS_AS_ERRORS)
    list(APPEND clang_warnings -Werror)
    list(APPEND warnings -Werror)
    list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
                                           "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${cuda_warnings}>"
                                           "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:${clang_warnings}>")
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

# What all of Lodge's shared libraries have in common.
function(lodge_configure_shared_library target)
  lodge_configure_target(${target})
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
    CUDA_ARCHITECTURES "${LODGE_LIBRARY_CUDA_ARCHITECTURES}"
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib INSTALL_RPATH "$ORIGIN")
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  # A module that uses Lodge may be unloaded while Lodge's threads, or memory that it lent, live on.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  # Names are bound at load time. One by one, they would cost a first mirror tens of microseconds.
  target_link_options(${target} PRIVATE LINKER:-z,now)
  # A library calls its own functions directly, and others with no stub, which is less cold code.
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  target_compile_options(${target} PRIVATE
                         "$<$<COMPILE_LANGUAGE:C>:-fno-plt;-fno-semantic-interposition>")
  # No library needs libstdc++, which could come before the one that has the program's `operator
  # new`. Only the launch stubs that nvcc writes would use it, to guard a handle that never changes.
  set(nvcc_flags -Xcompiler=-fno-exceptions,-fno-threadsafe-statics -Wno-deprecated-gpu-targets)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${nvcc_flags}>")
  target_link_options(${target} PRIVATE LINKER:--as-needed)
endfunction()

# Adds <target>, which users link as lodge::<name>: SHARED, or else headers only.
function(lodge_add_library target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SHARED" "" "")
  if(arg_SHARED)
    add_library(${target} SHARED)
    lodge_configure_shared_library(${target})
  else()
    add_library(${target} INTERFACE)
  endif()
  add_library(lodge::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT lodge)
endfunction()

# Installs lodge-<name>.pc, from the arguments that lodge_add_plugin has parsed.
function(lodge_install_plugin_pkg_config name)
  list(TRANSFORM arg_USES PREPEND lodge- OUTPUT_VARIABLE requires)
  list(APPEND requires lodge)
  list(TRANSFORM requires APPEND " = ${PROJECT_VERSION}")
  list(JOIN requires ", " requires)
  list(JOIN arg_PKG_CONFIG_CFLAGS " " cflags)
  if(arg_SOURCES)
    list(PREPEND arg_PKG_CONFIG_LIBS "-L\${libdir}" -llodge_${name})
  endif()
  list(JOIN arg_PKG_CONFIG_LIBS " " libs)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/plugin.pc.in lodge-${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lodge-${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Adds the plugin in this folder as lodge::<name>, with its headers as <lodge/NAME/...>. The flags
# are those of another package that its headers need.
#   lodge_add_plugin(<name> [SOURCES <file>...] [USES <plugin>...]
#                    [PKG_CONFIG_CFLAGS <flag>...] [PKG_CONFIG_LIBS <flag>...])
function(lodge_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PKG_CONFIG_CFLAGS;PKG_CONFIG_LIBS")
  lodge_install_plugin_pkg_config(${name})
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

# Always shared, so that a process has one Lodge however many of its libraries use it.
lodge_add_library(lodge lodge SHARED)
target_link_libraries(lodge PUBLIC lodge::ldg PRIVATE Threads::Threads)
