// Mirrors, state and edits on a real GPU.
#include "support/gpu.cuh"
#include "support/weigh.cuh"

#include <vector>

// clang-format off
#define TEN(X, p) X(Reals, p##0) X(Reals, p##1) X(Reals, p##2) X(Reals, p##3) X(Reals, p##4) \
                  X(Reals, p##5) X(Reals, p##6) X(Reals, p##7) X(Reals, p##8) X(Reals, p##9)
// clang-format on
#define FIFTY(X, p) TEN(X, p##0) TEN(X, p##1) TEN(X, p##2) TEN(X, p##3) TEN(X, p##4)
#define MANY(X) FIFTY(X, a) FIFTY(X, b) FIFTY(X, c) FIFTY(X, d) FIFTY(X, e) FIFTY(X, f)
LODGE_GROUP(Many, MANY);
LODGE_KEY64(Huge);
LODGE_KEYED_COLLECTION(Huge, unsigned char, Huge);
LODGE_COLLECTION(Letters, char);
LODGE_COLLECTION(Vectors, float4);
#define MIXED(X) X(Letters, letters) X(Reals, reals) X(Vectors, vectors)
LODGE_GROUP(Mixed, MIXED);

namespace {

template <class Owner> std::vector<double> reals_in(Owner reals) {
    std::vector<double> items(lodge_size(reals));
    assert_ok(lodge_download_items(items.data(), reals, lodge_ids(reals)));
    return items;
}

Reals_sealed counting_reals(size_t count, lodge_backend *backend) {
    const lodge_options options{backend, nullptr};
    Reals_host_value building;
    Reals_sealed sealed;
    assert_ok(lodge_create(Reals, &building, &options));
    for (size_t index = 0; index < count; ++index)
        lodge_push(building, static_cast<double>(index));
    assert_ok(lodge_seal(&sealed, &building));
    return sealed;
}

__global__ void add_last_to_first(Many_mirror_handle tables, Many_state_handle state) {
    state->a00[Reals_id{0}] = tables->f49[Reals_id{1}] + lodge_through(tables).a00[Reals_id{0}];
}

__global__ void set_all(Reals_device_reference reals, double value) {
    reals[Reals_id{threadIdx.x}] = value;
}

__global__ void add_into(Reals_device_reference sums, Reals_device_const_reference terms) {
    sums[Reals_id{threadIdx.x}] += terms[Reals_id{threadIdx.x}];
}

__global__ void read_mixed(Mixed_device_const_reference mixed, Reals_device_reference out) {
    out[Reals_id{0}] =
        mixed.letters.all().back() + mixed.reals[Reals_id{0}] + mixed.vectors[Vectors_id{0}].w;
}

__global__ void mark_last(Huge_device_reference bytes) { bytes[Huge_id{bytes.size() - 1}] = 7; }
__global__ void copy_last_to_first(Huge_device_const_reference from, Huge_device_reference to) {
    to[Huge_id{0}] = from.all().back();
}

} // namespace

Test(gpu, kernels_read_what_was_built_from_every_kind_of_mirror) {
    require_gpu();
    for (auto kind : {LODGE_POOLED_MIRRORS, protected_if_possible(), LODGE_SHAREABLE_MIRRORS}) {
        const lodge_stream stream = open_gpu_with({kind, {}});
        const lodge_options pinned{lodge_pinned_backend(stream.backend), nullptr};
        for (const lodge_options *options :
             {&pinned, static_cast<const lodge_options *>(nullptr)}) {
            Tables_sealed tables, returned;
            Tables_mirror mirror;
            assert_ok(make_tables(&tables, 100, options));
            assert_ok(lodge_mirror_async(&mirror, tables, stream));
            assert_ok(check_on_gpu(mirror, 100, stream));
            assert_ok(lodge_download(&returned, mirror, nullptr));
            cr_assert(memcmp(returned.materials.data(), tables.materials.data(),
                             100 * sizeof(Material)) == 0);
            lodge_free(&returned);
            lodge_free(&tables);
            lodge_free(&mirror);
        }
        close_device(stream);
    }
}

Test(gpu, any_edits_and_syncs_equal_a_full_copy) {
    require_gpu();
    uint64_t seed = 1;
    for (int variant = 0; variant < 3; ++variant) {
        const lodge_stream stream =
            open_gpu_with({variant == 2 ? protected_if_possible() : LODGE_POOLED_MIRRORS, {}});
        constexpr size_t count = 3000001;
        Reals_sealed sealed =
            counting_reals(count, variant ? lodge_pinned_backend(stream.backend) : nullptr);
        Reals_mirror mirror;
        assert_ok(lodge_mirror_async(&mirror, sealed, stream));
        const struct {
            size_t edits, longest;
        } rounds[] = {{2, 50}, {9000, 40}, {600, 1200}, {12, 40000}, {1, count}, {50, 3}};
        for (const auto round : rounds) {
            for (size_t edit = 0; edit < round.edits; ++edit) {
                const size_t length = 1 + random_below(&seed, round.longest);
                const size_t first =
                    edit == 0 ? count - length : random_below(&seed, count - length);
                Reals_host_span span;
                assert_ok(lodge_edit(&span, sealed, lodge_range(Reals, first, length)));
                for (double &item : span)
                    item += 0.5;
            }
            assert_ok(lodge_sync_async(mirror, sealed));
            cr_assert(memcmp(reals_in(mirror).data(), sealed.data(), count * sizeof(double)) == 0);
        }
        lodge_free(&mirror);
        lodge_free(&sealed);
        close_device(stream);
    }
}

Test(gpu, state_written_by_one_kernel_is_fresh_in_the_next_and_survives_a_resize) {
    const lodge_stream stream = open_gpu();
    Reals_device_value terms, sums;
    assert_ok(lodge_create_state(Reals, &terms, stream, 64));
    assert_ok(lodge_create_state(Reals, &sums, stream, 64));
    for (int step = 1; step <= 100; ++step) {
        set_all<<<1, 64, 0, native(stream)>>>(lodge_reference(terms), step);
        add_into<<<1, 64, 0, native(stream)>>>(lodge_reference(sums), lodge_frozen_view(terms));
    }
    assert_ok(lodge_resize(sums, 500000));
    std::vector<double> expected(64, 5050);
    expected.resize(500000);
    cr_assert(reals_in(sums) == expected);
    lodge_free(&terms);
    lodge_free(&sums);
    close_device(stream);
}

Test(gpu, a_group_of_300_collections_goes_through_a_handle) {
    static_assert(sizeof(Many_mirror_handle) == sizeof(void *));
    const lodge_stream stream = open_gpu();
    Many_host_value building;
    Many_sealed sealed;
    Many_mirror mirror;
    Many_device_value state;
    assert_ok(lodge_create(Many, &building, nullptr));
    assert_ok(lodge_resize(building, 2));
    building.a00[Reals_id{0}] = 40;
    building.f49[Reals_id{1}] = 2;
    assert_ok(lodge_upload(&state, building, stream));
    assert_ok(lodge_seal(&sealed, &building));
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    Many_mirror_handle tables;
    Many_state_handle writable;
    assert_ok(lodge_handle(&tables, mirror));
    assert_ok(lodge_handle(&writable, state));
    add_last_to_first<<<1, 1, 0, native(stream)>>>(tables, writable);
    cr_assert(reals_in(state.a00)[0] == 42);
    lodge_free(&state);
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}

Test(gpu, odd_sizes_stay_aligned_and_indexes_pass_32_bits) {
    const lodge_stream stream = open_gpu();
    Mixed_host_value building;
    Mixed_sealed sealed;
    Mixed_mirror mirror;
    Reals_device_value out;
    assert_ok(lodge_create(Mixed, &building, nullptr));
    lodge_append(building.letters, "abc", 3);
    lodge_push(building.reals, 0.5);
    lodge_push(building.vectors, float4{1, 2, 3, 1000});
    assert_ok(lodge_seal(&sealed, &building));
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    assert_ok(lodge_create_state(Reals, &out, stream, 1));
    read_mixed<<<1, 1, 0, native(stream)>>>(lodge_view(mirror), lodge_reference(out));
    cr_assert(reals_in(out)[0] == 'c' + 1000.5);

    for (const size_t count : {(size_t{1} << 31) + 1, (size_t{1} << 32) + 1}) {
        Huge_device_value bytes, first;
        assert_ok(lodge_create_state(Huge, &bytes, stream, count));
        assert_ok(lodge_create_state(Huge, &first, stream, 1));
        mark_last<<<1, 1, 0, native(stream)>>>(lodge_reference(bytes));
        copy_last_to_first<<<1, 1, 0, native(stream)>>>(lodge_frozen_view(bytes),
                                                        lodge_reference(first));
        unsigned char read = 0, last = 0;
        assert_ok(lodge_download_items(&read, first, lodge_ids(first)));
        assert_ok(lodge_download_items(&last, bytes, lodge_range(Huge, count - 1, 1)));
        cr_assert(read == 7 && last == 7);
        lodge_free(&bytes);
        lodge_free(&first);
    }
    lodge_free(&out);
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}

Test(gpu, large_pageable_blocks_are_staged_both_ways) {
    lodge_stream stream = open_gpu();
    size_t last_report = 0;
    stream.progress = {[](void *last, size_t done, size_t) { *static_cast<size_t *>(last) = done; },
                       &last_report};
    constexpr size_t count = 9000001;
    Reals_sealed sealed = counting_reals(count, nullptr), returned;
    Reals_mirror mirror;
    assert_ok(lodge_mirror_async(&mirror, sealed, stream));
    cr_assert(last_report >= count * sizeof(double));
    assert_ok(lodge_download(&returned, mirror, nullptr));
    cr_assert(memcmp(returned.data(), sealed.data(), count * sizeof(double)) == 0);
    lodge_free(&returned);
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}
