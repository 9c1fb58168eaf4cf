/// @file
/// Lodge with Thrust and CUB. Each of the three parts can be included alone, and compiles faster
/// so.
#ifndef LODGE_CCCL_CCCL_CUH
#define LODGE_CCCL_CCCL_CUH

#include "iterator.cuh"
#include "reduce.cuh"
#include "transform.cuh"

#endif
