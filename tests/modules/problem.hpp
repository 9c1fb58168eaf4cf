// The three modules in one group, and a calculation that reads all of them.
#ifndef LODGE_TESTS_MODULES_PROBLEM_HPP
#define LODGE_TESTS_MODULES_PROBLEM_HPP

#include "geometry.hpp"
#include "physics.hpp"

#include <array>

#define PROBLEM(X) X(mat::Params, materials) X(geo::Params, geometry) X(em::Params, physics)
LODGE_TEMPLATE_GROUP(Problem, PROBLEM);
LODGE_KEYED_COLLECTION(Rates, double, geo::Cells);

constexpr unsigned cell_count = 3;

template <unsigned Space>
LODGE_NATIVE double rate_in(const Problem<LODGE_CONST_REFERENCE, Space> &problem,
                            geo::Cells_id id) {
    const geo::Cell cell = problem.geometry.cells[id];
    return cell.shape.visit(geo::VolumeCalculator<Space>{problem.geometry}) *
           mat::active_density(problem.materials, cell.material) *
           em::cross_section(problem.physics, cell.material, 2, id.index);
}

// Each module is sealed alone, and then copied in. The last cell is of `last_material`.
lodge::owner<Problem_sealed> build_problem(uint32_t last_material = 0);

// Volume, times active density, times scale, times the weighted models: at 2 MeV the low one gives
// 3 * 2 + 1 and the high one 2 * 2 - 1. Every figure is exact in binary.
constexpr std::array<double, cell_count> expected_rates = {
    8 * (0.75 * 8) * 1 * (1 * 7 + 5 * 3), 30 * (0.5 * 2) * 20 * (2 * 7 + 6 * 3),
    0.125 * (0.75 * 8) * 3 * (1 * 7 + 5 * 3)};

#endif
