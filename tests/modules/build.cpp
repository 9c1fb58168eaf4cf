#include "problem.hpp"

#include <vector>

namespace {

using doubles = std::vector<double>;

auto build_materials() {
    auto params = lodge::create<mat::Params_host_value>();
    lodge::push(params->materials, {8, lodge::append(params->reals, doubles{0.5, 0.25})});
    lodge::push(params->materials, {2, lodge::append(params->reals, doubles{0.5})});
    return lodge::seal(std::move(params));
}

auto build_geometry(uint32_t last_material) {
    auto params = lodge::create<geo::Params_host_value>();
    const auto sides = lodge::append(params->reals, std::vector<float>{2, 3, 5});
    const geo::Shape large = lodge_tagged(geo::Shape, cube, lodge::push(params->cubes, 2.0F)),
                     small = lodge_tagged(geo::Shape, cube, lodge::push(params->cubes, 0.5F)),
                     box = lodge_tagged(geo::Shape, box, lodge::push(params->boxes, sides));
    lodge::push(params->cells, {large, {0}});
    lodge::push(params->cells, {box, {1}});
    lodge::push(params->cells, {small, {last_material}});
    return lodge::seal(std::move(params));
}

// The group's own pool is the largest, so its ranges would not fit in either model's.
auto build_physics() {
    auto params = lodge::create<em::Params_host_value>();
    lodge::push(params->low.polynomials, lodge::append(params->low.reals, doubles{3, 1}));
    lodge::push(params->high.polynomials, lodge::append(params->high.reals, doubles{1, 0, -1}));
    lodge::push(params->fits,
                {lodge::append(params->reals, doubles{1, 0, 0, 0, 5}), {{}, {1, 2, 3}}});
    lodge::push(params->fits,
                {lodge::append(params->reals, doubles{2, 0, 0, 0, 6}), {{}, {10, 20, 30}}});
    return lodge::seal(std::move(params));
}

} // namespace

lodge::owner<Problem_sealed> build_problem(uint32_t last_material) {
    auto problem = lodge::create<Problem_host_value>();
    lodge::assign(problem->materials, build_materials());
    lodge::assign(problem->geometry, build_geometry(last_material));
    lodge::assign(problem->physics, build_physics());
    lodge::check_all_ids(problem);
    return lodge::seal(std::move(problem));
}
