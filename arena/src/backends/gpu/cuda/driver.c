#include "driver.h"

#include <dlfcn.h>
#include <driver_types.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#define NAME_AND_VERSION(name, version) {"cu" #name, version},
static const struct {
    const char *name;
    int version;
} wanted[] = {CUDA_DRIVER_FUNCTIONS(NAME_AND_VERSION)};

static PFN_cuGetProcAddress_v12000 look_up;
static _Atomic(cuda_driver_function) found[CUDA_DRIVER_FUNCTION_COUNT];

static void load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (library)
        *(void **)&look_up = dlsym(library, "cuGetProcAddress_v2");
}

int cuda_driver_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return look_up ? 0 : cudaErrorInsufficientDriver;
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
