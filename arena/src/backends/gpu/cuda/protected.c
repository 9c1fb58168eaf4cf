/* Protected mirrors: one allocation mapped twice, writable for copies and read-only for kernels. */
#include "../vendor.h"
#include "driver.h"

#include <lodge/arena/memory.h>

static CUmemAllocationProp properties_for(int ordinal) {
    return (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, ordinal}};
}

/* The driver maps whole pages, of a size that it chooses. */
static size_t mapped_bytes(size_t bytes, int ordinal) {
    const CUmemAllocationProp properties = properties_for(ordinal);
    size_t page_bytes = 1;
    (void)CUDA_DRIVER(MemGetAllocationGranularity)(&page_bytes, &properties,
                                                   CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    return lodge_align_up(bytes, page_bytes);
}

static void unmap(void *address, size_t bytes) {
    (void)CUDA_DRIVER(MemUnmap)((CUdeviceptr)address, bytes);
    (void)CUDA_DRIVER(MemAddressFree)((CUdeviceptr)address, bytes);
}

static CUresult map(void **address, size_t bytes, CUmemGenericAllocationHandle allocation,
                    CUmemAccessDesc access) {
    CUdeviceptr range;
    CUresult result = CUDA_DRIVER(MemAddressReserve)(&range, bytes, 0, 0, 0);
    if (result != CUDA_SUCCESS)
        return result;
    result = CUDA_DRIVER(MemMap)(range, bytes, 0, allocation, 0);
    if (result == CUDA_SUCCESS)
        result = CUDA_DRIVER(MemSetAccess)(range, bytes, &access, 1);
    if (result == CUDA_SUCCESS)
        *address = (void *)range;
    else
        unmap((void *)range, bytes);
    return result;
}

vendor_error vendor_map_protected(lodge_memory *memory, int ordinal) {
    const CUmemAllocationProp properties = properties_for(ordinal);
    const size_t bytes = mapped_bytes(memory->bytes, ordinal);
    CUmemGenericAllocationHandle allocation;
    CUresult result = CUDA_DRIVER(MemCreate)(&allocation, bytes, &properties, 0);
    if (result != CUDA_SUCCESS)
        return (vendor_error)result;
    result = map(&memory->address, bytes, allocation,
                 (CUmemAccessDesc){properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
    if (result == CUDA_SUCCESS) {
        result = map(&memory->read_address, bytes, allocation,
                     (CUmemAccessDesc){properties.location, CU_MEM_ACCESS_FLAGS_PROT_READ});
        if (result != CUDA_SUCCESS)
            unmap(memory->address, bytes);
    }
    (void)CUDA_DRIVER(MemRelease)(allocation); /* the mappings keep it alive */
    return (vendor_error)result;
}

void vendor_unmap_protected(lodge_memory memory, int ordinal) {
    const size_t bytes = mapped_bytes(memory.bytes, ordinal);
    unmap(memory.read_address, bytes);
    unmap(memory.address, bytes);
}
