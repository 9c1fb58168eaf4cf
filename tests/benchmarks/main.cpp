// Runs the rows, prints each beside its baseline and target, and writes them as JSON.
#include "bench.hpp"

#include <algorithm>
#include <cstdarg>
#include <fstream>
#include <stdexcept>
#include <vector>

namespace bench {
namespace {

constexpr const char *usage = "usage: bench [--only ROW]... [--json FILE] [--list]\n"
                              "  --only ROW   run that row; ROW* runs every row that starts so\n"
                              "  --json FILE  also write the results there\n";

std::vector<const row *> &all_rows() {
    static std::vector<const row *> rows;
    return rows;
}

bool matches(const std::string &pattern, const std::string &name) {
    if (!pattern.empty() && pattern.back() == '*')
        return name.compare(0, pattern.size() - 1, pattern, 0, pattern.size() - 1) == 0;
    return pattern == name;
}

std::string device_name() {
    lodge_backend *device = nullptr;
    lodge_cuda_identity identity{};
    const bool has_gpu = lodge_cuda_open(&device, 0, nullptr).code == LODGE_OK &&
                         lodge_cuda_identify(&identity, device).code == LODGE_OK;
    lodge_backend_close(device);
    return has_gpu ? identity.name : "no GPU";
}

void print(const row &measured, const timing &result) {
    const bool is_met =
        result.baseline_ms ? result.ratio() >= measured.target : result.lodge_ms <= measured.target;
    std::printf("%-20s %12.4f", measured.name.c_str(), result.lodge_ms);
    if (result.baseline_ms)
        std::printf(" %12.4f %8.3f", *result.baseline_ms, result.ratio());
    else
        std::printf(" %12s %8s", "-", "-");
    if (measured.target > 0)
        std::printf(" %7g  %s", measured.target, is_met ? "met" : "MISSED");
    std::printf("\n");
}

std::string as_json(const row &measured, const timing &result) {
    const auto number = [&](double value) {
        return result.baseline_ms ? std::to_string(value) : "null";
    };
    return R"({"name": ")" + measured.name + R"(", "lodge_ms": )" +
           std::to_string(result.lodge_ms) + R"(, "baseline_ms": )" +
           number(result.baseline_ms.value_or(0)) + R"(, "ratio": )" + number(result.ratio()) + "}";
}

// Gives the exit code: 1 if a row's results were wrong. A missed target is only reported.
int run_rows(const std::vector<const row *> &rows, std::ofstream &json) {
    const std::string device = device_name();
    std::printf("device: %s%s\n%-20s %12s %12s %8s %7s\n", device.c_str(),
                LODGE_CHECKED ? " (a checked build: these times mean little)" : "", "row",
                "Lodge ms", "baseline ms", "ratio", "target");
    json << R"({"device": ")" << device << R"(", "rows": [)";
    const char *separator = "\n  ";
    int exit_code = 0;
    for (const row *each : rows) {
        if (each->place == needs::gpu && lodge_cuda_device_count() == 0) {
            std::printf("%-20s skipped: no GPU\n", each->name.c_str());
            continue;
        }
        try {
            const timing result = each->run();
            print(*each, result);
            json << separator << as_json(*each, result);
            separator = ",\n  ";
        } catch (const std::exception &failure) {
            std::printf("%-20s FAILED: %s\n", each->name.c_str(), failure.what());
            exit_code = 1;
        }
        (void)std::fflush(stdout);
    }
    json << "\n]}\n";
    return exit_code;
}

int refuse(const std::string &why) {
    (void)std::fprintf(stderr, "bench: %s\n%s", why.c_str(), usage);
    return 2;
}

int run(const std::vector<std::string> &arguments) {
    if (arguments.size() == 4 && arguments[0] == "--first")
        return run_first_time(arguments[1], arguments[2], arguments[3]);
    std::vector<const row *> &rows = all_rows(), chosen;
    std::sort(rows.begin(), rows.end(),
              [](auto left, auto right) { return left->name < right->name; });
    std::ofstream json;
    for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
        if (*argument == "--help")
            return std::fputs(usage, stdout) < 0;
        if (*argument == "--list") {
            for (const row *each : rows)
                std::puts(each->name.c_str());
            return 0;
        }
        const std::string &flag = *argument;
        if (flag != "--only" && flag != "--json")
            return refuse("unknown option " + flag);
        if (++argument == arguments.end())
            return refuse(flag + " needs a value");
        if (flag == "--json") {
            json.open(*argument);
            if (!json)
                return refuse("cannot write " + *argument);
            continue;
        }
        const size_t before = chosen.size();
        std::copy_if(rows.begin(), rows.end(), std::back_inserter(chosen),
                     [&](const row *each) { return matches(*argument, each->name); });
        if (chosen.size() == before)
            return refuse("no row is named " + *argument + " in this build; --list shows them");
    }
    return run_rows(chosen.empty() ? rows : chosen, json);
}

} // namespace

row::row(std::string row_name, needs row_needs, double row_target, std::function<timing()> row_run)
    : name(std::move(row_name)), place(row_needs), target(row_target), run(std::move(row_run)) {
    all_rows().push_back(this);
}

double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

timing compare(int runs, const trial &lodge, const trial &baseline) {
    std::vector<double> lodge_times, baseline_times;
    lodge();
    baseline();
    for (int run = 0; run < runs; ++run) {
        lodge_times.push_back(lodge());
        baseline_times.push_back(baseline());
    }
    return {median(lodge_times), median(baseline_times)};
}

double median_of(int runs, const trial &job) {
    return compare(runs, job, [] { return 0.0; }).lodge_ms;
}

void detail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::printf("    ");
    std::vprintf(format, arguments);
    std::printf("\n");
    va_end(arguments);
}

void check(bool holds, const char *what) {
    if (!holds)
        throw std::runtime_error(what);
}

void check(const lodge_status &status) { check(status.code == LODGE_OK, status.message); }

} // namespace bench

int main(int argc, char **argv) { return bench::run({argv + 1, argv + argc}); }
