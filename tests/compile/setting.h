/* The types and objects that misuses.ini refers to. */
#ifndef LODGE_TESTS_COMPILE_SETTING_H
#define LODGE_TESTS_COMPILE_SETTING_H

#include <lodge/ldg/shape.h>
#include <lodge/lodge.h>
#include <lodge/soa/fixed.h>
#include <lodge/stack/stack.h>

LODGE_QUANTITY(Energy, double, "MeV");
LODGE_QUANTITY(Length, double, "cm");
#define POINT_FIELDS(X) X(float, x) X(float, y)
LODGE_RECORD(Point, POINT_FIELDS);

LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Others, double);
LODGE_COLLECTION(Points, Point);
LODGE_COLLECTION(Energies, Energy);
#define TABLES(X) X(Reals, reals) X(Others, others) X(Points, points) X(Energies, energies)
LODGE_GROUP(Tables, TABLES);
#define SCRATCH(X) X(Reals, reals) X(LODGE_SCALAR(double), cutoff)
LODGE_GROUP(Scratch, SCRATCH);
LODGE_LDG_SPAN(Doubles, const double);
LODGE_SHAPE(Mesh, 2);

#define HIT_FIELDS(X) X(float, charge) X(float, errors, [2][2])
LODGE_RECORD(Hit, HIT_FIELDS);
LODGE_SOA(Hits, Hit, HIT_FIELDS);
LODGE_STACK(Bank, Reals);
LODGE_KEY64(Wide);
LODGE_KEYED_COLLECTION(Wides, double, Wide);

typedef struct setting {
    Tables_host_value building;
    Tables_sealed sealed;
    Tables_mirror mirror;
    Tables_device_value state;
    Tables_host_reference host_reference;
    Tables_host_const_reference host_view;
    Tables_device_reference device_reference;
    Tables_device_const_reference device_view;
    Tables_mirror_handle mirror_handle;
    Tables_state_handle state_handle;
    Scratch_host_value other_building;
    Scratch_sealed other_sealed;
    Reals_host_span span;
    Reals_host_const_span const_span;
    Others_host_span other_span;
    Doubles borrowed;
    Mesh mesh;
    Reals_id id;
    Others_id other_id;
    Points_id point_id;
    Reals_range range;
    Others_range other_range;
    Point point;
    Energy energy;
    Length length;
    double number, *doubles;
    const double *const_doubles;
    const float *const_floats;
    double *const *pointers;
    bool truth;
    lodge_stream stream;
    Hits_host_value hits;
    Hits_host_const_reference hits_view;
    Hits_device_reference device_hits;
    Hits_device_const_reference device_hits_view;
    Hits_id hit_id;
    Hit hit;
    Bank_host_reference bank;
    Bank_device_reference device_bank;
    Bank_device_const_reference device_bank_view;
} setting;

void takes_host_view(Tables_host_const_reference view);
void takes_device_view(Tables_device_const_reference view);
void takes_host_reference(Tables_host_reference view);
void takes_device_reference(Tables_device_reference view);
void takes_reals(Reals_host_const_reference view);

#if LODGE_GPU_COMPILER
__global__ void kernel(Tables_device_const_reference) {}

template <class View, class Id> __host__ __device__ double read_anywhere(View view, Id id) {
    return view[id];
}
#endif

#endif
