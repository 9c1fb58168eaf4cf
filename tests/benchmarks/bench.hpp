// What a benchmark row is, and how two ways of doing one job are timed against each other.
#ifndef LODGE_TESTS_BENCH_HPP
#define LODGE_TESTS_BENCH_HPP

#include <lodge/lodge.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct timing {
    double lodge_ms;
    std::optional<double> baseline_ms;

    double ratio() const { return baseline_ms.value_or(0) / lodge_ms; }
};

enum class needs {
    host,
    gpu
};

// A row registers itself. Its target is a ratio or, with no baseline, milliseconds; 0 is none.
struct row {
    row(std::string row_name, needs row_needs, double row_target, std::function<timing()> row_run);

    std::string name;
    needs place;
    double target;
    std::function<timing()> run;
};

// One run of a job, which gives the milliseconds that count.
using trial = std::function<double()>;

double median(std::vector<double> times);

// The median of several runs, after one to warm up.
double median_of(int runs, const trial &job);

// The same for two jobs, alternating so that neither has the better moment.
timing compare(int runs, const trial &lodge, const trial &baseline);

// A job that is timed the first time a process does it. It registers itself.
struct first_time {
    first_time(std::string job_name, double (*job_run)(bool with_lodge, size_t size));

    // The medians at the size with the worst ratio. Every figure comes from a new process, and the
    // sides alternate. It does fewer rounds if they would take over a minute.
    timing worst_of(const std::vector<size_t> &sizes, int rounds) const;

    std::string name;
    double (*run)(bool with_lodge, size_t size); // gives the milliseconds that count
};

// The main function of such a process.
int run_first_time(const std::string &job, const std::string &side, const std::string &size);

// Prints a figure that explains a row, such as one case of a `-worst` row.
void detail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Fail the row, by throwing.
void check(bool holds, const char *what);
void check(const lodge_status &status);

template <class Job> double host_ms(Job &&job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

#ifdef __CUDACC__
inline void check(cudaError_t error) { check(error == cudaSuccess, cudaGetErrorString(error)); }

// GPU 0 with a non-blocking stream, for the length of a row.
struct gpu {
    lodge_backend *backend = nullptr;
    lodge_stream stream{};
    cudaStream_t native = nullptr;

    gpu() {
        check(lodge_cuda_open(&backend, 0, nullptr));
        check(lodge_stream_create(&stream, backend));
        native = static_cast<cudaStream_t>(stream.handle);
    }
    gpu(const gpu &) = delete;
    gpu &operator=(const gpu &) = delete;
    ~gpu() {
        lodge_stream_destroy(stream);
        lodge_backend_close(backend);
    }

    // The device's own time for what `job` queues on `native`.
    template <class Job> double ms(Job &&job) const {
        cudaEvent_t start, stop;
        check(cudaEventCreate(&start));
        check(cudaEventCreate(&stop));
        check(cudaEventRecord(start, native));
        job();
        check(cudaGetLastError());
        check(cudaEventRecord(stop, native));
        check(cudaEventSynchronize(stop));
        float elapsed = 0;
        check(cudaEventElapsedTime(&elapsed, start, stop));
        check(cudaEventDestroy(start));
        check(cudaEventDestroy(stop));
        return elapsed;
    }
};
#endif

} // namespace bench

#endif
