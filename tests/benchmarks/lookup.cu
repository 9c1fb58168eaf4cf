// Random look-ups through the lookup plugin, and the same by bisection or by hand. The baselines
// read plain arrays with __ldg. Each pair must give the same answers.
#include "lookup.cuh"

#include <lodge/lodge.hpp>
#include <lodge/lookup/lookup.h>

#include <algorithm>

namespace {
using namespace bench;
using namespace bench::lookups;

LODGE_KEY(Things);
LODGE_GRIDS(Grids, double);
LODGE_CURVES(Curves, double);
LODGE_FIELDS(Fields, float);
LODGE_CHOICES(Choices);
LODGE_MAPS(Maps, uint32_t, Things);

// ---- Grids and curves ----

constexpr uint32_t resonances = 64;
constexpr double resonance_width = 1e-4;

// Where points and queries fall: over 12 decades, evenly in the logarithm or in the value.
struct energies {
    bool is_log, in_resonances;

    __host__ __device__ double at(double unit) const {
        // A float's exp2 keeps the cost of making a query far below that of answering it.
        return is_log ? 1e-5 * exp2f(39.863137F * static_cast<float>(unit)) : 1e-5 + 1e7 * unit;
    }
    __host__ __device__ double operator()(generator &random) const {
        if (!in_resonances)
            return at(random.unit());
        const double middle = at((random.below(resonances) + 0.5) * (1.0 / resonances));
        return middle + middle * resonance_width * random.unit();
    }
};

struct curve_set {
    uint32_t count;
    std::vector<uint2> ranges;
    std::vector<double> points, values;

    curve_set(uint32_t curves, uint32_t size, bool is_log) : count(curves) {
        generator random(size);
        for (uint32_t curve = 0; curve < curves; ++curve) {
            ranges.push_back({curve * size, size});
            points.insert(points.end(), {1e-5, 1.0001e7});
            for (uint32_t point = 2; point < size; ++point)
                points.push_back(energies{is_log, point % 2 == 0}(random) *
                                 (1 + 1e-7 * random.unit()));
            std::sort(points.end() - size, points.end());
        }
        values.resize(points.size());
        for (double &value : values)
            value = 1 + random.unit();
    }
    lodge_axis axis(uint2 range) const { return lodge_points(&points[range.x], range.y); }
};

template <bool Interpolates> struct bisected_curves {
    const uint2 *ranges;
    const double *points, *values;
    uint32_t count;
    energies query;

    template <class Place>
    bisected_curves(Place &&place, const curve_set &set, energies queries)
        : ranges(place(set.ranges)), points(place(set.points)),
          values(Interpolates ? place(set.values) : nullptr), count(set.count), query(queries) {}

    __host__ __device__ auto operator()(generator &random) const {
        const uint2 range = load(ranges + random.below(count));
        const double energy = query(random);
        const uint32_t bin = bisect(points + range.x + 1, range.y - 2, energy);
        if constexpr (Interpolates) {
            const double *x = points + range.x + bin, *y = values + range.x + bin;
            return load(y) + (energy - load(x)) / (load(x + 1) - load(x)) * (load(y + 1) - load(y));
        } else {
            return bin;
        }
    }
};

template <class View> struct found_bins {
    View grids;
    uint32_t count;
    energies query;

    ON_HOST_OR_GPU uint32_t operator()(generator &random) const {
        const Grids_id grid{random.below(count)};
        return lodge_find(grids, grid, query(random)).bin;
    }
};
template <class View> found_bins(View, uint32_t, energies) -> found_bins<View>;

template <class View> struct curve_values {
    View curves;
    uint32_t count;
    energies query;

    ON_HOST_OR_GPU double operator()(generator &random) const {
        const Curves_id curve{random.below(count)};
        return lodge_curve_value(curves, curve, query(random));
    }
};
template <class View> curve_values(View, uint32_t, energies) -> curve_values<View>;

lodge::owner<Grids_sealed> grids_of(const curve_set &set) {
    auto building = lodge::create<Grids_host_value>();
    Grids_id grid;
    for (const uint2 range : set.ranges)
        check(lodge_add_grid(&grid, *building, set.axis(range), nullptr));
    return lodge::seal(std::move(building));
}

constexpr energies log_uniform{true, false};

timing grid_find() {
    const gpu device;
    const curve_set set(355, 11303, true);
    const auto grids = grids_of(set);
    const auto mirror = lodge::mirror(grids, device.stream);
    race_on_host(found_bins{lodge::view(grids), set.count, log_uniform},
                 bisected_curves<false>(on_host{}, set, log_uniform), bytes_in(grids->buckets),
                 bytes_in(grids->reals));
    on_gpu place;
    return race_on_gpu(device, found_bins{lodge::view(mirror), set.count, log_uniform},
                       bisected_curves<false>(place, set, log_uniform), 0);
}

timing grid_curve() {
    const gpu device;
    const curve_set set(355, 11303, true);
    auto building = lodge::create<Curves_host_value>();
    Curves_id curve;
    for (const uint2 range : set.ranges)
        check(lodge_add_curve(&curve, *building, set.axis(range), &set.values[range.x], nullptr));
    const auto curves = lodge::seal(std::move(building));
    const auto mirror = lodge::mirror(curves, device.stream);
    race_on_host(curve_values{lodge::view(curves), set.count, log_uniform},
                 bisected_curves<true>(on_host{}, set, log_uniform), bytes_in(curves->buckets),
                 bytes_in(curves->reals));
    on_gpu place;
    return race_on_gpu(device, curve_values{lodge::view(mirror), set.count, log_uniform},
                       bisected_curves<true>(place, set, log_uniform), 1e-12);
}

// The sizes are close together where grids begin to get an index. 100 grids stop at 4M points in
// all.
timing grid_worst() {
    const gpu device;
    worst_case cases;
    for (const uint32_t size :
         {8, 12, 17, 18, 24, 32, 65, 66, 128, 256, 1024, 8192, 40000, 500000, 4000000})
        for (const uint32_t count : {1, 100})
            for (const bool is_log : {true, false}) {
                if (size * count > 4000000)
                    continue;
                const curve_set set(count, size, is_log);
                const auto grids = grids_of(set);
                const auto mirror = lodge::mirror(grids, device.stream);
                const auto race = [&](bool in_resonances) {
                    const energies query{is_log, in_resonances};
                    on_gpu place;
                    return cases.consider(
                        race_on_gpu(device, found_bins{lodge::view(mirror), count, query},
                                    bisected_curves<false>(place, set, query), 0));
                };
                detail("%3u of %7u points, %-6s: %5.2f uniform, %5.2f in resonances; index: %zu B",
                       count, size, is_log ? "log" : "linear", race(false), race(true),
                       bytes_in(grids->buckets));
            }
    return cases.worst;
}

// ---- Fields ----

constexpr int side = 128;

__host__ __device__ float coordinate(generator &random) {
    return static_cast<float>(random.word() >> 8) * 0x1p-23F - 1;
}

struct field_by_hand {
    const float *values;
    int size;
    float low, per_step;

    __host__ __device__ float operator()(generator &random) const {
        int cell = 0;
        float along[3];
        for (float &fraction : along) {
            const float steps = fminf(fmaxf((coordinate(random) - low) * per_step, 0),
                                      static_cast<float>(size - 1));
            const int bin = min(static_cast<int>(steps), size - 2);
            fraction = steps - static_cast<float>(bin);
            cell = cell * size + bin;
        }
        float sum = 0;
        for (int edge = 0; edge < 4; ++edge) {
            const float *first = values + 3 * (cell + (edge / 2 * size + edge % 2) * size);
            const float weight =
                (edge / 2 ? along[0] : 1 - along[0]) * (edge % 2 ? along[1] : 1 - along[1]);
            for (int part = 0; part < 3; ++part)
                sum += weight *
                       (load(first + part) * (1 - along[2]) + load(first + 3 + part) * along[2]);
        }
        return sum;
    }
};

template <class View> struct field_values {
    View fields;
    Fields_id field;

    ON_HOST_OR_GPU float operator()(generator &random) const {
        const float x = coordinate(random), y = coordinate(random), z = coordinate(random);
        float parts[3];
        lodge_field_values(parts, 3, fields, field, x, y, z);
        return parts[0] + parts[1] + parts[2];
    }
};
template <class View> field_values(View, Fields_id) -> field_values<View>;

timing grid_field() {
    const gpu device;
    generator random(0);
    std::vector<float> values(3 * side * side * side);
    for (float &value : values)
        value = 2 + coordinate(random);
    const lodge_axis axis = lodge_uniform_points(-1, 1, side), axes[] = {axis, axis, axis};
    lodge_table_options options{};
    options.width = 3;
    auto building = lodge::create<Fields_host_value>();
    Fields_id field;
    check(lodge_add_field(&field, *building, axes, 3, values.data(), &options));
    const auto fields = lodge::seal(std::move(building));
    const auto mirror = lodge::mirror(fields, device.stream);
    const auto by_hand = [&](auto &&place) {
        return field_by_hand{place(values), side, -1, (side - 1) / 2.0F};
    };
    race_on_host(field_values{lodge::view(fields), field}, by_hand(on_host{}),
                 bytes_in(fields->buckets), values.size() * sizeof(float));
    on_gpu place;
    return race_on_gpu(device, field_values{lodge::view(mirror), field}, by_hand(place), 1e-4);
}

// ---- Keys ----

struct key_queries {
    uint32_t count, first; // the map has the first `count` numbers' keys
    __host__ __device__ uint32_t operator()(generator &random) const {
        return scramble(first + random.below(count));
    }
};

// The keys are sorted, so a key's position is its id, and needs no load.
struct bisected_keys {
    const uint32_t *keys;
    key_queries query;

    __host__ __device__ uint32_t operator()(generator &random) const {
        const uint32_t key = query(random), last = bisect(keys + 1, query.count - 1, key);
        return load(keys + last) == key ? last : UINT32_MAX;
    }
};

template <class View> struct mapped_keys {
    View maps;
    Maps_id map;
    key_queries query;

    ON_HOST_OR_GPU uint32_t operator()(generator &random) const {
        return lodge_id_of(maps, map, query(random)).index;
    }
};
template <class View> mapped_keys(View, Maps_id, key_queries) -> mapped_keys<View>;

struct key_set {
    std::vector<uint32_t> keys;
    Maps_id map;
    lodge::owner<Maps_sealed> maps;

    explicit key_set(uint32_t count) : keys(count) {
        for (uint32_t each = 0; each < count; ++each)
            keys[each] = scramble(each);
        std::sort(keys.begin(), keys.end());
        auto building = lodge::create<Maps_host_value>();
        check(lodge_add_map(&map, *building, keys.data(), LODGE_POSITIONS, count));
        maps = lodge::seal(std::move(building));
    }

    timing race(const gpu &device, key_queries query) const {
        const auto mirror = lodge::mirror(maps, device.stream);
        on_gpu place;
        return race_on_gpu(device, mapped_keys{lodge::view(mirror), map, query},
                           bisected_keys{place(keys), query}, 0);
    }
};

timing key_1m() {
    const key_queries query{1000000, 0};
    const key_set set(query.count);
    race_on_host(mapped_keys{lodge::view(set.maps), set.map, query},
                 bisected_keys{set.keys.data(), query}, bytes_in(set.maps->buckets),
                 query.count * sizeof(uint32_t));
    return set.race(gpu(), query);
}

timing key_worst() {
    const gpu device;
    worst_case cases;
    for (const uint32_t count : {16, 64, 256, 2000, 10000, 50000, 4000000, 30000000}) {
        const key_set set(count);
        detail("%8u keys: %5.2f present, %5.2f absent; index: %zu B", count,
               cases.consider(set.race(device, {count, 0})),
               cases.consider(set.race(device, {count, count})), bytes_in(set.maps->buckets));
    }
    return cases.worst;
}

// ---- Draws ----

struct bisected_weights {
    const double *levels;
    uint32_t count;

    __host__ __device__ uint32_t operator()(generator &random) const {
        return bisect(levels, count - 1, random.unit());
    }
};

template <class View> struct chosen_weights {
    View choices;
    Choices_id choice;

    ON_HOST_OR_GPU uint32_t operator()(generator &random) const {
        return lodge_choose(choices, choice, random.unit());
    }
};
template <class View> chosen_weights(View, Choices_id) -> chosen_weights<View>;

timing draw_from(uint32_t count) {
    const gpu device;
    generator random(count);
    std::vector<double> weights(count), levels(count);
    for (uint32_t each = 0; each < count; ++each)
        weights[each] = random.unit() * (count + each);
    std::partial_sum(weights.begin(), weights.end(), levels.begin());
    const double total = levels.back();
    for (double &level : levels)
        level /= total;
    auto building = lodge::create<Choices_host_value>();
    Choices_id choice;
    check(lodge_add_choice(&choice, *building, weights.data(), count));
    const auto choices = lodge::seal(std::move(building));
    const auto mirror = lodge::mirror(choices, device.stream);
    race_on_host(chosen_weights{lodge::view(choices), choice},
                 bisected_weights{levels.data(), count}, bytes_in(choices->buckets),
                 count * sizeof(double));
    on_gpu place;
    return race_on_gpu(device, chosen_weights{lodge::view(mirror), choice},
                       bisected_weights{place(levels), count}, 5 / std::sqrt(job_count),
                       agree::in_the_mean);
}

const row rows[] = {
    {"grid-find", needs::gpu, 5, grid_find},
    {"grid-curve", needs::gpu, 3.3, grid_curve},
    {"grid-worst", needs::gpu, 0.98, grid_worst},
    {"grid-field", needs::gpu, 1, grid_field},
    {"key-1m", needs::gpu, 6, key_1m},
    {"key-worst", needs::gpu, 0.98, key_worst},
    {"draw-1000", needs::gpu, 4.5, [] { return draw_from(1000); }},
    {"draw-1m", needs::gpu, 8, [] { return draw_from(1000000); }},
};

} // namespace
