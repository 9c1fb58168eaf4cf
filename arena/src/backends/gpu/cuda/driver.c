#include "driver.h"

#include <dlfcn.h>
#include <driver_types.h>
#include <stdatomic.h>
#include <stddef.h>

#define NAME_AND_VERSION(name, version) {"cu" #name, version},
static const struct {
    const char *name;
    int version;
} wanted[] = {CUDA_DRIVER_FUNCTIONS(NAME_AND_VERSION)};

static _Atomic(PFN_cuGetProcAddress_v12000) look_up;
static _Atomic(cuda_driver_function) found[CUDA_DRIVER_FUNCTION_COUNT];

/* Threads that race here get the same library, so they need no lock. */
int cuda_driver_load(void) {
    if (look_up)
        return 0;
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    PFN_cuGetProcAddress_v12000 function = NULL;
    if (library)
        *(void **)&function = dlsym(library, "cuGetProcAddress_v2");
    if (!function)
        return cudaErrorInsufficientDriver;
    look_up = function;
    return 0;
}

/* Stands for a function that a cut-down driver lacks. It ignores whatever arguments it is given. */
static CUresult not_supported(void) { return CUDA_ERROR_NOT_SUPPORTED; }

cuda_driver_function cuda_driver_find(cuda_driver_number number) {
    cuda_driver_function function = atomic_load_explicit(&found[number], memory_order_relaxed);
    if (function)
        return function;
    (void)look_up(wanted[number].name, (void **)&function, wanted[number].version,
                  CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL);
    if (!function)
        function = (cuda_driver_function)not_supported;
    found[number] = function;
    return function;
}
