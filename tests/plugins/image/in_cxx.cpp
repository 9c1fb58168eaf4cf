#include "files.h"
#include "rich.h"

#include <lodge/collection/text.hpp>
#include <lodge/image/image.hpp>
#include <lodge/lodge.hpp>

#include <complex>
#include <filesystem>
#include <string>

TestSuite(in_cxx, .init = enter_new_folder, .fini = remove_folder);

Test(in_cxx, save_and_open_take_any_path_and_write_what_c_writes) {
    lodge::owner<Rich_sealed> made;
    lodge::check(make_rich(made.out()));
    lodge::save(std::filesystem::path("file"), made);
    const byte_string committed = read_file(VERSION_2_IMAGE);
    cr_assert(file_holds("file", committed));
    free(committed.data);

    const auto rich = lodge::open<Rich_sealed>(std::string("file"));
    const auto view = lodge::view(rich);
    cr_assert(lodge::text(view.words, view.atoms[Atoms_id{1}].name) == "h\xC3\xA9lium");
    lodge::save("notes", rich->notes);
    cr_assert_eq(lodge_size(*lodge::open<Notes_sealed>("notes")), 2);
    cr_assert_throw((void)lodge::open<Atoms_sealed>("notes"), lodge::error);
}

namespace before {
enum class Spin : short {
    up,
    down
};
#define SPINS(X) X(Spin::up) X(Spin::down)
LODGE_DESCRIBE_ENUM(Spin, SPINS);
using amplitude = std::complex<float>;
#define BEFORE(X) X(Spin, spin) X(amplitude, psi)
LODGE_RECORD(Wave, BEFORE);
LODGE_COLLECTION(Waves, Wave);
} // namespace before

namespace after {
enum class Spin {
    down,
    up
};
LODGE_DESCRIBE_ENUM(Spin, SPINS);
#define AFTER(X) X(std::complex<double>, amplitude) X(Spin, spin)
LODGE_RECORD(Wave, AFTER);
LODGE_COLLECTION(Waves, Wave);
} // namespace after

Test(in_cxx, enum_classes_and_complex_numbers_are_known_by_their_types) {
    auto building = lodge::create<before::Waves_host_value>();
    lodge::push(building, {before::Spin::up, {1, -2}});
    lodge::save("file", lodge::seal(std::move(building)));
    const auto waves = lodge::open_converting<after::Waves_sealed>(
        "file", {{LODGE_RENAMED, "Waves.amplitude", "psi"}});
    const after::Wave wave = lodge::view(waves)[after::Waves_id{0}];
    cr_assert(wave.spin == after::Spin::up && wave.amplitude == std::complex<double>(1, -2));
}
