/* Tabulates a quadrupole's magnetic field, which is linear, and reads it between the points. */
#include <lodge/lookup/lookup.h>

LODGE_FIELDS(Teslas, float);

static lodge_status add_quadrupole(Teslas_id *magnet, Teslas_host_value fields) {
    const float along[] = {0, 0.5F, 2};
    const lodge_axis axes[] = {lodge_uniform_points(-1, 1, 5), lodge_uniform_points(-1, 1, 5),
                               lodge_points(along, 3)};
    float teslas[5][5][3][3] = {0};
    for (int column = 0; column < 5; ++column)
        for (int row = 0; row < 5; ++row)
            for (int layer = 0; layer < 3; ++layer) {
                teslas[column][row][layer][0] = (float)(row - 2);
                teslas[column][row][layer][1] = (float)(column - 2);
            }
    const lodge_table_options options = {.width = 3, .outside = LODGE_OUTSIDE_VALUE};
    return lodge_add_field(magnet, fields, axes, 3, &teslas[0][0][0][0], &options);
}

static lodge_status run(Teslas_host_value *fields) {
    Teslas_id magnet;
    LODGE_TRY(lodge_create(Teslas, fields, NULL));
    LODGE_TRY(add_quadrupole(&magnet, *fields));
    float vector[3];
    lodge_field_values(vector, 3, lodge_view(*fields), magnet, 0.25, -0.75, 1.25);
    printf("%g %g %g T\n", vector[0], vector[1], vector[2]);
    return lodge_ok();
}

int main(void) {
    Teslas_host_value fields = {0};
    const lodge_status status = run(&fields);
    (void)lodge_free(&fields);
    return status.code != LODGE_OK && fprintf(stderr, "%s\n", status.message);
}
