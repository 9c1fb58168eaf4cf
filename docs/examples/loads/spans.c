/* ldg/ alone, over the program's own arrays. */
#include <lodge/ldg/ldg.h>

typedef struct Level {
    float energy;
    float widths[3];
} Level;

LODGE_LDG_SPAN(Levels, const Level);
LODGE_LDG_SPAN(Floats, const float);
LODGE_SHAPE(Mesh, 2);

LODGE_NATIVE float width_above(Levels levels, float energy, size_t channel) {
    const size_t index = lodge_upper_bound_by(levels, energy, energy);
    return index < lodge_size(levels) ? lodge_nth_member(levels, index, widths[channel]) : 0;
}

int main(void) {
    _Alignas(16) static const Level table[] = {{1, {10, 11, 12}}, {2, {20, 21, 22}}};
    Levels levels;
    const lodge_refusal refusal = lodge_span_over(&levels, table, 2);
    if (refusal != LODGE_ACCEPTED) {
        (void)fprintf(stderr, "%s\n", lodge_refusal_text(refusal));
        return 1;
    }
    float total = 0;
    lodge_for_each (level, levels)
        total += lodge_get(level).energy;

    static const float cells[] = {0, 1, 2, 3, 4, 5};
    Floats densities;
    if (lodge_span_over(&densities, cells, 6) != LODGE_ACCEPTED)
        return 1;
    const Mesh mesh = {{2, 3}};
    const float density = lodge_cell(densities, mesh, 1, 2);

    printf("total %g, width %g, density %g\n", total, width_above(levels, 1.5F, 1), density);
    return 0;
}
