find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  message(WARNING "Lodge: no xxhash.h (Debian: libxxhash-dev), so no images and no `lodge` command")
  return()
endif()

# XXH3 was frozen in 0.8. With an older one, no other build could open this build's files.
file(STRINGS ${XXHASH_INCLUDE_DIR}/xxhash.h defines REGEX "define +XXH_VERSION_(MAJOR|MINOR) ")
string(REGEX MATCHALL "[0-9]+" xxhash_version "${defines}")
list(JOIN xxhash_version . xxhash_version)
if("${xxhash_version}" VERSION_LESS 0.8)
  message(WARNING "Lodge: ${XXHASH_INCLUDE_DIR} has xxHash ${xxhash_version}, whose checksums differ "
                  "from those of 0.8 and later, so no images and no `lodge` command")
  unset(XXHASH_INCLUDE_DIR CACHE) # the next run looks again
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "vector_checksum")
lodge_add_plugin(image SOURCES ${sources})
target_include_directories(lodge_image SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(lodge_image PRIVATE HAS_VECTOR_CHECKSUMS=1)
  foreach(vectors avx2 avx512f)
    add_library(lodge_image_${vectors} OBJECT src/vector_checksum.c)
    lodge_configure_target(lodge_image_${vectors})
    set_target_properties(lodge_image_${vectors} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_compile_options(lodge_image_${vectors} PRIVATE -m${vectors})
    target_compile_definitions(lodge_image_${vectors} PRIVATE VECTOR_CHECKSUM=checksum_${vectors})
    target_include_directories(lodge_image_${vectors} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
    target_sources(lodge_image PRIVATE $<TARGET_OBJECTS:lodge_image_${vectors}>)
  endforeach()
endif()

file(GLOB command_sources CONFIGURE_DEPENDS command/*.c)
add_executable(lodge_command ${command_sources})
add_executable(lodge::command ALIAS lodge_command)
lodge_configure_target(lodge_command)
target_link_libraries(lodge_command PRIVATE lodge::image m)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(lodge_command PROPERTIES
  OUTPUT_NAME lodge EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH "$ORIGIN/${to_libraries}")
install(TARGETS lodge_command EXPORT lodge)
