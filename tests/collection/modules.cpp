// What is different in C++: keys in namespaces, visiting, and rules that throw.
#include "modules.h"
#include "support/support.h"

#include <lodge/lodge.hpp>

#include <stdexcept>
#include <string>

namespace em {
LODGE_COLLECTION(Reals, double);
}
LODGE_COLLECTION(Picks, em::Reals_id);
#define POOLS(X) X(Reals, plain) X(em::Reals, em_reals)
LODGE_GROUP(Pools, POOLS);

#define THROWER(X) X(LODGE_SCALAR(int), what)
LODGE_GROUP_WITH_RULE(Thrower, THROWER, group) {
    if (group.what == 0)
        throw std::runtime_error("what: zero");
    throw group.what;
}

struct Particle {
    bool is_alive;
    int added_later;
    double energy;
};
#define TWIN(X) X(bool, is_alive) X(double, energy)
LODGE_RECORD(Twin, TWIN);
LODGE_DESCRIBE_AS(Particle, Twin);
LODGE_COLLECTION(Particles, Particle);

template <class Job> static std::string failure_of(Job job) {
    try {
        job();
    } catch (const lodge::error &failure) {
        return failure.what();
    }
    return "";
}

Test(modules, another_groups_key_of_the_same_name_is_another_key) {
    auto building = lodge::create<Pools_host_value>();
    lodge::extend(building->plain, 1);
    lodge::extend(building->em_reals, 5);
    const auto pools = lodge::seal(std::move(building));
    auto picks = lodge::create<Picks_host_value>();
    lodge::push(picks, em::Reals_id{4});
    lodge::check_against(picks, pools->plain);
    cr_assert(failure_of([&] { lodge::check_all_ids(picks); }).find("not checked") !=
              std::string::npos);
    lodge::check_against(picks, pools);
    lodge::check_all_ids(picks);
    lodge::push(picks, em::Reals_id{5});
    cr_assert(failure_of([&] { (void)lodge::seal(std::move(picks)); }) ==
              "Picks[1]: id 5 exceeds em_reals (5)");
}

Test(modules, a_tagged_id_is_visited_as_the_id_that_it_holds) {
    auto geometry = lodge::create<Geometry_host_value>();
    lodge::start_with_null_ids(geometry);
    cr_assert(!*geometry->world && *geometry->world == lodge_tagged(Shape, cube, Cubes_id::null()));
    struct describer {
        int operator()(Spheres_id id) const { return 100 + static_cast<int>(id.index); }
        int operator()(Cubes_id id) const { return 200 + static_cast<int>(id.index); }
        int operator()(Names_id id) const { return 300 + static_cast<int>(id.index); }
    };
    const Shape sphere = lodge_tagged(Shape, sphere, Spheres_id{7}),
                cube = lodge_tagged(Shape, cube, Cubes_id{7});
    cr_assert(sphere.visit(describer()) == 107 && cube.visit(describer()) == 207 && sphere != cube);
}

Test(modules, an_exception_from_a_rule_fails_the_seal) {
    auto group = lodge::create<Thrower_host_value>();
    int &what = *group->what;
    const auto seal = [&] { (void)lodge::seal(std::move(group)); };
    cr_assert(failure_of(seal) == "Thrower: what: zero");
    what = 1;
    cr_assert(failure_of(seal) == "Thrower: its rule threw an exception");
}

Test(modules, a_described_class_keeps_a_member_that_its_twin_lacks) {
    auto building = lodge::create<Particles_host_value>(),
         copy = lodge::create<Particles_host_value>();
    lodge::push(building, Particle{true, 42, 1});
    lodge::assign(copy, lodge::seal(std::move(building)));
    cr_assert_eq(lodge::seal(std::move(copy))->data()->added_later, 42);
}
