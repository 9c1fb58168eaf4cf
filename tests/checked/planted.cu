// One fault for each of compute-sanitizer's tools. Criterion runs a test in a child process, and
// ignores how that ends: this shows that a fault there is reported all the same.
#include <criterion/criterion.h>

namespace {

__global__ void add_one(int *numbers, int index) { ++numbers[index]; }

__global__ void race(int *winner) {
    __shared__ volatile unsigned last_thread;
    last_thread = threadIdx.x;
    *winner = static_cast<int>(last_thread);
}

__global__ void meet(unsigned lanes) { __syncwarp(lanes); }

} // namespace

Test(planted, faults_that_go_unnoticed_without_a_tool) {
    int *number;
    cr_assert_eq(cudaMalloc(&number, sizeof *number), cudaSuccess);
    add_one<<<1, 1>>>(number, 0); // which nothing has written
    race<<<1, 64>>>(number);
    add_one<<<1, 1>>>(number, 1); // past the end
    meet<<<1, 2>>>(1);            // a lane that is not in its own mask
    (void)cudaDeviceSynchronize();
}
