/* What the macros of ldg/ must do, written once and run as C, as C++ and in a kernel. Each function
 * takes the samples of `fill_samples`, and returns 0 or the line of its first failed expectation.
 */
#ifndef LODGE_TESTS_LDG_BEHAVIOURS_H
#define LODGE_TESTS_LDG_BEHAVIOURS_H

#include "expect.h"

#include <lodge/ldg/ldg.h>

enum {
    SAMPLE_COUNT = 24
};

typedef enum Colour {
    RED,
    GREEN,
    BLUE
} Colour;

/* 48 bytes with members at offsets of every alignment. */
typedef struct Sample {
    int key;
    bool is_odd;
    char letter;
    short negative;
    Colour colour;
    struct {
        float low[3], high[3];
    } box;
    double half;
} Sample;

typedef struct Samples {
    __attribute__((aligned(16))) Sample records[SAMPLE_COUNT];
    int keys[SAMPLE_COUNT];
} Samples;

LODGE_LDG_SPAN(Records, const Sample);
LODGE_LDG_SPAN(Keys, const int);
LODGE_SHAPE(Line, 1);
LODGE_SHAPE(Mesh, 3);

/* The keys are 0, 0, 0, 2, 2, 2, 4, ... */
static inline void fill_samples(Samples *samples) {
    memset(samples, 0, sizeof *samples);
    for (int number = 0; number < SAMPLE_COUNT; ++number) {
        Sample *sample = &samples->records[number];
        samples->keys[number] = sample->key = number / 3 * 2;
        sample->is_odd = number % 2;
        sample->letter = (char)('a' + number);
        sample->negative = (short)-number;
        sample->colour = (Colour)(number % 3);
        sample->half = number / 2.0;
        for (int axis = 0; axis < 3; ++axis) {
            sample->box.low[axis] = (float)(10 * number + axis);
            sample->box.high[axis] = (float)(10 * number + axis + 5);
        }
    }
}

LODGE_NATIVE Records records_of(const Samples *samples) {
    Records records;
    memset(&records, 0, sizeof records);
    (void)lodge_span_over(&records, samples->records, SAMPLE_COUNT);
    return records;
}

LODGE_NATIVE Keys keys_of(const Samples *samples) {
    Keys keys;
    memset(&keys, 0, sizeof keys);
    (void)lodge_span_over(&keys, samples->keys, SAMPLE_COUNT);
    return keys;
}

LODGE_NATIVE int a_lone_load_gives_each_kind_of_element(const Samples *samples) {
    const Sample *const fifth = &samples->records[5];
    EXPECT(lodge_ldg(&fifth->key) == 2);
    EXPECT(lodge_ldg(&fifth->is_odd));
    EXPECT(lodge_ldg(&fifth->letter) == 'f');
    EXPECT(lodge_ldg(&fifth->negative) == -5);
    EXPECT(lodge_ldg(&fifth->colour) == BLUE);
    EXPECT(lodge_ldg(&fifth->half) == 2.5);
    EXPECT(lodge_ldg(fifth).box.low[1] == 51);
    /* 24 bytes at offset 12: less aligned than its size would allow. */
    EXPECT(lodge_ldg(&fifth->box).high[2] == 57);
    return 0;
}

LODGE_NATIVE int spans_index_and_slice(const Samples *samples) {
    const Records all = records_of(samples), middle = lodge_subspan(all, 4, 3);
    EXPECT(lodge_size(all) == SAMPLE_COUNT && lodge_data(all) == samples->records);
    EXPECT(lodge_front(all).letter == 'a' && lodge_back(all).letter == 'x');
    EXPECT(lodge_size(middle) == 3 && lodge_nth(middle, 1).letter == 'f');
    EXPECT(lodge_front(middle).letter == 'e' && lodge_back(middle).letter == 'g');
    EXPECT(lodge_front(lodge_subspan(middle, 2, 1)).letter == 'g');
    return 0;
}

LODGE_NATIVE int empty_spans_begin_at_their_end(const Samples *samples) {
    const Keys at_end = lodge_subspan(keys_of(samples), SAMPLE_COUNT, 0);
    const int *const nowhere = NULL;
    Keys null = at_end;
    EXPECT(lodge_span_over(&null, nowhere, 0) == LODGE_ACCEPTED);
    EXPECT(lodge_compare(lodge_begin(at_end), ==, lodge_end(at_end)));
    EXPECT(lodge_compare(lodge_begin(null), ==, lodge_end(null)));
    EXPECT(lodge_lower_bound(null, 1) == 0 && lodge_upper_bound(null, 1) == 0);
    lodge_for_each (key, null)
        return __LINE__;
    return 0;
}

LODGE_NATIVE int iterators_are_random_access(const Samples *samples) {
    const Records all = records_of(samples);
    const Records_iterator first = lodge_begin(all), last = lodge_end(all);
    const Records_iterator third = lodge_advance(first, 2);
    EXPECT(lodge_distance(first, last) == SAMPLE_COUNT && lodge_distance(third, first) == -2);
    EXPECT(lodge_get(third).letter == 'c' && lodge_get(lodge_advance(last, -1)).letter == 'x');
    EXPECT(lodge_compare(first, <, third) && !lodge_compare(third, <, third));
    EXPECT(lodge_compare(last, >, third) && !lodge_compare(third, >, third));
    EXPECT(lodge_compare(third, <=, third) && !lodge_compare(last, <=, third));
    EXPECT(lodge_compare(third, >=, third) && !lodge_compare(first, >=, third));
    EXPECT(lodge_compare(first, !=, third) && lodge_compare(first, ==, lodge_advance(third, -2)));
    return 0;
}

LODGE_NATIVE int loops_nest_break_and_continue(const Samples *samples) {
    const Keys keys = keys_of(samples);
    int pairs = 0;
    lodge_for_each (outer, keys) {
        if (lodge_get(outer) == 0)
            continue;
        if (lodge_get(outer) == 6)
            break;
        lodge_for_each (inner, keys)
            pairs += lodge_get(inner) < lodge_get(outer);
    }
    EXPECT(pairs == 3 * 3 + 3 * 6);
    return 0;
}

LODGE_NATIVE int members_load_alone(const Samples *samples) {
    const Records all = records_of(samples);
    for (size_t number = 0; number < SAMPLE_COUNT; ++number) {
        EXPECT(lodge_nth_member(all, number, is_odd) == (number % 2 == 1));
        EXPECT(lodge_nth_member(all, number, negative) == -(int)number);
        EXPECT(lodge_nth_member(all, number, colour) == (Colour)(number % 3));
        EXPECT(lodge_nth_member(all, number, half) * 2 == (double)number);
        EXPECT(lodge_nth_member(all, number, box).low[2] == (float)(10 * number + 2));
        for (size_t axis = 0; axis < 3; ++axis)
            EXPECT(lodge_nth_member(all, number, box.high[axis]) ==
                   (float)(10 * number + axis + 5));
    }
    return 0;
}

LODGE_NATIVE int bounds_agree_with_counting(const Samples *samples) {
    for (size_t size = 0; size <= SAMPLE_COUNT; ++size) {
        const Keys keys = lodge_subspan(keys_of(samples), 0, size);
        const Records records = lodge_subspan(records_of(samples), 0, size);
        for (int wanted = -1; wanted <= SAMPLE_COUNT; ++wanted) {
            size_t less = 0, at_most = 0;
            for (size_t index = 0; index < size; ++index) {
                less += samples->keys[index] < wanted;
                at_most += samples->keys[index] <= wanted;
            }
            EXPECT(lodge_lower_bound(keys, wanted) == less);
            EXPECT(lodge_upper_bound(keys, wanted) == at_most);
            EXPECT(lodge_lower_bound_by(records, key, wanted) == less);
            EXPECT(lodge_upper_bound_by(records, key, wanted) == at_most);
        }
    }
    EXPECT(lodge_lower_bound_by(records_of(samples), box.low[1], 51.5F) == 6);
    return 0;
}

LODGE_NATIVE int cells_lie_in_c_order(const Samples *samples) {
    const Mesh mesh = {{2, 3, 4}}, flat = {{SIZE_MAX, 2, 0}}, vast = {{SIZE_MAX / 2, 3, 1}};
    const Line line = {{SAMPLE_COUNT}};
    char letter = 'a';
    for (size_t layer = 0; layer < 2; ++layer)
        for (size_t row = 0; row < 3; ++row)
            for (size_t column = 0; column < 4; ++column)
                EXPECT(lodge_cell(records_of(samples), mesh, layer, row, column).letter ==
                       letter++);
    EXPECT(lodge_cell_index(line, 7) == 7 && lodge_cell_count(mesh) == 24);
    EXPECT(lodge_cell_count(flat) == 0 && lodge_cell_count(vast) == SIZE_MAX);
    return 0;
}

LODGE_NATIVE int bad_pointers_are_refused_and_change_nothing(const Samples *samples) {
    Records records = records_of(samples);
    for (size_t offset = 4; offset < 16; offset += 4) {
        const void *const shifted = (const char *)samples->records + offset;
        EXPECT(lodge_span_over(&records, (const Sample *)shifted, 1) == LODGE_REFUSED_MISALIGNED);
    }
    const Sample *const nowhere = NULL;
    EXPECT(lodge_span_over(&records, nowhere, 1) == LODGE_REFUSED_NULL);
    EXPECT(lodge_data(records) == samples->records && lodge_size(records) == SAMPLE_COUNT);
    return 0;
}

/* A call, because several increments of one counter in an expression would be unsequenced. */
LODGE_NATIVE void count_one(int *evaluations) { ++*evaluations; }
#define ONCE(argument) (count_one(&evaluations), argument)
#define EXPECT_EVALUATIONS(count, ...) \
    evaluations = 0;                   \
    (void)(__VA_ARGS__);               \
    EXPECT(evaluations == (count))

LODGE_NATIVE int macros_evaluate_each_argument_once(const Samples *samples) {
    Records span = records_of(samples);
    const Keys keys = keys_of(samples);
    const Records_iterator at = lodge_begin(span);
    Mesh mesh = {{2, 3, 4}}; /* GCC 12 would leave a const one out of OpenMP's GPU code */
    const size_t one = 1;
    int evaluations = 0;
    EXPECT_EVALUATIONS(1, lodge_ldg(ONCE(&samples->keys[0])));
    EXPECT_EVALUATIONS(3, lodge_span_over(ONCE(&span), ONCE(&samples->records[0]), ONCE(24U)));
    EXPECT_EVALUATIONS(2, lodge_data(ONCE(span)) + lodge_size(ONCE(span)));
    EXPECT_EVALUATIONS(2, lodge_nth(ONCE(span), ONCE(one)));
    EXPECT_EVALUATIONS(3, lodge_nth_member(ONCE(span), ONCE(one), box.low[ONCE(one)]));
    EXPECT_EVALUATIONS(2, lodge_front(ONCE(span)).key + lodge_back(ONCE(span)).key);
    EXPECT_EVALUATIONS(3, lodge_subspan(ONCE(span), ONCE(one), ONCE(one)));
    EXPECT_EVALUATIONS(2, lodge_distance(lodge_begin(ONCE(span)), lodge_end(ONCE(span))));
    EXPECT_EVALUATIONS(2, lodge_get(lodge_advance(ONCE(at), ONCE(1))));
    EXPECT_EVALUATIONS(2, lodge_compare(ONCE(at), <, ONCE(at)));
    EXPECT_EVALUATIONS(2, lodge_lower_bound(ONCE(keys), ONCE(4)));
    EXPECT_EVALUATIONS(2, lodge_upper_bound(ONCE(keys), ONCE(4)));
    EXPECT_EVALUATIONS(2, lodge_lower_bound_by(ONCE(span), key, ONCE(4)));
    EXPECT_EVALUATIONS(2, lodge_upper_bound_by(ONCE(span), key, ONCE(4)));
    EXPECT_EVALUATIONS(1, lodge_cell_count(ONCE(mesh)));
    EXPECT_EVALUATIONS(5, lodge_cell(ONCE(span), ONCE(mesh), ONCE(one), ONCE(one), ONCE(one)));
    evaluations = 0;
    lodge_for_each (each, ONCE(span))
        EXPECT(evaluations == 1);
    return 0;
}

#define EACH_BEHAVIOUR(X)                          \
    X(a_lone_load_gives_each_kind_of_element)      \
    X(spans_index_and_slice)                       \
    X(empty_spans_begin_at_their_end)              \
    X(iterators_are_random_access)                 \
    X(loops_nest_break_and_continue)               \
    X(members_load_alone)                          \
    X(bounds_agree_with_counting)                  \
    X(cells_lie_in_c_order)                        \
    X(bad_pointers_are_refused_and_change_nothing) \
    X(macros_evaluate_each_argument_once)

#define TEST_ON_HOST(suite, behaviour)                           \
    Test(suite, behaviour) {                                     \
        Samples samples;                                         \
        fill_samples(&samples);                                  \
        const int line = behaviour(&samples);                    \
        cr_assert(line == 0, "failed at behaviours.h:%d", line); \
    }

#endif
