if(LODGE_WITH_CUDA)
  lodge_add_plugin(cccl)
endif()
