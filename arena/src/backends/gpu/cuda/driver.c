#include "driver.h"

#include <dlfcn.h>
#include <driver_types.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

cuda_driver_table cuda_driver;
static bool is_loaded;

typedef struct wanted_function {
    const char *name;
    int version;
    void *place;
} wanted_function;

#define WANTED_FUNCTION(name, version) {"cu" #name, version, &cuda_driver.name},
static const wanted_function wanted[] = {CUDA_DRIVER_FUNCTIONS(WANTED_FUNCTION)};

static void load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    PFN_cuGetProcAddress_v12000 find = NULL;
    if (library)
        *(void **)&find = dlsym(library, "cuGetProcAddress_v2");
    is_loaded = find;
    for (const wanted_function *each = wanted;
         is_loaded && each < wanted + sizeof wanted / sizeof *wanted; ++each)
        is_loaded = find(each->name, each->place, each->version, CU_GET_PROC_ADDRESS_LEGACY_STREAM,
                         NULL) == CUDA_SUCCESS &&
                    *(void **)each->place;
}

int cuda_driver_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded ? 0 : cudaErrorInsufficientDriver;
}
