/** @file
 * The part of the DLPack 1.0 ABI that Lodge uses, under the names that its specification gives
 * (the DLPack contributors, https://dmlc.github.io/dlpack). Debian 12 packages version 0.6, which
 * has neither versioned tensors nor the read-only flag.
 *
 * Include either this or DLPack's own header, not both. Lodge's dlpack.h works with either. */
#ifndef LODGE_DLPACK_ABI_H
#define LODGE_DLPACK_ABI_H

#include <stdint.h>

/* The specification describes these names. */
/** @cond */
#define DLPACK_MAJOR_VERSION 1
#define DLPACK_MINOR_VERSION 0
#define DLPACK_FLAG_BITMASK_READ_ONLY 1U

typedef enum DLDeviceType {
    kDLCPU = 1,
    kDLCUDA = 2,
    kDLROCM = 10,
    kDLExtDev = 12
} DLDeviceType;

typedef enum DLDataTypeCode {
    kDLInt = 0,
    kDLUInt = 1,
    kDLFloat = 2,
    kDLBfloat = 4,
    kDLComplex = 5,
    kDLBool = 6
} DLDataTypeCode;

typedef struct DLPackVersion {
    uint32_t major, minor;
} DLPackVersion;

typedef struct DLDevice {
    DLDeviceType device_type;
    int32_t device_id;
} DLDevice;

typedef struct DLDataType {
    uint8_t code, bits;
    uint16_t lanes;
} DLDataType;

typedef struct DLTensor {
    void *data;
    DLDevice device;
    int32_t ndim;
    DLDataType dtype;
    int64_t *shape;
    int64_t *strides; /* in numbers, not bytes */
    uint64_t byte_offset;
} DLTensor;

typedef struct DLManagedTensor {
    DLTensor dl_tensor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensor *self);
} DLManagedTensor;

typedef struct DLManagedTensorVersioned {
    DLPackVersion version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
} DLManagedTensorVersioned;
/** @endcond */

#endif
