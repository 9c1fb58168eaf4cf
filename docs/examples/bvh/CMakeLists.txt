lodge_add_program(bvh SOURCES main.c build.c on_gpu.cu)
# 4,096 triangles make 1,024 leaves. The program itself compares each ray with brute force.
set(expected "^4096 triangles, 2047 nodes. [1-9][0-9]* of 500 rays hit, as by brute force\n$")
lodge_add_example_test(bvh "${expected}" bvh)
if(LODGE_WITH_CUDA)
  lodge_add_example_test(bvh_gpu "${expected}" GPU bvh gpu)
endif()
