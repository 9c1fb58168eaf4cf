/* What the tests on the fake GPUs share. */
#ifndef LODGE_TESTS_FAKE_SUPPORT_H
#define LODGE_TESTS_FAKE_SUPPORT_H

#include "fake_gpu.h"
#include "support/support.h"
#include "support/tables.h"

/* Under HIP, Lodge leaves one byte on a GPU, by which it notices a reset. */
enum {
    MARKERS = FAKE_IS_HIP
};

static inline lodge_stream open_fake_gpu(int ordinal) {
    lodge_backend *gpu;
    assert_ok(lodge_gpu_open(&gpu, ordinal, NULL));
    return stream_on_new(gpu);
}

/* Also asserts that the driver was used rightly, and has got everything back. */
static inline void close_fake_gpu(lodge_stream stream) {
    close_device(stream);
    cr_assert(fake.misuses == 0 && !fake.has_spoiled_capture);
    cr_assert(fake.live_objects == MARKERS && fake.pinned_bytes == 0, "%d objects",
              fake.live_objects);
}

static inline Reals_sealed sealed_zeros(size_t count, lodge_backend *backend) {
    Reals_host_value building;
    Reals_sealed sealed;
    assert_ok(lodge_create(Reals, &building, &(lodge_options){.backend = backend}));
    assert_ok(lodge_resize(building, count));
    assert_ok(lodge_seal(&sealed, &building));
    return sealed;
}

/* Edits one item in every 512, so that each is a run of its own. */
static inline void edit_sparsely(Reals_sealed sealed, double value) {
    for (size_t first = 0; first < lodge_size(sealed); first += 512) {
        Reals_host_span span;
        assert_ok(lodge_edit(&span, sealed, lodge_range(Reals, first, 1)));
        lodge_front(span) = value;
    }
}

static inline void assert_mirrors(Reals_mirror mirror, Reals_sealed sealed) {
    Reals_sealed returned;
    assert_ok(lodge_download(&returned, mirror, NULL));
    cr_assert(
        !memcmp(lodge_data(returned), lodge_data(sealed), lodge_size(sealed) * sizeof(double)));
    lodge_free(&returned);
}

#endif
