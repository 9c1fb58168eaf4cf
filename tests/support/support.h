/* What the tests share, in C, C++ and CUDA. */
#ifndef LODGE_TESTS_SUPPORT_H
#define LODGE_TESTS_SUPPORT_H

#include <lodge/lodge.h>

#include <criterion/criterion.h>

#define assert_ok(...)                                              \
    do {                                                            \
        const lodge_status status_ = (__VA_ARGS__);                 \
        cr_assert(status_.code == LODGE_OK, "%s", status_.message); \
    } while (0)

/* The call fails with `expected_code`, and `text` is in its message. */
#define assert_fails(expected_code, text, ...)                                                 \
    do {                                                                                       \
        const lodge_status status_ = (__VA_ARGS__);                                            \
        cr_assert(status_.code == (expected_code) && strstr(status_.message, text),            \
                  "expected code %d and \"%s\", got code %d and \"%s\"", (int)(expected_code), \
                  text, (int)status_.code, status_.message);                                   \
    } while (0)

/* Skips the test if there is no GPU, or fails it under LODGE_REQUIRE_GPU=1. */
static inline void require_gpu(void) {
    if (lodge_gpu_device_count() > 0)
        return;
    const char *required = getenv("LODGE_REQUIRE_GPU");
    cr_assert(!required || strcmp(required, "1") != 0, "LODGE_REQUIRE_GPU=1, but there is no GPU");
    cr_skip_test("no GPU");
}

/* A device with one non-blocking stream. Close it with `close_device`. */
static inline lodge_stream stream_on_new(lodge_backend *device) {
    lodge_stream stream;
    assert_ok(lodge_stream_create(&stream, device));
    return stream;
}

static inline lodge_stream open_gpu(void) {
    lodge_backend *device;
    require_gpu();
    assert_ok(lodge_gpu_open(&device, 0, NULL));
    return stream_on_new(device);
}

static inline lodge_stream open_simulated(void) {
    lodge_backend *device;
    assert_ok(lodge_simulated_open(&device, NULL));
    return stream_on_new(device);
}

/* A user's own device, made of a simulated one's operations. Close it before `inner`. */
static inline lodge_stream open_users_device(lodge_stream inner,
                                             bool (*is_capturing)(void *context, void *stream)) {
    static lodge_backend_operations operations;
    lodge_backend_definition definition = *lodge_backend_describe(inner.backend);
    operations = *definition.operations;
    operations.close = NULL;
    operations.is_capturing = is_capturing;
    definition.operations = &operations;
    definition.name = "abacus";
    lodge_backend *device;
    assert_ok(lodge_backend_open(&device, definition));
    return stream_on_new(device);
}

/* Also asserts that the device's work succeeded, and that nothing is still allocated on it. */
static inline void close_device(lodge_stream stream) {
    assert_ok(lodge_stream_wait(stream));
    cr_assert(lodge_backend_measure(stream.backend).bytes_in_use == 0, "device memory leaked");
    lodge_stream_destroy(stream);
    lodge_backend_close(stream.backend);
}

/* SplitMix64 (Steele, Lea and Flood, 2014): a seeded source for property tests. */
static inline uint64_t next_random(uint64_t *state) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

static inline size_t random_below(uint64_t *state, size_t limit) {
    return limit ? next_random(state) % limit : 0;
}

#endif
