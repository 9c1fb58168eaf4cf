lodge_add_library(lodge_ldg ldg)
lodge_publish_headers(ldg)
target_include_directories(lodge_ldg INTERFACE $<BUILD_INTERFACE:${LODGE_INCLUDE_DIR}>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(lodge_ldg INTERFACE LODGE_CHECKED=$<BOOL:${LODGE_CHECKED}>)
# Without it, a host view read through a __host__ __device__ helper only warns, and the kernel comes
# out empty.
target_compile_options(lodge_ldg INTERFACE
                       $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Werror=cross-execution-space-call>)
# A project that fetches Lodge may not have every language, and CMake refuses a missing one's feature.
target_compile_features(lodge_ldg INTERFACE $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>
                                            $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>
                                            $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>
                                            $<$<BOOL:$<HIP_COMPILER_ID>>:hip_std_17>)
