lodge_add_test(cccl GPU SOURCES cccl.cu USES lodge::cccl)
