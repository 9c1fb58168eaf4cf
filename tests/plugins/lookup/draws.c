#include "kinds.h"

enum {
    CELLS = 50,
    DRAWS = 200000
};

/* Pearson's test, at 0.1% in each tail: scipy.stats.chi2.ppf([0.001, 0.999], 49). */
static void assert_fit(const size_t *seen, const double *chances) {
    double statistic = 0;
    for (size_t cell = 0; cell < CELLS; ++cell)
        statistic += pow((double)seen[cell] - DRAWS * chances[cell], 2) / (DRAWS * chances[cell]);
    cr_assert(statistic > 23.98 && statistic < 85.35, "chi-squared is %g", statistic);
}

Test(choices, pass_a_goodness_of_fit_test) {
    double weights[CELLS], chances[CELLS];
    for (size_t cell = 0; cell < CELLS; ++cell) {
        weights[cell] = 1e306 * (double)(1 + cell * 7 % CELLS); /* their sum overflows */
        chances[cell] = (double)(1 + cell * 7 % CELLS) / (CELLS * (CELLS + 1) / 2.0);
    }
    Kinds_host_value building = begin_kinds();
    Choices_id choice;
    assert_ok(lodge_add_choice(&choice, building.choices, weights, CELLS));
    const Choices_host_const_reference choices = lodge_view(building.choices);
    size_t seen[CELLS] = {0};
    uint64_t seed = 5;
    for (size_t draw = 0; draw < DRAWS; ++draw)
        ++seen[lodge_choose(choices, choice, random_unit(&seed))];
    assert_fit(seen, chances);
    lodge_free(&building);
}

/* Evenly spaced numbers hit each outcome in proportion, but for one at each edge of a bucket. */
Test(choices, give_each_weight_its_share_and_a_zero_none) {
    uint64_t seed = 6;
    const Kinds_host_value building = begin_kinds();
    for (size_t round = 0; round < 200; ++round) {
        const size_t count = 1 + random_below(&seed, CELLS), sweep = 1000 * count;
        float weights[CELLS];
        double total = 0;
        for (size_t each = 0; each < count; ++each) {
            const bool is_zero = each != round % count && random_below(&seed, 3) == 0;
            weights[each] = is_zero ? 0 : round % 4 ? (float)pow(1e-3, random_unit(&seed)) : 0.1F;
            total += weights[each];
        }
        Choices_id choice;
        assert_ok(lodge_add_choice(&choice, building.choices, weights, count));
        const Choices_host_const_reference choices = lodge_view(building.choices);
        double seen[CELLS] = {0};
        for (size_t step = 0; step < sweep; ++step)
            ++seen[lodge_choose(choices, choice, (double)step / (double)sweep)];
        for (size_t each = 0; each < count; ++each)
            cr_assert(fabs(seen[each] - (double)sweep * weights[each] / total) <=
                      (weights[each] > 0 ? 2 * (double)count : 0));
        const double edges[] = {0, nextafter(1, 0), 1 - 0x1p-52, 1, -3, 1e300, NAN};
        for (size_t each = 0; each < sizeof edges / sizeof *edges; ++each) {
            const uint32_t chosen = lodge_choose(choices, choice, edges[each]);
            cr_assert(chosen < count && weights[chosen] > 0);
        }
    }
    Kinds_sealed sealed = seal_kinds(building);
    lodge_free(&sealed);
}

Test(distributions, pass_a_goodness_of_fit_test) {
    /* The density is proportional to x from 0 to 1, over many bins. */
    double ramp[101], chances[CELLS];
    for (size_t point = 0; point <= 100; ++point)
        ramp[point] = (double)point;
    for (size_t cell = 0; cell < CELLS; ++cell)
        chances[cell] = (double)(2 * cell + 1) / (CELLS * CELLS);
    Kinds_host_value building = begin_kinds();
    FloatSpectra_id spectrum;
    assert_ok(lodge_add_distribution(&spectrum, building.float_spectra,
                                     lodge_uniform_points(0, 1, 101), ramp, LODGE_LAW_DEFAULT));
    const FloatSpectra_host_const_reference spectra = lodge_view(building.float_spectra);
    size_t seen[CELLS] = {0};
    uint64_t seed = 7;
    for (size_t draw = 0; draw < DRAWS; ++draw)
        ++seen[(size_t)(CELLS * (double)lodge_draw(spectra, spectrum, random_unit(&seed)))];
    assert_fit(seen, chances);
    lodge_free(&building);
}

Test(distributions, invert_their_cdf) {
    const double x[] = {0, 1, 4}, triangle[] = {0, 5, 0}, steps[] = {3, 1};
    Kinds_host_value building = begin_kinds();
    Spectra_id linear, constant;
    assert_ok(lodge_add_distribution(&linear, building.spectra, lodge_points(x, 3), triangle,
                                     LODGE_LAW_LINEAR));
    assert_ok(lodge_add_distribution(&constant, building.spectra, lodge_points(x, 3), steps,
                                     LODGE_LAW_HISTOGRAM));
    const Spectra_host_const_reference spectra = lodge_view(building.spectra);
    for (int step = 0; step < 100; ++step) {
        const double level = step / 100.0;
        cr_assert(fabs(lodge_draw(spectra, linear, level) -
                       (level < 0.25 ? sqrt(4 * level) : 4 - sqrt(12 * (1 - level)))) < 1e-14);
        cr_assert(fabs(lodge_draw(spectra, constant, level) -
                       (level < 0.5 ? 2 * level : 6 * level - 2)) < 1e-14);
    }
    cr_assert(isnan(lodge_draw(spectra, linear, NAN)));
    lodge_free(&building);
}

Test(distributions, never_draw_from_a_bin_of_no_weight) {
    const double densities[] = {0, 1, 0, 0, 1, 0};
    const lodge_axis axis = lodge_uniform_points(1000, 1006, 7);
    Kinds_host_value building = begin_kinds();
    Spectra_id wide;
    FloatSpectra_id narrow;
    assert_ok(
        lodge_add_distribution(&wide, building.spectra, axis, densities, LODGE_LAW_HISTOGRAM));
    assert_ok(lodge_add_distribution(&narrow, building.float_spectra, axis, densities,
                                     LODGE_LAW_HISTOGRAM));
    const Kinds_host_const_reference kinds = lodge_view(building);
    const double levels[] = {-1, 0, 0.5 - 0x1p-25, nextafter(0.5, 0), 0.5, nextafter(1, 0), 1, 2};
    for (size_t each = 0; each < sizeof levels / sizeof *levels; ++each) {
        cr_assert(densities[(int)lodge_draw(kinds.spectra, wide, levels[each]) - 1000] == 1);
        cr_assert(densities[(int)lodge_draw(kinds.float_spectra, narrow, levels[each]) - 1000] ==
                  1);
    }
    lodge_free(&building);
}
