// Kernels get what the host gets, from the same source.
#include "kinds.h"
#include "support/gpu.cuh"

#include <lodge/lodge.hpp>

#include <vector>

namespace {

template <class Question>
__global__ void answer_all(Question question, Kinds_device_const_reference kinds, double *numbers,
                           size_t count) {
    const size_t each = blockIdx.x * blockDim.x + threadIdx.x;
    if (each < count)
        numbers[each] = question(kinds, numbers[each]);
}

struct mirrored {
    Kinds_sealed sealed;
    Kinds_mirror mirror;
    lodge_stream stream;

    mirrored(lodge_stream gpu, Kinds_host_value building)
        : sealed(seal_kinds(building)), stream(gpu) {
        assert_ok(lodge_mirror(&mirror, sealed, stream));
    }
    ~mirrored() {
        assert_ok(lodge_free(&mirror));
        assert_ok(lodge_free(&sealed));
        close_device(stream);
    }

    template <class Question>
    std::vector<double> ask(Question question, std::vector<double> numbers) const {
        const size_t bytes = numbers.size() * sizeof(double);
        double *copy;
        assert_cuda(cudaMalloc(&copy, bytes));
        assert_cuda(
            cudaMemcpyAsync(copy, numbers.data(), bytes, cudaMemcpyHostToDevice, native(stream)));
        answer_all<<<static_cast<unsigned>(numbers.size() / 128 + 1), 128, 0, native(stream)>>>(
            question, lodge_view(mirror), copy, numbers.size());
        assert_cuda(
            cudaMemcpyAsync(numbers.data(), copy, bytes, cudaMemcpyDeviceToHost, native(stream)));
        assert_ok(lodge_stream_wait(stream));
        assert_cuda(cudaFree(copy));
        return numbers;
    }

    template <class Question>
    void expect_the_hosts(Question question, const std::vector<double> &numbers,
                          double tolerance) const {
        const std::vector<double> answers = ask(question, numbers);
        for (size_t each = 0; each < numbers.size(); ++each) {
            const double got = answers[each],
                         expected = question(lodge_view(sealed), numbers[each]);
            cr_assert(got == expected || fabs(got - expected) <= tolerance * fabs(expected) ||
                          (isnan(got) && isnan(expected)),
                      "at %g: %.17g, not %.17g", numbers[each], got, expected);
        }
    }
};

// Declares a question about `number`, which both host and device views of `kinds` can answer.
#define QUESTION(Name, ...)                                                             \
    struct Name {                                                                       \
        uint32_t table;                                                                 \
        LODGE_MAY_CALL_HOST_ template <class View>                                      \
        __host__ __device__ double operator()(const View &kinds, double number) const { \
            __VA_ARGS__;                                                                \
        }                                                                               \
    }

QUESTION(bin, return lodge_find(kinds.grids, Grids_id{table}, number).bin);
QUESTION(float_bin, return lodge_find(kinds.float_grids, FloatGrids_id{table}, number).bin);
QUESTION(bin_of_a_tenth, return lodge_find(kinds.grids, Grids_id{table}, number * 0.1).bin);
QUESTION(curve, double values[2];
         lodge_curve_values(values, 2, kinds.curves, Curves_id{table}, number);
         return values[0] + 3 * values[1]);
QUESTION(float_curve, return lodge_curve_value(kinds.float_curves, FloatCurves_id{table}, number));
QUESTION(field, return lodge_field_value(kinds.fields, Fields_id{table}, number, 4 - number,
                                         number / 2, 1));
QUESTION(float_field, float values[3];
         lodge_field_values(values, 3, kinds.float_fields, FloatFields_id{table}, number,
                            4 - number);
         return values[0] + 3 * values[2]);
QUESTION(choice, return lodge_choose(kinds.choices, Choices_id{table}, number));
QUESTION(drawn, return lodge_draw(kinds.spectra, Spectra_id{table}, number));
QUESTION(float_drawn, return lodge_draw(kinds.float_spectra, FloatSpectra_id{table}, number));
QUESTION(code, return lodge_id_of(kinds.codes, Codes_id{table}, static_cast<int>(number)).index);
QUESTION(wide_code, return lodge_id_of(kinds.wide_codes, WideCodes_id{table},
                                       static_cast<uint64_t>(number + 1000) << 40)
                        .index);
QUESTION(name, const char text[] = {'F', static_cast<char>(number)};
         return lodge_id_of_text(kinds.names, Names_id{table}, text, 2).index);

std::vector<double> random_numbers(size_t count, double low, double high) {
    uint64_t seed = count;
    std::vector<double> numbers(count);
    for (double &number : numbers)
        number = low + (high - low) * random_unit(&seed);
    return numbers;
}

// The ends of the number line, both zeros, each point, and the number just below each.
std::vector<double> places_around(const std::vector<double> &points, bool is_float) {
    std::vector<double> places = {-HUGE_VAL, HUGE_VAL, 0.0, -0.0};
    for (const double point : points)
        places.insert(places.end(),
                      {point, is_float ? nextafterf(static_cast<float>(point), -INFINITY)
                                       : nextafter(point, -HUGE_VAL)});
    return places;
}

} // namespace

Test(lookup_gpu, finds_the_bin_that_bisection_finds) {
    const lodge_stream gpu = open_gpu();
    const Kinds_host_value building = begin_kinds();
    uint64_t seed = 1;
    std::vector<std::vector<double>> grids[2];
    std::vector<uint32_t> ids[2];
    for (const bool is_float : {false, true})
        for (size_t shape = 0; shape < GRID_SHAPES; ++shape)
            for (const size_t count : {1, 2, 9, 3000}) {
                std::vector<double> &points = grids[is_float].emplace_back(count);
                awkward_grid(points.data(), count, &seed, shape, is_float);
                Grids_id grid;
                FloatGrids_id float_grid;
                const lodge_axis axis = lodge_points(points.data(), count);
                assert_ok(is_float
                              ? lodge_add_grid(&float_grid, building.float_grids, axis, nullptr)
                              : lodge_add_grid(&grid, building.grids, axis, nullptr));
                ids[is_float].push_back(is_float ? float_grid.index : grid.index);
            }
    const mirrored kinds(gpu, building);
    for (const bool is_float : {false, true})
        for (size_t each = 0; each < ids[is_float].size(); ++each) {
            const std::vector<double> &points = grids[is_float][each];
            const std::vector<double> places = places_around(points, is_float);
            const uint32_t grid = ids[is_float][each];
            const std::vector<double> bins =
                is_float ? kinds.ask(float_bin{grid}, places) : kinds.ask(bin{grid}, places);
            for (size_t place = 0; place < places.size(); ++place)
                cr_assert(bins[place] == bisected_bin(points.data(), points.size(), places[place]),
                          "grid %zu at %a", each, places[place]);
        }
}

Test(lookup_gpu, finds_a_product_where_its_rounded_value_lies) {
    const lodge_stream gpu = open_gpu();
    const Kinds_host_value building = begin_kinds();
    Grids_id grid;
    assert_ok(lodge_add_grid(&grid, building.grids, lodge_uniform_points(1e6, 1e6 + 1025, 1026),
                             nullptr));
    const mirrored kinds(gpu, building);
    std::vector<double> tenfold;
    for (int point = 0; point < 1026; ++point)
        tenfold.insert(tenfold.end(), {1e7 + 10 * point, nextafter(1e7 + 10 * point, 0)});
    kinds.expect_the_hosts(bin_of_a_tenth{grid.index}, tenfold, 0);
}

Test(lookup_gpu, interpolates_by_every_law_and_rule_for_outside) {
    const lodge_stream gpu = open_gpu();
    const Kinds_host_value building = begin_kinds();
    const std::vector<double> values = random_numbers(3 * 40 * 40 * 3, 1, 1.01);
    const lodge_axis axes[] = {lodge_log_points(1, 3, 40), lodge_uniform_points(1, 3, 40),
                               lodge_uniform_points(0, 2, 3), lodge_uniform_points(0, 3, 2)};
    for (const lodge_outside outside :
         {LODGE_OUTSIDE_CLAMP, LODGE_OUTSIDE_EXTRAPOLATE, LODGE_OUTSIDE_VALUE}) {
        lodge_table_options options = {LODGE_LAW_LINEAR, outside, 0, 1};
        Fields_id wide;
        FloatFields_id narrow;
        assert_ok(lodge_add_field(&wide, building.fields, axes, 4, values.data(), &options));
        options.width = 3;
        assert_ok(
            lodge_add_field(&narrow, building.float_fields, axes, 2, values.data(), &options));
        for (int law = LODGE_LAW_HISTOGRAM; law <= LODGE_LAW_LOG_LOG; ++law) {
            options.law = static_cast<lodge_law>(law);
            Curves_id wide_curve;
            FloatCurves_id narrow_curve;
            assert_ok(
                lodge_add_curve(&wide_curve, building.curves, axes[0], values.data(), &options));
            assert_ok(lodge_add_curve(&narrow_curve, building.float_curves, axes[0], values.data(),
                                      &options));
        }
    }
    const mirrored kinds(gpu, building);
    std::vector<double> places = random_numbers(1000, 0.9, 3.1);
    places.insert(places.end(), {1, 3, NAN});
    for (uint32_t table = 0; table < 15; ++table) {
        kinds.expect_the_hosts(curve{table}, places, 1e-13);
        kinds.expect_the_hosts(float_curve{table}, places, 1e-5);
        kinds.expect_the_hosts(field{table % 3}, places, 1e-13);
        kinds.expect_the_hosts(float_field{table % 3}, places, 1e-5);
    }
}

Test(lookup_gpu, draws_what_the_host_draws_before_and_after_an_edit) {
    const lodge_stream gpu = open_gpu();
    const Kinds_host_value building = begin_kinds();
    const std::vector<double> weights = random_numbers(501, 0, 1);
    Choices_id discrete;
    Spectra_id linear;
    FloatSpectra_id constant;
    assert_ok(lodge_add_choice(&discrete, building.choices, weights.data(), 500));
    assert_ok(lodge_add_distribution(&linear, building.spectra, lodge_log_points(1, 9, 500),
                                     weights.data(), LODGE_LAW_LINEAR));
    assert_ok(lodge_add_distribution(&constant, building.float_spectra, lodge_log_points(1, 9, 500),
                                     weights.data(), LODGE_LAW_HISTOGRAM));
    const mirrored kinds(gpu, building);
    std::vector<double> randoms = random_numbers(5000, 0, 1);
    randoms.insert(randoms.end(), {0, nextafter(1.0, 0), 1});
    for (int round = 0; round < 2; ++round) {
        kinds.expect_the_hosts(choice{discrete.index}, randoms, 0);
        kinds.expect_the_hosts(drawn{linear.index}, randoms, 1e-13);
        kinds.expect_the_hosts(float_drawn{constant.index}, randoms, 1e-6);
        assert_ok(lodge_reweigh_choice(kinds.sealed.choices, discrete, &weights[1]));
        assert_ok(lodge_reweigh_distribution(kinds.sealed.spectra, linear, &weights[1]));
        assert_ok(lodge_sync(kinds.mirror, kinds.sealed));
    }
}

Test(lookup_gpu, finds_present_keys_and_no_others) {
    const lodge_stream gpu = open_gpu();
    const Kinds_host_value building = begin_kinds();
    std::vector<int32_t> codes;
    std::vector<uint64_t> wide_codes;
    std::vector<double> numbers;
    for (int number = -1000; number < 1000; ++number) {
        numbers.push_back(number);
        if (number % 2 == 0) {
            codes.push_back(number);
            wide_codes.push_back(static_cast<uint64_t>(number + 1000) << 40);
        }
    }
    const char *const symbols[] = {"F", "Fe", "Fr", "Fm"};
    Codes_id narrow;
    WideCodes_id wide;
    Names_id text;
    assert_ok(lodge_add_map(&narrow, building.codes, codes.data(), LODGE_POSITIONS, codes.size()));
    assert_ok(lodge_add_map(&wide, building.wide_codes, wide_codes.data(), LODGE_POSITIONS,
                            codes.size()));
    assert_ok(lodge_add_text_map(&text, building.names, symbols, nullptr, LODGE_POSITIONS, 4));
    const mirrored kinds(gpu, building);
    std::vector<double> expected;
    for (uint32_t each = 0; each < numbers.size(); ++each)
        expected.push_back(each % 2 ? UINT32_MAX : each / 2);
    cr_assert(kinds.ask(code{narrow.index}, numbers) == expected);
    cr_assert(kinds.ask(wide_code{wide.index}, numbers) == expected);
    cr_assert(kinds.ask(name{text.index}, {'m', 'x', 'e'}) ==
              (std::vector<double>{3, UINT32_MAX, 1}));
}
