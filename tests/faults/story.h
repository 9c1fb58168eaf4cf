/* Each story is run with its first fallible operation failing, then its second, and so on until
 * none is left. A call that fails must say why and work when repeated, and the story must end with
 * the right contents and no leak. */
#ifndef LODGE_TESTS_STORY_H
#define LODGE_TESTS_STORY_H

#include "injection.h"
#include "support/support.h"

static long refusals;

static inline bool is_refused(lodge_status status) {
    if (status.code == LODGE_OK)
        return false;
    cr_assert(has_failed() && strlen(status.message) > 10, "%s", status.message);
    ++refusals;
    return true;
}

#define insist(...)                  \
    do {                             \
        if (is_refused(__VA_ARGS__)) \
            assert_ok(__VA_ARGS__);  \
    } while (0)
#define insist_on_adding(value, ...) insist(((void)(__VA_ARGS__), lodge_take_status(value)))

static lodge_stream stream, reader;

static inline void fail_each_operation_of(void (*story)(void)) {
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): an assertion below reads it
    const long live_before = live_allocations();
    long number = 0;
    do {
        fail_operation(++number);
        lodge_backend *device;
        insist(open_unreliable_device(&device));
        insist(lodge_stream_create(&stream, device));
        insist(lodge_stream_create(&reader, device));
        story();
        lodge_stream_destroy(reader);
        lodge_stream_destroy(stream);
        cr_assert_eq(lodge_backend_measure(device).bytes_in_use, 0, "failure %ld", number);
        lodge_backend_close(device);
        /* A checked build keeps its witnesses for good; LeakSanitizer watches that one. */
        cr_assert(LODGE_CHECKED || live_allocations() == live_before, "failure %ld leaks", number);
    } while (has_failed());
    fail_operation(0); /* nothing fails from here on, in the test's own clean-up either */
    cr_assert(refusals > number / 3, "%ld of %ld failures were reported", refusals, number);
}

#endif
