/* Many threads read one block and mirror it at once, on several devices. */
#include "support/plain.h"
#include "support/tables.h"

#include <lodge/arena/parallel.h>

enum {
    THREADS = 6,
    DEVICES = 2,
    MATERIALS = 200
};

static lodge_backend *devices[DEVICES];
static Tables_sealed tables;
static Tables_mirror kept[THREADS];

static lodge_status mirror_repeatedly(void *context, unsigned worker) {
    (void)context;
    lodge_stream stream;
    LODGE_TRY(lodge_stream_create(&stream, devices[worker % DEVICES]));
    for (unsigned round = 0; round < 40; ++round) {
        Tables_mirror mirror;
        Tables_sealed returned, own;
        LODGE_TRY(lodge_mirror_async(&mirror, tables, stream));
        LODGE_TRY(make_tables(&own, 10, NULL));
        require(weigh(lodge_view(tables), lodge_id(Materials, round)) == expected_weight(round));
        LODGE_TRY(lodge_download(&returned, mirror, NULL));
        require(weigh(lodge_view(returned), lodge_id(Materials, round)) == expected_weight(round));
        lodge_free(&own);
        lodge_free(&returned);
        lodge_free(&mirror);
    }
    lodge_stream_destroy(stream);
    return lodge_mirror_async(&kept[worker], tables,
                              lodge_default_stream(devices[worker % DEVICES]));
}

static lodge_status sync_and_free(void *context, unsigned worker) {
    (void)context;
    double first;
    LODGE_TRY(lodge_sync_async(kept[worker], tables));
    LODGE_TRY(lodge_download_items(&first, kept[worker].reals, lodge_range(Reals, 0, 1)));
    require(first == -1);
    return lodge_free(&kept[worker]);
}

static void stage_on_several_threads(lodge_stream stream) {
    Bytes_host_value bytes;
    Bytes_device_value state;
    unsigned char last;
    stream.thread_count = 4;
    require_ok(lodge_create(Bytes, &bytes, NULL));
    require_ok(lodge_resize(bytes, LODGE_STAGING_THRESHOLD));
    lodge_push(bytes, 7);
    require_ok(lodge_upload(&state, bytes, stream));
    require_ok(lodge_download_items(&last, state, lodge_range(Bytes, LODGE_STAGING_THRESHOLD, 1)));
    require(last == 7);
    lodge_free(&state);
    lodge_free(&bytes);
}

int main(void) {
    for (size_t index = 0; index < DEVICES; ++index)
        require_ok(lodge_simulated_open(&devices[index], NULL));
    require_ok(make_tables(&tables, MATERIALS, NULL));
    require_ok(lodge_run_in_parallel(THREADS, mirror_repeatedly, NULL));

    Reals_host_span span;
    require_ok(lodge_edit(&span, tables.reals, lodge_range(Reals, 0, 1)));
    lodge_front(span) = -1;
    require_ok(lodge_run_in_parallel(THREADS, sync_and_free, NULL));
    stage_on_several_threads(lodge_default_stream(devices[0]));

    lodge_free(&tables);
    for (size_t index = 0; index < DEVICES; ++index) {
        require(lodge_backend_measure(devices[index]).bytes_in_use == 0);
        lodge_backend_close(devices[index]);
    }
    return 0;
}
