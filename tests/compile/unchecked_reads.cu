// Each way to read, from a template in which nvcc's own check is off. device_code.py compiles this
// for device views, and for each READ with host views, which no kernel may reach.
#include <lodge/soa/soa.h>

#define POINT(X) X(float, weight) X(float, pair, [2])
LODGE_RECORD(Point, POINT);
LODGE_SOA(Points, Point, POINT);
LODGE_KEYED_COLLECTION(Records, Point, Points);
#define TABLES(X) X(Points, points) X(Records, records)
LODGE_GROUP(Tables, TABLES);

#pragma nv_exec_check_disable
template <int Read, class View> __host__ __device__ float read(const View &tables, Points_id id) {
    if constexpr (Read == 0)
        return tables.points.weight[id];
    if constexpr (Read == 1)
        return *tables.points.weight.begin();
    if constexpr (Read == 2)
        return tables.points.weight.all().back();
    if constexpr (Read == 3)
        return lodge_at_member(tables.records, id, weight);
    if constexpr (Read == 4)
        return tables.points.pair(id, 1);
    if constexpr (Read == 5)
        return lodge_soa_get(Points, tables.points, id).weight;
    return 0;
}

// nvcc has crashed on macros nested like these.
float nested(Tables_sealed tables) {
    float sum =
        *lodge_data(lodge_slice(lodge_view(tables.points.weight), lodge_ids(tables.points)));
    lodge_for_each (each,
                    lodge_slice(lodge_view(tables.records), lodge_ids(lodge_view(tables.points))))
        sum += lodge_get(each).weight;
    return sum + lodge_soa_get(Points, lodge_view(tables.points), lodge_id(Points, 0)).weight;
}

template <int... Read> float on_host(Tables_host_const_reference tables) {
    return (read<Read>(tables, {0}) + ...);
}
template float on_host<0, 1, 2, 3, 4, 5>(Tables_host_const_reference);

template <class View, int... Read> __global__ void kernel(float *sum, View tables) {
    *sum = (read<Read>(tables, {0}) + ...);
}
#ifdef READ
template __global__ void kernel<Tables_host_const_reference, READ>(float *,
                                                                   Tables_host_const_reference);
#else
template __global__ void
kernel<Tables_device_const_reference, 0, 1, 2, 3, 4, 5>(float *, Tables_device_const_reference);
#endif
