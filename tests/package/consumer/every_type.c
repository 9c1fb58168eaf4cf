/* Saves the numbers 1 to 4, as two rows of two, in each type that every_type.f90 reads. */
#include <lodge/image/image.h>
#include <lodge/lodge.h>

#define ROW(X)                     \
    X(char, letters, [2])          \
    X(bool, flags, [2])            \
    X(int8_t, bytes, [2])          \
    X(int16_t, shorts, [2])        \
    X(int32_t, ints, [2])          \
    X(int64_t, longs, [2])         \
    X(float, floats, [2])          \
    X(double, doubles, [2])        \
    X(lodge_complex64, waves, [2]) \
    X(lodge_complex128, fine_waves, [2])
LODGE_RECORD(Row, ROW);
LODGE_COLLECTION(Rows, Row);
#define TRIPLE(X) X(lodge_complex64, wave) X(float, weight)
LODGE_RECORD(Triple, TRIPLE);
LODGE_COLLECTION(Triples, Triple);
LODGE_COLLECTION(Reals, double);
#define TABLES(X) X(Rows, rows) X(Triples, triples) X(Reals, none) X(LODGE_SCALAR(double), cutoff)
LODGE_GROUP(Tables, TABLES);
static_assert(sizeof(Row) % sizeof(lodge_complex128) == 0,
              "a pointer of each type can step over it");

int main(void) {
    Tables_host_value building;
    Tables_sealed tables;
    if (lodge_create(Tables, &building, NULL).code != LODGE_OK)
        return 1;
    lodge_extend(building.rows, 2);
    for (int16_t number = 1; number <= 4; ++number) {
        Row *row = &lodge_data(building.rows)[(number - 1) / 2];
        const int part = (number - 1) % 2;
        row->letters[part] = "abcd"[number - 1];
        row->flags[part] = number > 2;
        row->longs[part] = row->ints[part] = row->shorts[part] = number;
        row->bytes[part] = (int8_t)number;
        row->doubles[part] = row->floats[part] = number;
        row->waves[part] = (lodge_complex64){number, (float)-number};
        row->fine_waves[part] = (lodge_complex128){number, -number};
    }
    *building.cutoff = 0.5;
    return lodge_seal(&tables, &building).code != LODGE_OK ||
           lodge_save("every_type.lodge", tables, NULL).code != LODGE_OK;
}
