if(LODGE_WITH_HIP AND LODGE_HIP_PLATFORM STREQUAL "amd")
  lodge_add_script_test(hip_for_amd for_amd.py)
endif()
