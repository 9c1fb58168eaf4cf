// The whole job, from vectors to tables on the device with default options, beside packing by hand.
#include "first.hpp"
#include "whole.hpp"

#include <algorithm>

namespace {
using namespace bench;

// The collections of a mirror, one after another, must start with the values of the vectors.
void check_mirror(lodge_member *root, const vectors &all) {
    std::vector<double> arrived;
    for (lodge_member *table = root + 1; arrived.size() < count_values(all); ++table) {
        const size_t first = arrived.size(), count = table->extent.size;
        arrived.resize(first + count);
        check(lodge_member_download(arrived.data() + first, table, {0, count}));
    }
    const packed expected = pack_by_hand(all, false);
    check(memcmp(arrived.data(), expected.bytes, expected.size) == 0, "a table arrived changed");
    free(expected.bytes);
}

// Where the time of one side goes.
struct stages {
    std::vector<double> on_host, sending, freeing;

    double add(double host_time, double send_time, double free_time) {
        on_host.push_back(host_time), sending.push_back(send_time), freeing.push_back(free_time);
        return host_time + send_time + free_time;
    }
    void print(const char *side) const {
        detail("%-8s %.4f ms on the host, %.4f sending, %.4f freeing", side, median(on_host),
               median(sending), median(freeing));
    }
};

// What most programs do today. The caller frees the copies.
std::vector<void *> copy_each(const vectors &tables) {
    std::vector<void *> copies(tables.size());
    for (size_t index = 0; index < tables.size(); ++index) {
        const size_t bytes = tables[index].size() * sizeof(double);
        check(cudaMalloc(&copies[index], bytes));
        check(cudaMemcpy(copies[index], tables[index].data(), bytes, cudaMemcpyHostToDevice));
    }
    check(cudaStreamSynchronize(nullptr));
    return copies;
}

// Both sides free everything again, on the clock. Without `baseline`, that is packing by hand.
template <class Sealed, class Mirror>
timing whole(const vectors &all, bool reserves, const trial &baseline = {}) {
    const gpu device;
    void *other; // a program's context has other allocations, so a small one finds room
    check(cudaMalloc(&other, 256));
    stages lodge_stages, hand_stages;
    const auto with_lodge = [&](bool checks) {
        Sealed sealed;
        Mirror mirror;
        const double on_host = host_ms([&] { build(&sealed, all, reserves); });
        const double sending =
            host_ms([&] { check(lodge_mirror(&mirror, sealed, device.stream)); });
        if (checks)
            check_mirror(lodge_untyped(mirror), all);
        return lodge_stages.add(on_host, sending, host_ms([&] {
                                    check(lodge_free(&mirror));
                                    check(lodge_free(&sealed));
                                }));
    };
    const auto by_hand = [&] {
        packed host;
        void *copy;
        const double on_host =
            host_ms([&] { host = pack_by_hand(all, std::is_same_v<Sealed, Ragged_sealed>); });
        const double sending = host_ms([&] { copy = allocate_and_copy(host.bytes, host.size); });
        return hand_stages.add(on_host, sending, host_ms([&] {
                                   check(cudaFree(copy));
                                   free(host.bytes);
                               }));
    };
    with_lodge(true);
    const timing result = compare(
        201, [&] { return with_lodge(false); }, baseline ? baseline : by_hand);
    lodge_stages.print("Lodge");
    if (!baseline)
        hand_stages.print("by hand");
    check(cudaFree(other));
    return result;
}

timing whole_64(bool reserves) {
    return whole<Tables64_sealed, Tables64_mirror>(table_vectors(64), reserves);
}
timing whole_256(bool reserves) {
    return whole<Tables256_sealed, Tables256_mirror>(table_vectors(256), reserves);
}
timing whole_ragged(bool reserves) {
    return whole<Ragged_sealed, Ragged_mirror>(row_vectors(), reserves);
}

timing whole_64_against_each() {
    const vectors tables = table_vectors(64);
    return whole<Tables64_sealed, Tables64_mirror>(tables, false, [&] {
        return host_ms([&] {
            for (void *copy : copy_each(tables))
                check(cudaFree(copy));
        });
    });
}

timing worst_reserved() {
    const timing cases[] = {whole_64(true), whole_256(true), whole_ragged(true)};
    detail("ratios: 64 tables %.2f, 256 tables %.2f, ragged %.2f", cases[0].ratio(),
           cases[1].ratio(), cases[2].ratio());
    return *std::min_element(std::begin(cases), std::end(cases), [](timing left, timing right) {
        return left.ratio() < right.ratio();
    });
}

// Opening the backend is on the clock. Nothing is freed, since the process ends straight after.
double first_whole(bool with_lodge, size_t table_count) {
    const vectors tables = table_vectors(table_count);
    start_cuda();
    if (!with_lodge)
        return host_ms([&] {
            const packed host = pack_by_hand(tables, false);
            allocate_and_copy(host.bytes, host.size);
        });
    Tables64_sealed sealed;
    Tables64_mirror mirror;
    const double building = host_ms([&] { build(&sealed, tables, false); });
    const double mirroring =
        host_ms([&] { check(lodge_mirror(&mirror, sealed, open_default_stream())); });
    (void)std::fprintf(stderr, "    building took %.3f ms, and mirroring %.3f\n", building,
                       mirroring);
    check_mirror(lodge_untyped(mirror), tables);
    return building + mirroring;
}

double first_whole_against_each(bool with_lodge, size_t table_count) {
    if (with_lodge)
        return first_whole(true, table_count);
    const vectors tables = table_vectors(table_count);
    start_cuda();
    return host_ms([&] { copy_each(tables); });
}

const first_time first("whole", first_whole), first_each("whole-each", first_whole_against_each);

const row rows[] = {
    {"first-whole", needs::gpu, 0.7, [] { return first.worst_of({64}, 31); }},
    {"first-whole-each", needs::gpu, 0, [] { return first_each.worst_of({64}, 5); }},
    {"whole-64-each", needs::gpu, 0, whole_64_against_each},
    {"whole-64", needs::gpu, 0.9, [] { return whole_64(false); }},
    {"whole-256", needs::gpu, 0.9, [] { return whole_256(false); }},
    {"whole-ragged", needs::gpu, 1.1, [] { return whole_ragged(false); }},
    {"whole-reserved", needs::gpu, 1, worst_reserved},
};

} // namespace
