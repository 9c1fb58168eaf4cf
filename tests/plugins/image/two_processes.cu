// Two processes open one file, and the second reads the first one's mirror. The second is this
// program started anew, because compute-sanitizer hangs on a child that was only forked.
#include "support/plain.h"
#include "support/weigh.cuh"

#include <lodge/image/image.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr unsigned count = 5000;
constexpr char path[] = "two_processes.lodge";

lodge_status import_and_check(lodge_stream stream) {
    lodge_cuda_ticket ticket;
    require(read(STDIN_FILENO, &ticket, sizeof ticket) == sizeof ticket);
    Tables_sealed tables;
    lodge_foreign_block block{};
    LODGE_TRY(lodge_open(Tables, &tables, path, nullptr));
    LODGE_TRY(lodge_cuda_import(&block.address, &ticket, stream.backend));
    block.bytes = lodge_store_describe(lodge_untyped(tables)).block_bytes;

    lodge_member *root = nullptr;
    Tables_mirror mirror;
    LODGE_TRY(
        lodge_owner_finish(&mirror, sizeof mirror, &root,
                           lodge_store_adopt_mirror(&root, lodge_untyped(tables), block, stream)));
    require(lodge_backend_measure(stream.backend).bytes_copied < block.bytes);
    const lodge_status status = check_on_gpu(mirror, count, stream);
    lodge_free(&mirror);
    lodge_free(&tables);
    lodge_cuda_drop_import(block.address, stream.backend);
    return status;
}

// The ticket is the importer's standard input.
void run_importer(char *program, const lodge_cuda_ticket &ticket) {
    int channel[2], ending;
    require(pipe(channel) == 0 && write(channel[1], &ticket, sizeof ticket) == sizeof ticket);
    require(dup2(channel[0], STDIN_FILENO) == STDIN_FILENO);
    char role[] = "importer";
    char *const arguments[] = {program, role, nullptr};
    pid_t importer;
    require(posix_spawnp(&importer, program, nullptr, nullptr, arguments, environ) == 0);
    require(waitpid(importer, &ending, 0) == importer && ending == 0);
}

lodge_status export_and_check(char *program, lodge_stream stream) {
    Tables_sealed tables;
    LODGE_TRY(make_tables(&tables, count, nullptr));
    LODGE_TRY(lodge_save(path, tables, nullptr));
    lodge_free(&tables);
    LODGE_TRY(lodge_open(Tables, &tables, path, nullptr));

    Tables_mirror mirror;
    lodge_cuda_ticket ticket;
    LODGE_TRY(lodge_mirror(&mirror, tables, stream));
    LODGE_TRY(lodge_cuda_export(&ticket, lodge_store_describe(lodge_untyped(mirror)).block,
                                stream.backend));
    run_importer(program, ticket);
    const lodge_status status = check_on_gpu(mirror, count, stream);
    lodge_free(&mirror);
    lodge_free(&tables);
    require(remove(path) == 0);
    return status;
}

lodge_status play(char *program, bool is_importer) {
    lodge_cuda_options options{};
    options.mirrors = is_importer ? LODGE_POOLED_MIRRORS : LODGE_SHAREABLE_MIRRORS;
    lodge_backend *gpu;
    lodge_stream stream;
    LODGE_TRY(lodge_cuda_open(&gpu, 0, &options));
    LODGE_TRY(lodge_stream_create(&stream, gpu));
    LODGE_TRY(is_importer ? import_and_check(stream) : export_and_check(program, stream));
    require(lodge_backend_measure(gpu).bytes_in_use == 0);
    lodge_stream_destroy(stream);
    lodge_backend_close(gpu);
    return lodge_ok();
}

} // namespace

int main(int argc, char **argv) {
    const bool is_importer = argc > 1;
    const lodge_status status = play(argv[0], is_importer);
    printf("%s: %s\n", is_importer ? "importer" : "exporter",
           status.code == LODGE_OK ? "passed" : status.message);
    return status.code != LODGE_OK;
}
