if(LODGE_WITH_HIP)
  lodge_add_program(hip_doses PORTABLE SOURCES doses.hip)
  lodge_add_example_test(hip_doses "doses: 2 4 6" GPU hip_doses)
endif()
