add_library(lodge_reactor STATIC build.c host.c)
lodge_configure_target(lodge_reactor)
target_include_directories(lodge_reactor PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lodge_reactor PUBLIC lodge::lodge)
if(LODGE_WITH_HIP AND LODGE_HIP_PLATFORM STREQUAL "amd" AND
   NOT EXISTS ${LODGE_HIP_INCLUDE_DIR}/rocprim/device/device_radix_sort.hpp)
  message(STATUS "Lodge: the reactor has no GPU code, because its sort needs rocPRIM")
else()
  lodge_add_kernels(lodge_reactor gpu.cu)
endif()

if(NOT TARGET lodge::image)
  return()
endif()
lodge_add_program(reactor SOURCES main.c options.c USES lodge_reactor lodge::image)
add_test(NAME reactor_command_line
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/test.sh $<TARGET_FILE:reactor>)

foreach(index bins union bisect)
  lodge_add_example_test(reactor_${index} "checksum: 299541\nmatches"
                         reactor --backend host --index ${index} --lookups 100000)
  lodge_add_example_test(reactor_${index}_gpu "checksum: 299541\nmatches"
                         GPU reactor --backend gpu --index ${index} --lookups 100000)
  lodge_add_example_test(reactor_${index}_full_gpu "checksum: 945990\nmatches"
                         GPU reactor --backend gpu --index ${index})
endforeach()
