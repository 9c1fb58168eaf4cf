/* What the manual promises of fork, of process exit, and of peak memory. */
#include "support/plain.h"
#include "support/tables.h"

#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

static lodge_backend *device;
static Tables_sealed tables;
static Tables_mirror mirror;

static void free_at_exit(void) {
    lodge_backend_close(device);
    require_ok(lodge_free(&mirror));
    require_ok(lodge_free(&tables));
}

static size_t thread_count(void) {
    size_t entries = 0;
    DIR *tasks = opendir("/proc/self/task");
    require(tasks != NULL);
    while (readdir(tasks))
        ++entries;
    closedir(tasks);
    return entries - 2;
}

static void edit_in_child(void) {
    Reals_host_span span;
    require(weigh(lodge_view(tables), lodge_id(Materials, 7)) == expected_weight(7));
    require_ok(lodge_edit(&span, tables.reals, lodge_ids(tables.reals)));
    lodge_front(span) = -1;
    require_ok(lodge_sync(mirror, tables));
    exit(EXIT_SUCCESS);
}

/* A host backend that remembers the most it ever held, beside what pinned staging holds. */
static size_t held_bytes, peak_bytes;

static lodge_status allocate_counting(void *context, lodge_memory *memory, void *stream) {
    held_bytes += memory->bytes;
    peak_bytes = held_bytes > peak_bytes ? held_bytes : peak_bytes;
    return lodge_backend_describe(context)->operations->allocate(NULL, memory, stream);
}

static void release_counting(void *context, lodge_memory memory, void *stream) {
    held_bytes -= memory.bytes;
    lodge_backend_describe(context)->operations->release(NULL, memory, stream);
}

static void build_seal_and_mirror_a_large_group(void) {
    static const lodge_backend_operations operations = {.allocate = allocate_counting,
                                                        .release = release_counting};
    const size_t count = 5000000, bytes = count * (sizeof(double) + sizeof(float));
    lodge_backend *host, *counted_device;
    require_ok(lodge_backend_open(&host, (lodge_backend_definition){"counted", &operations,
                                                                    lodge_libc_backend(),
                                                                    LODGE_PAGEABLE_MEMORY, NULL}));
    lodge_backend_definition definition = *lodge_backend_describe(device);
    lodge_backend_operations device_operations = *definition.operations;
    device_operations.close = NULL;
    definition.operations = &device_operations;
    definition.pinned = host;
    require_ok(lodge_backend_open(&counted_device, definition));

    Tables_host_value building;
    Tables_sealed large;
    Tables_mirror mirrored;
    require_ok(lodge_create(Tables, &building, &(lodge_options){.backend = host}));
    require_ok(lodge_resize_each(building, (Tables_sizes){.reals = count, .temperatures = count}));
    require_ok(lodge_seal(&large, &building));
    require_ok(lodge_mirror(&mirrored, large, lodge_default_stream(counted_device)));
    require(peak_bytes >= bytes && peak_bytes <= bytes + bytes / 10);
    lodge_free(&mirrored);
    lodge_free(&large);
    lodge_backend_close(counted_device);
    lodge_backend_close(host);
}

int main(void) {
    require(atexit(free_at_exit) == 0);
    require_ok(lodge_simulated_open(&device, NULL));
    const size_t threads_before = thread_count();
    build_seal_and_mirror_a_large_group();
    /* A joined thread can stay listed for a moment. */
    for (int patience = 1000; patience > 0 && thread_count() != threads_before; --patience)
        usleep(1000);
    require(thread_count() == threads_before);

    require_ok(make_tables(&tables, 10, NULL));
    require_ok(lodge_mirror_async(&mirror, tables, lodge_default_stream(device)));
    const pid_t child = fork();
    if (child == 0)
        edit_in_child();
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
    require(lodge_front(lodge_all(tables.reals)) == 10 && !lodge_is_stale(mirror));
    return 0;
}
