// Makes the mistake that its argument names, on a GPU, for the tests beside it to watch.
#include "support/tables.h"

#include <string>

namespace {

__global__ void read_real(Tables_device_const_reference tables, unsigned index) {
    if (threadIdx.x == 3)
        printf("read %g\n", tables.reals[Reals_id{index}]);
}

__global__ void read_raw(const double *reals, size_t index) { printf("read %g\n", reals[index]); }

Tables_mirror kept_until_exit;
lodge_backend *gpu;

void free_at_exit() {
    lodge_free(&kept_until_exit);
    lodge_backend_close(gpu);
}

lodge_status misuse_an_arena(const std::string &mistake, lodge_stream stream) {
    const lodge_arena_options options{stream, 0, 0};
    lodge_arena arena = lodge_arena_create(&options);
    const double *first = lodge_arena_new(&arena, double, 1);
    const lodge_arena_mark mark = lodge_arena_save(&arena);
    const double *second = lodge_arena_new(&arena, double, 1);
    LODGE_TRY(arena.status);
    if (mistake == "arena-overrun") {
        read_raw<<<1, 1>>>(first, 1);
    } else {
        lodge_arena_rewind(&arena, mark);
        read_raw<<<1, 1>>>(second, 0);
    }
    lodge_arena_destroy(&arena);
    return lodge_stream_wait(stream);
}

lodge_status make_mistake(const std::string &mistake) {
    LODGE_TRY(lodge_cuda_open(&gpu, 0, nullptr));
    const lodge_stream stream = lodge_default_stream(gpu);
    if (mistake == "arena-overrun" || mistake == "arena-rewound")
        return misuse_an_arena(mistake, stream);

    Tables_sealed tables;
    LODGE_TRY(make_tables(&tables, mistake == "large-overrun" ? 100000 : 4, nullptr));
    // The second mirror may get the memory of the first, and must be guarded no worse for that.
    LODGE_TRY(lodge_mirror(&kept_until_exit, tables, stream));
    lodge_free(&kept_until_exit);
    LODGE_TRY(lodge_mirror(&kept_until_exit, tables, stream));
    const Tables_device_const_reference view = lodge_view(kept_until_exit);
    lodge_free(&tables);

    if (mistake == "freed" || mistake == "freed-pointer")
        lodge_free(&kept_until_exit);
    if (mistake == "overrun" || mistake == "large-overrun")
        read_raw<<<1, 1>>>(view.reals.data(), view.reals.size());
    else if (mistake == "freed-pointer")
        read_raw<<<1, 1>>>(view.reals.data(), 0);
    else
        read_real<<<1, 4>>>(view, mistake == "index" ? 6 : 5);
    return lodge_stream_wait(stream);
}

} // namespace

int main(int argc, char **argv) {
    // Registered before CUDA starts, so it runs after CUDA has shut down.
    if (argc != 2 || atexit(free_at_exit) != 0)
        return 2;
    const lodge_status status = make_mistake(argv[1]);
    puts(status.code == LODGE_OK ? "no error" : status.message);
    return status.code == LODGE_ERROR_UNAVAILABLE;
}
