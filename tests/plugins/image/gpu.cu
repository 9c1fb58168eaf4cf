#include "files.h"
#include "support/gpu.cuh"
#include "support/tables.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include <vector>

TestSuite(image_gpu, .init = enter_new_folder, .fini = remove_folder);

LODGE_KEYED_COLLECTION(Weights, double, Materials);

__global__ void weigh_all(Tables_device_const_reference tables, Weights_device_reference weights) {
    const Materials_id id{blockIdx.x * blockDim.x + threadIdx.x};
    if (id.index < lodge_size(weights))
        weights[id] = weigh(tables, id);
}

static lodge_status check_on_gpu(Tables_mirror mirror, unsigned count, lodge_stream stream) {
    Weights_device_value weights;
    LODGE_TRY(lodge_create_state(Weights, &weights, stream, count));
    weigh_all<<<count / 256 + 1, 256, 0, native(stream)>>>(lodge_view(mirror),
                                                           lodge_reference(weights));
    std::vector<double> results(count);
    const lodge_status status = lodge_download_items(results.data(), weights, lodge_ids(weights));
    lodge_free(&weights);
    LODGE_TRY(status);
    for (unsigned number = 0; number < count; ++number)
        if (results[number] != expected_weight(number))
            return lodge_fail(LODGE_ERROR_CONTENTS, "material %u has the wrong weight", number);
    return lodge_ok();
}

static Tables_sealed save_and_open(unsigned count) {
    Tables_sealed tables;
    assert_ok(make_tables(&tables, count, nullptr));
    assert_ok(lodge_save("tables", tables, nullptr));
    lodge_free(&tables);
    assert_ok(lodge_open(Tables, &tables, "tables", nullptr));
    return tables;
}

Test(image_gpu, mapped_files_mirror_directly_and_through_staging) {
    const lodge_stream stream = open_gpu();
    for (const unsigned count : {100U, 600000U}) {
        Tables_sealed tables = save_and_open(count);
        Tables_mirror mirror;
        assert_ok(lodge_mirror_async(&mirror, tables, stream));
        lodge_free(&tables);
        assert_ok(check_on_gpu(mirror, count, stream));
        lodge_free(&mirror);
    }
    close_device(stream);
}

enum {
    SHARED_COUNT = 5000
};

// The second process: it opens the same file, and reads the first one's mirror.
static lodge_status import_and_check(int channel) {
    lodge_cuda_ticket ticket;
    if (read(channel, &ticket, sizeof ticket) != sizeof ticket)
        _exit(EXIT_SUCCESS);
    lodge_backend *gpu;
    lodge_stream stream;
    Tables_sealed tables;
    lodge_foreign_block block{};
    LODGE_TRY(lodge_cuda_open(&gpu, 0, nullptr));
    LODGE_TRY(lodge_stream_create(&stream, gpu));
    LODGE_TRY(lodge_open(Tables, &tables, "tables", nullptr));
    LODGE_TRY(lodge_cuda_import(&block.address, &ticket, gpu));
    block.bytes = lodge_store_describe(lodge_untyped(tables)).block_bytes;

    lodge_member *root = nullptr;
    Tables_mirror mirror;
    LODGE_TRY(
        lodge_owner_finish(&mirror, sizeof mirror, &root,
                           lodge_store_adopt_mirror(&root, lodge_untyped(tables), block, stream)));
    if (lodge_backend_measure(gpu).bytes_copied >= block.bytes)
        return lodge_fail(LODGE_ERROR_CONTENTS, "the block was copied");
    const lodge_status status = check_on_gpu(mirror, SHARED_COUNT, stream);
    lodge_free(&mirror);
    lodge_cuda_drop_import(block.address, gpu);
    return status;
}

Test(image_gpu, two_processes_share_one_mirror) {
    int channel[2];
    cr_assert(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, channel) == 0);
    const pid_t child = fork(); // before CUDA starts, since it does not survive a fork
    close(channel[child != 0]);
    if (child == 0) {
        const lodge_status status = import_and_check(channel[1]);
        _exit(write(channel[1], &status, sizeof status) != sizeof status);
    }

    lodge_cuda_options options{};
    options.mirrors = LODGE_SHAREABLE_MIRRORS;
    const lodge_stream stream = open_gpu_with(options);
    Tables_sealed tables = save_and_open(SHARED_COUNT);
    Tables_mirror mirror;
    lodge_cuda_ticket ticket;
    assert_ok(lodge_mirror(&mirror, tables, stream));
    assert_ok(lodge_cuda_export(&ticket, lodge_store_describe(lodge_untyped(mirror)).block,
                                stream.backend));
    lodge_status theirs;
    cr_assert(write(channel[0], &ticket, sizeof ticket) == sizeof ticket);
    cr_assert(read(channel[0], &theirs, sizeof theirs) == sizeof theirs);
    assert_ok(theirs);
    cr_assert(waitpid(child, nullptr, 0) == child);
    assert_ok(check_on_gpu(mirror, SHARED_COUNT, stream));
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
}
