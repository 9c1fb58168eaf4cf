// What a function queues on a stream, captured as a CUDA graph.
#ifndef LODGE_TESTS_FILL_GRAPH_CUH
#define LODGE_TESTS_FILL_GRAPH_CUH

#include "support/gpu.cuh"

class graph {
public:
    template <class Work> graph(lodge_stream on, Work work) : stream(native(on)) {
        cudaGraph_t captured;
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        work();
        assert_cuda(cudaStreamEndCapture(stream, &captured));
        assert_cuda(cudaGraphInstantiate(&executable, captured));
        assert_cuda(cudaGraphDestroy(captured));
    }
    graph(const graph &) = delete;
    graph &operator=(const graph &) = delete;
    ~graph() { (void)cudaGraphExecDestroy(executable); }

    void launch() const { assert_cuda(cudaGraphLaunch(executable, stream)); }

private:
    cudaStream_t stream;
    cudaGraphExec_t executable = nullptr;
};

#endif
