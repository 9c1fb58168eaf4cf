/* CUDA's driver, found at run time so that the library loads where there is none. Lodge calls it
 * and not the CUDA runtime, because a runtime switches contexts by itself, and because Lodge's
 * private copy of one would have to start before its first call. */
#ifndef LODGE_ARENA_SRC_GPU_CUDA_DRIVER_H
#define LODGE_ARENA_SRC_GPU_CUDA_DRIVER_H

#include <cuda.h>
#include <cudaTypedefs.h>

/* Each function without its "cu", and the CUDA version whose signature is meant. The one list gives
 * each a number, a type and a name to be looked up by. */
/* clang-format off */
#define CUDA_DRIVER_FUNCTIONS(X)                                                                   \
    X(Init, 2000) X(DeviceGetCount, 2000) X(DeviceGet, 2000) X(DeviceGetName, 2000)                \
    X(DeviceGetUuid, 11040) X(DeviceGetAttribute, 2000) X(DevicePrimaryCtxRetain, 7000)            \
    X(CtxGetCurrent, 4000) X(CtxSetCurrent, 4000) X(CtxGetDevice, 2000) X(CtxGetId, 12000)         \
    X(CtxSynchronize, 2000) X(ThreadExchangeStreamCaptureMode, 10010)                              \
    X(StreamGetCaptureInfo, 11030) X(StreamCreate, 2000) X(StreamDestroy, 4000)                    \
    X(StreamGetId, 12000) X(StreamSynchronize, 2000) X(StreamWaitEvent, 3020)                      \
    X(EventCreate, 2000) X(EventDestroy, 4000) X(EventRecord, 2000) X(EventQuery, 2000)            \
    X(EventSynchronize, 2000) X(MemcpyAsync, 4000) X(MemsetD8Async, 3020) X(MemAlloc, 3020)        \
    X(MemFree, 3020) X(MemHostRegister, 6050) X(MemHostUnregister, 4000)                           \
    X(PointerGetAttributes, 7000) X(MemGetAddressRange, 3020) X(MemPoolCreate, 11020)              \
    X(MemPoolSetAttribute, 11020) X(MemPoolDestroy, 11020) X(MemPoolTrimTo, 11020)                 \
    X(MemAllocFromPoolAsync, 11020) X(MemFreeAsync, 11020) X(IpcGetMemHandle, 4010)                \
    X(IpcOpenMemHandle, 11000) X(IpcCloseMemHandle, 4010) X(MemGetAllocationGranularity, 10020)    \
    X(MemCreate, 10020) X(MemRelease, 10020) X(MemAddressReserve, 10020) X(MemAddressFree, 10020)  \
    X(MemMap, 10020) X(MemUnmap, 10020) X(MemSetAccess, 10020)
/* clang-format on */

#define CUDA_DRIVER_NUMBER(name, version) CUDA_DRIVER_##name,
#define CUDA_DRIVER_TYPE(name, version) typedef PFN_cu##name##_v##version cuda_driver_##name;
typedef enum cuda_driver_number {
    CUDA_DRIVER_FUNCTIONS(CUDA_DRIVER_NUMBER) CUDA_DRIVER_FUNCTION_COUNT
} cuda_driver_number;
CUDA_DRIVER_FUNCTIONS(CUDA_DRIVER_TYPE)

/* Opens the driver unless it is open, from any thread. Gives 0, or else CUDA's error code. */
int cuda_driver_load(void);

/* A function of the loaded driver. Each is looked up when it is first needed, since most programs
 * need few, and all of them would add a tenth to a first small mirror. */
typedef void (*cuda_driver_function)(void);
cuda_driver_function cuda_driver_find(cuda_driver_number number);

/* `CUDA_DRIVER(MemFree)(address)` calls cuMemFree, with its arguments checked. */
#define CUDA_DRIVER(name) ((cuda_driver_##name)cuda_driver_find(CUDA_DRIVER_##name))

#endif
