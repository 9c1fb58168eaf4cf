// Running a job in a new process for each figure: this program, started again with --first.
#include "bench.hpp"

#include <map>
#include <unistd.h>

namespace bench {
namespace {

constexpr double most_ms_per_row = 60000;

std::map<std::string, const first_time *> &all_jobs() {
    static std::map<std::string, const first_time *> jobs;
    return jobs;
}

double in_new_process(const std::string &job, bool with_lodge, size_t size) {
    const std::string command = "exec /proc/" + std::to_string(getpid()) + "/exe --first " + job +
                                (with_lodge ? " lodge " : " baseline ") + std::to_string(size);
    FILE *child = popen(command.c_str(), "r"); // NOLINT(cert-env33-c): it holds no outside text
    check(child, "cannot start a new process");
    char said[64] = "";
    const bool has_spoken = std::fgets(said, sizeof said, child);
    check(pclose(child) == 0 && has_spoken, "the new process failed");
    return std::stod(said);
}

} // namespace

first_time::first_time(std::string job_name, double (*job_run)(bool, size_t))
    : name(std::move(job_name)), run(job_run) {
    all_jobs()[name] = this;
}

timing first_time::worst_of(const std::vector<size_t> &sizes, int rounds) const {
    std::map<size_t, std::vector<double>> lodge_times, baseline_times;
    double spent_ms = 0, round_ms = 0;
    for (int round = 0; round < rounds && spent_ms + round_ms <= most_ms_per_row; ++round) {
        spent_ms += round_ms = host_ms([&] {
            for (const size_t size : sizes) {
                lodge_times[size].push_back(in_new_process(name, true, size));
                baseline_times[size].push_back(in_new_process(name, false, size));
            }
        });
    }
    std::optional<timing> worst;
    for (const size_t size : sizes) {
        const timing each{median(lodge_times[size]), median(baseline_times[size])};
        (void)std::fprintf(
            stderr, "    first %s of %10zu: %9.3f ms beside %9.3f, ratio %.2f, median of %zu\n",
            name.c_str(), size, each.lodge_ms, each.baseline_ms.value_or(0), each.ratio(),
            lodge_times[size].size());
        if (!worst || each.ratio() < worst->ratio())
            worst = each;
    }
    return worst.value_or(timing{});
}

int run_first_time(const std::string &job, const std::string &side, const std::string &size) {
    try {
        std::printf("%.6f\n", all_jobs().at(job)->run(side == "lodge", std::stoul(size)));
        return 0;
    } catch (const std::exception &failure) {
        (void)std::fprintf(stderr, "bench: first %s: %s\n", job.c_str(), failure.what());
        return 1;
    }
}

} // namespace bench
