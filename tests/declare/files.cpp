// What files make of namesake keys, and of std::array.
#include "support/support.h"

#include <lodge/image/image.h>
#include <lodge/lodge.hpp>

namespace {

namespace light {
LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Spectra, Reals_range);
} // namespace light
namespace matter {
LODGE_COLLECTION(Reals, double);
}
#define MODULES(X) X(matter::Reals, few) X(light::Reals, many) X(light::Spectra, spectra)
LODGE_GROUP(Modules, MODULES);

// Release 1 wrote a std::array as it writes this.
struct Bytes {
    float values[3];
};
LODGE_KEY(Points);
LODGE_KEYED_COLLECTION(Opaques, Bytes, Points);
using Triple = std::array<float, 3>;
LODGE_KEYED_COLLECTION(Triples, Triple, Points);
using Whole = std::array<int, 3>;
LODGE_KEYED_COLLECTION(Wholes, Whole, Points);
#define AS_OPAQUE(X) X(Opaques, points)
#define AS_TRIPLE(X) X(Triples, points)
#define AS_WHOLE(X) X(Wholes, points)
LODGE_GROUP(AsOpaque, AS_OPAQUE);
LODGE_GROUP(AsTriple, AS_TRIPLE);
LODGE_GROUP(AsWhole, AS_WHOLE);

struct image {
    alignas(LODGE_BLOCK_ALIGNMENT) char bytes[1 << 14];
    size_t size = 0;

    template <class Value> explicit image(lodge::owner<Value> &&value) {
        const auto sealed = lodge::seal(std::move(value));
        assert_ok(lodge_image_measure(&size, lodge_untyped(*sealed)));
        assert_ok(lodge_image_write(bytes, sizeof bytes, lodge_untyped(*sealed), nullptr));
    }
};

} // namespace

Test(files, namesakes_stay_apart_for_a_reader_with_no_declaration) {
    auto modules = lodge::create<Modules_host_value>();
    lodge::extend(modules->few, 1);
    lodge::push(modules->spectra, lodge::extend(modules->many, 10));
    image file(std::move(modules));
    lodge_member *root;
    assert_ok(lodge_image_adopt(&root, nullptr, {file.bytes, file.size, false, nullptr, nullptr},
                                nullptr));
    assert_ok(lodge_store_free(root));
}

Test(files, an_array_opens_opaque_bytes_of_its_size_but_no_other_numbers) {
    auto opaque = lodge::create<AsOpaque_host_value>();
    lodge::push(opaque->points, {{1, 2, 3}});
    const image older(std::move(opaque));
    lodge::owner<AsTriple_sealed> triples;
    assert_ok(lodge_open_memory(AsTriple, triples.out(), older.bytes, older.size, nullptr));
    cr_assert((lodge_front(triples->points) == Triple{1, 2, 3}));

    const image newer(lodge::reopen(std::move(triples)));
    lodge::owner<AsOpaque_sealed> opaques;
    lodge::owner<AsWhole_sealed> wholes;
    assert_ok(lodge_open_memory(AsOpaque, opaques.out(), newer.bytes, newer.size, nullptr));
    assert_fails(LODGE_ERROR_MISMATCH, "points",
                 lodge_open_memory(AsWhole, wholes.out(), newer.bytes, newer.size, nullptr));
}
