// Pairs of kernels that device_code.py expects to be the same machine code in a release build:
// NAME_view through Lodge, and NAME_raw as someone would write it by hand. A loop's set-up
// may be scheduled differently, so a NAME that ends in _loop must only be no longer.
#include <lodge/lodge.h>

LODGE_COLLECTION(Reals, double);
#define CELL_FIELDS(X) X(Reals_range, reals) X(float, scale) X(float, shift)
LODGE_RECORD(Cell, CELL_FIELDS);
LODGE_COLLECTION(Cells, Cell);

// The same arguments as a view, so that both kernels find them in the same place.
template <class T> struct raw {
    T *data;
    size_t size;
};

#define KERNEL extern "C" __global__ void

KERNEL read_view(double *out, Reals_device_const_reference reals) {
    out[threadIdx.x] = reals[Reals_id{threadIdx.x}];
}
KERNEL read_raw(double *out, raw<const double> reals) {
    out[threadIdx.x] = __ldg(reals.data + threadIdx.x);
}

KERNEL update_view(Reals_device_reference reals) { lodge_at(reals, Reals_id{threadIdx.x}) *= 3; }
KERNEL update_raw(raw<double> reals) { reals.data[threadIdx.x] *= 3; }

KERNEL member_view(float *out, Cells_device_const_reference cells) {
    out[threadIdx.x] = lodge_at_member(cells, Cells_id{threadIdx.x}, scale);
}
KERNEL member_raw(float *out, raw<const Cell> cells) {
    out[threadIdx.x] = __ldg(&cells.data[threadIdx.x].scale);
}

KERNEL record_view(float *out, Cells_device_const_reference cells) {
    const Cell cell = cells[Cells_id{threadIdx.x}];
    out[cell.reals.first.index + cell.reals.count] = cell.scale + cell.shift;
}
KERNEL record_raw(float *out, raw<const uint4> cells) {
    const uint4 cell = __ldg(cells.data + threadIdx.x);
    out[cell.x + cell.y] = __uint_as_float(cell.z) + __uint_as_float(cell.w);
}

KERNEL walk_loop_view(double *out, Reals_device_const_reference reals, Reals_range range) {
    double sum = 0;
    for (const double real : reals[range])
        sum += real;
    *out = sum;
}
KERNEL walk_loop_raw(double *out, raw<const double> reals, Reals_range range) {
    double sum = 0;
    const double *first = reals.data + range.first.index;
    for (const double *at = first, *end = first + range.count; at != end; ++at)
        sum += __ldg(at);
    *out = sum;
}

// As Lodge does, the search goes on in 32 bits as soon as it can.
template <class Index>
__device__ void bisect(Index &low, Index &high, Index left, const double *sorted, double wanted) {
    while (high - low > left) {
        const Index middle = (low + high) / 2;
        if (__ldg(sorted + middle) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
}

KERNEL search_loop_view(size_t *out, Reals_device_const_reference reals, double wanted) {
    *out = lodge_lower_bound(lodge_all(reals), wanted);
}
KERNEL search_loop_raw(size_t *out, raw<const double> reals, double wanted) {
    size_t start = 0, end = reals.size;
    bisect<size_t>(start, end, INT32_MAX, reals.data, wanted);
    uint32_t low = 0, high = static_cast<uint32_t>(end - start);
    bisect<uint32_t>(low, high, 0, reals.data + start, wanted);
    *out = start + low;
}
