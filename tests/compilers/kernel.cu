// The suite as a kernel alone, with a thread for each behaviour, for a compiler at run time.
#include "suite.h"

extern "C" __global__ void run_behaviours(Suite_device_const_reference suite, int *outcomes) {
    if (threadIdx.x < BEHAVIOUR_COUNT)
        outcomes[threadIdx.x] = outcome_of(threadIdx.x, suite);
}
