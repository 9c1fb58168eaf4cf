# Finds HIP, for AMD's cards or, with HIP_PLATFORM=nvidia, for NVIDIA's. Sets LODGE_WITH_HIP and
# LODGE_HIP_PLATFORM, and makes the target lodge_hip_runtime for sources that call HIP.
#
# CMake's own HIP language is not used. It cannot find Debian 12's HIP, and it serves NVIDIA's cards
# only from CMake 3.28. Its variables are followed all the same.

if(CMAKE_HIP_PLATFORM)
  set(LODGE_HIP_PLATFORM ${CMAKE_HIP_PLATFORM})
elseif(NOT "$ENV{HIP_PLATFORM}" STREQUAL "")
  set(LODGE_HIP_PLATFORM $ENV{HIP_PLATFORM})
else()
  set(LODGE_HIP_PLATFORM amd)
endif()
if(NOT LODGE_HIP_PLATFORM MATCHES "^(amd|nvidia)$")
  message(WARNING "Lodge: no HIP. Its platform must be amd or nvidia, not ${LODGE_HIP_PLATFORM}")
  lodge_resolve_option(LODGE_WITH_HIP LODGE_HIP OFF)
  return()
endif()

# Sets <result> to the cards to compile for: those chosen, or the data-centre cards that the
# compiler <command>... knows.
function(lodge_amd_architectures result)
  set(cards ${CMAKE_HIP_ARCHITECTURES})
  if(NOT cards)
    #            MI100  MI200  MI300  MI350
    foreach(card gfx908 gfx90a gfx942 gfx950)
      execute_process(COMMAND ${ARGN} --offload-arch=${card} "-###" -c -x hip /dev/null
                      RESULT_VARIABLE code OUTPUT_QUIET ERROR_VARIABLE errors)
      if(code EQUAL 0 AND NOT errors MATCHES "error: ")
        list(APPEND cards ${card})
      endif()
    endforeach()
  endif()
  set(${result} "${cards}" PARENT_SCOPE)
endfunction()

# Sets LODGE_HIP_COMMAND to the compiler with its flags and cards, or warns and leaves it unset.
function(lodge_try_amd_compiler compiler)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_HIP_FLAGS}")
  set(command ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${compiler} ${flags})
  lodge_amd_architectures(cards ${command})
  list(TRANSFORM cards PREPEND --offload-arch=)
  list(APPEND command ${cards} -std=c++17)
  if(NOT "${command}" STREQUAL "${LODGE_WORKING_HIP_COMMAND}")
    set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/lodge_hip_trial)
    file(WRITE ${trial}.hip "#include <hip/hip_runtime.h>\n__global__ void kernel() {}\n"
               "static_assert(HIP_VERSION >= 50200000, \"Lodge needs HIP 5.2 or later\");\n")
    execute_process(COMMAND ${command} -c -x hip ${trial}.hip -o ${trial}.o
                    RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT code EQUAL 0)
      message(WARNING "Lodge: no HIP. It found ${compiler}, but it cannot build an empty kernel "
                      "(${code})\n${output}")
      return()
    endif()
    set(LODGE_WORKING_HIP_COMMAND "${command}" CACHE INTERNAL "Spares later runs the trial")
  endif()
  set(LODGE_HIP_COMMAND "${command}" PARENT_SCOPE)
endfunction()

set(rocm_folders $ENV{HIP_PATH} $ENV{ROCM_PATH})
find_program(LODGE_HIPCC hipcc HINTS ${rocm_folders} PATHS /opt/rocm PATH_SUFFIXES bin)
if(LODGE_HIPCC)
  file(REAL_PATH ${LODGE_HIPCC} hipcc)
  cmake_path(GET hipcc PARENT_PATH hipcc_folder)
  list(APPEND rocm_folders ${hipcc_folder}/..)
endif()
find_path(LODGE_HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ${rocm_folders} PATHS /opt/rocm
          PATH_SUFFIXES include)

set(hip_is_usable OFF)
if(LODGE_HIP_INCLUDE_DIR AND LODGE_HIP_PLATFORM STREQUAL "amd")
  find_library(LODGE_HIP_LIBRARY amdhip64 HINTS ${LODGE_HIP_INCLUDE_DIR}/../lib)
  set(hip_compiler ${CMAKE_HIP_COMPILER} $ENV{HIPCXX} ${LODGE_HIPCC})
  list(GET hip_compiler 0 hip_compiler)
  if(hip_compiler AND LODGE_HIP_LIBRARY)
    lodge_try_amd_compiler(${hip_compiler})
  endif()
  if(LODGE_HIP_COMMAND)
    set(hip_is_usable ON)
  endif()
elseif(LODGE_HIP_INCLUDE_DIR)
  # Here HIP is only headers, over CUDA's compiler and libraries. The runtime is shared with the
  # program, as AMD's is.
  set(LODGE_CUDA AUTO)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
  set(hip_is_usable ${LODGE_WITH_CUDA})
  set(LODGE_WITH_CUDA OFF)
  file(STRINGS ${LODGE_HIP_INCLUDE_DIR}/hip/hip_version.h is_before_7 REGEX "_MAJOR [1-6]$")
  if(hip_is_usable AND is_before_7 AND CUDAToolkit_VERSION_MAJOR GREATER 12)
    message(WARNING "Lodge: no HIP. Before version 7, its headers need CUDA 12, "
                    "not ${CUDAToolkit_VERSION}")
    set(hip_is_usable OFF)
  endif()
endif()
lodge_resolve_option(LODGE_WITH_HIP LODGE_HIP ${hip_is_usable})
if(NOT LODGE_WITH_HIP)
  return()
endif()

add_library(lodge_hip_runtime INTERFACE IMPORTED)
target_include_directories(lodge_hip_runtime INTERFACE ${LODGE_HIP_INCLUDE_DIR})
if(LODGE_HIP_PLATFORM STREQUAL "amd")
  target_compile_definitions(lodge_hip_runtime INTERFACE __HIP_PLATFORM_AMD__)
  target_link_libraries(lodge_hip_runtime INTERFACE ${LODGE_HIP_LIBRARY} stdc++)
else()
  target_compile_definitions(lodge_hip_runtime INTERFACE __HIP_PLATFORM_NVIDIA__)
  target_compile_options(lodge_hip_runtime INTERFACE
                         "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/hip/nvidia.h")
  target_link_libraries(lodge_hip_runtime INTERFACE CUDA::cudart CUDA::cuda_driver)
  target_link_options(lodge_hip_runtime INTERFACE LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR})
endif()

# Compiles <source> for AMD's cards into <target>, with the target's definitions and include path.
function(lodge_compile_for_amd target source)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source FILENAME name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.o)
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  # The compiler's own folders must keep their place at the end of its path.
  list(JOIN CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES "|" implicit)
  string(REPLACE "+" "[+]" implicit "${implicit}")
  set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^(${implicit})$>")
  add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
    COMMAND ${LODGE_HIP_COMMAND} -O3 -fPIC -fvisibility=hidden -Wall -Wextra
            $<$<BOOL:${LODGE_WARNINGS_AS_ERRORS}>:-Werror>
            "-D$<JOIN:${definitions},;-D>" "-I$<JOIN:${folders},;-I>"
            -include ${PROJECT_SOURCE_DIR}/cmake/hip/amd.h -MD -MF ${object}.d
            -c -x hip ${source} -o ${object}
    COMMENT "Building HIP object ${target}.${name}.o" COMMAND_EXPAND_LISTS VERBATIM)
  # The rule serves only targets of this folder, and <target> may be another's.
  add_custom_target(${target}.${name} DEPENDS ${object})
  add_dependencies(${target} ${target}.${name})
  target_sources(${target} PRIVATE ${object})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

# lodge_add_kernels under HIP.
function(lodge_add_hip_kernels target)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:lodge_hip_runtime>)
  if(LODGE_HIP_PLATFORM STREQUAL "amd")
    foreach(source ${ARGN})
      lodge_compile_for_amd(${target} ${source})
    endforeach()
    # ROCm is seldom where the dynamic linker looks.
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  else()
    target_sources(${target} PRIVATE ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA) # for .hip files
  endif()
endfunction()
