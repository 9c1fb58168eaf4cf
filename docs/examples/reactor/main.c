/* The demo: builds or loads the tables, mirrors them if there is a GPU, and runs the lookups. */
#include "options.h"

#include <lodge/image/image.h>

#include <time.h>
#include <unistd.h>

typedef struct phase {
    const char *name;
    double start;
    int percent_shown;
} phase;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void show_progress(void *context, size_t done, size_t total) {
    phase *current = context;
    const int percent = total ? (int)(100.0 * (double)done / (double)total) : 100;
    if (percent != current->percent_shown && isatty(STDERR_FILENO))
        (void)fprintf(stderr, "%-8s %3d%%\r", current->name, percent);
    current->percent_shown = percent;
}

static lodge_progress begin_phase(phase *current, const char *name) {
    *current = (phase){name, seconds_now(), -1};
    show_progress(current, 0, 1);
    return (lodge_progress){show_progress, current};
}

static double end_phase(const phase *current) {
    const double seconds = seconds_now() - current->start;
    printf("%-8s %10.1f ms\n", current->name, seconds * 1e3);
    return seconds;
}

typedef struct demo {
    options options;
    lodge_stream stream; /* no backend means the host */
    Reactor_sealed tables;
    Reactor_mirror mirror;
    phase phase;
} demo;

static lodge_status choose_device(demo *run) {
    if (run->options.backend == BACKEND_HOST) {
        puts("running on the host");
        return lodge_ok();
    }
    begin_phase(&run->phase, "start");
    lodge_backend *gpu;
    const lodge_status opened = lodge_gpu_open(&gpu, 0, NULL);
    if (opened.code != LODGE_OK && run->options.backend == BACKEND_AUTO) {
        printf("running on the host (%s)\n", opened.message);
        return lodge_ok();
    }
    LODGE_TRY(opened);
    run->stream = lodge_default_stream(gpu);
    lodge_identity identity;
    LODGE_TRY(lodge_backend_identify(&identity, gpu));
    LODGE_TRY(lodge_stream_wait(run->stream)); /* so that starting the GPU is timed here */
    printf("running on GPU 0: %s\n", identity.name);
    end_phase(&run->phase);
    return lodge_ok();
}

static lodge_status load_tables(demo *run) {
    const lodge_image_options how = {.trusts_payload = run->options.skips_verification,
                                     .progress = begin_phase(&run->phase, "open")};
    LODGE_TRY(lodge_open(Reactor, &run->tables, run->options.load_path, &how));
    return lodge_blame(run->options.load_path,
                       measure_reactor(&run->options.shape, lodge_view(run->tables)));
}

static lodge_status obtain_tables(demo *run) {
    const options *chosen = &run->options;
    LODGE_TRY(chosen->load_path
                  ? load_tables(run)
                  : build_reactor(&run->tables, chosen->shape, begin_phase(&run->phase, "build")));
    end_phase(&run->phase);
    if (chosen->save_path) {
        const lodge_image_options how = {.progress = begin_phase(&run->phase, "save")};
        LODGE_TRY(lodge_save(chosen->save_path, run->tables, &how));
        end_phase(&run->phase);
    }
    printf("tables: %zu nuclides of %zu points, %s index, %.1f MB\n", chosen->shape.nuclides,
           chosen->shape.points, index_names[chosen->shape.index],
           (double)lodge_store_describe(lodge_untyped(run->tables)).block_bytes / 1e6);
    return lodge_ok();
}

static lodge_status run_lookups(uint64_t *sum, demo *run) {
    const lodge_bounds lookups = {0, run->options.lookup_count};
    if (!run->stream.backend)
        return sum_on_host(sum, lodge_view(run->tables), lookups,
                           begin_phase(&run->phase, "lookups"));

    run->stream.progress = begin_phase(&run->phase, "mirror");
    LODGE_TRY(lodge_mirror(&run->mirror, run->tables, run->stream));
    end_phase(&run->phase);
    return sum_on_gpu(sum, lodge_view(run->mirror), lookups, run->stream,
                      begin_phase(&run->phase, "lookups"));
}

static lodge_status run_demo(demo *run) {
    uint64_t sum;
    LODGE_TRY(choose_device(run));
    LODGE_TRY(obtain_tables(run));
    LODGE_TRY(run_lookups(&sum, run));
    const double seconds = end_phase(&run->phase);
    printf("lookups per second: %.0f\n", (double)run->options.lookup_count / seconds);

    const long checksum = (long)(sum % CHECKSUM_MODULUS);
    const long expected = published_checksum(run->options.shape, run->options.lookup_count);
    printf("checksum: %ld\n", checksum);
    if (expected >= 0 && checksum != expected)
        return lodge_fail(LODGE_ERROR_CONTENTS, "the checksum does not match XSBench's %ld",
                          expected);
    puts(expected < 0 ? "XSBench has no published checksum for these options"
                      : "matches XSBench's checksum");
    return lodge_ok();
}

int main(int argc, char **argv) {
    demo run = {0};
    lodge_status status = parse_options(&run.options, argv + (argc > 0));
    if (status.code != LODGE_OK) {
        (void)fprintf(stderr, "demo: %s\n%s", status.message, usage);
        return 2;
    }
    if (run.options.wants_help)
        return fputs(usage, stdout) < 0;

    status = run_demo(&run);
    lodge_free(&run.mirror);
    lodge_free(&run.tables);
    lodge_backend_close(run.stream.backend);
    if (status.code != LODGE_OK)
        (void)fprintf(stderr, "demo: %s\n", status.message);
    return status.code != LODGE_OK;
}
