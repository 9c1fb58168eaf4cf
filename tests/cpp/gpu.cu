#include "ldg/expect.h"
#include "support/support.h"
#include "wrappers.hpp"

#include <lodge/ldg/mdspan.cuh>

#include <cuda/std/iterator>
#include <cuda/std/numeric>
#include <numeric>

LODGE_COLLECTION(Numbers, int);

namespace {

using Mesh = lodge::mdspan_of<Numbers_device_const_reference, cuda::std::dextents<size_t, 3>>;

static_assert(cuda::std::random_access_iterator<Numbers_device_const_iterator>);
static_assert(!cuda::std::contiguous_iterator<Numbers_device_const_iterator>);
static_assert(std::is_same_v<Mesh::reference, int> && std::is_trivially_copyable_v<Mesh>);

// `numbers` holds 0 to 23.
__device__ int algorithms_work(Numbers_device_const_reference numbers) {
    const lodge::ldg_span span = numbers;
    EXPECT(cuda::std::accumulate(span.begin(), span.end(), 0) == 23 * 24 / 2);
    EXPECT(cuda::std::inner_product(span.begin(), span.end(), numbers.begin(), 0) ==
           23 * 24 * 47 / 6);

    const auto last = cuda::std::make_reverse_iterator(numbers.begin());
    auto at = cuda::std::make_reverse_iterator(numbers.end());
    EXPECT(last - at == 24 && at[3] == 20);
    for (int expected = 23; at != last; ++at, --expected) {
        const int &held = *at;
        EXPECT(held == expected);
    }
    return 0;
}

__device__ int mdspans_work(Numbers_device_const_reference numbers, Mesh mesh) {
    using extents = cuda::std::extents<int, 4, 6>;
    const auto by_columns = lodge::as_mdspan(numbers, cuda::std::layout_left::mapping<extents>{});
    EXPECT(mesh.extent(1) == 3 && mesh(1, 2, 3) == 23 && mesh(1, 0, 2) == 14);
    EXPECT(by_columns(1, 2) == 9);
    EXPECT(mesh.accessor().offset(mesh.data_handle(), 5).front() == 5);

    using accessor = lodge::ldg_accessor<const int>;
    const cuda::std::mdspan<const int, extents, cuda::std::layout_right, accessor> own(
        lodge::ldg_span(numbers.data(), 24));
    EXPECT(own(1, 2) == 8);
    return 0;
}

__global__ void run(Numbers_device_reference results, Numbers_device_const_reference numbers,
                    Mesh mesh, Scene_device_const_reference scene) {
    const auto written = lodge::as_mdspan(results, 2, 2);
    written(0, 0) = algorithms_work(numbers);
    written(0, 1) = mdspans_work(numbers, mesh);
    written(1, 0) = static_cast<int>(10 * top_of_first(scene));
    lodge::bulk_for_each(numbers, lodge::team::thread(),
                         [&](int number) { written(1, 1) += number; });
}

} // namespace

Test(cpp_gpu, kernels_use_algorithms_mdspans_and_wrapper_classes) {
    require_gpu();
    const lodge::stream stream(lodge::device::cuda());
    auto building = lodge::create<Numbers_host_value>();
    lodge::extend(building, 24);
    std::iota(building->begin(), building->end(), 0);
    const auto numbers = lodge::mirror(lodge::seal(std::move(building)), stream);
    const auto scene = lodge::mirror(lodge::seal(build_scene(1)), stream);
    const auto results = lodge::create_state<Numbers_device_value>(stream, 4);

    run<<<1, 1, 0, stream.native()>>>(lodge::reference(results), lodge::view(numbers),
                                      lodge::as_mdspan(lodge::view(numbers), 2, 3, 4),
                                      lodge::view(scene));
    const std::vector<int> found = lodge::to_vector(results);
    cr_expect(found[0] == 0 && found[1] == 0, "failed at line %d or %d", found[0], found[1]);
    cr_expect(found[2] == 125 && found[3] == 23 * 24 / 2);
}

// Under nvcc, the templates that kernels use must still take host views and host lambdas.
Test(cpp_gpu, host_views_give_mdspans_and_bulk_reads) {
    const auto numbers = lodge::create<Numbers_host_value>();
    lodge::append(numbers, {1, 2, 3, 4, 5, 6});
    lodge::as_mdspan(lodge::reference(numbers), 2, 3)(1, 0) = 40;
    std::vector<int> seen;
    lodge::bulk_for_each(lodge::view(numbers), lodge::team::thread(),
                         [&](int number) { seen.push_back(number); });
    cr_assert((seen == std::vector<int>{1, 2, 3, 40, 5, 6}));
    int pair[2] = {};
    cr_assert(lodge::load_blocked(pair, lodge::view(numbers), 1) == 2 && pair[1] == 40);
}
