/** @file
 * The whole core, for C11, C++17 and CUDA. Declare tables once, build them on the host, mirror them
 * to a GPU in one copy, and read them in kernels through const views.
 *
 *     declare -> build -> seal -> mirror -> view -> span, iterator
 */
#ifndef LODGE_LODGE_H
#define LODGE_LODGE_H

#include <lodge/ldg/platform.h> /* first, for NVRTC */

#include <lodge/arena/arena.h>
#include <lodge/arena/cuda.h>
#include <lodge/arena/device.h>
#include <lodge/arena/gpu.h>
#include <lodge/arena/simulated.h>
#include <lodge/collection/collection.h>
#include <lodge/const_device_view/const_device_view.h>
#include <lodge/ldg/ldg.h>

#endif
