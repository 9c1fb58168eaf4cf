/* Functions for target regions, whose PTX check.py reads. They are named as in compile/loads.cu. */
#define LODGE_OPENMP_TARGET 1
#include <lodge/lodge.h>

LODGE_KEY(Item);
#define POINT_FIELDS(X) X(double, energy) X(double, values, [5])
LODGE_RECORD(Point, POINT_FIELDS);
LODGE_ARRAY(Vector, float, [3]);
LODGE_KEYED_COLLECTION(Chars, char, Item);
LODGE_KEYED_COLLECTION(Shorts, short, Item);
LODGE_KEYED_COLLECTION(Floats, float, Item);
LODGE_KEYED_COLLECTION(Ranges, Item_range, Item);
LODGE_KEYED_COLLECTION(Vectors, Vector, Item);
LODGE_KEYED_COLLECTION(Points, Point, Item);

#define READER(name, Result, Source, read)                    \
    void name(Result *out, const Source *source, Item_id id); \
    void name(Result *out, const Source *source, Item_id id) { *out = ((void)id, read); }

#pragma omp declare target
READER(char_makes_1x1, char, Chars_device_const_reference, lodge_at(*source, id))
READER(short_makes_1x2, short, Shorts_device_const_reference, lodge_at(*source, id))
READER(float_makes_1x4, float, Floats_device_const_reference, lodge_at(*source, id))
READER(range_makes_1x8, Item_range, Ranges_device_const_reference, lodge_at(*source, id))
READER(vector_makes_3x4, Vector, Vectors_device_const_reference, lodge_at(*source, id))
READER(record_makes_3x16, Point, Points_device_const_reference, lodge_at(*source, id))
READER(field_makes_1x16, double, Points_device_const_reference, lodge_at(*source, id).energy)
READER(span_makes_1x4, float, Floats_device_const_span, lodge_nth(*source, id.index))
READER(iterator_makes_1x4, float, Floats_device_const_iterator, lodge_get(*source))
READER(pointer_makes_1x8, double, double, lodge_ldg(source))
READER(mutable_makes_plain, float, Floats_device_reference, lodge_at(*source, id))
#pragma omp end declare target
