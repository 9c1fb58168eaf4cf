/* Fills that must give the same on every device, from C and from CUDA C++. */
#ifndef LODGE_TESTS_FILL_CASES_H
#define LODGE_TESTS_FILL_CASES_H

#include "support/support.h"

#include <lodge/fill/fill.h>
#include <lodge/soa/soa.h>

#include <math.h>

#if !LODGE_GPU_COMPILER
/* As CUDA declares them, for a build without it. */
typedef struct short3 {
    short x, y, z;
} short3;
typedef struct float4 {
    float x, y, z, w;
} float4;
#endif

enum {
    COUNT = 1003,
    PAGE_WORDS = 1027 /* more than two pieces of a value */
};

LODGE_ARRAY(Page, int, [PAGE_WORDS]);
LODGE_COLLECTION(Pages, Page);
LODGE_COLLECTION(Integers, int);

#define SAMPLE_FIELDS(X)   \
    X(unsigned char, byte) \
    X(short3, triple)      \
    X(float4, colour)      \
    X(double, time)        \
    X(Integers_id, link)   \
    X(int, grid, [2][3])   \
    X(long long, steps, [2])
LODGE_RECORD(Sample, SAMPLE_FIELDS);
LODGE_SOA(Samples, Sample, SAMPLE_FIELDS);

#define CANVAS(X) X(Samples, samples) X(Pages, pages) X(Integers, integers)
LODGE_GROUP(Canvas, CANVAS);

static inline Canvas_sizes canvas_sizes(void) {
    Canvas_sizes sizes;
    memset(&sizes, 0, sizeof sizes);
    sizes.every = COUNT;
    sizes.pages = 3;
    return sizes;
}

static inline Page numbered_page(void) {
    Page page;
    for (int word = 0; word < PAGE_WORDS; ++word)
        page.values[word] = word + 1;
    return page;
}

/* One of each fill, on owners, views, spans and planes. A macro, since the owner's type varies. */
#define PAINT(canvas, stream)                                                                   \
    do {                                                                                        \
        const short3 triple = {1, -2, 3};                                                       \
        const lodge_stripes stripes = {4, 3, 8};                                                \
        assert_ok(lodge_fill((canvas).pages, stream, numbered_page()));                         \
        assert_ok(lodge_fill((canvas).samples.byte, stream, 7));                                \
        assert_ok(lodge_fill_sequence(                                                          \
            lodge_slice(lodge_reference((canvas).samples.byte), lodge_range(Samples, 1, 1001)), \
            stream, 250, 3));                                                                   \
        assert_ok(lodge_fill(lodge_reference(canvas).samples.triple, stream, triple));          \
        assert_ok(lodge_fill_broadcast((canvas).samples.colour, stream, 0.25F));                \
        assert_ok(lodge_fill_sequence((canvas).samples.time, stream, 10, -0.1));                \
        assert_ok(lodge_fill_ids((canvas).samples.link, stream, lodge_id(Integers, 5)));        \
        assert_ok(lodge_fill(lodge_reference(canvas).samples.grid, stream, -1));                \
        assert_ok(lodge_fill(lodge_matrix_plane(lodge_reference(canvas).samples.grid, 0, 2),    \
                             stream, 258));                                                     \
        assert_ok(lodge_fill_sequence((canvas).samples.steps, stream, 1LL << 60, -3));          \
        assert_ok(lodge_fill_striped((canvas).integers, stream, stripes));                      \
    } while (0)

static inline void assert_sample_painted(Sample sample, unsigned index) {
    cr_assert_eq(sample.byte, index == 0 || index == COUNT - 1 ? 7 : (247 + 3 * index) % 256);
    cr_assert(sample.triple.x == 1 && sample.triple.y == -2 && sample.triple.z == 3);
    cr_assert(sample.colour.x == 0.25F && sample.colour.y == 0.25F && sample.colour.z == 0.25F &&
              sample.colour.w == 0.25F);
    cr_assert(sample.time == fma((double)index, -0.1, 10.0) && sample.link.index == 5 + index);
    for (unsigned place = 0; place < 6; ++place)
        cr_assert_eq(sample.grid[place / 3][place % 3], place == 2 ? 258 : -1);
    cr_assert(sample.steps[0] == (1LL << 60) - 3LL * index && sample.steps[1] == sample.steps[0]);
}

static inline void assert_painted(Canvas_host_const_reference canvas) {
    static const unsigned warp_of_4_by_3[] = {0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11};
    const Page page = numbered_page();
    cr_assert(lodge_size(canvas.samples) == COUNT && lodge_size(canvas.pages) == 3);
    lodge_for_each_id (id, lodge_ids(canvas.pages))
        cr_assert_eq(memcmp(&lodge_at(canvas.pages, id), &page, sizeof page), 0);
    lodge_for_each_id (id, lodge_ids(canvas.samples))
        assert_sample_painted(lodge_soa_get(Samples, canvas.samples, id), id.index);
    lodge_for_each_id (id, lodge_ids(canvas.integers))
        cr_assert_eq(lodge_at(canvas.integers, id),
                     (int)(id.index / 12 * 12 + warp_of_4_by_3[id.index % 12]));
}

static inline void assert_state_painted(Canvas_device_value state) {
    Canvas_host_value copy;
    assert_ok(lodge_download(&copy, state, NULL));
    assert_painted(lodge_view(copy));
    lodge_free(&copy);
}

#endif
