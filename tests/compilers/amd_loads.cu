// The kernels of loads.cu, and those that show what is special to a read-only load on AMD's cards.
#include "../compile/loads.cu"

#define TWINS(name, Space)                                                      \
    KERNEL uniform_##name(double *out, Double2s_##Space view, Narrow_id id) {   \
        out[threadIdx.x] = 0;                                                   \
        const double2 pair = view[id];                                          \
        out[threadIdx.x + 64] = pair.x * pair.y;                                \
    }                                                                           \
    KERNEL indirect_##name(double *out, const Double2s_##Space *const *views) { \
        out[threadIdx.x] = 0;                                                   \
        const double2 pair = (*views[threadIdx.x])[Narrow_id{threadIdx.x}];     \
        out[threadIdx.x + 64] = pair.x * pair.y;                                \
    }

TWINS(const, device_const_reference)
TWINS(mutable, device_reference)

static_assert(LODGE_WARP_SIZE == 64 || !LODGE_FOR_AMD_);

KERNEL take_tickets(uint64_t *tickets, uint64_t *counter) {
    tickets[threadIdx.x] = lodge_atomic_add_by_warp(counter + threadIdx.y, threadIdx.x);
}
