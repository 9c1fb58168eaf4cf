# Decides whether Lodge uses CUDA, and for which cards. Sets LODGE_WITH_CUDA and
# LODGE_LIBRARY_CUDA_ARCHITECTURES. A project around Lodge may enable CUDA before it, after it or
# not at all.

# Sets <result> to the command that CMake would take for the CUDA compiler, or to a false value.
function(lodge_find_cuda_compiler result)
  if(CMAKE_CUDA_COMPILER)
    set(command ${CMAKE_CUDA_COMPILER})
  elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    separate_arguments(command UNIX_COMMAND "$ENV{CUDACXX}")
  else()
    find_program(LODGE_NVCC nvcc PATHS /usr/local/cuda/bin)
    set(command ${LODGE_NVCC})
  endif()
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

# Sets <result> to what nvcc says if it cannot build an empty kernel, as with a host compiler that
# is too new for it. enable_language would find that out too, but by ending the configuration.
function(lodge_try_nvcc result)
  set(flags "$ENV{CUDAFLAGS}")
  if(DEFINED CMAKE_CUDA_FLAGS)
    set(flags "${CMAKE_CUDA_FLAGS}")
  endif()
  separate_arguments(flags UNIX_COMMAND "${flags} ${CMAKE_CUDA_FLAGS_INIT}")
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    list(APPEND flags -ccbin "$ENV{CUDAHOSTCXX}")
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/lodge_cuda_trial)
  file(WRITE ${trial}.cu "__global__ void kernel() {}\nint main() { return 0; }\n")
  execute_process(COMMAND ${ARGN} ${flags} ${trial}.cu -o ${trial}
                  RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT code EQUAL 0)
    set(${result} "it cannot build an empty kernel (${code})\n${output}" PARENT_SCOPE)
  endif()
endfunction()

# Sets <result> to the reason why Lodge cannot use the CUDA compiler <command>..., or to nothing.
function(lodge_check_cuda_compiler result)
  set(problem "")
  execute_process(COMMAND ${ARGN} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(banner MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 12)
    set(problem "it is too old: ${CMAKE_MATCH_1}, where Lodge needs CUDA 12.0 or later")
  elseif(NOT banner MATCHES "clang version" AND NOT CMAKE_CUDA_COMPILER_LOADED AND
         NOT "${ARGN}" STREQUAL "${LODGE_WORKING_NVCC}")
    lodge_try_nvcc(problem ${ARGN})
  endif()
  if(NOT problem)
    set(LODGE_WORKING_NVCC "${ARGN}" CACHE INTERNAL "Spares later runs the trial")
  endif()
  set(${result} "${problem}" PARENT_SCOPE)
endfunction()

# Sets <result> to machine code for each data-centre card that nvcc knows, since PTX runs only on a
# driver as new as the toolkit. PTX for the oldest serves every other card.
function(lodge_data_centre_architectures result)
  #         V100 T4 A100 A40 L40 H100 B200 B300 RTX PRO 6000
  set(cards 70   75 80   86  89  90   100  103  120)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  list(JOIN known "|" known)
  list(FILTER cards INCLUDE REGEX "^(${known})$")
  list(POP_FRONT cards oldest)
  list(TRANSFORM cards APPEND -real)
  set(${result} ${oldest} ${cards} PARENT_SCOPE)
endfunction()

lodge_find_cuda_compiler(cuda_compiler)
if(cuda_compiler)
  lodge_check_cuda_compiler(cuda_problem ${cuda_compiler})
  if(cuda_problem)
    message(WARNING "Lodge: no CUDA. It found ${cuda_compiler}, but ${cuda_problem}")
    set(cuda_compiler "")
  endif()
endif()
lodge_resolve_option(LODGE_WITH_CUDA LODGE_CUDA "${cuda_compiler}")
if(NOT LODGE_WITH_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
  set(CMAKE_CUDA_COMPILER ${cuda_compiler} CACHE FILEPATH "CUDA compiler" FORCE)
endif()

# Tests and examples are many, so they get few architectures: `native` fails where there is no GPU,
# and PTX for 7.5 runs on every later card. Inside another project the variable is left to CMake,
# which gives it a default only the first time that CUDA is enabled.
set(architectures_are_chosen ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  set(architectures_are_chosen OFF)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

# The libraries follow the choice as far as they can: their kernels need 7.0 or later. CMake's
# default, which is no choice, is nvcc's: 52 in CUDA 12, and 75 in CUDA 13.
set(LODGE_LIBRARY_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
list(FILTER LODGE_LIBRARY_CUDA_ARCHITECTURES EXCLUDE REGEX "^([1-6][0-9](-.*)?|all.*)$")
if(NOT architectures_are_chosen OR "${LODGE_LIBRARY_CUDA_ARCHITECTURES}" STREQUAL "" OR
   (NOT PROJECT_IS_TOP_LEVEL AND "${CMAKE_CUDA_ARCHITECTURES}" STREQUAL "75"))
  lodge_data_centre_architectures(LODGE_LIBRARY_CUDA_ARCHITECTURES)
endif()
