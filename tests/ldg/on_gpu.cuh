// Plain CUDA memory for the tests of ldg/, which needs no other part of Lodge.
#ifndef LODGE_TESTS_LDG_ON_GPU_CUH
#define LODGE_TESTS_LDG_ON_GPU_CUH

#include "support/gpu.cuh"

#include <vector>

// A copy in an allocation of its exact size, so that compute-sanitizer sees a read past the end.
template <class T> class on_gpu {
public:
    explicit on_gpu(const std::vector<T> &items) : count_(items.size()) {
        assert_cuda(cudaMalloc(&items_, count_ * sizeof(T)));
        assert_cuda(cudaMemcpy(items_, items.data(), count_ * sizeof(T), cudaMemcpyDefault));
    }
    on_gpu(const on_gpu &) = delete;
    ~on_gpu() { cudaFree(items_); }

    T *get() const { return items_; }

    std::vector<T> download() const {
        std::vector<T> items(count_);
        assert_cuda(cudaGetLastError());
        assert_cuda(cudaMemcpy(items.data(), items_, count_ * sizeof(T), cudaMemcpyDefault));
        return items;
    }

private:
    T *items_ = nullptr;
    size_t count_;
};

// Launches `kernel(int *failure, arguments...)`, and gives the failure that it wrote, or 0.
template <class Kernel, class... Argument>
int failure_of(Kernel kernel, dim3 blocks, dim3 threads, Argument... arguments) {
    const on_gpu<int> failure(std::vector<int>(1));
    kernel<<<blocks, threads>>>(failure.get(), arguments...);
    return failure.download().front();
}

#endif
