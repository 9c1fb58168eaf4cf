/* Protected mirrors: one allocation mapped twice, writable for copies and read-only for kernels. */
#include "driver.h"

struct driver {
    PFN_cuMemGetAllocationGranularity_v10020 granularity;
    PFN_cuMemCreate_v10020 create;
    PFN_cuMemRelease_v10020 release;
    PFN_cuMemAddressReserve_v10020 reserve;
    PFN_cuMemAddressFree_v10020 unreserve;
    PFN_cuMemMap_v10020 map;
    PFN_cuMemUnmap_v10020 unmap;
    PFN_cuMemSetAccess_v10020 set_access;
    CUmemAllocationProp properties;
    size_t bytes; /* of each mapping */
};

static bool find_driver(struct driver *driver, const cuda_device *device, size_t bytes) {
    driver->properties = (CUmemAllocationProp){
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device->ordinal}};
    size_t granule = 1;
    const bool found =
        find_in_driver("cuMemGetAllocationGranularity", &driver->granularity) &&
        find_in_driver("cuMemCreate", &driver->create) &&
        find_in_driver("cuMemRelease", &driver->release) &&
        find_in_driver("cuMemAddressReserve", &driver->reserve) &&
        find_in_driver("cuMemAddressFree", &driver->unreserve) &&
        find_in_driver("cuMemMap", &driver->map) && find_in_driver("cuMemUnmap", &driver->unmap) &&
        find_in_driver("cuMemSetAccess", &driver->set_access) &&
        driver->granularity(&granule, &driver->properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM) ==
            CUDA_SUCCESS;
    driver->bytes = lodge_align_up(bytes, granule);
    return found;
}

static void unmap(const struct driver *driver, void *address) {
    (void)driver->unmap((CUdeviceptr)address, driver->bytes);
    (void)driver->unreserve((CUdeviceptr)address, driver->bytes);
}

static CUresult map(const struct driver *driver, void **address,
                    CUmemGenericAllocationHandle allocation, CUmemAccess_flags flags) {
    CUdeviceptr range;
    CUresult result = driver->reserve(&range, driver->bytes, 0, 0, 0);
    if (result != CUDA_SUCCESS)
        return result;
    const CUmemAccessDesc access = {.location = driver->properties.location, .flags = flags};
    result = driver->map(range, driver->bytes, 0, allocation, 0);
    if (result == CUDA_SUCCESS)
        result = driver->set_access(range, driver->bytes, &access, 1);
    if (result == CUDA_SUCCESS)
        *address = (void *)range;
    else
        unmap(driver, (void *)range);
    return result;
}

static CUresult map_twice(const struct driver *driver, lodge_memory *memory) {
    CUmemGenericAllocationHandle allocation;
    CUresult result = driver->create(&allocation, driver->bytes, &driver->properties, 0);
    if (result != CUDA_SUCCESS)
        return result;
    result = map(driver, &memory->address, allocation, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    if (result == CUDA_SUCCESS) {
        result = map(driver, &memory->read_address, allocation, CU_MEM_ACCESS_FLAGS_PROT_READ);
        if (result != CUDA_SUCCESS)
            unmap(driver, memory->address);
    }
    (void)driver->release(allocation); /* the mappings keep it alive */
    return result;
}

lodge_status map_protected(const cuda_device *device, lodge_memory *memory) {
    /* The runtime creates the context lazily, and the driver's calls need it. */
    LODGE_TRY(cuda_status(cudaSetDevice(device->ordinal), "start the GPU"));
    struct driver driver;
    if (!find_driver(&driver, device, memory->bytes))
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "this driver cannot protect mirrors");
    const CUresult result = map_twice(&driver, memory);
    if (result == CUDA_SUCCESS)
        return lodge_ok();
    return lodge_fail(
        result == CUDA_ERROR_OUT_OF_MEMORY ? LODGE_ERROR_OUT_OF_MEMORY : LODGE_ERROR_DEVICE,
        "CUDA could not map %zu protected bytes: driver error %d", driver.bytes, (int)result);
}

void unmap_protected(const cuda_device *device, lodge_memory memory) {
    struct driver driver;
    if (!find_driver(&driver, device, memory.bytes))
        return;
    unmap(&driver, memory.read_address);
    unmap(&driver, memory.address);
}
