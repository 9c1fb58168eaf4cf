/* Reads one item past the end of the thing that its argument names, through a raw pointer, for a
 * sanitizer to catch, or reads scratch that was rewound. "none" makes none of these mistakes. */
#include "support/plain.h"
#include "support/tables.h"

typedef struct probe {
    const volatile double *items;
    size_t index;
} probe;

static const char *mistake;

static probe probe_of(const char *place, const double *items, size_t size) {
    return (probe){items, strcmp(mistake, place) == 0 ? size : size - 1};
}

static void touch(const void *untyped, size_t thread) {
    const probe *at = untyped;
    printf("%g\n", at->items[at->index + thread]);
}

static void touch_now(probe at) { touch(&at, 0); }

static void touch_later(probe at, lodge_stream stream) {
    require_ok(lodge_simulated_launch(stream, touch, 1, &at, sizeof at));
}

/* No launch runs until the arena is gone: each is judged by the moment at which it was queued. */
static void touch_scratch(lodge_backend *device) {
    lodge_stream stream;
    require_ok(lodge_stream_create(&stream, device));
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.stream = stream});
    const double *kept = lodge_arena_new(&arena, double, 1);
    const lodge_arena_mark mark = lodge_arena_save(&arena);
    const double *scratch = lodge_arena_new(&arena, double, 3);
    touch_later(probe_of("scratch", scratch, 3), stream);
    lodge_arena_rewind(&arena, mark);
    touch_later((probe){strcmp(mistake, "rewound") == 0 ? scratch : kept, 0}, stream);
    const double *longer = lodge_arena_new(&arena, double, 9); /* over the first one's gap */
    touch_later(probe_of("reused", longer, 9), stream);
    lodge_arena_destroy(&arena);
    lodge_stream_destroy(stream);
}

int main(int argc, char **argv) {
    require(argc == 2);
    mistake = argv[1];
    lodge_arena arena = lodge_arena_create(NULL);
    double *first = lodge_arena_new(&arena, double, 1),
           *second = lodge_arena_new(&arena, double, 1);
    *first = *second = 1;
    touch_now(probe_of("arena", first, 1));
    lodge_arena_destroy(&arena);

    Tables_sealed tables;
    require_ok(make_tables(&tables, 32, NULL)); /* 48 reals, which end on a 128-byte boundary */
    touch_now(probe_of("block", lodge_data(tables.reals), lodge_size(tables.reals)));

    lodge_backend *device;
    Tables_mirror mirror;
    require_ok(lodge_simulated_open(&device, NULL));
    require_ok(lodge_mirror(&mirror, tables, lodge_default_stream(device)));
    touch_later(probe_of("mirror", lodge_data(lodge_view(mirror).reals), lodge_size(mirror.reals)),
                lodge_default_stream(device));
    touch_scratch(device);
    lodge_free(&mirror);
    lodge_free(&tables);
    lodge_backend_close(device);
    return 0;
}
